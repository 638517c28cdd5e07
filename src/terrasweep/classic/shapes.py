"""The shape of a district as a board: its largest piece, scaled to a size that takes a few minutes."""

import math
from typing import Final, TypeAlias

import numpy as np
from numpy.typing import NDArray

from terrasweep.classic.field import Field
from terrasweep.codes import HIDDEN
from terrasweep.grid import CHUNK, Cell
from terrasweep.protocol.classic import LEAST_SIDE, MOST_SIDE
from terrasweep.solver.deductions import touches
from terrasweep.world.districts import DistrictMap

Shape: TypeAlias = NDArray[np.bool_]
"""Whether each cell of a board is land."""

LEAST_CELLS: Final = 300
MOST_CELLS: Final = 800
_NUDGES: Final = [1.03**step for step in sorted(range(-8, 24), key=abs)]


def land_of(districts: DistrictMap, number: int) -> Shape:
    """Returns the largest piece of a district, cell for cell. No number could tell anything of another piece."""
    box, width = districts.district(number).box, districts.land.grid.width
    land = np.zeros((box.h, box.w), bool)
    for chunk in districts.chunks_of(number):
        rows, columns = np.nonzero(districts.numbers_in(chunk) == number)
        land[chunk.y * CHUNK + rows - box.y, (chunk.x * CHUNK + columns - box.x) % width] = True
    return _largest_piece(land)


def fitted(land: Shape) -> Shape:
    """Scales one piece of land to between `LEAST_CELLS` and `MOST_CELLS`, or for a sliver as near as a board allows."""
    cells = int(np.count_nonzero(land))
    scale = math.sqrt(min(max(cells, LEAST_CELLS), MOST_CELLS) / cells)
    shapes = []
    # Rounding misses the aim, and so does shrinking where it cuts a neck of land.
    for nudge in _NUDGES:
        shapes.append(_largest_piece(_scaled(land, min(scale * nudge, MOST_SIDE / max(land.shape)))))
        if not _misfit(shapes[-1]):
            break
    shape = min(shapes, key=_misfit)
    return np.pad(shape, [(0, max(LEAST_SIDE - side, 0)) for side in shape.shape])


def middle_of(shape: Shape) -> Cell:
    """Returns a cell that is as far from the water as any."""
    inner = np.pad(shape, 1)
    while (deeper := ~touches(~inner)).any():
        inner = deeper
    cells = np.argwhere(inner) - 1
    y, x = cells[len(cells) // 2].tolist()
    return Cell(x, y)


def _misfit(shape: Shape) -> int:
    cells = int(np.count_nonzero(shape))
    return max(LEAST_CELLS - cells, cells - MOST_CELLS, 0)


def _scaled(land: Shape, scale: float) -> Shape:
    sides = [max(round(side * scale), 1) for side in land.shape]
    rows, columns = ((2 * np.arange(new) + 1) * old // (2 * new) for old, new in zip(land.shape, sides, strict=True))
    scaled: Shape = land[np.ix_(rows, columns)]
    return scaled


def _largest_piece(land: Shape) -> Shape:
    """Returns the most cells that hang together, in the least box. With no mines, each piece is one flood."""
    field, largest = Field(np.zeros_like(land), ~land), np.zeros_like(land)
    while np.count_nonzero(hidden := field.codes == HIDDEN) > np.count_nonzero(largest):
        y, x = divmod(int(hidden.argmax()), land.shape[1])
        field.open(x, y)
        largest = max(largest, hidden & (field.codes == 0), key=np.count_nonzero)
    rows, columns = np.nonzero(largest)
    return largest[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]
