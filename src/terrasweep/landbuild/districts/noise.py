"""Randomness that is the same on every machine and with every numpy, and wraps at the date line."""

import numpy as np
from numpy.typing import NDArray

from terrasweep.kernels.scanline import Integers

Floats = NDArray[np.float64]


def scrambled(count: int, salt: int) -> Floats:
    """Returns numbers from 0 to 1. A bit generator's raw stream, unlike numpy's distributions, never changes."""
    return (np.random.PCG64(salt).random_raw(count) >> np.uint64(11)) / 2.0**53


def waves(x: Integers, y: Integers, length: int, side: int, salt: int) -> Floats:
    """Returns smooth noise from -1 to 1, with crests about `length` apart. A square of `side` tiles without a seam."""
    knots = side // length
    heights = np.pad(scrambled(knots * knots, salt).reshape(knots, knots) * 2 - 1, (0, 1), "wrap").ravel()
    column, row = x // length, y // length
    across, down = (part * part * (3 - 2 * part) for part in (x / length - column, y / length - row))
    corner = row * (knots + 1) + column
    upper, lower = (heights[at] * (1 - across) + heights[at + 1] * across for at in (corner, corner + knots + 1))
    return np.asarray(upper * (1 - down) + lower * down)
