"""Draws cells over ground that has its colours already: a bevel on what is hidden, and numbers, flags and blasts."""

from typing import Final

import numpy as np
from PIL import Image, ImageDraw

from terrasweep.codes import CHEST, DEFUSED, EXPLODED, FLAGGED, HIDDEN, MAX_NUMBER, WATER
from terrasweep.kernels.bits import Bytes
from terrasweep.previews.lettering import DOT, font
from terrasweep.tiles import palette
from terrasweep.tiles.glyphs import DOTS, GLYPHS

_LIGHT, _SHADE, _GRID = (255, 255, 255, 70), (0, 0, 0, 80), (120, 84, 30, 50)
_INKS: Final = {DEFUSED: "#0b7186", EXPLODED: f"#{palette.CRATER.hex()}", CHEST: "#b0740e"}


def draw_cells(picture: Image.Image, codes: Bytes, size: int) -> None:
    """Each cell is `size` pixels square, from the picture's corner."""
    sprites = [_sprite(code, size) for code in range(CHEST + 1)]
    for (y, x), code in np.ndenumerate(codes):
        if code != WATER:
            picture.paste(sprites[code], (x * size, y * size), sprites[code])


def _sprite(code: int, size: int) -> Image.Image:
    sprite, last = Image.new("RGBA", (size, size), f"#{palette.FLAG.hex()}" if code == EXPLODED else 0), size - 1
    pen = ImageDraw.Draw(sprite)
    if code in (HIDDEN, FLAGGED):
        for inset in range(max(size // 14, 1)):
            pen.line([(inset, last - inset), (inset, inset), (last - inset, inset)], _LIGHT)
            pen.line([(inset, last - inset), (last - inset, last - inset), (last - inset, inset)], _SHADE)
    else:
        pen.line([(0, last), (last, last), (last, 0)], _GRID)
    if 1 <= code <= MAX_NUMBER:
        _draw_number(pen, code, size)
    elif code == FLAGGED:
        for corners in ((0.28, 0.14, 0.35, 0.78), (0.2, 0.74, 0.5, 0.8)):
            pen.rectangle([share * size for share in corners], tuple(palette.CRATER))
        cloth = [share * size for share in (0.36, 0.1, 0.86, 0.35, 0.36, 0.6)]
        pen.polygon(cloth, tuple(palette.FLAG), "#84231a" if size > 16 else None)
    elif code in _INKS:
        side = size // DOTS * DOTS or size
        glyph = Image.fromarray(GLYPHS[code]).resize((side, side), Image.Resampling.NEAREST)
        pen.bitmap(((size - side) // 2,) * 2, glyph, _INKS[code])
    return sprite


def _draw_number(pen: ImageDraw.ImageDraw, number: int, size: int) -> None:
    ink, dot = tuple(palette.NUMBERS[3 * number - 3 : 3 * number]), (size + 2) // (DOT + 2)
    if dot:
        margin = (size - (DOT - 1) * dot) // 2
        pen.text((margin, margin), str(number), ink, font(DOT * dot))
    else:
        pen.rectangle((1, 1, size - 2, size - 2), ink)
