"""The boxes around rings. A box is a row of west, south, east and north, in degrees."""

from typing import Final

import numpy as np
from numpy import uint64
from numpy.typing import NDArray

from terrasweep.kernels.jit import inline, kernel
from terrasweep.kernels.scanline import Integers, Points

_LAST_DEGREE: Final = 360
DEGREES_SHAPE: Final = (_LAST_DEGREE + 1, _LAST_DEGREE + 1)

_Flags = NDArray[np.bool_]


@kernel
def find_boxes(degrees: Points, ring_ends: Integers, boxes: Points) -> None:
    start = 0
    for ring in range(ring_ends.shape[0]):
        west = south = np.inf
        east = north = -np.inf
        for i in range(start, ring_ends[ring]):
            x, y = degrees[uint64(i), 0], degrees[uint64(i), 1]
            west, south, east, north = min(west, x), min(south, y), max(east, x), max(north, y)
        boxes[ring, 0], boxes[ring, 1], boxes[ring, 2], boxes[ring, 3] = west, south, east, north
        start = ring_ends[ring]


@inline
def _degrees_between(least: float, most: float) -> range:
    return range(int(min(max(least + 180, 0.0), _LAST_DEGREE)), int(min(max(most + 180, 0.0), _LAST_DEGREE)) + 1)


@kernel
def find_near(boxes: Points, others: Points, is_reached: _Flags, is_near: _Flags) -> None:
    """Sets `is_near` for the boxes that reach into a square degree that one of the `others` does.

    `is_reached` is room for the square degrees, and starts as false.
    """
    for i in range(others.shape[0]):
        for y in _degrees_between(others[i, 1], others[i, 3]):
            for x in _degrees_between(others[i, 0], others[i, 2]):
                is_reached[uint64(y), uint64(x)] = True
    for i in range(boxes.shape[0]):
        is_met = False
        for y in _degrees_between(boxes[i, 1], boxes[i, 3]):
            for x in _degrees_between(boxes[i, 0], boxes[i, 2]):
                is_met |= is_reached[uint64(y), uint64(x)]
        is_near[i] = is_met
