"""What a build says when it ends."""

import math
from pathlib import Path
from typing import Final, NamedTuple

from terrasweep.landbuild.changes import Change
from terrasweep.landbuild.fitting import metres_in_degree
from terrasweep.landbuild.shapes import Skipped
from terrasweep.landbuild.wording import counted, printable
from terrasweep.world.land import LandMask

_NEARLY_SQUARE: Final = 1.05


class PolygonCounts(NamedTuple):
    land: int
    too_small: int
    """Land polygons that hold no cell's centre."""
    islands: int
    """Land polygons that lie wholly inside a lake."""


class Summary(NamedTuple):
    mask: LandMask
    folder: Path
    polygons: PolygonCounts
    skipped: Skipped
    changes: tuple[Change, Change] | None
    geography: list[str]
    """Sentences on what the map has beside its land."""
    notices: list[str]
    """Guesses that the build made, each with the flag that overrules it."""

    def lines(self) -> list[str]:
        grid, cells = f"{self.mask.width:,}×{self.mask.height:,}", counted(self.mask.land_cells, "land cell")
        skipped = ", ".join(counted(count, *kind) for kind, count in sorted(self.skipped.items()))
        land, too_small, islands = self.polygons
        lines = [
            printable(f"Wrote a {grid} grid with {cells} to {self.folder}."),
            f"The land lies {_whereabouts(self.mask)}.",
            *([f"The grid is fitted to it, with {_cell_size(self.mask)}."] if self.mask.grid.is_fitted else []),
            f"Skipped {skipped or 'nothing'}.",
            f"Of {counted(land, 'land polygon')}, {too_small:,} "
            f"{'was' if too_small == 1 else 'were'} too small to hold a cell's centre.",
        ]
        if islands:
            lines.append(f"Kept {counted(islands, 'island')} that lay wholly inside a lake.")
        if self.changes:
            gained, lost = map(_described, self.changes)
            lines.append(f"Against the mask that it replaced, it gained {gained} and lost {lost}.")
        return lines + self.geography


def _whereabouts(mask: LandMask) -> str:
    (x, y, w, h), grid = mask.box, mask.grid
    (west, north), (east, south) = grid.to_degrees(x, y), grid.to_degrees(x + w, y + h)
    span = max(w * grid.cell_degrees[0], north - south)
    digits = 1 if span >= 1 else max(3, 1 - math.floor(math.log10(span)))
    latitudes = f"from {_angle(south, 'NS', digits)} to {_angle(north, 'NS', digits)}"
    if w == mask.width:
        return f"{latitudes}, all round the planet"
    east = 180 if east == -180 else east
    return f"{latitudes}, and from {_angle(west, 'EW', digits)} east to {_angle(east, 'EW', digits)}"


def _cell_size(mask: LandMask) -> str:
    """Cells keep their height, but narrow towards the poles, which shows on land that runs far north and south."""
    (_, y, _, h), (longitude, latitude) = mask.box, mask.grid.cell_degrees
    north, south = (mask.grid.to_degrees(0, row)[1] for row in (y + 0.5, y + h - 0.5))
    height = latitude * metres_in_degree((north + south) / 2)[1]
    widths = [longitude * metres_in_degree(place)[0] for place in (south, north, min(max(0, south), north))]
    if max(widths) < _NEARLY_SQUARE * min(widths):
        return f"cells {height:.3g} m square"
    return f"cells {height:.3g} m high and from {min(widths):.3g} to {max(widths):.3g} m wide"


def _described(change: Change) -> str:
    if not change.cells:
        return "0 cells"
    place = f"{_angle(change.latitude, 'NS')} {_angle(change.longitude, 'EW')}"
    return f"{counted(change.cells, 'cell')} ({change.cells_near / change.cells:.0%} near {place})"


def _angle(degrees: float, sides: str, digits: int = 0) -> str:
    return f"{abs(degrees):.{digits}f}°{sides[degrees < 0]}"
