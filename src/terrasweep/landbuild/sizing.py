"""Chooses a grid on which some land has at least a wanted number of cells."""

import math
from typing import Final

from terrasweep.errors import BadInputError, SourceError
from terrasweep.grid import MAX_WIDTH, WIDTH_STEP, Grid
from terrasweep.landbuild import limits
from terrasweep.landbuild.scan import Coasts, Scan
from terrasweep.landbuild.wording import counted

_FIRST_WIDTH: Final = 2048
_GROWTH_FROM_NOTHING: Final = 4


class NoLandError(SourceError):
    """No cell's centre is on land. The message follows "There is no land of <files>" in a sentence."""

    def __init__(self, grid: Grid) -> None:
        way_out = ", which is the widest: check the map" if grid.width == MAX_WIDTH else ": give a larger --width"
        super().__init__(f"at any cell's centre on a {grid.width:,}×{grid.height:,} grid{way_out}")


def grid_for_target(coasts: Coasts, target_cells: int) -> Grid:
    """Counts the land on one grid after another, each guessed from the last, until no narrower one should do."""
    if target_cells < 1:
        raise BadInputError(f"The target must be at least 1 land cell, not {target_cells}.")
    too_narrow, enough, width = 0, MAX_WIDTH + WIDTH_STEP, _FIRST_WIDTH
    while width < enough:
        cells = Scan(coasts, Grid(width), limits.MOST_CROSSINGS).count_cells()
        if cells >= target_cells:
            enough = width
        elif width == MAX_WIDTH:
            return _past_the_widest_grid(target_cells, cells)
        else:
            too_narrow = width
        growth = math.sqrt(min(target_cells, MAX_WIDTH**2) / cells) if cells else _GROWTH_FROM_NOTHING
        width = min(max(WIDTH_STEP * math.ceil(width * growth / WIDTH_STEP), too_narrow + WIDTH_STEP), MAX_WIDTH)
    return Grid(enough)


def _past_the_widest_grid(target_cells: int, most_cells: int) -> Grid:
    """Deals with a target that no grid around the whole planet reaches, by refusing it."""
    if not most_cells:
        raise NoLandError(Grid(MAX_WIDTH))
    raise BadInputError(
        f"The grid spans the planet, and even the widest, {MAX_WIDTH:,} across, gives this land only "
        f"{counted(most_cells, 'cell')} of the {target_cells:,} wanted: lower --target-cells or give --width."
    )
