"""The committed districts cover Earth's land exactly, and keep their bounds against the sources."""

from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from harness.programs import fiona
from terrasweep.grid import CHUNK, Cell, ChunkKey
from terrasweep.landbuild.districts.provinces import read_provinces
from terrasweep.landbuild.earth_sources import EarthSources
from terrasweep.landbuild.pieces import pieces_of
from terrasweep.landbuild.progress import SILENT
from terrasweep.world.districtfile import DistrictFile
from terrasweep.world.maskfile import MaskFile

DATA = Path(__file__).parents[2] / "data"

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def districts(earth):
    return DistrictFile.read(DATA).decode(MaskFile.read(DATA).info, earth)


@pytest.fixture(scope="module")
def described(districts):
    return [districts.district(number) for number in range(1, len(districts) + 1)]


@pytest.fixture(scope="module")
def provinces(earth):
    fiona()
    return read_provinces(DATA / "natural-earth", earth, SILENT)


@pytest.fixture(scope="module")
def runs(earth, districts, provinces):
    """All land, as stretches of one row with one district and one province: row, start, end, district, province."""
    found = []
    for chunk_y, own in enumerate(provinces.bands()):
        numbers = np.hstack([districts.numbers_in(ChunkKey(x, chunk_y)) for x in range(earth.grid.chunks_across)])
        is_first = np.ones(own.shape, bool)
        is_first[:, 1:] = (numbers[:, 1:] != numbers[:, :-1]) | (own[:, 1:] != own[:, :-1])
        firsts = np.flatnonzero(is_first)
        rows, starts = np.divmod(firsts, earth.width)
        ends = starts + np.diff(firsts, append=own.size)
        band = np.column_stack((rows + chunk_y * CHUNK, starts, ends, numbers.take(firsts), own.take(firsts)))
        found.append(band[band[:, 4] > 0].astype(np.int32))
    return np.concatenate(found)


def at(districts, longitude, latitude):
    scale = districts.land.width / 360
    return districts.district(districts.number_at(Cell(int((longitude + 180) * scale), int((90 - latitude) * scale))))


def test_each_land_cell_lies_in_one_district_of_its_own_country(earth, districts):
    totals, chunks = districts.new_totals(), [[] for _ in range(len(districts) + 1)]
    for chunk in sorted(earth.plane.chunks()):
        districts.count(chunk, earth.plane.chunk(chunk), counts := districts.new_totals())
        totals += counts
        for number in np.flatnonzero(counts).tolist():
            chunks[number].append(chunk)
        numbers = districts.numbers_in(chunk)
        assert ((districts.countries.take(numbers) == earth.atlas.regions_in(chunk) >> 4) | (numbers == 0)).all()
    assert (totals[0], totals.sum()) == (0, earth.land_cells)
    assert (totals == districts.land_cells).all()
    assert chunks[1:] == [districts.chunks_of(number) for number in range(1, len(districts) + 1)]
    assert max(map(len, chunks)) <= 16


def test_boxes_fit_and_hearts_are_inside(earth, districts, described, runs):
    rows, starts, ends, numbers, _ = runs.T
    x, y, w, h = districts.boxes[numbers].T
    left = (starts - x) % earth.width
    for room in (left, w - left - (ends - starts), rows - y, y + h - 1 - rows):
        assert room.min() == 0
        assert np.bincount(numbers[room == 0])[1:].all()
    assert all(districts.number_at(district.heart) == district.number for district in described)


def test_sizes_keep_their_bounds(districts):
    cells, people = districts.land_cells[1:], districts.populations[1:]
    assert cells[people > 0].max() <= 3_000
    assert 800 <= np.median(cells[people > 0]) <= 1_500
    assert 800 <= np.median(cells[people >= 15_000]) <= 1_500
    assert cells.max() <= 20_000


def test_every_town_lies_in_a_district_that_is_named_for_its_largest(earth, districts, described):
    fiona()
    towns = EarthSources(earth, "", DATA / "natural-earth", DATA / "geonames" / "towns.tsv.gz", SILENT).towns
    assert len(towns) > 170_000
    largest = {districts.number_at(town.cell): town for town in reversed(towns)}
    assert {number: (town.name, town.cell, max(town.population, 1)) for number, town in largest.items()} == {
        one.number: (one.name, one.heart, one.population) for one in described if one.population
    }


def test_a_district_keeps_to_one_province_unless_the_others_are_small(described, provinces, runs):
    lengths = runs[:, 2] - runs[:, 1]
    sizes = np.bincount(runs[:, 4], lengths)
    pairs, places = np.unique(runs[:, 3].astype(np.int64) << 16 | runs[:, 4], return_inverse=True)
    large, under_its_name = Counter(), Counter()
    for pair, cells in zip(pairs.tolist(), np.bincount(places, lengths).tolist(), strict=True):
        district, province = described[(pair >> 16) - 1], provinces.all[pair & 0xFFFF]
        large[district.number] += bool(province.name and sizes[pair & 0xFFFF] >= 400)
        under_its_name[district.number] += cells * (not province.name or district.province in province[1:])
    assert max(large.values()) == 1
    assert all(under_its_name[one.number] >= one.land_cells * 2 / 3 for one in described if one.province)
    assert sum(one.province is None and one.country not in (None, "ATA") for one in described) < 300


def test_a_mainland_has_whole_districts_and_no_slivers(earth, districts, runs):
    lengths, numbers = runs[:, 2] - runs[:, 1], runs[:, 3]
    countries = districts.countries[numbers]
    mainlands = pieces_of(np.column_stack((runs[:, :3], countries)), earth.grid)
    is_on_mainland = (np.bincount(mainlands, lengths)[mainlands] > 3_000) & (countries > 0)
    assert districts.land_cells[numbers[is_on_mainland]].min() >= 150
    # The few in pieces lie in provinces that a bay or another province cuts apart.
    pieces = np.bincount(numbers[np.unique(pieces_of(runs[:, :4], earth.grid)[is_on_mainland])])
    assert np.count_nonzero(pieces > 1) < len(districts) / 100
    assert np.count_nonzero(districts.land_cells[1:] < 50) < len(districts) / 100


def test_empty_land_has_names_that_tell_it_apart(districts, described):
    uses = Counter((one.name, one.country) for one in described)
    assert all(uses[one.name, one.country] == 1 for one in described if not one.population)
    assert at(districts, 128, -29).name.startswith("Great Victoria Desert ")
    assert at(districts, -71, 69).name.startswith("Baffin Island ")
    assert at(districts, 120, 67).name.startswith("Sakha Republic 6")
    assert at(districts, -125, -80).name.startswith("Marie Byrd Land ")


@pytest.mark.parametrize(
    ("longitude", "latitude", "name", "province", "country"),
    [
        (13.4, 52.52, "Berlin", "Berlin", "DEU"),
        (11.58, 48.14, "Munich", "Bavaria", "DEU"),
        (-0.3, 51.55, "London", "Greater London", "GBR"),
        (-73.95, 40.65, "New York City", "New York", "USA"),
        (-97.34, 37.69, "Wichita", "Kansas", "USA"),
        (-77.03, 38.91, "Washington", None, "USA"),
    ],
)
def test_places_lie_where_an_atlas_has_them(districts, longitude, latitude, name, province, country):
    assert at(districts, longitude, latitude)[1:4] == (name, province, country)


@pytest.mark.parametrize("country", ["BRB", "MLT", "SGP", "AND"])
def test_a_small_country_is_one_district(described, country):
    assert sum(one.country == country for one in described) == 1
