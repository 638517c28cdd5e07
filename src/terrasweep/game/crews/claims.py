"""Tells a player who sets out to dig a district by hand from one who only strays into it."""

from typing import Final

import numpy as np

from terrasweep.game.crews.knots import Knots
from terrasweep.game.districts import CLAIMED, CLEARED, CREWED, Districts
from terrasweep.grid import Cell

_STRAYS_WITHIN: Final = 3
"""A district's last cells need numbers from over its edge."""
_UNTIES_WITHIN: Final = 12


def claim(districts: Districts, knots: Knots, number: int, dug: Cell) -> bool:
    """Claims the district of a dig for the player if that is due, and tells whether it did."""
    if districts.marks.item(number) & (CLEARED | CLAIMED | CREWED):
        return False
    near = districts.map.near(np.array([[dug.block_key, dug.bit]], np.uint64), _STRAYS_WITHIN)
    if (districts.marks[near] & (CLAIMED | CREWED) == CLAIMED).any():
        return False
    if any(districts.map.land.grid.distance_squared(dug, *knot) <= _UNTIES_WITHIN**2 for knot in knots.nearest(dug, 1)):
        return False
    districts.mark(number, CLAIMED)
    return True
