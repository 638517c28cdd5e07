"""What a build says when it ends."""

from pathlib import Path
from typing import NamedTuple

from terrasweep.landbuild.changes import Change
from terrasweep.landbuild.shapes import Skipped
from terrasweep.landbuild.wording import counted, printable
from terrasweep.world.land import LandMask


class Summary(NamedTuple):
    mask: LandMask
    folder: Path
    polygons: int
    too_small: int
    """Land polygons that hold no cell's centre."""
    skipped: Skipped
    changes: tuple[Change, Change] | None
    notices: list[str]
    """Guesses that the build made, each with the flag that overrules it."""

    def lines(self) -> list[str]:
        grid, cells = f"{self.mask.width:,}×{self.mask.height:,}", counted(self.mask.land_cells, "land cell")
        skipped = ", ".join(counted(count, *kind) for kind, count in sorted(self.skipped.items()))
        lines = [
            printable(f"Wrote a {grid} grid with {cells} to {self.folder}."),
            f"Skipped {skipped or 'nothing'}.",
            f"Of {counted(self.polygons, 'land polygon')}, {self.too_small:,} "
            f"{'was' if self.too_small == 1 else 'were'} too small to hold a cell's centre.",
        ]
        if self.changes:
            gained, lost = map(_described, self.changes)
            lines.append(f"Against the mask that it replaced, it gained {gained} and lost {lost}.")
        return lines


def _described(change: Change) -> str:
    if not change.cells:
        return "0 cells"
    latitude = f"{abs(change.latitude):.0f}°{'N' if change.latitude >= 0 else 'S'}"
    longitude = f"{abs(change.longitude):.0f}°{'E' if change.longitude >= 0 else 'W'}"
    return f"{counted(change.cells, 'cell')} ({change.cells_near / change.cells:.0%} near {latitude} {longitude})"
