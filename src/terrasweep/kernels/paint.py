"""The pixels of PNG tiles, as indexes into a palette.

The palette has a row of `SHADES` for each *ground*: a terrain or a cleared country, on a border or not.
"""

from typing import Final

import numpy as np
from numpy import uint64
from numpy.typing import NDArray

from terrasweep.codes import EXPLODED, FLAGGED, HIDDEN
from terrasweep.grid import BLOCK, BLOCKS_ACROSS_CHUNK, BLOCKS_IN_CHUNK, CHUNK
from terrasweep.kernels.atlas import AtlasArrays, Slot, first_part, region_of, slot_at
from terrasweep.kernels.bits import (
    ALL,
    BIT_TO_BYTE,
    EMPTY_SLOT,
    NONE,
    ONE,
    WEST_COLUMN,
    Bytes,
    PlaneArrays,
    Words,
    popcount,
    word_at,
)
from terrasweep.kernels.jit import inline, kernel
from terrasweep.regions import BORDER, COUNTRY_SHIFT, NO_COUNTRY, TERRAIN_BITS, TERRAINS

CLEARED: Final = TERRAINS
"""The terrain number with which a cleared country is painted."""
ON_BORDER: Final = 1
"""The bit of a ground that says it is on a border. A ground is `terrain * 2`, plus this."""
SHADES: Final = 16

SEA: Final = 0
"""The sea's index, the first shade of the first ground. A mid tile's other shades are a cell's code plus 1."""
# The shades of an overview. Of all that a pixel's cells show, the last in this list wins.
FIRST_LAND: Final = 1
LAND_SHADES: Final = 4
"""How many shades run from a speck of land to all land."""
FIRST_DUG: Final = FIRST_LAND + LAND_SHADES
DUG_SHADES: Final = 6
"""How many shades run from one open cell to all of the land open."""
FLAG: Final = FIRST_DUG + DUG_SHADES
CRATER: Final = FLAG + 1

BLOCK_LEVEL: Final = 3
"""The level at which a pixel is a block."""
CORNER_CELLS: Final = (uint64(1), uint64(0x0303), uint64(0x0F0F0F0F), ALL)
"""By level, the cells of a block's first pixel."""

_Planes = tuple[PlaneArrays, PlaneArrays, PlaneArrays, PlaneArrays]
ChunkWords = tuple[Words, Words, Words, Words]
_Cleared = NDArray[np.bool_]
_Map = tuple[AtlasArrays, _Cleared]
_Numbers = NDArray[np.int64]
Counts = NDArray[np.int32]
COUNTS_SHAPE: Final = (CHUNK, CHUNK, 4)
_LAND, _DUG, _MARKS, _GROUND = range(4)


@inline
def _ground(region: int, cleared: _Cleared) -> int:
    terrain = CLEARED if cleared[uint64(region >> COUNTRY_SHIFT)] else region & TERRAIN_BITS
    return terrain * 2 + (region & BORDER != 0)


@inline
def _ground_of_cells(map_: _Map, part: int, cells: uint64) -> int:
    """Returns the ground of the first of some land cells, on a border if any of them is."""
    (_, _, regions, words), cleared = map_
    while cells & words[uint64(part)] == NONE:
        part += 1
    region = np.int64(regions[uint64(part)])
    while cells & ~words[uint64(part)] != NONE:
        cells &= ~words[uint64(part)]
        part += 1
        if cells & words[uint64(part)] != NONE:
            region |= regions[uint64(part)] & BORDER
    return _ground(region, cleared)  # type: ignore[arg-type]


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
def chunk_words(planes: _Planes, chunk_x: int, chunk_y: int) -> ChunkWords:
    land, opened, marked, craters = planes
    return (
        land[1][land[0][chunk_y, chunk_x]],
        opened[1][opened[0][chunk_y, chunk_x]],
        marked[1][marked[0][chunk_y, chunk_x]],
        craters[1][craters[0][chunk_y, chunk_x]],
    )


