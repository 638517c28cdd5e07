"""What stands between an area and its clearing, as far as a player can tell."""

import numpy as np

from terrasweep.codes import DEFUSED
from terrasweep.game.game import Game
from terrasweep.game.surroundings import PROOF_REACH, view_for_solver
from terrasweep.grid import CHUNK, Cell, ChunkKey, Rect
from terrasweep.solver.deductions import MINE, Deductions
from terrasweep.world.windows import unpack_chunk


def leftovers_in(game: Game, number: int, chunk: ChunkKey, near: Cell, most: int) -> list[Cell]:
    """The nearest of an area's hidden and flagged cells in a chunk that are not proven mines."""
    words = game.areas.unopened(number, chunk)
    if words is None:
        return []
    left, top, side = chunk.x * CHUNK - PROOF_REACH, chunk.y * CHUNK - PROOF_REACH, CHUNK + 2 * PROOF_REACH
    unopened = np.pad(unpack_chunk(words).view(bool), PROOF_REACH)
    codes = view_for_solver(game.rules, game.board, Rect(left, top, side, side))
    unopened &= codes != DEFUSED
    rows, columns = np.nonzero(unopened & (Deductions(codes).verdicts(unopened) != MINE))
    xs, ys = columns + left, rows + top
    nearest = np.argsort(game.board.land.grid.distance_squared(near, xs, ys), kind="stable")[:most]
    return list(map(Cell, xs[nearest].tolist(), ys[nearest].tolist()))
