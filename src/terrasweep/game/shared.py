"""Where the shared world's rules differ, so that nobody starts with a blast or can spoil another's work."""

from functools import partial

import numpy as np

from terrasweep.balance import BALANCE
from terrasweep.game import skills
from terrasweep.game.player import PlayerState
from terrasweep.game.turn import Turn
from terrasweep.grid import Cell
from terrasweep.protocol.play import NOTHING, Op, Outcome
from terrasweep.world.board import Board
from terrasweep.world.windows import unpack_chunk


def newcomer() -> PlayerState:
    return PlayerState(kits=BALANCE.shared_starting_kits, landed=False)


def play(turn: Turn, op: Op, cell: Cell) -> Outcome | None:
    """None for a move that plays as on any planet."""
    if op == "reveal" and not turn.player.landed:
        return _land(turn, cell)
    if op == "flag":
        return _judge_flag(turn, cell)
    if op == "defuse" and not turn.board.is_hidden(cell):
        return NOTHING
    return None


def _land(turn: Turn, aim: Cell) -> Outcome:
    """A newcomer's one free drop. It is spent once it has looked at a mine, so past mines it goes on to safe ground."""
    radius = BALANCE.skills["drop"].radius
    if not skills.has_hidden_cells(turn, aim, radius):
        return NOTHING
    turn.player.landed = True
    outcome = skills.drop(turn, aim, radius)
    if outcome == NOTHING and (further := _safe_cell_near(turn.board, aim)):
        return skills.drop(turn, further, radius)
    return outcome


def _safe_cell_near(board: Board, aim: Cell) -> Cell | None:
    """The nearest hidden safe cell of the nearest chunk that has one."""
    grid = board.land.grid
    for chunk in sorted(board.land.plane.chunks(), key=partial(grid.gap_squared, aim)):
        hidden = board.land.plane.chunk(chunk) & ~board.opened.chunk(chunk) & ~board.marked.chunk(chunk)
        if hidden.any() and (safe := hidden & ~board.mines.chunk(chunk)).any():
            xs, ys = (np.argwhere(unpack_chunk(safe).T) + chunk.first_cell).T
            nearest = grid.distance_squared(aim, xs, ys).argmin()
            return Cell(xs.item(nearest), ys.item(nearest))
    return None


def _judge_flag(turn: Turn, cell: Cell) -> Outcome:
    if not turn.board.is_hidden(cell):
        return NOTHING
    if turn.board.mines.has(cell):
        turn.flag_mine(cell)
        return Outcome("flagged")
    turn.open([cell], is_blind=True, is_paid=False)
    turn.player.hurt(1, turn.now)
    return Outcome("wrong_flag")
