"""A planet's mines: its generator, less the safe zone, through a bounded cache."""

from collections import deque
from typing import Final

import numpy as np

from terrasweep.grid import BLOCK, BLOCKS_IN_CHUNK, CHUNK, Cell, ChunkKey
from terrasweep.kernels.bits import EMPTY_SLOT, UNKNOWN_SLOT, PlaneArrays, Words
from terrasweep.world.generators import Generator
from terrasweep.world.land import LandMask
from terrasweep.world.plane import Plane

SAFE_RADIUS: Final = 2

# A flood returns to each chunk of its front again and again, and a front is as long as the grid is wide.
_CACHED_CHUNKS_PER_COLUMN: Final = 5


class Minefield:
    def __init__(
        self, land: LandMask, generator: Generator, first_dig: Cell | None = None, count: int | None = None
    ) -> None:
        """`first_dig` and `count` are for a saved planet, which knows them."""
        self.first_dig = first_dig
        self._land = land
        self._generator = generator
        self._count = count
        self._capacity = _CACHED_CHUNKS_PER_COLUMN * land.grid.chunks_across
        self._cached: deque[ChunkKey] = deque()
        self._plane = Plane(land.grid)
        self._plane.slots[land.plane.slots != EMPTY_SLOT] = UNKNOWN_SLOT
        self._safe_cells = self._safe_zone(first_dig) if first_dig else {}

    @property
    def arrays(self) -> PlaneArrays:
        return self._plane.arrays

    @property
    def nbytes(self) -> int:
        return self._plane.nbytes

    def count(self) -> int:
        if self._count is None:
            scratch = np.empty(BLOCKS_IN_CHUNK, np.uint64)
            self._count = sum(self._lay(chunk, scratch) for chunk in self._land.plane.chunks())
        return self._count

    def dig_first(self, cell: Cell) -> None:
        """Clears the safe zone. No mine changes after this."""
        for near in self._land.grid.square_around(cell, SAFE_RADIUS):
            if self.has(near):
                self._plane.toggle(near)
                if self._count is not None:
                    self._count -= 1
        self.first_dig, self._safe_cells = cell, self._safe_zone(cell)

    def has(self, cell: Cell) -> bool:
        self._load(cell.chunk)
        return self._plane.has(cell)

    def chunk(self, chunk: ChunkKey) -> Words:
        self._load(chunk)
        return self._plane.chunk(chunk)

    def load_around(self, block_key: int) -> None:
        """Lets kernels read a block and its neighbours. The loads can evict each other, so kernels check again."""
        grid = self._land.grid
        x, y = Cell.first_of_block(block_key)
        for row in (max(y - BLOCK, 0), min(y + BLOCK, grid.height - 1)):
            for column in (x - BLOCK, x + BLOCK):
                self._load(ChunkKey(column % grid.width // CHUNK, row // CHUNK))

    def _load(self, chunk: ChunkKey) -> None:
        slots = self._plane.slots
        if slots[chunk.y, chunk.x] != UNKNOWN_SLOT:
            return
        if len(self._cached) == self._capacity:
            oldest = self._cached.popleft()
            slots[chunk.y, chunk.x], slots[oldest.y, oldest.x] = slots[oldest.y, oldest.x], UNKNOWN_SLOT
        self._cached.append(chunk)
        self._lay(chunk, self._plane.own_chunk(chunk))

    def _lay(self, chunk: ChunkKey, mines: Words) -> int:
        count = self._generator.lay(chunk, self._land.plane.chunk(chunk), mines)
        for cell in self._safe_cells.get(chunk, ()):
            if mines.item(cell.block_in_chunk) & cell.bit:
                mines[cell.block_in_chunk] ^= np.uint64(cell.bit)
                count -= 1
        return count

    def _safe_zone(self, first_dig: Cell) -> dict[ChunkKey, list[Cell]]:
        zone: dict[ChunkKey, list[Cell]] = {}
        for cell in self._land.grid.square_around(first_dig, SAFE_RADIUS):
            zone.setdefault(cell.chunk, []).append(cell)
        return zone
