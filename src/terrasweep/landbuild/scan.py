"""Rasterizes land minus lakes, a row of chunks at a time, so that the whole grid is never in memory."""

from collections.abc import Iterable, Iterator

import numpy as np
import shapely

from terrasweep.errors import SourceError
from terrasweep.grid import CHUNK, Grid, whole_number
from terrasweep.kernels.atlas import Regions
from terrasweep.kernels.bits import Bytes, Words
from terrasweep.kernels.scanline import POLYGON_SHIFT, count_crossings, fill_rows, paint_rows, place_crossings
from terrasweep.landbuild.rings import Rings, rings_of
from terrasweep.world.land import LandMask


def rasterize(
    land_geometries: Iterable[shapely.Geometry], lake_geometries: Iterable[shapely.Geometry], width: int
) -> LandMask:
    """A mask `width` cells wide, with land where a cell's centre is in a land polygon and in no lake.

    Coordinates are degrees of longitude and latitude. The width is a multiple of 512.
    """
    grid = Grid(whole_number("width", width))
    return scan(rings_of(land_geometries), rings_of(lake_geometries), grid)


def scan(land: Rings, lakes: Rings, grid: Grid, most_crossings: int | None = None) -> LandMask:
    shores, lake_shores = (Crossings(rings, grid, most_crossings) for rings in (land, lakes))
    return LandMask.from_bands(grid, bands(shores, lake_shores, grid))


class TooManyCrossingsError(SourceError):
    """The polygons are too detailed for the grid. The message follows "The edges of <files>" in a sentence."""


class Crossings:
    """Where the edges of some polygons cross the middle of each row."""

    def __init__(self, rings: Rings, grid: Grid, most: int | None = None) -> None:
        points = np.empty_like(rings.degrees)
        points[:, 0] = (rings.degrees[:, 0] + 180) * grid.width / 360
        points[:, 1] = (90 - rings.degrees[:, 1]) * grid.width / 360
        changes = np.zeros(grid.height + 1, np.int64)
        count_crossings(points, rings.ends, changes)
        self._row_starts = np.concatenate(([0], changes[:-1].cumsum().cumsum()))
        if most is not None and (count := self._row_starts[-1]) > most:
            raise TooManyCrossingsError(f"cross the grid's rows {count:,} times, past the limit of {most:,}")
        self._crossings = np.empty(self._row_starts[-1], np.int64)
        place_crossings(points, rings.ends, rings.polygons, self._row_starts[:-1].copy(), self._crossings)

    def fill(self, band: Words, top: int, *, inside: bool) -> None:
        fill_rows(self._crossings, self._row_starts[top:], band, inside)

    def count_filled_polygons(self) -> int:
        """Counts the polygons that hold a cell's centre. Every row must be filled first, which sorts its spans."""
        starts, ends = self._crossings[::2], self._crossings[1::2]
        return int(np.count_nonzero(np.bincount(starts[starts != ends] >> POLYGON_SHIFT)))

    def paint(self, band: Regions, top: int, inks: Regions, *, kept_bits: int) -> None:
        paint_rows(self._crossings, self._row_starts[top:], band, inks, kept_bits)


def bands(land: Crossings, lakes: Crossings, grid: Grid) -> Iterator[Bytes]:
    band = np.empty((CHUNK, grid.width // 64), np.uint64)
    for top in range(0, grid.height, CHUNK):
        band[:] = 0
        land.fill(band, top, inside=True)
        lakes.fill(band, top, inside=False)
        yield band.view(np.uint8)
