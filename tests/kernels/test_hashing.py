import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.masks import words_of
from harness.reference import rules
from terrasweep.grid import MAX_WIDTH
from terrasweep.kernels import hashing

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


@pytest.mark.parametrize(
    ("seed", "highest_roll", "origin"),
    [(7, 2**29, (0, 0)), (2**32 - 1, 3 * 2**30, (MAX_WIDTH - 256, MAX_WIDTH // 2 - 256)), (0, 2**32 - 1, (256, 512))],
)
def test_laying_a_chunk_overwrites_it_with_the_land_cells_that_roll_low_enough(seed, highest_roll, origin):
    land = np.random.default_rng(1).random((256, 256)) < 0.8
    land[40:64] = False
    ys, xs = np.indices(land.shape, np.uint64)
    expected = land & (rules.mine_roll(seed, xs + origin[0], ys + origin[1]) <= highest_roll)
    mines = words_of(np.ones_like(land))

    scratch = np.empty(hashing.SCRATCH_SHAPE, np.uint32)
    assert hashing.lay_mines(seed, highest_roll, origin, words_of(land), mines, scratch) == expected.sum()
    np.testing.assert_array_equal(mines, words_of(expected))
