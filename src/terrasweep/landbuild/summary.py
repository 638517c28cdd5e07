"""What a build says when it ends."""

from pathlib import Path
from typing import NamedTuple

from terrasweep.landbuild.changes import Change
from terrasweep.landbuild.shapes import Skipped
from terrasweep.landbuild.wording import counted, printable
from terrasweep.world.land import LandMask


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
    notices: list[str]
    """Guesses that the build made, each with the flag that overrules it."""

    def lines(self) -> list[str]:
        grid, cells = f"{self.mask.width:,}×{self.mask.height:,}", counted(self.mask.land_cells, "land cell")
        skipped = ", ".join(counted(count, *kind) for kind, count in sorted(self.skipped.items()))
        land, too_small, islands = self.polygons
        lines = [
            printable(f"Wrote a {grid} grid with {cells} to {self.folder}."),
            f"The land lies {_whereabouts(self.mask)}.",
            f"Skipped {skipped or 'nothing'}.",
            f"Of {counted(land, 'land polygon')}, {too_small:,} "
            f"{'was' if too_small == 1 else 'were'} too small to hold a cell's centre.",
        ]
        if islands:
            lines.append(f"Kept {counted(islands, 'island')} that lay wholly inside a lake.")
        if self.changes:
            gained, lost = map(_described, self.changes)
            lines.append(f"Against the mask that it replaced, it gained {gained} and lost {lost}.")
        return lines


def _whereabouts(mask: LandMask) -> str:
    x, y, w, h = mask.box
    per_cell = 360 / mask.width
    digits = 1 if max(w, h) * per_cell >= 1 else 3
    south, north = (_angle(90 - row * per_cell, "NS", digits) for row in (y + h, y))
    if w == mask.width:
        return f"from {south} to {north}, all round the planet"
    west, east = (_angle(column * per_cell - 180, "EW", digits) for column in (x, (x + w - 1) % mask.width + 1))
    return f"from {south} to {north}, and from {west} east to {east}"


def _described(change: Change) -> str:
    if not change.cells:
        return "0 cells"
    place = f"{_angle(change.latitude, 'NS')} {_angle(change.longitude, 'EW')}"
    return f"{counted(change.cells, 'cell')} ({change.cells_near / change.cells:.0%} near {place})"


def _angle(degrees: float, sides: str, digits: int = 0) -> str:
    return f"{abs(degrees):.{digits}f}°{sides[degrees < 0]}"
