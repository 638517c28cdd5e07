from collections import Counter
from itertools import islice
from math import comb, sqrt

import numpy as np
import pytest

from harness.reference import classic as twin
from terrasweep.classic.field import needs_no_guess
from terrasweep.classic.layout import draw_mines, lay_mines, rand_below, random_words, search
from terrasweep.errors import RefusedError
from terrasweep.grid import Cell
from terrasweep.protocol.classic import Setup
from tests.classic.boards import as_cells, starts


def assert_even(counts):
    """Chi-squared, within four standard deviations."""
    counts, freedom = np.array(counts), len(counts) - 1
    assert abs(((counts - counts.mean()) ** 2 / counts.mean()).sum() - freedom) < 4 * sqrt(2 * freedom)


@pytest.mark.parametrize("setup", [Setup(4, 4, 1), Setup(4, 4, 7), Setup(30, 16, 99), Setup(4, 100, 391)], ids=str)
def test_mines_lie_as_documented_and_spare_the_first_cell_and_its_neighbours(setup):
    for draw, (seed, first) in enumerate(starts(setup, 20)):
        mines = as_cells(draw_mines(setup, seed, first, draw))
        assert mines == twin.drawn(setup, seed, first, draw)
        assert len(mines - twin.around(setup, first) - {first}) == setup.mines


def test_every_cell_is_as_likely_to_have_a_mine():
    setup = Setup(9, 9, 10)
    counts = sum(draw_mines(setup, seed, Cell(4, 4)).astype(int) for seed, _ in starts(setup, 3000))
    assert np.count_nonzero(counts) == 72
    assert_even(counts[counts > 0])


def test_every_layout_is_as_likely():
    counts = Counter(draw_mines(Setup(4, 4, 3), bytes(32), Cell(1, 1), draw).tobytes() for draw in range(3500))
    assert len(counts) == comb(7, 3)
    assert_even(list(counts.values()))


def test_rand_below_skips_the_words_that_would_favour_small_results():
    assert rand_below(iter([2**32 - 1, 2**32 - 6, 2**32 - 7]), 10) == 9
    assert rand_below(iter([2**32 - 1]), 16) == 15
    words = random_words(bytes(32), 0)
    # A plain remainder would put half of these in the first third.
    assert_even(np.bincount([rand_below(words, 3 << 30) >> 30 for _ in range(3000)]))


@pytest.mark.parametrize("setup", [Setup(4, 4, 4), Setup(4, 4, 5), Setup(5, 4, 4), Setup(4, 5, 6)], ids=str)
def test_the_solver_finishes_just_the_boards_that_trying_every_layout_does(setup):
    verdicts = Counter()
    for seed, first in starts(setup, 80):
        mines = draw_mines(setup, seed, first)
        verdicts[verdict := needs_no_guess(mines, first)] += 1
        assert verdict == twin.needs_no_guess(setup, as_cells(mines), first), (seed.hex(), first)
    assert min(verdicts[True], verdicts[False]) >= 5


def test_a_no_guess_board_is_the_first_draw_that_needs_none():
    setup = Setup(4, 4, 5, no_guess=True)
    for seed, first in starts(setup, 10):
        draws = (twin.drawn(setup, seed, first, draw) for draw in range(1000))
        expected = next(mines for mines in draws if twin.needs_no_guess(setup, mines, first))
        assert as_cells(lay_mines(setup, seed, first)) == expected


@pytest.mark.parametrize(("setup", "most"), [(Setup(20, 20, 200, True), 1000), (Setup(100, 30, 1500, True), 333)])
def test_a_hopeless_search_gives_up_at_its_bound(setup, most):
    draws = search(setup, bytes(32), Cell(5, 5))
    assert list(islice(draws, most)) == [None] * most
    with pytest.raises(RefusedError, match=f"None of {most} boards"):
        next(draws)
