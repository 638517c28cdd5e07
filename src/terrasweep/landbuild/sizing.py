"""Chooses a grid on which some land has at least a wanted number of cells."""

import math
from collections.abc import Sequence
from typing import Final, NamedTuple

from terrasweep.errors import BadInputError, SourceError
from terrasweep.grid import MAX_CELLS, MAX_WIDTH, WIDTH_STEP, Grid
from terrasweep.landbuild import limits
from terrasweep.landbuild.bounds import Bounds
from terrasweep.landbuild.fitting import Frame
from terrasweep.landbuild.scan import Coasts, Scan
from terrasweep.landbuild.wording import counted

_FIRST_WIDTH: Final = 2048
_GROWTH_FROM_NOTHING: Final = 4
_TO_SPARE: Final = 1.002


class NoLandError(SourceError):
    """No cell's centre is on land. The message follows "There is no land of <files>" in a sentence."""

    def __init__(self, grid: Grid) -> None:
        is_finest = grid.width == MAX_WIDTH or grid.is_fitted
        way_out = ", which is the finest: check the map" if is_finest else ": give a larger --width"
        super().__init__(f"at any cell's centre on a {grid.width:,}×{grid.height:,} grid{way_out}")


class _Trial(NamedTuple):
    grid: Grid
    cells: int


def grid_for_target(coasts: Coasts, bounds: Sequence[Bounds], target_cells: int) -> Grid:
    """Returns a grid around the planet if one reaches the target, and otherwise one that is fitted to the land."""
    if target_cells < 1:
        raise BadInputError(f"The target must be at least 1 land cell, not {target_cells}.")
    # No grid has more cells than this, and a larger number might not fit a float.
    aim = min(target_cells, MAX_CELLS + 1)
    best = _around_the_planet(coasts, aim)
    if best.cells < aim and (frame := Frame.around(coasts.land, bounds)) and frame.least_side <= frame.greatest_side:
        best = max(best, _fitted(coasts, frame, aim), key=lambda trial: trial.cells)
    if best.cells >= aim:
        return best.grid
    if not best.cells:
        raise NoLandError(best.grid)
    raise BadInputError(
        f"The finest grid that holds this land, {best.grid.width:,}×{best.grid.height:,}, gives it only "
        f"{counted(best.cells, 'cell')} of the {target_cells:,} wanted: lower --target-cells, "
        "or leave out far parts with --bounds."
    )


def _tried(coasts: Coasts, grid: Grid) -> _Trial:
    return _Trial(grid, Scan(coasts, grid, limits.MOST_CROSSINGS).count_cells())


def _around_the_planet(coasts: Coasts, aim: int) -> _Trial:
    """Tries one width after another, each guessed from the last, until no narrower one should do or none is wider."""
    too_narrow, enough, width = 0, None, _FIRST_WIDTH
    while enough is None or width < enough.grid.width:
        trial = _tried(coasts, Grid(width))
        if trial.cells >= aim:
            enough = trial
        elif width == MAX_WIDTH:
            return trial
        else:
            too_narrow = width
        growth = math.sqrt(aim / trial.cells) if trial.cells else _GROWTH_FROM_NOTHING
        width = min(max(WIDTH_STEP * math.ceil(width * growth / WIDTH_STEP), too_narrow + WIDTH_STEP), MAX_WIDTH)
    return enough


def _fitted(coasts: Coasts, frame: Frame, aim: int) -> _Trial:
    """Starts with cells that would do if the frame were all land, and shrinks them until they do or can no more."""
    side = min(math.sqrt(math.prod(frame.metres) / aim), frame.greatest_side)
    while True:
        trial = _tried(coasts, frame.grid(max(side, frame.least_side)))
        if trial.cells >= aim or side <= frame.least_side:
            return trial
        # A count of few cells says little of the area, so no step is long.
        side /= min(math.sqrt(aim / (trial.cells or 0.5)) * _TO_SPARE, _GROWTH_FROM_NOTHING)
