"""Rasterizes land minus lakes, a row of chunks at a time, so that the whole grid is never in memory."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import chain
from typing import Final, NamedTuple, Self

import numpy as np
import shapely

from terrasweep.errors import SourceError
from terrasweep.grid import CHUNK, Grid, whole_number
from terrasweep.kernels.atlas import Regions
from terrasweep.kernels.bits import Words
from terrasweep.kernels.scanline import (
    POLYGON_SHIFT,
    Integers,
    LaidPoints,
    Points,
    count_crossings,
    fill_rows,
    lay_points,
    paint_rows,
    place_crossings,
    subtract_parts,
)
from terrasweep.kernels.threads import THREADS, map_on_threads, side_by_side
from terrasweep.landbuild.islands import Islands, find_islands
from terrasweep.landbuild.rings import Rings, rings_of
from terrasweep.world.land import LandMask
from terrasweep.world.plane import ChunkRow

_ROWS_A_JOB: Final = 5
"""Handing a thread one row of chunks at a time would cost more than it saves."""


def rasterize(
    land_geometries: Iterable[shapely.Geometry], lake_geometries: Iterable[shapely.Geometry], width: int
) -> LandMask:
    """A mask `width` cells wide, with land where a cell's centre is in a land polygon and in no lake.

    A land polygon that lies wholly inside a lake is an island in it. Coordinates are degrees of longitude and latitude.
    The width is a multiple of 512.
    """
    grid = Grid(whole_number("width", width))
    coasts = Coasts.of(rings_of(land_geometries), [rings_of(lake_geometries)])
    return LandMask.from_rows(grid, list(Scan(coasts, grid).rows()))


class Coasts(NamedTuple):
    """All the polygons that decide which cells are land."""

    land: Rings
    lakes: Sequence[Rings]
    """Those of each file."""
    islands: Callable[[], Islands]
    """Finds them at the first call, so that a scan can place the land's crossings meanwhile."""
    sea: Rings
    """Water that covers islands too, such as all that is outside `--bounds`."""

    @classmethod
    def of(cls, land: Rings, lakes: Sequence[Rings]) -> Self:
        return cls(land, lakes, cache(lambda: find_islands(land, Rings.concatenated(lakes))), rings_of([]))


class TooManyCrossingsError(SourceError):
    """The polygons are too detailed for the grid. The message follows "The edges of <files>" in a sentence."""


def _laid(degrees: Points, grid: Grid) -> LaidPoints:
    box, laid = grid.placement, (np.empty(len(degrees)), np.empty(len(degrees)), np.empty(len(degrees), np.int32))
    west, south, east, north = map(float, (box.west, box.south, box.east, box.north))
    lay_points(degrees, (west, grid.width, east - west), (north, grid.height, south - north), laid)
    return laid


def _sides(grid: Grid) -> Points:
    """Returns the grid's sides of the date line, as `place_crossings` takes them."""
    turns = np.array(grid.placement.turns)
    shifts = turns / grid.cell_degrees[0]
    ends, _ = grid.to_cells(turns[:, None] + (-180, 180), 0)
    return np.column_stack((shifts, (ends + 0.5).clip(0, grid.width)))


