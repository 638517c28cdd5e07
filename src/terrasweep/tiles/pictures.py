"""Paints the grid's own tiles: mid tiles, with a pixel for each cell, and the overviews above them."""

from functools import lru_cache
from typing import Final

import numpy as np
from numpy.typing import NDArray

from terrasweep.codes import HIDDEN
from terrasweep.grid import BLOCK, CHUNK, ChunkKey, Grid, TileKey
from terrasweep.kernels.bits import Bytes, PlaneArrays
from terrasweep.kernels.paint import new_scratch, paint_mid, paint_overview
from terrasweep.regions import MOST_COUNTRIES
from terrasweep.tiles import palette
from terrasweep.tiles.png import indexed_png
from terrasweep.world.board import Board
from terrasweep.world.land import LandMask
from terrasweep.world.plane import Plane, blocks_of

_ALL_HIDDEN: Final = np.full(CHUNK * CHUNK, HIDDEN, np.uint8)
_NONE_CLEARED: Final = np.zeros(MOST_COUNTRIES + 1, bool)

_Play = tuple[PlaneArrays, PlaneArrays, PlaneArrays]
"""The planes of what is opened, of what is marked, and of craters."""


def paint(board: Board, cleared: NDArray[np.bool_], tile: TileKey) -> Bytes:
    """Returns a tile's pixels, as indexes into its level's palette. `cleared` has an item for each country."""
    if tile.level > 0:
        return _overview(board.land, (board.opened.arrays, board.marked.arrays, board.craters.arrays), cleared, tile)
    chunk = ChunkKey(tile.x, tile.y)
    is_played = board.opened.may_have(chunk) or board.marked.may_have(chunk)
    return _mid(board.land, board.block_codes(blocks_of(chunk)) if is_played else _ALL_HIDDEN, cleared, chunk)


def paint_untouched(land: LandMask, tile: TileKey) -> Bytes:
    """Paints a tile in which nothing has been played or cleared. That takes no board, and so no world's lock."""
    if tile.level > 0:
        return _overview(land, (_empty_plane(land.grid),) * 3, _NONE_CLEARED, tile)
    return _mid(land, _ALL_HIDDEN, _NONE_CLEARED, ChunkKey(tile.x, tile.y))


@lru_cache(maxsize=2)
def _empty_plane(grid: Grid) -> PlaneArrays:
    return Plane(grid).arrays


def _mid(land: LandMask, codes: Bytes, cleared: NDArray[np.bool_], chunk: ChunkKey) -> Bytes:
    pixels, rows = np.zeros((CHUNK, CHUNK), np.uint8), codes.view(np.uint64).reshape(-1, BLOCK)
    paint_mid((land.atlas.arrays, cleared), (chunk.x, chunk.y), land.plane.chunk(chunk), rows, pixels.view(np.uint64))
    return pixels


def _overview(land: LandMask, play: _Play, cleared: NDArray[np.bool_], tile: TileKey) -> Bytes:
    planes, pixels = (land.plane.arrays, *play), np.zeros((CHUNK, CHUNK), np.uint8)
    paint_overview(planes, (land.atlas.arrays, cleared), (tile.level, tile.x, tile.y), new_scratch(tile.level), pixels)
    return pixels


def encode_png(pixels: Bytes, level: int) -> bytes:
    return indexed_png(pixels, palette.OVERVIEW if level else palette.MID)
