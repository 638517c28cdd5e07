"""Where mines come from. A generator is a pure function of the chunk, so mines are never saved."""

import math
from numbers import Real
from typing import ClassVar, Final, Protocol

import numpy as np

from terrasweep.errors import BadInputError
from terrasweep.grid import CHUNK, ChunkKey, whole_number
from terrasweep.kernels.bits import Words
from terrasweep.kernels.hashing import SCRATCH_SHAPE, lay_mines

SEEDS: Final = 2**32
DEFAULT_DENSITY: Final = 0.16


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


class Generator(Protocol):
    def lay(self, chunk: ChunkKey, land: Words, mines: Words) -> int:
        """Overwrites `mines` with the mines on the chunk's `land`, with no safe zone, and counts them."""


class SeededGenerator:
    """`hash32` of the seed and the cell, against one density everywhere."""

    NAME: ClassVar = "hash32/1"
    """Saved with each planet. Rolling differently takes a new name, as saved planets keep their mines."""

    def __init__(self, seed: int, density: float) -> None:
        self._seed = whole_number("seed", seed)
        if not 0 <= self._seed < SEEDS:
            raise BadInputError(f"The seed must be from 0 to {SEEDS - 1}, not {seed}.")
        if not _is_number(density) or not 0 <= density <= 1:
            raise BadInputError(f"The density must be a number from 0 to 1, not {density!r}.")
        self._threshold = math.floor(float(density) * 2**32)

    def lay(self, chunk: ChunkKey, land: Words, mines: Words) -> int:
        if self._threshold == 0:
            mines[:] = 0
            return 0
        origin = (chunk.x * CHUNK, chunk.y * CHUNK)
        return lay_mines(self._seed, self._threshold - 1, origin, land, mines, np.empty(SCRATCH_SHAPE, np.uint32))
