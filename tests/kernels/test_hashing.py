from types import SimpleNamespace

import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.atlases import land_with_atlas, patchwork
from harness.masks import words_of
from harness.reference import rules
from terrasweep.grid import MAX_WIDTH, ChunkKey, Grid
from terrasweep.kernels import hashing
from terrasweep.kernels.bits import FULL_SLOT
from terrasweep.world.atlas import Atlas
from terrasweep.world.generators import SeededGenerator
from terrasweep.world.land import LandMask
from terrasweep.world.plane import Plane

# Python cannot call the functions that kernels inline.
compiled = SimpleNamespace(
    hash32=numba.njit(lambda value: hashing.hash32(value)),
    mine_roll=numba.njit(lambda seed, x, y: hashing.mine_roll(seed, x, y)),
)
both = pytest.mark.parametrize("module", [compiled, rules], ids=["kernel", "twin"])


@both
@pytest.mark.parametrize(("value", "hashed"), [(1, 1753845952), (0xDEADBEEF, 3861431939)])
def test_hash32_gives_the_reference_values(module, value, hashed):
    assert module.hash32(value) == hashed


@both
@pytest.mark.parametrize(
    ("seed", "x", "y", "roll"),
    [(7, 0, 0, 4250817838), (7, 13240, 4669, 4520635), (4294967295, 25087, 12543, 3018133597)],
)
def test_mine_roll_gives_the_reference_values(module, seed, x, y, roll):
    assert module.mine_roll(seed, x, y) == roll


@given(st.integers(0, 2**32 - 1), st.integers(0, MAX_WIDTH - 1), st.integers(0, MAX_WIDTH // 2 - 1))
def test_mine_roll_agrees_with_the_twin_anywhere_on_the_widest_grid(seed, x, y):
    assert compiled.mine_roll(seed, x, y) == rules.mine_roll(seed, x, y)


@pytest.mark.parametrize("limits", [[2**29] * 5, [2**32] * 5, [0] * 5, [2**29, 0, 3 * 2**30, 2**32, 1]])
@pytest.mark.parametrize(("seed", "chunk"), [(7, (0, 0)), (2**32 - 1, (1, 0))])
def test_laying_a_chunk_overwrites_it_with_the_land_cells_that_roll_low_enough(seed, limits, chunk):
    rng = np.random.default_rng(1)
    cells, terrains = rng.random((256, 512)) < 0.8, patchwork(rng, (256, 512), 5, [37])
    cells[40:64] = False
    land = land_with_atlas(cells, terrains, terrains)
    ys, xs = np.indices(cells.shape, np.uint64)
    expected = (cells & (rules.mine_roll(seed, xs, ys) < np.array(limits)[terrains]))[:, chunk[0] * 256 :][:, :256]
    mines = words_of(np.ones_like(expected))
    SeededGenerator(land, seed, np.divide(limits, 2**32)).lay_mines(ChunkKey(*chunk), mines)
    np.testing.assert_array_equal(mines, words_of(expected))


@pytest.mark.parametrize("threads", [1, 2, 5])
def test_counting_agrees_with_the_twin_on_any_number_of_threads(threads):
    rng, densities = np.random.default_rng(2), [0.125, 0, 0.75, 1, 0.25]
    cells, terrains = rng.random((512, 1024)) < 0.8, patchwork(rng, (512, 1024), 5, [37])
    cells[:256, 256:512], cells[256:, :256], terrains[:, 768:] = False, True, 2
    land = land_with_atlas(cells, terrains, terrains)
    ys, xs = np.indices(cells.shape, np.uint64)
    is_mine = cells & (rules.mine_roll(7, xs, ys) < np.multiply(densities, 2**32)[terrains])
    regions = np.block([[land.atlas.regions_in(ChunkKey(x, y)) for x in range(4)] for y in range(2)])
    counted = SeededGenerator(land, 7, densities, threads).count_by_region()
    np.testing.assert_array_equal(counted, np.bincount(regions[is_mine], minlength=len(counted)))


def test_laying_agrees_with_the_twin_in_the_last_chunk_of_the_widest_grid():
    grid = Grid(MAX_WIDTH)
    ys, xs = np.indices((256, 256), np.uint64)
    expected = rules.mine_roll(2**32 - 1, xs + grid.width - 256, ys + grid.height - 256) < 3 * 2**30
    land, mines = LandMask(grid, Plane(grid), 0, Atlas.of_plains(grid)), words_of(np.zeros_like(expected))
    land.plane.slots[-1, -1] = FULL_SLOT
    SeededGenerator(land, 2**32 - 1, [0.75] * 5).lay_mines(
        ChunkKey(grid.chunks_across - 1, grid.chunks_down - 1), mines
    )
    np.testing.assert_array_equal(mines, words_of(expected))
