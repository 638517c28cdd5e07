"""What is drawn on a cell that is large enough, by its code."""

from typing import Final

import numpy as np

from terrasweep import codes

DOTS: Final = 9
"""How many dots wide and high a glyph is, with a blank dot all round."""

_CODES: Final = [*range(1, codes.MAX_NUMBER + 1), codes.FLAGGED, codes.DEFUSED, codes.EXPLODED, codes.CHEST]
_SHEET: Final = """
    ...#... ..###.. .####.. ....#.. .#####. ..###.. .#####. ..###.. ..##... ....... #..#..# .#####.
    ..##... .#...#. .....#. ...##.. .#..... .#..... .....#. .#...#. ..####. ......# .#####. #.....#
    ...#... .....#. .....#. ..#.#.. .####.. .#..... ....#.. .#...#. ..##### .....## .#####. #######
    ...#... ...##.. ..###.. .#..#.. .....#. .####.. ....#.. ..###.. ..####. #...##. ####### #..#..#
    ...#... ..#.... .....#. .#####. .....#. .#...#. ...#... .#...#. ..#.... ##.##.. .#####. #..#..#
    ...#... .#..... .....#. ....#.. .#...#. .#...#. ...#... .#...#. ..#.... .###... .#####. #.....#
    ..###.. .#####. .####.. ....#.. ..###.. ..###.. ...#... ..###.. .###... ..#.... #..#..# #######
"""
_ROWS: Final = [line.split() for line in _SHEET.strip().splitlines()]

GLYPHS: Final = np.zeros((codes.CHEST + 1, DOTS, DOTS), bool)
GLYPHS[_CODES, 1:-1, 1:-1] = [[[dot == "#" for dot in row] for row in glyph] for glyph in zip(*_ROWS, strict=True)]
