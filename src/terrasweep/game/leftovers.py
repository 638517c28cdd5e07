"""What stands between an area and its clearing, as far as a player can tell."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from terrasweep.codes import DEFUSED
from terrasweep.game.game import Game
from terrasweep.game.surroundings import PROOF_REACH, view_for_solver
from terrasweep.grid import CHUNK, Cell, ChunkKey, Rect
from terrasweep.kernels.bits import Words
from terrasweep.solver.deductions import MINE, Deductions
from terrasweep.world.windows import unpack_chunk

Unopened: TypeAlias = Callable[[Game, ChunkKey], Words | None]
"""Gives an area's hidden and flagged cells in a chunk, if it has any."""


def leftovers_in(game: Game, unopened: Unopened, chunk: ChunkKey, near: Cell, most: int) -> list[Cell]:
    """The nearest of an area's hidden and flagged cells in a chunk that are not proven mines."""
    words = unopened(game, chunk)
    if words is None:
        return []
    left, top, side = chunk.x * CHUNK - PROOF_REACH, chunk.y * CHUNK - PROOF_REACH, CHUNK + 2 * PROOF_REACH
    is_left = np.pad(unpack_chunk(words).view(bool), PROOF_REACH)
    codes = view_for_solver(game.rules, game.board, Rect(left, top, side, side))
    is_left &= codes != DEFUSED
    rows, columns = np.nonzero(is_left & (Deductions(codes).verdicts(is_left) != MINE))
    xs, ys = columns + left, rows + top
    nearest = np.argsort(game.board.land.grid.distance_squared(near, xs, ys), kind="stable")[:most]
    return list(map(Cell, xs[nearest].tolist(), ys[nearest].tolist()))
