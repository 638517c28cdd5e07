"""The build cuts a drawn land into districts that keep their rules, and its kernels agree with their naive twins."""

import numpy as np
import pytest
from shapely import box

from harness.atlases import inked, land_with_atlas, patchwork, regions_of
from harness.districts import district_file_of, numbers_of
from harness.masks import cells_of, mask_of
from harness.reference import growth as twin
from terrasweep.grid import Cell
from terrasweep.kernels.plots import sow
from terrasweep.landbuild.districts import build
from terrasweep.landbuild.districts.assemble import assemble
from terrasweep.landbuild.districts.naming import Landmarks
from terrasweep.landbuild.districts.plots import cut_plots
from terrasweep.landbuild.districts.provinces import Province, Provinces
from terrasweep.landbuild.towns import Town

SHAPE = (512, 1024)


def painted(runs):
    numbers = np.zeros(SHAPE, int)
    for row, start, end, number in runs.tolist():
        numbers[row, start:end] = number
    return numbers


@pytest.fixture(scope="module")
def rough():
    """Ragged provinces and water, over the date line and the edge of a band, with their plots."""
    kinds = np.zeros(SHAPE, np.uint16)
    kinds[216:296, :160] = patchwork(np.random.default_rng(3), (80, 160), 4, (37, 9, 1))
    kinds = np.roll(kinds, -70, axis=1)
    return kinds, cut_plots(mask_of(kinds > 0), kinds.reshape(2, 256, -1))


def test_plots_are_connected_pieces_of_one_province_that_know_their_neighbours(rough):
    kinds, plots = rough
    numbers = painted(plots.runs_of(np.arange(len(plots), dtype=np.int32)))
    y, x = np.nonzero(kinds)
    assert (plots.provinces[numbers] == kinds).all()
    assert (plots.at(list(map(Cell, x, y))) == numbers[y, x]).all()
    assert (plots.cells == np.bincount(numbers[y, x])).all()
    assert np.allclose(plots.centres.T * plots.cells, [np.bincount(numbers[y, x], axis) for axis in (x, y)])
    assert (numbers[plots.anchors[:, 1], plots.anchors[:, 0]] == np.arange(len(plots))).all()
    assert (twin.count_pieces(numbers[200:300])[1:] == 1).all()
    listed = {(plot, other) for plot, row in enumerate(plots.neighbours.tolist()) for other in row if other}
    touching = twin.touching(numbers)
    assert listed <= touching
    assert all(plots.neighbours[plot].all() for plot, _ in touching - listed)


@pytest.mark.parametrize("seed", range(3))
def test_seeds_claim_what_the_twin_gives_them(rough, seed):
    plots, rng = rough[1], np.random.default_rng(seed)
    ground = plots.neighbours, (plots.centres * 16).astype(np.int32), plots.provinces, SHAPE[1] * 16
    seeds = rng.integers((1, 0, 0), (len(plots), 250, 100), (120, 3), np.int32)
    owners, distances = np.zeros(len(plots), np.int32), np.full(len(plots), 2**31 - 1, np.int32)
    sow(ground, seeds, 400, (owners, distances), np.empty(plots.neighbours.size, np.int64))
    expected = twin.sow(*(array.tolist() for array in ground[:3]), ground[3], seeds.tolist(), 400)
    assert {plot: (owners[plot], distances[plot]) for plot in np.flatnonzero(owners).tolist()} == expected


def town(name, population, x, y):
    return Town(name, [], population, "UTC", Cell(x, y), Cell(x, y), 0)


