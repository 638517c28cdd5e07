from functools import cache
from pathlib import Path

import numpy as np
import pytest
import rasterio.features
from rasterio.transform import Affine

from harness.atlases import land_with_atlas, patchwork, regions_of
from harness.masks import cells_of
from harness.programs import fiona
from harness.reference import geography as twin
from terrasweep import LandMask
from terrasweep.cli import main
from terrasweep.regions import BORDER, DESERT, ICE, MOUNTAINS, ROUGH, TERRAINS

NATURAL_EARTH = Path(__file__).parents[2] / "data" / "natural-earth"
WIDTH = 2560


@cache
def features_of(name):
    with fiona().open(f"zip://{NATURAL_EARTH}/ne_10m_{name}.zip") as features:
        return [(feature.geometry, feature.properties) for feature in features if feature.geometry]


def gdal(burns):
    transform = Affine(360 / WIDTH, 0, -180, 0, -360 / WIDTH, 90)
    return rasterio.features.rasterize(burns, (WIDTH // 2, WIDTH), transform=transform, dtype="uint16")


@pytest.fixture(scope="module")
def small_earth(tmp_path_factory):
    fiona()
    out = tmp_path_factory.mktemp("earth")
    options = {"land": NATURAL_EARTH / "ne_110m_land.zip", "geography": NATURAL_EARTH, "width": WIDTH, "out": out}
    with pytest.raises(SystemExit, match="0"):
        main(["build-land", *(f"--{name}={value}" for name, value in options.items())])
    return LandMask.load(out)


def test_terrain_is_what_gdal_makes_of_the_classes_with_the_first_row_winning(small_earth):
    features, land = features_of("geography_regions_polys"), cells_of(small_earth)

    def of_class(*names):
        return gdal([geometry for geometry, properties in features if properties["FEATURECLA"] in names]) > 0

    rows = {
        ICE: gdal([geometry for geometry, _ in features_of("glaciated_areas")]) > 0,
        MOUNTAINS: of_class("Range/mtn"),
        DESERT: of_class("Desert"),
        ROUGH: of_class("Plateau", "Foothills", "Tundra", "Wetlands"),
    }
    for upper, lower in [(ICE, MOUNTAINS), (ICE, ROUGH), (MOUNTAINS, DESERT), (MOUNTAINS, ROUGH), (DESERT, ROUGH)]:
        assert (rows[upper] & rows[lower] & land).any()
    np.testing.assert_array_equal((regions_of(small_earth) & 7)[land], np.select(list(rows.values()), list(rows))[land])


def test_countries_are_what_gdal_makes_of_them_and_those_with_no_cell_are_left_out(small_earth):
    features, land = features_of("admin_0_countries"), cells_of(small_earth)
    theirs = gdal([(geometry, number) for number, (geometry, _) in enumerate(features, 1)])[land]
    their_ids = np.array(["", *(properties["ADM0_A3"] for _, properties in features)])
    countries = small_earth.atlas.countries.values()
    our_ids = np.array(["", *(country.id for country in countries)])
    np.testing.assert_array_equal(our_ids[(regions_of(small_earth) >> 4)[land]], their_ids[theirs])
    sizes = np.bincount(theirs, minlength=len(features) + 1)[1:].tolist()
    expected = {(each["ADM0_A3"], each["NAME"], size) for (_, each), size in zip(features, sizes, strict=True) if size}
    assert {(country.id, country.name, country.land_cells) for country in countries} == expected
    assert len(countries) == len(expected) < len(features) - 20


@pytest.fixture(scope="module", params=range(3))
def drawn(request):
    """An atlas, and the countries and terrains that it was made from. The land lies where four chunks meet."""
    rng, shape = np.random.default_rng(request.param), (512, 1024)
    cells = np.zeros(shape, bool)
    cells[200:300, np.arange(-70, 70)] = patchwork(rng, (100, 140), 4, [13, 1]) > 0
    countries, terrains = (patchwork(rng, shape, kinds, [37, 5, 1]) * cells for kinds in (7, TERRAINS))
    return land_with_atlas(cells, countries, terrains), countries * cells, terrains, cells


def test_every_land_cell_has_its_country_terrain_and_border(drawn):
    land, countries, terrains, cells = drawn
    expected = countries << 4 | twin.borders(countries) * BORDER | terrains
    np.testing.assert_array_equal(regions_of(land)[cells], expected[cells])
    assert [land.atlas.region_at(land.grid.cell(x, y)) for y, x in np.argwhere(cells)] == expected[cells].tolist()


def test_pieces_boxes_hearts_and_chunks_are_the_twins(drawn):
    land, countries, _, _ = drawn
    assert len(land.atlas.countries) == 6
    for number, country in land.atlas.countries.items():
        pieces = list(twin.pieces(countries, number))
        (largest,) = [piece for piece in pieces if country.heart in piece]
        assert len(largest) == max(map(len, pieces))
        assert (country.pieces, country.land_cells) == (len(pieces), sum(map(len, pieces)))
        assert country.box == twin.box(largest, 1024)
        assert country.chunks == sorted({(x // 256, y // 256) for piece in pieces for x, y in piece})


@pytest.mark.parametrize(
    ("cells", "pieces", "box"),
    [
        ([(511, 9), (0, 9)], 1, (511, 9, 2, 1)),
        ([(511, 9), (0, 10)], 1, (511, 9, 2, 2)),
        ([(511, 10), (0, 9)], 1, (511, 9, 2, 2)),
        ([(511, 9), (0, 11), (1, 11)], 2, (0, 11, 2, 1)),
        ([(x, 255) for x in range(512)], 1, (0, 255, 512, 1)),
    ],
)
def test_a_piece_may_run_over_the_date_line_or_all_the_way_round(cells, pieces, box):
    countries = np.zeros((256, 512), int)
    for x, y in cells:
        countries[y, x] = 1
    country = land_with_atlas(countries > 0, countries).atlas.countries[1]
    assert (country.pieces, country.box) == (pieces, box)
