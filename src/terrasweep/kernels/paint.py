"""Overview pixels, straight from bit planes."""

from typing import Final

import numpy as np
from numpy import uint64
from numpy.typing import NDArray

from terrasweep.grid import BLOCK, BLOCKS_ACROSS_CHUNK, BLOCKS_IN_CHUNK, CHUNK
from terrasweep.kernels.bits import ALL, EMPTY_SLOT, NONE, Bytes, PlaneArrays, Words, popcount
from terrasweep.kernels.jit import inline, kernel

# What a pixel can be. Of all that its cells show, the last in this list wins.
SEA: Final = 0
FIRST_LAND: Final = 1
LAND_SHADES: Final = 4
"""From a speck of land to all land."""
FIRST_DUG: Final = FIRST_LAND + LAND_SHADES
DUG_SHADES: Final = 6
"""From one open cell to all of the land open."""
FLAG: Final = FIRST_DUG + DUG_SHADES
CRATER: Final = FLAG + 1

_BLOCK_LEVEL: Final = 3
"""At this level a pixel is a block."""
_CORNER_CELLS: Final = (uint64(1), uint64(0x0303), uint64(0x0F0F0F0F), ALL)
"""By level, the cells of a block's first pixel."""

_Planes = tuple[PlaneArrays, PlaneArrays, PlaneArrays, PlaneArrays]
_ChunkWords = tuple[Words, Words, Words, Words]
Counts = NDArray[np.int32]


@inline
def _shade(level: int, land: int, dug: int, has_flag: bool, has_crater: bool) -> int:
    if has_crater:
        return CRATER
    if has_flag:
        return FLAG
    if dug == 0:
        return (land * LAND_SHADES + (1 << 2 * level) - 1) >> 2 * level
    return FIRST_DUG + int(np.uint32(dug * DUG_SHADES - 1) // np.uint32(land))


@inline
def _chunk_words(planes: _Planes, chunk_x: int, chunk_y: int) -> _ChunkWords:
    land, opened, marked, craters = planes
    return (
        land[1][land[0][chunk_y, chunk_x]],
        opened[1][opened[0][chunk_y, chunk_x]],
        marked[1][marked[0][chunk_y, chunk_x]],
        craters[1][craters[0][chunk_y, chunk_x]],
    )


@inline
def _paint_within_blocks(words: _ChunkWords, level: int, left: int, top: int, pixels: Bytes) -> None:
    across = BLOCK >> level
    for block in range(BLOCKS_IN_CHUNK):
        land, opened, marked, craters = words[0][block], words[1][block], words[2][block], words[3][block]
        if land == NONE:
            continue
        x, y = left + block % BLOCKS_ACROSS_CHUNK * across, top + block // BLOCKS_ACROSS_CHUNK * across
        is_plain_grass = land == ALL and opened | marked == NONE
        for row in range(across):
            for column in range(across):
                if is_plain_grass:
                    pixels[uint64(y + row), uint64(x + column)] = FIRST_DUG - 1
                    continue
                cells = _CORNER_CELLS[level] << uint64((row * BLOCK + column) << level)
                pixels[uint64(y + row), uint64(x + column)] = _shade(
                    level,
                    popcount(land & cells),
                    popcount(opened & cells),
                    marked & cells != NONE,
                    craters & cells != NONE,
                )


@inline
def _count_blocks(words: _ChunkWords, level: int, left: int, top: int, counts: Counts) -> None:
    """`left` and `top` are the chunk's place in the tile, in blocks."""
    shift = level - _BLOCK_LEVEL
    across = min(1 << shift, BLOCKS_ACROSS_CHUNK)
    for y in range(0, BLOCKS_ACROSS_CHUNK, across):
        for x in range(0, BLOCKS_ACROSS_CHUNK, across):
            land = dug = 0
            flags = craters = NONE
            for row in range(y, y + across):
                for column in range(x, x + across):
                    block = uint64(row * BLOCKS_ACROSS_CHUNK + column)
                    land += popcount(words[0][block])
                    dug += popcount(words[1][block])
                    flags |= words[2][block]
                    craters |= words[3][block]
            pixel = counts[uint64((top + y) >> shift), uint64((left + x) >> shift)]
            pixel[0] += land
            pixel[1] += dug
            pixel[2] += flags != NONE
            pixel[3] += craters != NONE


@kernel
def paint_overview(planes: _Planes, tile: tuple[int, int, int], counts: Counts, pixels: Bytes) -> None:
    """Paints the tile (level, x, y) from the land, opened, marked and crater planes. Both outputs start as zeros."""
    level, tile_x, tile_y = tile
    land_slots = planes[0][0]
    for y in range(min(1 << level, land_slots.shape[0] - (tile_y << level))):
        for x in range(min(1 << level, land_slots.shape[1] - (tile_x << level))):
            chunk_x, chunk_y = (tile_x << level) + x, (tile_y << level) + y
            if land_slots[chunk_y, chunk_x] == EMPTY_SLOT:
                continue
            words = _chunk_words(planes, chunk_x, chunk_y)
            left, top = x * CHUNK >> level, y * CHUNK >> level
            # With the level as a constant, the loops over a block's pixels unroll.
            if level == 1:
                _paint_within_blocks(words, 1, left, top, pixels)
            elif level <= _BLOCK_LEVEL:
                _paint_within_blocks(words, level, left, top, pixels)
            else:
                _count_blocks(words, level, x * BLOCKS_ACROSS_CHUNK, y * BLOCKS_ACROSS_CHUNK, counts)
    if level > _BLOCK_LEVEL:
        for y in range(CHUNK):
            for x in range(CHUNK):
                pixel = counts[y, x]
                pixels[y, x] = _shade(level, pixel[0], pixel[1], pixel[2] > 0, pixel[3] > 0)