def cut_drawn_land(towns):
    """Country 1 has Farms over the date line and the Waste, and country 2 a capital of boroughs in the Shire."""
    provinces = np.zeros(SHAPE, int)
    provinces[100:300, -100:] = provinces[100:300, :100] = 1
    provinces[100:400, 100:400] = 2
    provinces[100:300, 400:500] = 3
    provinces[150:180, 430:460] = 4 + np.arange(9).reshape(3, 3).repeat(10, 0).repeat(10, 1)
    provinces[200:203, 410:413] = 13
    provinces[304:306, 450:452] = provinces[150:152, 700:702] = provinces[170:172, 730:732] = 3
    countries = np.minimum(provinces, 3) // 3 + (provinces > 0)
    cells = provinces > 0
    cells[90:92, 480:482] = cells[80:82, 470:472] = True
    land = land_with_atlas(cells, countries)
    named = [Province(1, "Farms"), Province(1, "Waste"), Province(2, "Shire", "East")]
    named += [*(Province(2, f"Borough {n}", "Greater Capital") for n in range(9)), Province(2, "Abbey", "East")]
    landmarks = Landmarks(np.array([box(-125, -45, -55, 0)]), ["Dunes"], ["Desert"])
    return provinces, assemble(
        land, *build.lay_out_districts(land, Provinces(land, named, inked(provinces)), towns, landmarks)
    )


@pytest.fixture(scope="module")
def towns():
    spots = np.random.default_rng(4).integers((-100, 100), (100, 300), (150, 2)).tolist()
    villages = [town(f"Village {n}", 5_000 - n, x % SHAPE[1], y) for n, (x, y) in enumerate(spots)]
    cities = [town("Capital", 5_000_000, 445, 165), town("Old Town", 900_000, 433, 152), town("Port", 20_000, 450, 295)]
    return [*cities, *villages, town("Oasis", 0, 250, 150)]


@pytest.fixture(scope="module")
def drawn(towns):
    return cut_drawn_land(towns)


def at(districts, x, y):
    return districts.district(districts.number_at(Cell(x, y)))


def test_districts_cover_the_land_and_keep_their_bounds(drawn, towns):
    provinces, districts = drawn
    numbers, is_land = numbers_of(districts), cells_of(districts.land)
    assert ((numbers > 0) == is_land).all()
    assert (districts.countries[numbers] == regions_of(districts.land) >> 4)[is_land].all()
    assert all(len(np.unique(provinces[(numbers == n) & (provinces <= 3)])) <= 1 for n in range(1, len(districts) + 1))
    assert (districts.land_cells <= np.where(districts.populations > 0, 3_000, 20_000)).all()
    assert twin.count_pieces(numbers[100:300, np.r_[-100:100]]).max() == 1
    largest = {districts.number_at(town.cell): town for town in reversed(towns)}
    assert set(largest) == set(np.flatnonzero(districts.populations).tolist())
    assert all(districts.district(n)[1::4] == (town.name, town.cell) for n, town in largest.items())


def test_small_provinces_share_a_district(drawn):
    districts = drawn[1]
    capital, abbey = at(districts, 433, 152), at(districts, 411, 201)
    assert (capital.name, capital.province, capital.box) == ("Capital", "Greater Capital", (430, 150, 30, 30))
    assert (abbey.province, abbey.land_cells > 400) == ("Shire", True)


def test_specks_join_the_coast_or_each_other_within_their_country(drawn):
    districts = drawn[1]
    assert at(districts, 450, 304).name == "Port"
    assert at(districts, 700, 150)[1:5] == ("Shire (north-east)", "Shire", "C2", (700, 150, 32, 22))
    assert at(districts, 480, 90)[1:5] == ("Islets off Capital", None, None, (470, 80, 12, 12))


def test_empty_land_is_named_for_its_desert_or_province(drawn):
    districts = drawn[1]
    names = [districts.name_of(n) for n in range(1, len(districts) + 1)]
    assert len(set(names)) == len(names)
    assert at(districts, 250, 330).name.startswith("Dunes")
    assert at(districts, 102, 102).name == "Waste (north-west)"


def test_the_same_sources_give_the_same_bytes(drawn, towns):
    assert district_file_of(cut_drawn_land(towns)[1]).gzipped == district_file_of(drawn[1]).gzipped


def test_land_without_towns_is_all_large_pieces():
    districts = cut_drawn_land([])[1]
    assert not districts.populations.any()
    assert 10_000 < districts.land_cells.max() <= 20_000
    assert at(districts, 480, 90).name == "Islets"
