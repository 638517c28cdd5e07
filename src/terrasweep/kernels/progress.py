"""The pixels of progress tiles, which say what players have done and nothing of the map or its mines."""

from typing import Final

import numpy as np
from numpy import uint64
from numpy.typing import NDArray

from terrasweep.codes import EXPLODED, FLAGGED, HIDDEN
from terrasweep.grid import BLOCK, BLOCKS_ACROSS_CHUNK, BLOCKS_IN_CHUNK, CHUNK
from terrasweep.kernels.atlas import AtlasArrays, Slot, first_part, region_of, slot_at
from terrasweep.kernels.bits import ALL, EMPTY_SLOT, NONE, ONE, Bytes, PlaneArrays, popcount
from terrasweep.kernels.jit import inline, kernel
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
"""Above this a district is a few pixels, so its tone would be noise."""
COUNTS_SHAPE: Final = (CHUNK, CHUNK, 3)

_BLOCK_LEVEL: Final = 3
_CORNER_CELLS: Final = (uint64(1), uint64(0x0303), uint64(0x0F0F0F0F), ALL)
_LAND, _WORKED, _MARK = range(3)

_Planes = tuple[PlaneArrays, PlaneArrays, PlaneArrays, PlaneArrays]
_Areas = tuple[AtlasArrays, NDArray[np.bool_]]
_Counts = NDArray[np.int32]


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
def _count_chunk(
    planes: _Planes, areas: tuple[_Areas, _Areas], chunk: tuple[int, int], place: tuple[int, int, int], counts: _Counts
) -> None:
    """Adds a chunk to its pixels' counts. `place` is the level, and the chunk's first cell within the tile."""
    (chunk_x, chunk_y), (level, left, top), (countries, districts) = chunk, place, areas
    lands, opens = planes[0][1][planes[0][0][chunk_y, chunk_x]], planes[1][1][planes[1][0][chunk_y, chunk_x]]
    marks, craters = planes[2][1][planes[2][0][chunk_y, chunk_x]], planes[3][1][planes[3][0][chunk_y, chunk_x]]
    country_slot, district_slot = slot_at(countries[0], chunk_x, chunk_y), slot_at(districts[0], chunk_x, chunk_y)
    step, corner = 1 << min(level, _BLOCK_LEVEL), _CORNER_CELLS[min(level, _BLOCK_LEVEL)]
    for block in range(BLOCKS_IN_CHUNK):
        land, opened = lands[block], opens[block]
        if land == NONE:
            continue
        gilded = _cleared_cells(districts, district_slot, block, 0, land)
        gilded |= _cleared_cells(countries, country_slot, block, COUNTRY_SHIFT, land)
        worked = opened | marks[block]
        if level <= _BLOCK_LEVEL and worked | gilded == NONE:
            continue
        x, y = left + block % BLOCKS_ACROSS_CHUNK * BLOCK, top + block // BLOCKS_ACROSS_CHUNK * BLOCK
        for row in range(0, BLOCK, step):
            for column in range(0, BLOCK, step):
                cells = land & corner << uint64(row * BLOCK + column)
                pixel_x, pixel_y, mark = uint64((x + column) >> level), uint64((y + row) >> level), 0
                prize = cells & gilded
                if prize != NONE:
                    mark = GILDED
                    if level <= LAST_DETAILED_LEVEL:
                        part = first_part(districts[0], district_slot, block)
                        mark += region_of(districts[0], part, prize & (~prize + ONE)) % TONES
                elif level == 0 and cells & craters[block] != NONE:
                    mark = EXPLODED
                elif level == 0 and cells & worked & ~opened != NONE:
                    mark = FLAGGED
                counts[pixel_y, pixel_x, _LAND] += popcount(cells)
                counts[pixel_y, pixel_x, _WORKED] += popcount(cells & worked)
                counts[pixel_y, pixel_x, _MARK] |= mark


@kernel
def paint_progress(
    planes: _Planes, areas: tuple[_Areas, _Areas], tile: tuple[int, int, int], counts: _Counts, pixels: Bytes
) -> None:
    """Paints the tile (level, x, y). `counts` starts as zeros.

    The planes are land, opened, marked and craters. The areas are the countries and the districts, each as its map and
    whether each number is cleared.
    """
    level, tile_x, tile_y = tile
    opened, marked = planes[1][0], planes[2][0]
    for y in range(min(1 << level, opened.shape[0] - (tile_y << level))):
        for x in range(min(1 << level, opened.shape[1] - (tile_x << level))):
            chunk_x, chunk_y = (tile_x << level) + x, (tile_y << level) + y
            # Cleared land in an untouched chunk is a stray mine or two, which only level 0 can show.
            if level == 0 or opened[chunk_y, chunk_x] != EMPTY_SLOT or marked[chunk_y, chunk_x] != EMPTY_SLOT:
                _count_chunk(planes, areas, (chunk_x, chunk_y), (level, x * CHUNK, y * CHUNK), counts)
    for y in range(CHUNK):
        for x in range(CHUNK):
            land, worked, mark = counts[y, x, _LAND], counts[y, x, _WORKED], counts[y, x, _MARK]
            if mark != 0:
                pixels[y, x] = mark
            elif worked == 0:
                pixels[y, x] = HIDDEN
            else:
                pixels[y, x] = DUG if worked == land else PARTLY_DUG + np.uint32(worked * PARTS) // np.uint32(land)