class Crossings:
    """Where the edges of some polygons cross the middle of each row."""

    def __init__(self, rings: Rings, grid: Grid, most: int | None = None, *, earlier: int = 0) -> None:
        """Refuses more than `most` crossings, counting the `earlier` ones of other polygons."""
        (xs, ys, rows), sides = _laid(rings.degrees, grid), _sides(grid)
        changes = np.zeros(grid.height + 1, np.int64)
        count_crossings(rows, rings.ends, changes)
        self._row_starts = np.concatenate(([0], changes[:-1].cumsum().cumsum())) * len(sides)
        if most is not None and (count := earlier + self._row_starts[-1]) > most:
            raise TooManyCrossingsError(f"cross the grid's rows {count:,} times, past the limit of {most:,}")
        self._crossings = np.empty(self._row_starts[-1], np.int64)
        edges, cursors = np.empty(rings.lengths.max(initial=0), np.int64), self._row_starts[:-1].copy()
        place_crossings((xs, ys, rows), rings.ends, sides, edges, cursors, self._crossings)
        self.subtract(rings.polygons)

    def __len__(self) -> int:
        return len(self._crossings)

    def subtract(self, wholes: Integers) -> None:
        """Makes the polygons with one number in `wholes` into one: the first of them, less all the others."""
        subtract_parts(self._crossings, self._row_starts, wholes)

    def has_any(self, top: int) -> bool:
        return bool(self._row_starts[top] < self._row_starts[top + CHUNK])

    def fill(self, band: Words, top: int, *, inside: bool) -> None:
        if self.has_any(top):
            fill_rows(self._crossings, self._row_starts[top:], band, inside)

    def filled_polygons(self) -> Integers:
        """Returns the polygons that hold a cell's centre. Every row must be filled first, which sorts its spans."""
        starts, ends = self._crossings[::2], self._crossings[1::2]
        return np.flatnonzero(np.bincount(starts[starts != ends] >> POLYGON_SHIFT))

    def paint(self, band: Regions, top: int, inks: Regions, *, kept_bits: int) -> None:
        paint_rows(self._crossings, self._row_starts[top:], band, inks, kept_bits)


class Scan:
    """Some coasts, laid on one grid."""

    def __init__(self, coasts: Coasts, grid: Grid, most_crossings: int | None = None) -> None:
        def cross_waters() -> tuple[Islands, list[Crossings]]:
            islands, lakes = coasts.islands(), list[Crossings]()
            for rings in coasts.lakes:
                lakes.append(Crossings(rings, grid, most_crossings, earlier=sum(map(len, lakes))))
            return islands, lakes

        self._grid = grid
        self.land, waters = side_by_side(lambda: Crossings(coasts.land, grid, most_crossings), cross_waters)
        islands, self._lakes = waters
        self._islands = Crossings(islands.rings, grid, most_crossings, earlier=len(self.land))
        self._islands.subtract(islands.owners)
        self._sea = Crossings(coasts.sea, grid)

    def rows(self, threads: int = THREADS) -> Iterator[ChunkRow]:
        def draw_rows(first: int) -> list[ChunkRow]:
            band = self._new_band()
            own_tops = tops[first : first + _ROWS_A_JOB]
            return [ChunkRow.of_band(self._draw(band, top, self._lakes).view(np.uint8)) for top in own_tops]

        tops = range(0, self._grid.height, CHUNK)
        return chain.from_iterable(map_on_threads(draw_rows, range(0, len(tops), _ROWS_A_JOB), threads))

    def count_cells(self) -> int:
        band = self._new_band()
        return sum(int(np.bitwise_count(self._draw(band, top, self._lakes)).sum()) for top in self._tops_with_land())

    def idle_lakes(self) -> list[int]:
        """Returns the numbers of the files of lakes that cut no cell out of the land."""
        whole, cut = self._new_band(), self._new_band()

        def cuts(lakes: Crossings, top: int) -> bool:
            return lakes.has_any(top) and not np.array_equal(self._draw(whole, top, []), self._draw(cut, top, [lakes]))

        tops = self._tops_with_land()
        return [number for number, lakes in enumerate(self._lakes) if not any(cuts(lakes, top) for top in tops)]

    def _new_band(self) -> Words:
        return np.empty((CHUNK, self._grid.width // 64), np.uint64)

    def _tops_with_land(self) -> list[int]:
        return [top for top in range(0, self._grid.height, CHUNK) if self.land.has_any(top)]

    def _draw(self, band: Words, top: int, lakes: Iterable[Crossings]) -> Words:
        band[:] = 0
        self.land.fill(band, top, inside=True)
        for each in lakes:
            each.fill(band, top, inside=False)
        self._islands.fill(band, top, inside=True)
        self._sea.fill(band, top, inside=False)
        return band
