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
from terrasweep.kernels.bits import (
    ALL,
    NONE,
    ONE,
    PlaneArrays,
    Slots,
    Words,
    columns_beside,
    from_east,
    from_north,
    from_south,
    from_west,
    last_row,
    popcount,
    split_key,
    word_at,
)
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
def _first_part_at(atlas: AtlasArrays, block_x: int, block_y: int) -> int:
    slot = slot_at(atlas, block_x // BLOCKS_ACROSS_CHUNK, block_y // BLOCKS_ACROSS_CHUNK)
    return first_part(atlas, slot, block_y % BLOCKS_ACROSS_CHUNK * BLOCKS_ACROSS_CHUNK + block_x % BLOCKS_ACROSS_CHUNK)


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
    if slot[0] == ONE_REGION_ROW:
        count = 0
        for block in range(BLOCKS_IN_CHUNK):
            count += popcount(cells[block])
        totals[atlas[2][uint64(slot[1])]] += count
        return
    for block in range(BLOCKS_IN_CHUNK):
        _count_word(atlas, first_part(atlas, slot, block), cells[block], totals)


@kernel
def count_in_blocks(atlas: AtlasArrays, rows: Words, totals: Totals) -> None:
    """Adds cells to the totals of their regions. Each row is a block's key and some of its cells."""
    for i in range(rows.shape[0]):
        block_x, block_y = split_key(rows[i, 0])
        _count_word(atlas, _first_part_at(atlas, block_x, block_y), rows[i, 1], totals)


@inline
def _note_regions(atlas: AtlasArrays, part: int, cells: uint64, is_near: NDArray[np.bool_]) -> None:
    while cells != NONE:
        covered = cells & atlas[3][uint64(part)]
        is_near[atlas[2][uint64(part)]] |= covered != NONE
        cells ^= covered
        part += 1


@kernel
def find_regions_near(
    atlas: AtlasArrays, land: PlaneArrays, rows: Words, reach: int, is_near: NDArray[np.bool_]
) -> None:
    """Sets `is_near` for the regions with land within `reach` of some cells, which is at most a block.

    Each row is a block's key and some of its cells.
    """
    for i in range(rows.shape[0]):
        block_x, block_y = split_key(rows[i, 0])
        west_x, east_x = columns_beside(land, block_x)
        west, centre, east = NONE, rows[i, 1], NONE
        for _ in range(reach):
            west, east = west | from_east(west, centre), east | from_west(east, centre)
            centre |= from_west(centre, NONE) | from_east(centre, NONE)
        for x, wide in ((west_x, west), (block_x, centre), (east_x, east)):
            north, middle, south = NONE, wide, NONE
            for _ in range(reach):
                north, south = north | from_south(north, middle), south | from_north(south, middle)
                middle |= from_north(middle, NONE) | from_south(middle, NONE)
            for y, cells in ((block_y - 1, north), (block_y, middle), (block_y + 1, south)):
                if cells != NONE and 0 <= y <= last_row(land):
                    _note_regions(atlas, _first_part_at(atlas, x, y), cells & word_at(land, x, y), is_near)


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
