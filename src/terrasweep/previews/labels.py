"""Prints a frame's rivers, its borders and a few of its names, from the labels pack. `docs/formats.md` has that."""

import gzip
import math
from collections.abc import Iterator
from itertools import accumulate
from typing import Any, Final

import msgspec
from PIL import Image, ImageDraw

from terrasweep.grid import CHUNK, Cell, TileKey
from terrasweep.previews.framing import CAPTION_TOP, WIDTH, Frame
from terrasweep.previews.lettering import font, writable
from terrasweep.world.label_zooms import LEVELS, STEPS_TO_DOUBLE
from terrasweep.world.packs import Pack

Box = tuple[float, float, float, float]

_RIVER, _COUNTRY = 0, 2
_STROKES: Final = {_RIVER: ("#2f7fc4", 220), _COUNTRY: ("#4a2340", 170)}
"""Each kind's ink and opacity."""
_FINER: Final = 2
"""Pillow does not smooth a line, so it is drawn this many times too large, and reduced."""
_LETTER: Final = 16
_MOST_NAMES: Final = 12
_STEPS_BACK: Final = 2
"""A chat shows the picture small, so it gets what the page shows from a little further away."""


def print_lines(picture: Image.Image, pack: Pack, frame: Frame) -> None:
    step, scale = _step_of(frame), frame.zoom * _FINER
    level = next((level for level in LEVELS if step < level.until), LEVELS[-1]).number
    tiles = [(_read(pack, "lines", tile), corner) for tile, corner in frame.tiles(level)]
    width = min(max(round(3 + math.log2(frame.zoom)), 2), 8) * _FINER // 2
    for wanted, (ink, opacity) in _STROKES.items():
        mask = Image.new("L", (picture.width * _FINER, picture.height * _FINER))
        pen = ImageDraw.Draw(mask)
        for tile, corner in tiles:
            for kind, start, *moves in tile["lines"]:
                if kind == wanted and start <= step:
                    xs = ((corner.x + x * tile["unit"]) * scale for x in accumulate(moves[::2]))
                    ys = ((corner.y + y * tile["unit"]) * scale for y in accumulate(moves[1::2]))
                    pen.line(list(zip(xs, ys, strict=True)), opacity, width)
        picture.paste(ink, mask=mask.reduce(_FINER))


def print_names(picture: Image.Image, pack: Pack, frame: Frame, taken: list[Box]) -> None:
    """Prints the most important towns and countries that are clear of each other, and of what is `taken`."""
    pen, boxes = ImageDraw.Draw(picture), list(taken)
    for _, text, is_town, x, y in sorted(_names_in(pack, frame)):
        left = x - 8 if is_town else x - len(text) * _LETTER / 2
        box = left - 12, y - 22, left + (len(text) + is_town) * _LETTER + 16, y + 22
        is_inside = box[0] >= 0 and box[1] >= 0 and box[2] <= WIDTH and box[3] <= CAPTION_TOP
        if len(boxes) - len(taken) < _MOST_NAMES and is_inside and not any(_overlap(box, each) for each in boxes):
            boxes.append(box)
            if is_town:
                pen.rectangle((x - 5, y - 5, x + 4, y + 4), "white", "#1b1d20", 2)
            ink, corner = "#1b1d20" if is_town else "#3f1c38", (round(left) + 20 * is_town, round(y) - 7)
            pen.text(corner, text, ink, font(_LETTER), stroke_width=3, stroke_fill="#fffdf2")


def _names_in(pack: Pack, frame: Frame) -> Iterator[tuple[int, str, bool, float, float]]:
    """Yields each name's first step, its text, whether it is a town's, and its pixel."""
    step = _step_of(frame)
    for level in LEVELS:
        for tile, corner in frame.tiles(level.number):
            origin = Cell(corner.x - tile.x * (CHUNK << tile.level), corner.y - tile.y * (CHUNK << tile.level))
            for text, kind, _, x, y, start, end, *_ in _read(pack, "names", tile):
                if start <= step < end and kind in ("country", "city", "town"):
                    pixel = (origin.x + x + 0.5) * frame.zoom, (origin.y + y + 0.5) * frame.zoom
                    if name := writable(text.replace("-\n", "-").replace("\n", " ")):
                        yield start, name, kind != "country", *pixel
        if step < level.until:
            return


def _step_of(frame: Frame) -> float:
    return STEPS_TO_DOUBLE * math.log2(frame.zoom) - _STEPS_BACK


def _read(pack: Pack, kind: str, tile: TileKey) -> Any:
    return msgspec.json.decode(gzip.decompress(pack.read(f"{kind}/{tile.level}/{tile.x}/{tile.y}.json.gz")))


def _overlap(one: Box, other: Box) -> bool:
    return one[0] < other[2] and other[0] < one[2] and one[1] < other[3] and other[1] < one[3]
