"""Which cells are land."""

import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self

from terrasweep.grid import Grid
from terrasweep.world.maskfile import MaskFile, earth_folder
from terrasweep.world.plane import Plane


@dataclass(frozen=True, eq=False)
class LandMask:
    """One bit a cell, which never changes, so any number of worlds can share it.

    Get one from `earth`, `load` or `terrasweep.landbuild.rasterize`. The constructor, `grid`, `plane` and
    `from_file` are private.
    """

    grid: Grid
    plane: Plane
    land_cells: int

    @staticmethod
    @cache
    def earth() -> "LandMask":
        """The Earth that comes with Terrasweep, loaded once."""
        return LandMask.load(earth_folder())

    @classmethod
    def load(cls, directory: str | os.PathLike[str]) -> Self:
        """Reads what `terrasweep build-land` wrote, and refuses a truncated or mismatched mask."""
        return cls.from_file(MaskFile.read(Path(directory)))

    @classmethod
    def from_file(cls, file: MaskFile) -> Self:
        return cls(Grid(file.info.width), file.decode(), file.info.land_cells)

    @property
    def width(self) -> int:
        return self.grid.width

    @property
    def height(self) -> int:
        return self.grid.height

    def __repr__(self) -> str:
        return f"<LandMask {self.width}×{self.height}, {self.land_cells:,} land cells>"
