"""Chooses a grid on which some land has about a wanted number of cells."""

import math
from typing import Final

from terrasweep.errors import BadInputError, SourceError
from terrasweep.grid import CHUNK, MAX_WIDTH, Grid
from terrasweep.landbuild import limits
from terrasweep.landbuild.rings import Rings
from terrasweep.landbuild.scan import scan

_PROBE: Final = Grid(2048)


class NoLandError(SourceError):
    def __init__(self, grid: Grid) -> None:
        super().__init__(f"at any cell's centre on a {grid.width:,}×{grid.height:,} grid")


def grid_for_target(land: Rings, lakes: Rings, target_cells: int) -> Grid:
    if target_cells < 1:
        raise BadInputError(f"The target must be at least 1 land cell, not {target_cells}.")
    fraction = scan(land, lakes, _PROBE, limits.MOST_CROSSINGS).land_cells / (_PROBE.width * _PROBE.height)
    if fraction == 0:
        raise NoLandError(_PROBE)
    most_cells = int(fraction * MAX_WIDTH**2 / 2)
    if target_cells > most_cells:
        raise BadInputError(
            f"This land has only about {most_cells:,} cells on the widest grid, {MAX_WIDTH:,} across: "
            "lower --target-cells or give --width."
        )
    return Grid(2 * CHUNK * math.ceil(math.sqrt(target_cells / (2 * fraction)) / CHUNK))
