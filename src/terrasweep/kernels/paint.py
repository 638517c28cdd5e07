"""The pixels of PNG tiles, as indexes into a palette.

The palette has a row of `SHADES` for each *ground*: a terrain or a cleared country, on a border or not.
"""

from typing import Final, cast

import numpy as np
from numpy import int64, uint64
from numpy.typing import NDArray

from terrasweep.codes import EXPLODED, FLAGGED, HIDDEN
from terrasweep.grid import BLOCK, BLOCKS_ACROSS_CHUNK, BLOCKS_IN_CHUNK, CHUNK
from terrasweep.kernels.atlas import ONE_REGION_ROW, AtlasArrays, Slot, first_part, region_of, slot_at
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
_GROUND_BITS: Final = 0x100 - SHADES
_BORDER_BIT: Final = ON_BORDER * SHADES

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
_CHUNK_LEVEL: Final = 8
CORNER_CELLS: Final = (uint64(1), uint64(0x0303), uint64(0x0F0F0F0F), ALL)
"""By level, the cells of a block's first pixel."""

_Planes = tuple[PlaneArrays, PlaneArrays, PlaneArrays, PlaneArrays]
ChunkWords = tuple[Words, Words, Words, Words]
_Cleared = NDArray[np.bool_]
_Map = tuple[AtlasArrays, _Cleared]
_Place = tuple[int, int, int]
"""A tile's level, and the left and top of a chunk in it, in pixels."""
_Numbers = NDArray[np.int64]
_Chunk = tuple[ChunkWords, Slot, _Numbers, bool]
"""A chunk's words, its slot in the atlas, its mixed blocks, and whether it has play to show."""
_Counts = NDArray[np.int32]
_Scratch = tuple[_Numbers, _Numbers, Bytes, _Counts]
_LAND, _DUG, _MARKS = range(3)
_any_level = cast(type[int], int64)
"""Lets constant levels share one compile of a callee. Each bare number gets its own, which few callees repay."""


def new_scratch(level: int) -> _Scratch:
    """Returns the room that `paint_overview` works in, for one tile."""
    grounds, mixed = np.empty(BLOCKS_IN_CHUNK, np.int64), np.empty(BLOCKS_IN_CHUNK, np.int64)
    blocks = np.empty((BLOCKS_ACROSS_CHUNK, BLOCKS_ACROSS_CHUNK), np.uint8)
    return grounds, mixed, blocks, np.zeros((CHUNK, CHUNK, 3) if level > _CHUNK_LEVEL else (0, 0, 0), np.int32)


@inline
def _ground(region: int, cleared: _Cleared) -> int:
    terrain = CLEARED if cleared[uint64(region >> COUNTRY_SHIFT)] else region & TERRAIN_BITS
    return terrain * 2 + (region & BORDER != 0)


@inline
def _land_shade(level: int, land: int) -> int:
    return (land * LAND_SHADES + (1 << 2 * level) - 1) >> 2 * level


