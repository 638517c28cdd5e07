"""Reads the regions of cells.

An atlas is `slots`, `entries`, `regions` and `words`. A *part* `i` gives `regions[i]` to the cells of a block in
`words[i]`, and leaves the rest to part `i + 1`, so a block's last part has every bit set. A chunk's slot is a row of
`entries` and an offset, and a block's first part is its entry plus that offset.
"""

from typing import Final, TypeAlias

import numpy as np
from numpy import uint64
from numpy.typing import NDArray

from terrasweep.grid import BLOCK, BLOCKS_ACROSS_CHUNK, BLOCKS_IN_CHUNK
from terrasweep.kernels.bits import ALL, NONE, ONE, Slots, Words, popcount, split_key
from terrasweep.kernels.jit import inline, kernel

Regions: TypeAlias = NDArray[np.uint16]
Totals: TypeAlias = NDArray[np.int64]
Entries: TypeAlias = NDArray[np.uint16]
AtlasArrays: TypeAlias = tuple[Slots, Entries, Regions, Words]
Slot: TypeAlias = tuple[int, int]

ONE_REGION_ROW: Final = 0
"""The row of `entries` that all chunks of one region share. It is all zeros."""


@inline
def slot_at(atlas: AtlasArrays, chunk_x: int, chunk_y: int) -> Slot:
    x, y = uint64(chunk_x), uint64(chunk_y)
    return np.int64(atlas[0][y, x, 0]), np.int64(atlas[0][y, x, 1])  # type: ignore[return-value]


@inline
def first_part(atlas: AtlasArrays, slot: Slot, block: int) -> int:
    return np.int64(atlas[1][uint64(slot[0]), uint64(block)]) + slot[1]  # type: ignore[return-value]


@inline
def region_of(atlas: AtlasArrays, part: int, cell: uint64) -> int:
    """The region of one cell, given as its bit, of the block that starts at `part`."""
    while atlas[3][uint64(part)] & cell == NONE:
        part += 1
    return np.int64(atlas[2][uint64(part)])  # type: ignore[return-value]


@inline
def _count_word(atlas: AtlasArrays, part: int, cells: uint64, totals: Totals) -> None:
    while cells != NONE:
        covered = cells & atlas[3][uint64(part)]
        totals[atlas[2][uint64(part)]] += popcount(covered)
        cells ^= covered
        part += 1


@kernel
def count_in_chunk(atlas: AtlasArrays, slot: Slot, cells: Words, totals: Totals) -> None:
    """Adds a chunk's `cells` to the totals of their regions."""
    for block in range(BLOCKS_IN_CHUNK):
        _count_word(atlas, first_part(atlas, slot, block), cells[block], totals)


@kernel
def count_in_blocks(atlas: AtlasArrays, rows: Words, totals: Totals) -> None:
    """Adds cells to the totals of their regions. Each row is a block's key and some of its cells."""
    for i in range(rows.shape[0]):
        block_x, block_y = split_key(rows[i, 0])
        slot = slot_at(atlas, block_x // BLOCKS_ACROSS_CHUNK, block_y // BLOCKS_ACROSS_CHUNK)
        block = block_y % BLOCKS_ACROSS_CHUNK * BLOCKS_ACROSS_CHUNK + block_x % BLOCKS_ACROSS_CHUNK
        _count_word(atlas, first_part(atlas, slot, block), rows[i, 1], totals)


@kernel
def select_cells(atlas: AtlasArrays, slot: Slot, wanted: NDArray[np.bool_], cells: Words, out: Words) -> bool:
    """Writes to `out` those of a chunk's `cells` whose region is `wanted`, and tells whether there are any."""
    found = NONE
    for block in range(BLOCKS_IN_CHUNK):
        part, left, chosen = first_part(atlas, slot, block), cells[block], NONE
        while left != NONE:
            covered = left & atlas[3][uint64(part)]
            if wanted[atlas[2][uint64(part)]]:
                chosen |= covered
            left ^= covered
            part += 1
        out[block] = chosen
        found |= chosen
    return bool(found != NONE)


@kernel
def spread_regions(atlas: AtlasArrays, slot: Slot, out: Regions) -> None:
    """Writes a chunk's regions, one a cell."""
    for block in range(BLOCKS_IN_CHUNK):
        part = first_part(atlas, slot, block)
        left, top = block % BLOCKS_ACROSS_CHUNK * BLOCK, block // BLOCKS_ACROSS_CHUNK * BLOCK
        is_whole, region = atlas[3][uint64(part)] == ALL, atlas[2][uint64(part)]
        for row in range(BLOCK):
            for column in range(BLOCK):
                if not is_whole:
                    region = np.uint16(region_of(atlas, part, ONE << uint64(row * BLOCK + column)))
                out[uint64(top + row), uint64(left + column)] = region
