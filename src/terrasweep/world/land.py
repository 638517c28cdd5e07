"""Which cells are land."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Self

from terrasweep.grid import Grid, Rect
from terrasweep.kernels.bits import Bytes
from terrasweep.world.atlas import Atlas
from terrasweep.world.atlasfile import AtlasFile
from terrasweep.world.extent import box_around
from terrasweep.world.maskfile import MaskFile, earth_folder
from terrasweep.world.plane import ChunkRow, Plane


@dataclass(frozen=True, eq=False)
class LandMask:
    """One bit a cell, which never changes, so any number of worlds can share it.

    Get one from `earth`, `load` or `terrasweep.landbuild.rasterize`. Only `width`, `height` and `land_cells`
    are public beside those.
    """

    grid: Grid
    plane: Plane
    land_cells: int
    atlas: Atlas
    title: str = ""
    credit: str = ""
    """Plain text, as the title is. Earth has neither."""

    @staticmethod
    @cache
    def earth() -> "LandMask":
        """The Earth that comes with Terrasweep, loaded once."""
        return LandMask.load(earth_folder())

    @classmethod
    def load(cls, directory: str | os.PathLike[str]) -> Self:
        """Reads what `terrasweep build-land` wrote, and refuses a truncated or mismatched mask."""
        return cls.from_files(MaskFile.read(Path(directory)), AtlasFile.read(Path(directory)))

    @classmethod
    def from_files(cls, mask: MaskFile, atlas: AtlasFile | None) -> Self:
        info, plane = mask.info, mask.decode()
        found = (atlas and atlas.decode(info)) or Atlas.of_plains(info.grid)
        return cls(info.grid, plane, info.land_cells, found, info.title, info.credit)

    @classmethod
    def from_bands(cls, grid: Grid, bands: Iterable[Bytes]) -> Self:
        return cls.from_rows(grid, map(ChunkRow.of_band, bands))

    @classmethod
    def from_rows(cls, grid: Grid, rows: Iterable[ChunkRow]) -> Self:
        return cls(grid, *Plane.from_rows(grid, rows), Atlas.of_plains(grid))

    @property
    def width(self) -> int:
        return self.grid.width

    @property
    def height(self) -> int:
        return self.grid.height

    @property
    def is_own(self) -> bool:
        """Whether it is a map of one's own, which is not to be called Earth."""
        return bool(self.title or self.credit or self.atlas.has_regions or self.grid.is_fitted)

    @cached_property
    def box(self) -> Rect:
        """The least rectangle around all the land. On the planet's grid, it may run over the date line."""
        return box_around(self.plane, wraps=not self.grid.is_fitted)

    def __repr__(self) -> str:
        return f"<LandMask {self.width}×{self.height}, {self.land_cells:,} land cells>"
