"""Overview and mid tiles."""

import numpy as np

from terrasweep.grid import CHUNK, TileKey
from terrasweep.kernels.bits import Bytes
from terrasweep.kernels.paint import paint_overview
from terrasweep.tiles import palette
from terrasweep.tiles.png import indexed_png
from terrasweep.world.board import Board


def paint(board: Board, tile: TileKey) -> Bytes:
    """Cell codes at level 0, and indexes into the overview palette above it."""
    if tile.level == 0:
        return board.view(tile.x * CHUNK, tile.y * CHUNK, CHUNK, CHUNK)
    planes = (board.land.plane.arrays, board.opened.arrays, board.marked.arrays, board.craters.arrays)
    pixels = np.zeros((CHUNK, CHUNK), np.uint8)
    paint_overview(planes, (tile.level, tile.x, tile.y), np.zeros((CHUNK, CHUNK, 4), np.int32), pixels)
    return pixels


def encode_png(pixels: Bytes, level: int) -> bytes:
    return indexed_png(pixels, palette.OVERVIEW if level else palette.MID)
