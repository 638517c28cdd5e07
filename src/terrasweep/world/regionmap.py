"""A 16-bit number for each land cell, kept a block at a time. The atlas and the district map are both made of one."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from terrasweep.grid import BLOCKS_IN_CHUNK, CHUNK, Cell, ChunkKey, Grid
from terrasweep.kernels.atlas import (
    ONE_REGION_ROW,
    AtlasArrays,
    Regions,
    Slot,
    Totals,
    count_in_chunk,
    select_cells,
    spread_regions,
)
from terrasweep.kernels.bits import ALL, Words


@dataclass(frozen=True, eq=False)
class RegionMap:
    """Gives each land cell its region. The region of a water cell means nothing."""

    arrays: AtlasArrays  # `terrasweep.kernels.atlas` has their layout.

    def sole_region(self, chunk: ChunkKey) -> int | None:
        row, offset = self._slot(chunk)
        return int(self.arrays[2].item(offset)) if row == ONE_REGION_ROW else None

    def region_at(self, cell: Cell) -> int:
        slots, entries, regions, words = self.arrays
        chunk_x, chunk_y, bit = cell.x // CHUNK, cell.y // CHUNK, cell.bit
        part = entries.item(slots.item(chunk_y, chunk_x, 0), cell.block_in_chunk) + slots.item(chunk_y, chunk_x, 1)
        while not words.item(part) & bit:
            part += 1
        return int(regions.item(part))

    def regions_in(self, chunk: ChunkKey) -> Regions:
        regions = np.empty((CHUNK, CHUNK), np.uint16)
        spread_regions(self.arrays, self._slot(chunk), regions)
        return regions

    def count(self, chunk: ChunkKey, cells: Words, totals: Totals) -> None:
        """Adds some cells of a chunk to the totals of their regions."""
        count_in_chunk(self.arrays, self._slot(chunk), cells, totals)

    def select(self, chunk: ChunkKey, cells: Words, wanted: NDArray[np.bool_]) -> Words | None:
        """Returns those of a chunk's `cells` whose region is `wanted`, or None if there are none."""
        chosen = np.empty(BLOCKS_IN_CHUNK, np.uint64)
        return chosen if select_cells(self.arrays, self._slot(chunk), wanted, cells, chosen) else None

    def _slot(self, chunk: ChunkKey) -> Slot:
        slots = self.arrays[0]
        return slots.item(chunk.y, chunk.x, 0), slots.item(chunk.y, chunk.x, 1)


def one_region(grid: Grid, region: int) -> AtlasArrays:
    """Returns the arrays that give every cell the same region."""
    slots = np.zeros((grid.chunks_down, grid.chunks_across, 2), np.int32)
    return slots, np.zeros((1, BLOCKS_IN_CHUNK), np.uint16), np.array([region], np.uint16), np.array([ALL])


def stays_in_bounds(arrays: AtlasArrays, region_count: int) -> bool:
    """Whether every index in the arrays fits what it points into. Kernels check none."""
    slots, entries, regions, words = arrays
    rows, offsets = slots[..., 0], slots[..., 1]
    return bool(
        slots.min() >= 0
        and rows.max() < len(entries)
        and (entries.max(axis=1)[rows] < len(words) - offsets).all()
        and words[-1] == ALL
        and regions.max() < region_count
    )
