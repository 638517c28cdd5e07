"""What is drawn on a cell that is large enough, by its code."""

from typing import Final

import numpy as np

from terrasweep import codes

DOTS: Final = 9
"""A side, with a blank dot all round."""

_NUMBERS: Final = """
    ...#... ..###.. .####.. ....#.. .#####. ..###.. .#####. ..###..
    ..##... .#...#. .....#. ...##.. .#..... .#..... .....#. .#...#.
    ...#... .....#. .....#. ..#.#.. .####.. .#..... ....#.. .#...#.
    ...#... ...##.. ..###.. .#..#.. .....#. .####.. ....#.. ..###..
    ...#... ..#.... .....#. .#####. .....#. .#...#. ...#... .#...#.
    ...#... .#..... .....#. ....#.. .#...#. .#...#. ...#... .#...#.
    ..###.. .#####. .####.. ....#.. ..###.. ..###.. ...#... ..###..
"""
_MARKS: Final = """
    ..##... ....... #..#..# .#####.
    ..####. ......# .#####. #.....#
    ..##### .....## .#####. #######
    ..####. #...##. ####### #..#..#
    ..#.... ##.##.. .#####. #..#..#
    ..#.... .###... .#####. #.....#
    .###... ..#.... #..#..# #######
"""


def _read(sheet: str) -> list[list[list[bool]]]:
    rows = [line.split() for line in sheet.strip().splitlines()]
    return [[[dot == "#" for dot in row] for row in glyph] for glyph in zip(*rows, strict=True)]


GLYPHS: Final = np.zeros((codes.CHEST + 1, DOTS, DOTS), bool)
GLYPHS[1 : codes.MAX_NUMBER + 1, 1:-1, 1:-1] = _read(_NUMBERS)
GLYPHS[[codes.FLAGGED, codes.DEFUSED, codes.EXPLODED, codes.CHEST], 1:-1, 1:-1] = _read(_MARKS)
