import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.atlases import land_with_atlas, patchwork
from harness.masks import words_of
from harness.reference import rules
from terrasweep.grid import MAX_WIDTH, ChunkKey, Grid
from terrasweep.kernels import hashing
from terrasweep.world.atlas import Atlas

both = pytest.mark.parametrize("module", [hashing, rules], ids=["kernel", "twin"])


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
    assert hashing.mine_roll(seed, x, y) == rules.mine_roll(seed, x, y)


@pytest.mark.parametrize("limits", [[2**29] * 5, [2**32] * 5, [0] * 5, [2**29, 0, 3 * 2**30, 2**32, 1]])
@pytest.mark.parametrize(("seed", "chunk"), [(7, (0, 0)), (2**32 - 1, (1, 0))])
def test_laying_a_chunk_overwrites_it_with_the_land_cells_that_roll_low_enough(seed, limits, chunk):
    rng = np.random.default_rng(1)
    cells, terrains = rng.random((256, 512)) < 0.8, patchwork(rng, (256, 512), 5, [37])
    cells[40:64] = False
    land = land_with_atlas(cells, terrains, terrains)
    ys, xs = np.indices(cells.shape, np.uint64)
    expected = (cells & (rules.mine_roll(seed, xs, ys) < np.array(limits)[terrains]))[:, chunk[0] * 256 :][:, :256]
    mines, scratch = words_of(np.ones_like(expected)), np.empty(hashing.SCRATCH_SHAPE, np.uint32)

    words = land.plane.chunk(ChunkKey(*chunk))
    assert hashing.lay_mines(seed, np.array(limits), chunk, land.atlas.arrays, words, mines, scratch) == expected.sum()
    np.testing.assert_array_equal(mines, words_of(expected))


def test_laying_agrees_with_the_twin_in_the_last_chunk_of_the_widest_grid():
    grid = Grid(MAX_WIDTH)
    chunk, atlas = (grid.chunks_across - 1, grid.chunks_down - 1), Atlas.of_plains(grid).arrays
    ys, xs = np.indices((256, 256), np.uint64)
    expected = rules.mine_roll(2**32 - 1, xs + grid.width - 256, ys + grid.height - 256) < 3 * 2**30
    land, scratch = words_of(np.ones_like(expected)), np.empty(hashing.SCRATCH_SHAPE, np.uint32)
    mines = np.empty_like(land)
    hashing.lay_mines(2**32 - 1, np.full(5, 3 * 2**30), chunk, atlas, land, mines, scratch)
    np.testing.assert_array_equal(mines, words_of(expected))
