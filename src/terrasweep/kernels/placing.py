"""Finds the zoom from which a new label on the map is clear of all those placed before it."""

import math
from typing import Final

from terrasweep.kernels.jit import inline, kernel
from terrasweep.kernels.scanline import Integers, Points

# A label is a row of these. Its point is in cells, its box and gap in pixels from there, and its zooms in steps.
X: Final = 0
Y: Final = 1
LEFT: Final = 2
TOP: Final = 3
RIGHT: Final = 4
BOTTOM: Final = 5
START: Final = 6
END: Final = 7
GAP: Final = 8
PREVIOUS: Final = 9
"""For a placed label, the row of the one that was placed before it in its square, or -1."""
COLUMNS: Final = 10

SQUARE: Final = 128
"""Labels are looked up in squares of this many cells a side."""


@inline
def _cells_a_pixel(one: Points, other: Points, width: int) -> float:
    """The scale at which two labels come just clear of each other. They keep the smaller of their gaps apart."""
    east, south = other[X] - one[X], other[Y] - one[Y]
    east -= math.floor(east / width + 0.5) * width
    gap = min(one[GAP], other[GAP])
    across = (one[RIGHT] - other[LEFT] if east > 0 else other[RIGHT] - one[LEFT]) + gap
    down = (one[BOTTOM] - other[TOP] if south > 0 else other[BOTTOM] - one[TOP]) + gap
    return float(max(abs(east) / across, abs(south) / down, 1e-9))


@inline
def _delay(option: Points, pixel: float, placed: Points, at: int, width: int, steps: int) -> None:
    """Delays an option, at whose start a pixel is `pixel` cells, past the labels of one square."""
    while at >= 0:
        other = placed[at]
        at = int(other[PREVIOUS])
        needed = _cells_a_pixel(option, other, width)
        if needed < pixel:
            clear = min(math.ceil(-steps * math.log2(needed) - 1e-9), other[END])
            if other[START] < min(clear, option[END]):
                option[START] = max(option[START], clear)


@kernel
def delay_until_clear(options: Points, placed: Points, latest: Integers, reach: int, steps: int) -> None:
    """Raises each option's start until it never meets a placed label.

    `latest` has the row of the latest label in each square of the map. Two labels whose points are over `reach`
    pixels apart are taken to be clear, and `steps` double the zoom.
    """
    down, across = latest.shape
    for own in range(options.shape[0]):
        option = options[own]
        pixel = 2 ** (-option[START] / steps)
        x, y, squares = int(option[X]) // SQUARE, int(option[Y]) // SQUARE, math.ceil(reach * pixel / SQUARE)
        for row in range(max(y - squares, 0), min(y + squares + 1, down)):
            for column in range(x - squares, x - squares + min(2 * squares + 1, across)):
                _delay(option, pixel, placed, latest[row, column % across], across * SQUARE, steps)
