import pytest

from harness.reference.classic import fewest_reveals
from terrasweep.classic.board import Board
from terrasweep.classic.field import bbbv
from terrasweep.classic.game import Game
from terrasweep.classic.layout import draw_mines
from terrasweep.classic.rules import RULES, counts_as_record
from terrasweep.clock import Moment, moment
from terrasweep.errors import RefusedError
from terrasweep.grid import Cell
from terrasweep.protocol.classic import GameMove, Setup
from tests.classic.boards import as_cells, careless_game, starts


@pytest.mark.parametrize("setup", [Setup(5, 4, 3), Setup(5, 6, 5), Setup(5, 5, 4, win_by_flags=True)], ids=str)
def test_careless_games_go_as_the_twins_do(setup):
    endings = set()
    for seed, _ in starts(setup, 40):
        board, ops = Board(setup), []
        for op, _, twin in careless_game(board, seed):
            assert (board.status, board.codes.tolist()) == (twin.status(), twin.codes())
            ops.append(op)
        endings.add((board.status, ops[-1]))
    assert endings >= {("won", "reveal"), ("won", "chord"), ("lost", "reveal"), ("lost", "chord")}
    assert (("won", "flag") in endings) == setup.win_by_flags


@pytest.mark.parametrize("setup", [Setup(4, 4, 1), Setup(9, 9, 10), Setup(12, 5, 40)], ids=str)
def test_3bv_is_the_fewest_reveals(setup):
    for seed, first in starts(setup, 20):
        mines = draw_mines(setup, seed, first)
        assert bbbv(mines) == len(list(fewest_reveals(setup, as_cells(mines))))


@pytest.mark.parametrize(
    ("size", "least"), [((9, 9, 10), 4), ((16, 16, 40), 30), ((30, 16, 99), 100), ((30, 16, 98), 4)]
)
def test_a_record_needs_its_boards_least_3bv_and_no_winning_flags(size, least):
    assert [counts_as_record(Setup(*size), each) for each in (least - 1, least)] == [False, True]
    assert not counts_as_record(Setup(*size, win_by_flags=True), least)


def test_the_clock_starts_at_the_first_reveal_and_never_runs_back():
    game = Game.new("ada", "ranked", Setup(30, 16, 99))
    mines = draw_mines(game.board.setup, bytes(32), Cell(0, 0))
    moves = [("flag", 9, 50), ("reveal", 9, 60), ("reveal", 0, 100), ("flag", 9, 101.5), ("flag", 9, 90)]
    actions = [game.play(GameMove(op, at, at), Moment(now, now, "one"), mines) for op, at, now in moves]
    assert [action.ms for action in actions] == [0, 0, 0, 1500, 1500]


def test_a_game_takes_only_so_many_moves():
    game = Game.new("ada", "ranked", Setup(9, 9, 10))
    game.clicks = RULES.most_actions - 1
    game.play(GameMove("flag", 0, 0), moment(), None)
    with pytest.raises(RefusedError, match="at most 20000 moves"):
        game.play(GameMove("flag", 0, 0), moment(), None)