@inline
def _paint_within_blocks(words: ChunkWords, map_: _Map, slot: Slot, place: tuple[int, int, int], pixels: Bytes) -> None:
    level, left, top = place
    across = BLOCK >> level
    for block in range(BLOCKS_IN_CHUNK):
        land, opened, marked, craters = words[0][block], words[1][block], words[2][block], words[3][block]
        if land == NONE:
            continue
        x, y = left + block % BLOCKS_ACROSS_CHUNK * across, top + block // BLOCKS_ACROSS_CHUNK * across
        part = first_part(map_[0], slot, block)
        is_one_region, ground = map_[0][3][uint64(part)] == ALL, _ground_of_cells(map_, part, land)
        is_plain = is_one_region and land == ALL and opened | marked == NONE
        for row in range(across):
            for column in range(across):
                if is_plain:
                    pixels[uint64(y + row), uint64(x + column)] = ground * SHADES + FIRST_DUG - 1
                    continue
                cells = land & CORNER_CELLS[level] << uint64((row * BLOCK + column) << level)
                if cells == NONE:
                    continue
                if not is_one_region:
                    ground = _ground_of_cells(map_, part, cells)
                has_flag, has_crater = marked & ~opened & cells != NONE, craters & cells != NONE
                shade = _shade(level, popcount(cells), popcount(opened & cells), has_flag, has_crater)
                pixels[uint64(y + row), uint64(x + column)] = ground * SHADES + shade


@inline
def _count_blocks(words: ChunkWords, map_: _Map, slot: Slot, place: tuple[int, int, int], counts: Counts) -> None:
    """Adds a chunk's blocks to their pixels' counts. `place` is the level, and its left and top, in blocks."""
    level, left, top = place
    shift = level - BLOCK_LEVEL
    across = min(1 << shift, BLOCKS_ACROSS_CHUNK)
    for y in range(0, BLOCKS_ACROSS_CHUNK, across):
        for x in range(0, BLOCKS_ACROSS_CHUNK, across):
            land = dug = ground = 0
            flags = craters = NONE
            for row in range(y, y + across):
                for column in range(x, x + across):
                    block = row * BLOCKS_ACROSS_CHUNK + column
                    cells, opened = words[0][uint64(block)], words[1][uint64(block)]
                    if cells == NONE:
                        continue
                    ground = ground & ON_BORDER | _ground_of_cells(map_, first_part(map_[0], slot, block), cells)
                    land += popcount(cells)
                    dug += popcount(opened)
                    flags |= words[2][uint64(block)] & ~opened
                    craters |= words[3][uint64(block)]
            if land > 0:
                pixel = counts[uint64((top + y) >> shift), uint64((left + x) >> shift)]
                pixel[_LAND] += land
                pixel[_DUG] += dug
                pixel[_MARKS] |= (flags != NONE) | (craters != NONE) << 1
                pixel[_GROUND] = pixel[_GROUND] & ON_BORDER | ground


@kernel
def paint_overview(planes: _Planes, map_: _Map, tile: tuple[int, int, int], counts: Counts, pixels: Bytes) -> None:
    """Paints the tile (level, x, y). Both outputs start as zeros, and only levels past `BLOCK_LEVEL` need `counts`.

    The planes are land, opened, marked and craters. The map is the atlas, and whether each country is cleared.
    """
    level, tile_x, tile_y = tile
    land_slots = planes[0][0]
    for y in range(min(1 << level, land_slots.shape[0] - (tile_y << level))):
        for x in range(min(1 << level, land_slots.shape[1] - (tile_x << level))):
            chunk_x, chunk_y = (tile_x << level) + x, (tile_y << level) + y
            if land_slots[chunk_y, chunk_x] == EMPTY_SLOT:
                continue
            words, slot = chunk_words(planes, chunk_x, chunk_y), slot_at(map_[0], chunk_x, chunk_y)
            left, top = x * CHUNK >> level, y * CHUNK >> level
            # With the level as a constant, the loops over a block's pixels unroll.
            if level == 1:
                _paint_within_blocks(words, map_, slot, (1, left, top), pixels)
            elif level <= BLOCK_LEVEL:
                _paint_within_blocks(words, map_, slot, (level, left, top), pixels)
            else:
                _count_blocks(words, map_, slot, (level, x * BLOCKS_ACROSS_CHUNK, y * BLOCKS_ACROSS_CHUNK), counts)
    if level > BLOCK_LEVEL:
        for y in range(CHUNK):
            for x in range(CHUNK):
                pixel = counts[y, x]
                shade = _shade(level, pixel[_LAND], pixel[_DUG], pixel[_MARKS] & 1 != 0, pixel[_MARKS] > 1)
                pixels[y, x] = pixel[_GROUND] * SHADES + shade


