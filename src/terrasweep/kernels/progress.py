"""The pixels of progress tiles, which say what players have done and nothing of the map or its mines."""

from typing import Final

import numpy as np
from numpy import uint64
from numpy.typing import NDArray

from terrasweep.codes import EXPLODED, FLAGGED, HIDDEN
from terrasweep.grid import BLOCK, BLOCKS_ACROSS_CHUNK, BLOCKS_IN_CHUNK, CHUNK
from terrasweep.kernels.atlas import AtlasArrays, Slot, first_part, region_of, slot_at
from terrasweep.kernels.bits import EMPTY_SLOT, NONE, ONE, Bytes, PlaneArrays, popcount
from terrasweep.kernels.jit import inline, kernel
from terrasweep.kernels.paint import CORNER_CELLS, ChunkWords, chunk_words
from terrasweep.regions import COUNTRY_SHIFT

# A pixel is a *mark*: `HIDDEN`, `FLAGGED`, `EXPLODED`, or one of these.
DUG: Final = 0
"""All of the pixel's land is open or flagged."""
PARTLY_DUG: Final = 16
PARTS: Final = 4
"""How many marks, from `PARTLY_DUG`, run from one open cell to nearly all."""
GILDED: Final = 24
TONES: Final = 8
"""How many marks, from `GILDED`, tell one cleared district from the next."""

LAST_DETAILED_LEVEL: Final = 2
"""Above this a pixel is a block or more, and a district so few pixels that its tone would be noise."""

_Planes = tuple[PlaneArrays, PlaneArrays, PlaneArrays, PlaneArrays]
_Areas = tuple[AtlasArrays, NDArray[np.bool_]]
_BothAreas = tuple[_Areas, _Areas]


@inline
def _cleared_cells(areas: _Areas, slot: Slot, block: int, shift: int, land: uint64) -> uint64:
    """Returns those of a block's land cells that lie in a cleared area. An area's number is its region, shifted."""
    (_, _, regions, words), cleared = areas
    part, found = first_part(areas[0], slot, block), NONE
    while land != NONE:
        if cleared[uint64(regions[uint64(part)] >> shift)]:
            found |= land & words[uint64(part)]
        land &= ~words[uint64(part)]
        part += 1
    return found


@inline
def _gilded_cells(areas: _BothAreas, slots: tuple[Slot, Slot], block: int, land: uint64) -> uint64:
    of_districts = _cleared_cells(areas[1], slots[1], block, 0, land)
    return of_districts | _cleared_cells(areas[0], slots[0], block, COUNTRY_SHIFT, land)


@inline
def _mark(land: int, worked: int) -> int:
    if worked == 0:
        return HIDDEN
    return DUG if worked == land else PARTLY_DUG + int(np.uint32(worked * PARTS) // np.uint32(land))


@inline
def _paint_within_blocks(
    words: ChunkWords, areas: _BothAreas, slots: tuple[Slot, Slot], place: tuple[int, int, int], pixels: Bytes
) -> None:
    """Paints a chunk at a level whose pixels are smaller than blocks. `place` is the level, and its first pixel."""
    (level, left, top), districts = place, areas[1][0]
    across = BLOCK >> level
    for block in range(BLOCKS_IN_CHUNK):
        land, opened, craters = words[0][block], words[1][block], words[3][block]
        worked, gilded = opened | words[2][block], _gilded_cells(areas, slots, block, land)
        if worked | gilded == NONE:
            continue
        x, y = left + block % BLOCKS_ACROSS_CHUNK * across, top + block // BLOCKS_ACROSS_CHUNK * across
        for row in range(across):
            for column in range(across):
                cells = land & CORNER_CELLS[level] << uint64((row * BLOCK + column) << level)
                prize = cells & gilded
                if prize != NONE:
                    first = prize & (~prize + ONE)
                    mark = GILDED + region_of(districts, first_part(districts, slots[1], block), first) % TONES
                elif level == 0 and cells & craters != NONE:
                    mark = EXPLODED
                elif level == 0 and cells & worked & ~opened != NONE:
                    mark = FLAGGED
                else:
                    mark = _mark(popcount(cells), popcount(cells & worked))
                pixels[uint64(y + row), uint64(x + column)] = mark


@inline
def _paint_whole_blocks(
    words: ChunkWords, areas: _BothAreas, slots: tuple[Slot, Slot], place: tuple[int, int, int], pixels: Bytes
) -> None:
    """The same for the other levels. Where chunks share a pixel, gold wins, and then the last that is dug."""
    level, left, top = place
    side = min(1 << level - 1 - LAST_DETAILED_LEVEL, BLOCKS_ACROSS_CHUNK)
    for y in range(BLOCKS_ACROSS_CHUNK // side):
        for x in range(BLOCKS_ACROSS_CHUNK // side):
            land = worked = 0
            is_gilded = False
            for row in range(y * side, (y + 1) * side):
                first = row * BLOCKS_ACROSS_CHUNK + x * side
                for block in range(first, first + side):
                    cells = words[0][uint64(block)]
                    land += popcount(cells)
                    worked += popcount(words[1][uint64(block)] | words[2][uint64(block)])
                    is_gilded = is_gilded or _gilded_cells(areas, slots, block, cells) != NONE
            pixel = uint64(top + y), uint64(left + x)
            if is_gilded or (worked > 0 and pixels[pixel] != GILDED):
                pixels[pixel] = GILDED if is_gilded else _mark(land, worked)


@kernel
def paint_progress(planes: _Planes, areas: _BothAreas, tile: tuple[int, int, int], pixels: Bytes) -> None:
    """Paints the tile (level, x, y), whose pixels start as `HIDDEN`.

    The planes are land, opened, marked and craters. The areas are the countries and the districts, each as its map and
    whether each number is cleared.
    """
    level, tile_x, tile_y = tile
    opened, marked = planes[1][0], planes[2][0]
    for y in range(min(1 << level, opened.shape[0] - (tile_y << level))):
        for x in range(min(1 << level, opened.shape[1] - (tile_x << level))):
            chunk_x, chunk_y = (tile_x << level) + x, (tile_y << level) + y
            # Cleared land in an untouched chunk is a stray mine or two, which only level 0 can show.
            if level > 0 and opened[chunk_y, chunk_x] == EMPTY_SLOT and marked[chunk_y, chunk_x] == EMPTY_SLOT:
                continue
            words, place = chunk_words(planes, chunk_x, chunk_y), (level, x * CHUNK >> level, y * CHUNK >> level)
            slots = slot_at(areas[0][0], chunk_x, chunk_y), slot_at(areas[1][0], chunk_x, chunk_y)
            if level <= LAST_DETAILED_LEVEL:
                _paint_within_blocks(words, areas, slots, place, pixels)
            else:
                _paint_whole_blocks(words, areas, slots, place, pixels)
