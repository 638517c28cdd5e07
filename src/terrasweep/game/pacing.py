"""How fast a served flood spreads. The page only shows what has opened, so this is the animation."""

import math
from typing import Final

OPENS_AT_ONCE: Final = 512

_SLOWEST_CELLS_A_SECOND: Final = 64 * 60
_GROWTH_A_SECOND: Final = 4.5
_TOP_CELLS_A_SECOND: Final = 13_000_000
_SECONDS_FOR_ALL_LAND: Final = 8.0
"""Raises the top speed on a mask larger than Earth's."""
_LONGEST_STEP_SECONDS: Final = 0.1


def flood_budget(opened: int, land_cells: int, seconds: float) -> int:
    """The cells that a flood may open for `seconds` of waiting.

    Nobody knows a flood's size until it ends, so it speeds up as it grows: a province takes about a second,
    and a continent about five.
    """
    rate = min(opened * _GROWTH_A_SECOND, max(_TOP_CELLS_A_SECOND, land_cells / _SECONDS_FOR_ALL_LAND))
    return math.ceil(max(rate, _SLOWEST_CELLS_A_SECOND) * min(seconds, _LONGEST_STEP_SECONDS))
