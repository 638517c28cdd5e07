"""The zooms at which things come in, and the levels of tiles that hold them. `features/labels/levels.js` is its twin.

A zoom is CSS pixels a cell. It is given as a whole *step*, of which four double it, and step 0 is one pixel a cell.
"""

import math
from typing import Final, NamedTuple

from terrasweep.grid import CHUNK, Grid, TileKey

STEPS_TO_DOUBLE: Final = 4
LAST_STEP: Final = 10
"""Nothing comes in later, as the close view is then at hand."""
NEVER: Final = 99


class Level(NamedTuple):
    number: int
    """Its tiles are `256 * 2**number` cells a side."""
    until: int
    """The step at which the next level takes over."""
    unit: float
    """Its lines' points are whole multiples of this many cells."""

    @property
    def side(self) -> int:
        return CHUNK << self.number

    def tiles(self, grid: Grid) -> list[TileKey]:
        across, down = (range(math.ceil(cells / self.side)) for cells in (grid.width, grid.height))
        return [TileKey(self.number, x, y) for y in down for x in across]


LEVELS: Final = (Level(7, -14, 4), Level(5, -6, 1), Level(3, 2, 1 / 4), Level(2, NEVER, 1 / 8))


def zoom_of(step: float) -> float:
    return float(2 ** (step / STEPS_TO_DOUBLE))


def step_when(cells: float, pixels: float) -> int:
    """Returns the first step at which so many cells take at least so many pixels."""
    return math.ceil(STEPS_TO_DOUBLE * math.log2(pixels / max(cells, 1e-6)))
