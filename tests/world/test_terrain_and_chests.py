import math

import numpy as np
import pytest

from harness.atlases import land_with_atlas, patchwork
from harness.islands import assert_same, finish, island, pair
from harness.masks import mask_of
from harness.reference.chests import is_chest_spot, zeros_a_chest
from harness.reference.rules import CHEST, mine_roll
from harness.tables import seeded_mines
from terrasweep import World
from terrasweep.grid import ChunkKey, Rect
from terrasweep.regions import DESERT, ICE, MOUNTAINS, PLAINS, ROUGH
from terrasweep.world.board import Board
from terrasweep.world.generators import _chest_limit
from terrasweep.world.state import ChunkState, Progress, Tally
from terrasweep.world.windows import unpack_chunk

DENSITIES = {ICE: 0.12, MOUNTAINS: 0.20, DESERT: 0.10, ROUGH: 0.16, PLAINS: 0.13}
PINNED_CHESTS = [(152, 26), (137, 73), (185, 102), (240, 151), (123, 153), (243, 179)]


def twins_mines(seed, terrains, left=0, top=0):
    ys, xs = np.indices(terrains.shape, np.uint64)
    limits = np.array([math.floor(DENSITIES[terrain] * 2**32) for terrain in range(5)])
    return mine_roll(seed, xs + left, ys + top) < limits[terrains]


def laid_bare(land, seed, density):
    """The codes of a planet with every cell open."""
    states = [(chunk, ChunkState(land.plane.chunk(chunk), np.zeros(1024, np.uint64))) for chunk in land.plane.chunks()]
    board = Board.restore(land, seeded_mines(land, seed, density), Progress(Tally()), states, [])
    return board.view(0, 0, land.width, land.height)


@pytest.fixture(scope="module")
def patched():
    """Land with its countries and terrains. One chunk is all mountains."""
    rng, shape = np.random.default_rng(1), (512, 1024)
    cells, countries, terrains = (
        rng.random(shape) < 0.9,
        patchwork(rng, shape, 4, [90]),
        patchwork(rng, shape, 5, [60, 11]),
    )
    countries[:256, :256], terrains[:256, :256] = 1, MOUNTAINS
    return land_with_atlas(cells, countries, terrains), cells, countries, terrains


@pytest.mark.parametrize("seed", [7, 2**32 - 1])
def test_with_no_density_each_cell_rolls_against_its_terrain(patched, seed):
    land, cells, countries, terrains = patched
    expected, mines = twins_mines(seed, terrains) & cells, seeded_mines(land, seed, None)
    for chunk in land.plane.chunks():
        x, y = chunk.first_cell
        np.testing.assert_array_equal(mines.window(Rect(x, y, 256, 256)), expected[y : y + 256, x : x + 256])
    assert mines.by_country().tolist() == np.bincount(countries[expected]).tolist()
    assert World(land, seed).count_mines() == expected.sum()


@pytest.mark.parametrize("chunk", [ChunkKey(50, 11), ChunkKey(51, 18), ChunkKey(70, 16), ChunkKey(34, 5)], ids=str)
def test_earths_mines_follow_its_terrain(earth, chunk):
    land, terrains = unpack_chunk(earth.plane.chunk(chunk)) > 0, earth.atlas.regions_in(chunk) & 7
    assert len(np.unique(terrains[land])) > 1
    expected = twins_mines(7, terrains, *chunk.first_cell) & land
    np.testing.assert_array_equal(seeded_mines(earth, 7, None).window(Rect(*chunk.first_cell, 256, 256)), expected)


def test_a_planet_with_a_density_is_the_same_with_and_without_an_atlas(patched):
    land, cells, _, _ = patched
    np.testing.assert_array_equal(laid_bare(land, 7, 0.16), laid_bare(mask_of(cells), 7, 0.16))


def test_a_mask_with_no_atlas_plays_as_plains(patched):
    land = mask_of(patched[1])
    np.testing.assert_array_equal(laid_bare(land, 7, None), laid_bare(land, 7, 0.13))


@pytest.mark.parametrize("seed", [0, 7, 2**32 - 1])
def test_chests_lie_on_the_zeros_that_the_twin_names(patched, seed):
    land, _, _, terrains = patched
    codes = laid_bare(land, seed, None)
    ys, xs = np.indices(codes.shape, np.uint64)
    spots = np.choose(terrains, [is_chest_spot(seed, xs, ys, DENSITIES[terrain]) for terrain in range(5)])
    np.testing.assert_array_equal(codes == CHEST, spots & np.isin(codes, (0, CHEST)))
    assert 20 < (codes == CHEST).sum() < spots.sum()


def test_the_chests_of_a_saved_planet_never_move():
    codes = laid_bare(mask_of(np.ones((256, 512), bool)), 7, 0.16)
    assert [(x, y) for y, x in np.argwhere(codes == CHEST).tolist()][:6] == PINNED_CHESTS


def test_no_tuning_changes_how_rare_a_densitys_chests_are():
    pinned = {0: 100_000, 0.0959: 100_000, 0.096: 8000, 0.11: 8000, 0.1101: 2000, 0.13: 2000, 0.16: 2000, 1: 2000}
    assert {density: 2**38 // _chest_limit(density) for density in pinned} == pinned


def test_about_one_zero_in_2000_has_a_chest_and_fewer_where_floods_are_large():
    land, zeros_each = mask_of(np.ones((2560, 5120), bool)), {}
    for density in (0.16, 0.10, 0.05, 0):
        counts = np.bincount(laid_bare(land, 7, density).ravel())
        zeros_each[density] = counts[0] / counts[CHEST]
        assert zeros_each[density] == pytest.approx(zeros_a_chest(density), rel=0.3)
    assert zeros_each[0.16] == pytest.approx(2000, rel=0.1)
    assert zeros_each[0.16] * 2 < zeros_each[0.10] < min(zeros_each[0.05], zeros_each[0])


@pytest.mark.parametrize("start", ["on the chest", "beside it"])
def test_a_chest_is_a_zero_to_floods_and_chords_and_opens_once(start):
    x, y = PINNED_CHESTS[0]
    world, twin = pair(island(x, y, width=512), 7, 0.16)
    moves = [
        ("flag", x - 1, y, "flagged"),
        ("reveal", x + (start == "beside it"), y, "revealed"),
        ("flag", x - 1, y, "unflagged"),
        ("flag", x, y, "nothing"),
        ("chord", x, y, "revealed"),
        ("reveal", x, y, "chest"),
        ("reveal", x, y, "nothing"),
        ("flag", x, y, "nothing"),
    ]
    for op, *cell, result in moves:
        assert getattr(world, op)(*cell) == getattr(twin, op)(*cell) == result
        finish(world)
        assert_same(world, twin)
    assert world.view(x, y, 1, 1) == 0