@inline
def _shade(level: int, land: int, dug: int, has_flag: bool, has_crater: bool) -> int:
    if has_crater:
        return CRATER
    if has_flag:
        return FLAG
    if dug == 0:
        return _land_shade(level, land)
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
def _first_pixel(place: _Place, block: int) -> tuple[int, int]:
    level, left, top = place
    return left + (block % BLOCKS_ACROSS_CHUNK * BLOCK >> level), top + (block // BLOCKS_ACROSS_CHUNK * BLOCK >> level)


@inline
def _cells_of_pixel(level: int, row: int, column: int) -> uint64:
    return CORNER_CELLS[level] << uint64((row * BLOCK + column) << level)


@inline
def _survey(land: Words, map_: _Map, slot: Slot, grounds: _Numbers, mixed: _Numbers) -> int:
    """Notes the ground of each block's first part. Lists and counts the *mixed* blocks, with land in later parts."""
    (atlas, cleared), count = map_, 0
    if slot[0] == ONE_REGION_ROW:
        ground = _ground(atlas[2][uint64(slot[1])], cleared)
        for block in range(BLOCKS_IN_CHUNK):
            grounds[block] = ground
        return 0
    for block in range(BLOCKS_IN_CHUNK):
        part = uint64(first_part(atlas, slot, block))
        grounds[block], mixed[uint64(count)] = _ground(atlas[2][part], cleared), block
        count += land[block] & ~atlas[3][part] != NONE
    return count


@inline
def _paint_land(land: Words, grounds: _Numbers, place: _Place, pixels: Bytes) -> None:
    """Paints a chunk as if each block had one ground, and nobody had played. With no branch, it runs as vectors."""
    level, left, top = place
    across = BLOCK >> level
    for y in range(CHUNK >> level):
        for x in range(BLOCKS_ACROSS_CHUNK):
            block = uint64(y // across * BLOCKS_ACROSS_CHUNK + x)
            cells, ink = land[block], grounds[block] * SHADES
            for column in range(across):
                shade = _land_shade(level, popcount(cells & _cells_of_pixel(level, y % across, column)))
                pixels[uint64(top + y), uint64(left + x * across + column)] = ink + shade if shade else SEA


@inline
def _mend_grounds(land: Words, map_: _Map, slot: Slot, block: int, place: _Place, pixels: Bytes) -> None:
    """Gives each pixel of a mixed block the ground of the first part that it has land in, and the border of any."""
    (atlas, cleared), level, (x, y) = map_, place[0], _first_pixel(place, block)
    cells, part = land[uint64(block)], first_part(atlas, slot, block)
    left = cells & ~atlas[3][uint64(part)]
    while left != NONE:
        part += 1
        covered, ink = left & atlas[3][uint64(part)], _ground(atlas[2][uint64(part)], cleared) * SHADES
        for row in range(BLOCK >> level):
            for column in range(BLOCK >> level):
                own, pixel = _cells_of_pixel(level, row, column), (uint64(y + row), uint64(x + column))
                is_met = covered & own != NONE
                replaced = (is_met & ((cells ^ left) & own == NONE)) * _GROUND_BITS  # A branch would be guessed wrong.
                pixels[pixel] = pixels[pixel] & ~replaced | ink & (replaced | is_met * _BORDER_BIT)
        left ^= covered


@inline
def _paint_play(words: ChunkWords, place: _Place, pixels: Bytes) -> None:
    """Changes the shades that `_paint_land` gave, where there is something to show."""
    level = place[0]
    for block in range(BLOCKS_IN_CHUNK):
        land, opened, marked, craters = words[0][block], words[1][block], words[2][block], words[3][block]
        if opened | marked == NONE:
            continue
        x, y = _first_pixel(place, block)
        for row in range(BLOCK >> level):
            for column in range(BLOCK >> level):
                cells, pixel = land & _cells_of_pixel(level, row, column), (uint64(y + row), uint64(x + column))
                has_flag, has_crater = marked & ~opened & cells != NONE, craters & cells != NONE
                shade = _shade(level, popcount(cells), popcount(opened & cells), has_flag, has_crater)
                pixels[pixel] = pixels[pixel] & _GROUND_BITS | shade


@inline
def _add_details(chunk: _Chunk, map_: _Map, place: _Place, pixels: Bytes) -> None:
    """Adds what `_paint_land` leaves out."""
    words, slot, mixed, is_played = chunk
    for block in mixed:
        _mend_grounds(words[0], map_, slot, block % BLOCKS_IN_CHUNK, place, pixels)
    if is_played:
        _paint_play(words, place, pixels)


@inline
def _add_up(words: ChunkWords, is_played: bool, blocks: Bytes, place: _Place, counts: _Counts, pixels: Bytes) -> None:
    """Paints a chunk whose pixels are several blocks, from `blocks`, which is its picture at `BLOCK_LEVEL`.

    A pixel has the ground of its last block with land, and the border of any.
    """
    level, left, top = place
    across = min(1 << level - BLOCK_LEVEL, BLOCKS_ACROSS_CHUNK)
    for y in range(max(CHUNK >> level, 1)):
        for x in range(max(CHUNK >> level, 1)):
            pixel = uint64(top + y), uint64(left + x)
            land = dug = marks = 0
            last = borders = int64(pixels[pixel])
            for row in range(across):
                for column in range(across):
                    block_y, block_x = uint64(y * across + row), uint64(x * across + column)
                    block, ink = block_y * uint64(BLOCKS_ACROSS_CHUNK) + block_x, int64(blocks[block_y, block_x])
                    land += popcount(words[0][block])
                    last = max(last, (ink != SEA) * (int64(block) + 1) << 8 | ink)  # A later block outranks.
                    borders |= ink
                    if is_played:
                        dug += popcount(words[1][block])
                        marks |= (words[2][block] & ~words[1][block] != NONE) | (words[3][block] != NONE) << 1
            if level > _CHUNK_LEVEL:  # Chunks share the pixel.
                sums = counts[pixel]
                land, dug, marks = land + sums[_LAND], dug + sums[_DUG], marks | sums[_MARKS]
                sums[_LAND], sums[_DUG], sums[_MARKS] = land, dug, marks
            shade = _shade(level, land, dug, marks & 1 != 0, marks > 1)
            pixels[pixel] = last & _GROUND_BITS | borders & _BORDER_BIT | shade


@kernel
def paint_overview(planes: _Planes, map_: _Map, tile: tuple[int, int, int], scratch: _Scratch, pixels: Bytes) -> None:
    """Paints the tile (level, x, y). `pixels` starts as zeros.

    The planes are land, opened, marked and craters. The map is the atlas, and whether each country is cleared.
    """
    (level, tile_x, tile_y), (grounds, mixed, blocks, counts) = tile, scratch
    land_slots = planes[0][0]
    for y in range(min(1 << level, land_slots.shape[0] - (tile_y << level))):
        for x in range(min(1 << level, land_slots.shape[1] - (tile_x << level))):
            chunk_x, chunk_y = (tile_x << level) + x, (tile_y << level) + y
            if land_slots[chunk_y, chunk_x] == EMPTY_SLOT:
                continue
            words, slot = chunk_words(planes, chunk_x, chunk_y), slot_at(map_[0], chunk_x, chunk_y)
            is_played = planes[1][0][chunk_y, chunk_x] != EMPTY_SLOT or planes[2][0][chunk_y, chunk_x] != EMPTY_SLOT
            count, left, top = _survey(words[0], map_, slot, grounds, mixed), x * CHUNK >> level, y * CHUNK >> level
            chunk = words, slot, mixed[:count], is_played and level <= BLOCK_LEVEL
            # With the level as a constant, the loops over a pixel or a block unroll.
            if level == 1:
                _paint_land(words[0], grounds, (1, left, top), pixels)
                _add_details(chunk, map_, (_any_level(1), left, top), pixels)
            elif level == 2:
                _paint_land(words[0], grounds, (2, left, top), pixels)
                _add_details(chunk, map_, (_any_level(2), left, top), pixels)
            else:
                at_x, at_y, picture = (left, top, pixels) if level == BLOCK_LEVEL else (0, 0, blocks)
                _paint_land(words[0], grounds, (BLOCK_LEVEL, at_x, at_y), picture)
                _add_details(chunk, map_, (_any_level(BLOCK_LEVEL), at_x, at_y), picture)
            if level == 4:
                _add_up(words, is_played, blocks, (_any_level(4), left, top), counts, pixels)
            elif level == 5:
                _add_up(words, is_played, blocks, (_any_level(5), left, top), counts, pixels)
            elif level > BLOCK_LEVEL:
                _add_up(words, is_played, blocks, (level, left, top), counts, pixels)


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
