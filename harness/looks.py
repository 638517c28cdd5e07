"""Tiles of a board, and the palettes as arrays: by terrain, by whether on a border, and by shade."""

import io

import numpy as np
from PIL import Image

from terrasweep.kernels.paint import SHADES
from terrasweep.tiles import palette
from terrasweep.tiles.pictures import encode_png, paint

OVERVIEW, MID = (np.frombuffer(each, np.uint8).reshape(-1, 2, SHADES, 3) for each in (palette.OVERVIEW, palette.MID))


def indexes_of(board, tile, cleared=()):
    return paint(board, np.isin(np.arange(len(board.land.atlas.countries) + 1), cleared), tile)


def png(board, tile, cleared=()):
    with Image.open(io.BytesIO(encode_png(indexes_of(board, tile, cleared), tile.level))) as image:
        assert (image.format, image.size) == ("PNG", (256, 256))
        return np.asarray(image.convert("RGBA"))
