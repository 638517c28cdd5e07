"""A newcomer's first dig, where the rules land them on safe ground."""

from functools import partial

import numpy as np

from terrasweep.balance import BALANCE
from terrasweep.game import skills
from terrasweep.game.turn import Turn
from terrasweep.grid import Cell
from terrasweep.protocol.play import NOTHING, Outcome
from terrasweep.world.board import Board
from terrasweep.world.windows import unpack_chunk


def land(turn: Turn, aim: Cell) -> Outcome:
    """Plays the one free drop. It is spent once it has looked at a mine, so past mines it goes on to safe ground."""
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
