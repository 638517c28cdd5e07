"""Overview and mid tiles. Painting reads the board; encoding needs only the pixels, and so no lock."""

import io
import zlib

import numpy as np
from PIL import Image

from terrasweep.grid import CHUNK, TileKey
from terrasweep.kernels.bits import Bytes
from terrasweep.kernels.paint import paint_overview
from terrasweep.tiles import palette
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
    colours, transparent = palette.OVERVIEW if level else palette.MID
    image = Image.fromarray(pixels)
    image.putpalette(b"".join(colours))
    buffer = io.BytesIO()
    image.save(buffer, "PNG", bits=4, transparency=transparent, compress_level=1, compress_type=zlib.Z_RLE)
    return buffer.getvalue()
