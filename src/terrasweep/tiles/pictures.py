"""Paints the grid's own tiles: mid tiles, with a pixel for each cell, and the overviews above them."""

import numpy as np
from numpy.typing import NDArray

from terrasweep.grid import CHUNK, ChunkKey, TileKey
from terrasweep.kernels.bits import Bytes
from terrasweep.kernels.paint import COUNTS_SHAPE, paint_mid, paint_overview
from terrasweep.tiles import palette
from terrasweep.tiles.png import indexed_png
from terrasweep.world.board import Board


def paint(board: Board, cleared: NDArray[np.bool_], tile: TileKey) -> Bytes:
    """Returns a tile's pixels, as indexes into its level's palette. `cleared` has an item for each country."""
    atlas = board.land.atlas
    if tile.level == 0:
        pixels = board.view(tile.x * CHUNK, tile.y * CHUNK, CHUNK, CHUNK)
        paint_mid(atlas.regions_in(ChunkKey(tile.x, tile.y)).reshape(-1), cleared, pixels.reshape(-1))
        return pixels
    planes = (board.land.plane.arrays, board.opened.arrays, board.marked.arrays, board.craters.arrays)
    pixels = np.zeros((CHUNK, CHUNK), np.uint8)
    paint_overview(
        planes, (atlas.arrays, cleared), (tile.level, tile.x, tile.y), np.zeros(COUNTS_SHAPE, np.int32), pixels
    )
    return pixels


def encode_png(pixels: Bytes, level: int) -> bytes:
    return indexed_png(pixels, palette.OVERVIEW if level else palette.MID)
