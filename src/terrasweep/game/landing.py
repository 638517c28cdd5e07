"""Safe ways in: the move `land`, and a newcomer's first dig where the rules put that on safe ground."""

from functools import partial
from typing import Final

import numpy as np
from numpy.typing import NDArray

from terrasweep.balance import BALANCE
from terrasweep.game import skills
from terrasweep.game.turn import Turn
from terrasweep.grid import Cell, ChunkKey, Rect
from terrasweep.kernels.bits import Words
from terrasweep.protocol.play import NOTHING, Outcome
from terrasweep.solver.deductions import touches
from terrasweep.world.board import Board
from terrasweep.world.windows import unpack_chunk

_ZERO_REACH: Final = 32
"""How far a landing strays to find a zero, which gives the player numbers to go on."""


def land_in_district(turn: Turn, aim: Cell) -> Outcome:
    """Opens a safe cell near `aim`, if its district has none open."""
    board, districts = turn.board, turn.districts
    districts.book()
    if not (number := districts.map.number_at(aim)) or districts.revealed[number]:
        return NOTHING
    board.fix_mines(aim)
    land, chunks = board.land.plane, districts.map.chunks_of(number)
    safe = {
        chunk: districts.map.select(chunk, land.chunk(chunk) & ~board.mines.chunk(chunk), number) for chunk in chunks
    }
    if not (cells := [_cells_in(chunk, words) for chunk, words in safe.items() if words is not None]):
        return NOTHING
    cell = _best_start(board, aim, np.concatenate(cells))
    turn.player.landed = True
    board.unflag(cell)
    if turn.rules.ranks_players:  # Or hopping from district to district would top the leaderboard, at no risk.
        turn.open_unpaid(cell)
    else:
        turn.open([cell], is_blind=True)
    return Outcome("revealed", cell=cell)


def _best_start(board: Board, aim: Cell, safe: NDArray[np.intp]) -> Cell:
    """The zero among the `safe` cells that is nearest to `aim`, or with none in reach, the nearest of them."""
    safe = safe[np.argsort(board.land.grid.distance_squared(aim, *safe.T), kind="stable")]
    side = 2 * _ZERO_REACH + 1
    left, top = (safe[0] - _ZERO_REACH).tolist()
    is_by_a_mine = touches(board.mines.window(Rect(left - 1, top - 1, side + 2, side + 2)))[1:-1, 1:-1]
    columns, rows = (safe[:, 0] - left) % board.land.width, safe[:, 1] - top
    is_zero = (columns < side) & (rows >= 0) & (rows < side)
    is_zero[is_zero] = ~is_by_a_mine[rows[is_zero], columns[is_zero]]
    return Cell(*safe[is_zero.argmax()].tolist())


def _cells_in(chunk: ChunkKey, words: Words) -> NDArray[np.intp]:
    """Returns a row of x and y for each set bit."""
    return np.asarray(np.argwhere(unpack_chunk(words).view(bool).T) + chunk.first_cell, np.intp)


def land_newcomer(turn: Turn, aim: Cell) -> Outcome:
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
        hidden = board.hidden_in(chunk)
        if hidden.any() and (safe := hidden & ~board.mines.chunk(chunk)).any():
            xs, ys = _cells_in(chunk, safe).T
            nearest = grid.distance_squared(aim, xs, ys).argmin()
            return Cell(xs.item(nearest), ys.item(nearest))
    return None
