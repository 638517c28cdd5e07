"""Paints the grid's own tiles: mid tiles, with a pixel for each cell, and the overviews above them."""

from typing import Final

import numpy as np
from numpy.typing import NDArray

from terrasweep.codes import HIDDEN
from terrasweep.grid import BLOCK, CHUNK, ChunkKey, TileKey
from terrasweep.kernels.bits import Bytes
from terrasweep.kernels.paint import BLOCK_LEVEL, COUNTS_SHAPE, paint_mid, paint_overview
from terrasweep.tiles import palette
from terrasweep.tiles.png import indexed_png
from terrasweep.world.board import Board
from terrasweep.world.plane import blocks_of

_ALL_HIDDEN: Final = np.full(CHUNK * CHUNK, HIDDEN, np.uint8)


def paint(board: Board, cleared: NDArray[np.bool_], tile: TileKey) -> Bytes:
    """Returns a tile's pixels, as indexes into its level's palette. `cleared` has an item for each country."""
    map_, pixels = (board.land.atlas.arrays, cleared), np.zeros((CHUNK, CHUNK), np.uint8)
    if tile.level == 0:
        chunk = ChunkKey(tile.x, tile.y)
        is_played = board.opened.may_have(chunk) or board.marked.may_have(chunk)
        codes = (board.block_codes(blocks_of(chunk)) if is_played else _ALL_HIDDEN).view(np.uint64).reshape(-1, BLOCK)
        paint_mid(map_, (tile.x, tile.y), board.land.plane.chunk(chunk), codes, pixels.view(np.uint64))
        return pixels
    planes = (board.land.plane.arrays, board.opened.arrays, board.marked.arrays, board.craters.arrays)
    counts = np.zeros(COUNTS_SHAPE if tile.level > BLOCK_LEVEL else (0, 0, 0), np.int32)
    paint_overview(planes, map_, (tile.level, tile.x, tile.y), counts, pixels)
    return pixels


def encode_png(pixels: Bytes, level: int) -> bytes:
    return indexed_png(pixels, palette.OVERVIEW if level else palette.MID)