@kernel
def paint_mid(map_: _Map, chunk: tuple[int, int], land: Words, codes: Words, pixels: Words) -> None:
    """Paints a chunk eight pixels at a time, from its codes as `block_codes` gives them. `pixels` starts as zeros."""
    atlas, cleared = map_
    slot = slot_at(atlas, chunk[0], chunk[1])
    for block in range(BLOCKS_IN_CHUNK):
        part, left = first_part(atlas, slot, block), land[block]
        x, top = block % BLOCKS_ACROSS_CHUNK, block // BLOCKS_ACROSS_CHUNK * BLOCK
        while left != NONE:
            cells = left & atlas[3][uint64(part)]
            shades = uint64(_ground(atlas[2][uint64(part)], cleared) * SHADES + 1) * WEST_COLUMN
            for row in range(BLOCK):
                chosen = BIT_TO_BYTE[cells >> uint64(row * BLOCK) & uint64(0xFF)] * uint64(0xFF)
                pixels[top + row, x] |= (codes[block, row] + shades) & chosen
            left ^= cells
            part += 1


@inline
def _code_without_mines(planes: _Planes, block_x: int, block_y: int, cell: uint64) -> int:
    """Returns a land cell's code without reading the mines: all that is open is a zero, but for craters."""
    if word_at(planes[1], block_x, block_y) & cell == NONE:
        return HIDDEN if word_at(planes[2], block_x, block_y) & cell == NONE else FLAGGED
    return 0 if word_at(planes[3], block_x, block_y) & cell == NONE else EXPLODED


@inline
def _is_abroad(country: int, other: int) -> bool:
    return other != country and other != NO_COUNTRY and country != NO_COUNTRY


@kernel
def paint_samples(
    planes: _Planes, map_: _Map, cells: tuple[_Numbers, _Numbers], countries: _Numbers, pixels: Bytes
) -> None:
    """Paints the cells at some columns and rows in the shades of a mid tile, with borders one pixel wide.

    The first column and row get no pixels, and only tell where borders are. `countries` is room for one row's.
    Both outputs start as zeros.
    """
    (columns, rows), (atlas, cleared) = cells, map_
    for j in range(len(rows)):
        y = rows[j]
        for i in range(len(columns)):
            x, to_north = columns[i], countries[i]
            block_x, block_y, cell = x // BLOCK, y // BLOCK, ONE << uint64(y % BLOCK * BLOCK + x % BLOCK)
            countries[i] = NO_COUNTRY
            if word_at(planes[0], block_x, block_y) & cell == NONE:
                continue
            block = block_y % BLOCKS_ACROSS_CHUNK * BLOCKS_ACROSS_CHUNK + block_x % BLOCKS_ACROSS_CHUNK
            region = region_of(atlas, first_part(atlas, slot_at(atlas, x // CHUNK, y // CHUNK), block), cell)
            countries[i] = country = region >> COUNTRY_SHIFT
            if i > 0 and j > 0:
                is_border = _is_abroad(country, to_north) or _is_abroad(country, countries[i - 1])
                ground = _ground(region & ~BORDER, cleared) + is_border
                pixels[j - 1, i - 1] = ground * SHADES + 1 + _code_without_mines(planes, block_x, block_y, cell)
