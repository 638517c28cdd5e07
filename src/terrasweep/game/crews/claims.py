"""Tells a player who sets out to dig a district by hand from one who only strays into it."""

from typing import Final

import numpy as np

from terrasweep.game.crews.knots import Knots
from terrasweep.game.districts import CLAIMED, CREWED, Districts
from terrasweep.grid import Cell

_STRAYS_WITHIN: Final = 3
"""A district's last cells need numbers from over its edge."""
_UNTIES_WITHIN: Final = 12


def claim(districts: Districts, knots: Knots, number: int, dug: Cell) -> bool:
    """Claims a free district for the player who dug there if that is due, and tells whether it did."""
    near = districts.map.near(np.array([[dug.block_key, dug.bit]], np.uint64), _STRAYS_WITHIN)
    if (districts.marks[near] & (CLAIMED | CREWED) == CLAIMED).any():
        return False
    if any(districts.map.land.grid.distance_squared(dug, *knot) <= _UNTIES_WITHIN**2 for knot in knots.nearest(dug, 1)):
        return False
    districts.mark(number, CLAIMED, without=CREWED)
    return True
