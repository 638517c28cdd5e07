"""Chances against trying every layout, and against ms-toollib."""

import ms_toollib
import numpy as np
import pytest

from harness.reference.classic import Twin
from terrasweep.classic.field import bbbv
from terrasweep.classic.layout import draw_mines
from terrasweep.codes import EXPLODED, FLAGGED, HIDDEN
from terrasweep.grid import Cell
from terrasweep.protocol.classic import Setup
from terrasweep.solver.odds import _share, mine_odds
from tests.classic.boards import as_cells, opened, reveal_all, starts

SIZES = [(9, 9, 10), (16, 16, 40), (30, 16, 99), (8, 8, 16)]
THEIR_HIDDEN = 10


def their_odds(board):
    shown = np.where(board.codes == HIDDEN, THEIR_HIDDEN, board.codes).tolist()
    odds, _ = ms_toollib.cal_probability_onboard(shown, board.setup.mines)
    return np.where(board.codes == HIDDEN, odds, np.nan)


@pytest.mark.parametrize("setup", [Setup(4, 4, 4), Setup(5, 4, 5), Setup(4, 6, 4)], ids=str)
def test_odds_are_the_share_of_the_fitting_layouts_whatever_is_flagged(setup):
    chance = np.random.default_rng(1)
    for seed, first in starts(setup, 30):
        board = opened(setup, seed, first)
        reveal_all(board, ~board.mines & (chance.random(board.mines.shape) < 0.2))
        board.play("flag", Cell(*chance.integers(4, size=2).tolist()))
        twin, odds = Twin(setup, as_cells(board.mines)), mine_odds(board.codes, setup.mines)
        twin.opened = as_cells(~np.isin(board.codes, (HIDDEN, FLAGGED)))
        ours = {(x, y): odds[y, x] for x, y in as_cells(~np.isnan(odds))}
        assert ours == {cell: float(share) for cell, share in twin.odds().items()}


def test_an_exploded_cell_is_one_of_the_mines():
    codes = np.array([[EXPLODED, 1, HIDDEN, HIDDEN, HIDDEN]], np.uint8)
    assert mine_odds(codes, 2)[0, 2:].tolist() == [0, 0.5, 0.5]


def test_rounding_makes_no_cell_certain():
    assert 0 < _share(1, 10**400) < _share(10**20 - 1, 10**20) < 1
    assert (_share(0, 10**400), _share(10**400, 10**400)) == (0, 1)


def test_a_position_too_tangled_to_count_has_no_odds():
    codes = np.full((31, 31), HIDDEN, np.uint8)
    codes[1::2, 1::2] = 3
    assert mine_odds(codes, 300) is None


@pytest.mark.parametrize("size", [*SIZES, (40, 40, 100)], ids=str)
def test_ms_toollib_agrees_on_3bv(size):
    for seed, first in starts(setup := Setup(*size), 40):
        mines = draw_mines(setup, seed, first)
        assert bbbv(mines) == ms_toollib.cal_bbbv(ms_toollib.cal_board_numbers(np.where(mines, -1, 0).tolist()))


@pytest.mark.parametrize("size", SIZES, ids=str)
def test_ms_toollib_agrees_on_the_odds_all_through_a_game(size):
    for seed, first in starts(setup := Setup(*size), 8):
        board = opened(setup, seed, first)
        while not board.is_over:
            odds = mine_odds(board.codes, setup.mines)
            np.testing.assert_allclose(odds, their_odds(board), atol=1e-9)
            reveal_all(board, ~board.mines & (odds == np.nanmin(odds[~board.mines])))


@pytest.mark.parametrize("size", SIZES, ids=str)
def test_taking_only_what_ms_toollib_calls_safe_finishes_every_no_guess_board(size):
    for seed, first in starts(setup := Setup(*size, no_guess=True), 25):
        board = opened(setup, seed, first)
        while not board.is_over and (safe := their_odds(board) < 1e-12).any():
            reveal_all(board, safe)
        assert board.status == "won", (seed.hex(), first)
