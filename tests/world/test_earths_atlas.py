import pytest

from terrasweep.regions import DESERT, ICE, MOUNTAINS, PLAINS, ROUGH
from terrasweep.world.atlas import by_country


@pytest.fixture(scope="module")
def countries(earth):
    return {country.id: country for country in earth.atlas.countries.values()}


def cell_at(earth, lat, lon):
    return earth.grid.cell(int((lon + 180) * earth.width / 360), int((90 - lat) * earth.width / 360))


def test_the_countries_have_their_reference_sizes(earth, countries):
    sizes = {country.name: country.land_cells for country in countries.values()}
    assert sizes.items() >= {"Lesotho": 13_614, "Belgium": 18_925, "Malta": 154, "Russia": 14_104_734}.items()
    assert (len(earth.atlas.countries), len(countries), len(sizes)) == (253, 253, 253)
    assert (min(sizes.values()), list(sizes.values()).count(1)) == (1, 3)


def test_counting_the_land_gives_each_countrys_size_and_8052_cells_of_none(earth, countries):
    totals = earth.atlas.new_totals()
    for chunk in earth.plane.chunks():
        earth.atlas.count(chunk, earth.plane.chunk(chunk), totals)
    assert by_country(totals).tolist() == [8_052, *(country.land_cells for country in countries.values())]


def test_every_countrys_heart_is_its_own_land_inside_its_box(earth):
    for number, country in earth.atlas.countries.items():
        left, top, width, height = country.box
        assert earth.plane.has(country.heart), country.id
        assert earth.atlas.region_at(country.heart) >> 4 == number, country.id
        assert (country.heart.x - left) % earth.width < width, country.id
        assert top <= country.heart.y < top + height, country.id


def test_the_seven_that_straddle_the_date_line_are_flown_to_at_their_largest_piece(earth, countries):
    inside_largest_piece = {
        "ATA": (-80, 60),
        "FJI": (-17.8, 178),
        "KIR": (1.8, -157.3),
        "NZL": (-44, 170),
        "RUS": (60, 100),
        "UMI": (19.29, 166.64),
        "USA": (39, -98),
    }
    columns = {id_: [chunk.x for chunk in country.chunks] for id_, country in countries.items()}
    assert {id_ for id_, xs in columns.items() if min(xs) < 20 and max(xs) > 77} == inside_largest_piece.keys()
    for id_, place in inside_largest_piece.items():
        left, top, width, height = countries[id_].box
        x, y = cell_at(earth, *place)
        assert (x - left) % earth.width < width, id_
        assert top <= y < top + height, id_
        assert width < earth.width / 2 or id_ == "ATA"
    assert countries["RUS"].box[0] + countries["RUS"].box[2] > earth.width


@pytest.mark.parametrize(
    ("place", "terrain", "country"),
    [
        ((25, 25), DESERT, "Egypt"),
        ((46.8, 9.5), MOUNTAINS, "Switzerland"),
        ((72, -40), ICE, "Greenland"),
        ((17, 77), ROUGH, "India"),
        ((52.5, 18), PLAINS, "Poland"),
    ],
)
def test_known_places_have_their_terrain_and_country(earth, place, terrain, country):
    region = earth.atlas.region_at(cell_at(earth, *place))
    assert (region & 7, earth.atlas.countries[region >> 4].name) == (terrain, country)
