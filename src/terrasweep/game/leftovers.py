"""What stands between a country and its clearing, as far as a player can tell."""

import numpy as np

from terrasweep.game.game import Game
from terrasweep.game.surroundings import PROOF_REACH
from terrasweep.grid import CHUNK, Cell, ChunkKey
from terrasweep.solver.deductions import MINE, Deductions
from terrasweep.world.windows import unpack_chunk


def leftovers_in(game: Game, number: int, chunk: ChunkKey, near: Cell, most: int) -> list[Cell]:
    """The nearest of a country's hidden and flagged cells in a chunk that are not proven mines."""
    words = game.countries.unopened(number, chunk)
    if words is None:
        return []
    left, top, side = chunk.x * CHUNK - PROOF_REACH, chunk.y * CHUNK - PROOF_REACH, CHUNK + 2 * PROOF_REACH
    unopened = np.pad(unpack_chunk(words).view(bool), PROOF_REACH)
    verdicts = Deductions(game.board.view(left, top, side, side)).verdicts(unopened)
    rows, columns = np.nonzero(unopened & (verdicts != MINE))
    xs, ys = columns + left, rows + top
    nearest = np.argsort(game.board.land.grid.distance_squared(near, xs, ys), kind="stable")[:most]
    return list(map(Cell, xs[nearest].tolist(), ys[nearest].tolist()))
