"""Tiles of district numbers, at any level. They are the map's own, and say nothing of any world."""

from itertools import product
from typing import Final

import numpy as np

from terrasweep.grid import BLOCK, CHUNK, KEY_SHIFT, ChunkKey, TileKey
from terrasweep.kernels.atlas import Regions
from terrasweep.kernels.bits import EMPTY_SLOT, Keys, Words
from terrasweep.world.districts import DistrictMap
from terrasweep.world.plane import locate_blocks

_MOST_BLOCKS_ACROSS: Final = 4
"""A wider pixel is searched for land in only this many of its rows and columns of blocks."""


def numbers_in_tile(districts: DistrictMap, tile: TileKey) -> Regions:
    """Gives each pixel the district of one of its land cells, or else 0. Up to level 5, no islet is missed."""
    if tile.level == 0:
        return districts.numbers_in(ChunkKey(tile.x, tile.y))
    land, side, numbers = districts.land, 1 << tile.level, np.zeros((CHUNK, CHUNK), np.uint16)
    xs = np.arange(tile.x * CHUNK * side, land.width, side, dtype=np.uint32)[:CHUNK]
    ys = np.arange(tile.y * CHUNK * side, land.height, side, dtype=np.uint32)[:CHUNK]
    rows, columns = np.nonzero(land.plane.slots[np.ix_(ys // CHUNK, xs // CHUNK)] != EMPTY_SLOT)
    square = np.uint64(sum(1 << y * BLOCK + x for y, x in product(range(min(side, BLOCK)), repeat=2)))
    for down, across in product(range(0, min(side, CHUNK), max(side // _MOST_BLOCKS_ACROSS, BLOCK)), repeat=2):
        x, y = xs[columns] + across, ys[rows] + down
        keys = (y // BLOCK << KEY_SHIFT | x // BLOCK).astype(np.uint32)
        cells = land.plane.blocks(keys) & square << (y % BLOCK * BLOCK + x % BLOCK).astype(np.uint64)
        has_land = cells != 0
        numbers[rows[has_land], columns[has_land]] = _first_districts(districts, keys[has_land], cells[has_land])
        rows, columns = rows[~has_land], columns[~has_land]
    return numbers


def _first_districts(districts: DistrictMap, keys: Keys, cells: Words) -> Regions:
    """For some cells of each of some blocks, the first district that has one. `kernels.atlas` has the layout."""
    slots, entries, numbers, words = districts.arrays
    chunk_y, chunk_x, places = locate_blocks(keys)
    parts = entries[slots[chunk_y, chunk_x, 0], places] + slots[chunk_y, chunk_x, 1]
    missed = np.arange(len(parts))
    while len(missed := missed[words[parts[missed]] & cells[missed] == 0]):
        parts[missed] += 1
    found: Regions = numbers[parts]
    return found
