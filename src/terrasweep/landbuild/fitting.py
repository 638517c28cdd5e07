"""Lays grids around some land, with cells that are square on the ground and a margin of water."""

import math
from collections.abc import Sequence
from typing import Final, NamedTuple, Self

import numpy as np

from terrasweep.grid import CHUNK, MAX_CELLS, MAX_WIDTH, WIDTH_STEP, Grid, Placement
from terrasweep.kernels.scanline import Points
from terrasweep.landbuild import limits
from terrasweep.landbuild.bounds import Bounds, boxes_inside
from terrasweep.landbuild.rings import Rings

MARGIN: Final = 64
"""The least cells of water on each side. Columns wrap, and no move or district reaches over so much."""
_MOST_SPARE_COLUMNS: Final = 2 * MARGIN + WIDTH_STEP
_MOST_SPARE_ROWS: Final = 2 * MARGIN + CHUNK
_EQUATOR_METRES: Final = 6_378_137
_ECCENTRICITY_SQUARED: Final = 0.00669437999014


def metres_in_degree(latitude: float) -> tuple[float, float]:
    """Returns the length of a degree of longitude and of latitude, on the ellipsoid of WGS 84."""
    flattened = 1 - _ECCENTRICITY_SQUARED * math.sin(math.radians(latitude)) ** 2
    degree = math.radians(_EQUATOR_METRES / math.sqrt(flattened))
    return degree * math.cos(math.radians(latitude)), degree * (1 - _ECCENTRICITY_SQUARED) / flattened


class Frame(NamedTuple):
    """The least box around some land. A cell's `side` is in metres, at the latitude of the land's middle."""

    box: Bounds
    latitude: float

    @classmethod
    def around(cls, land: Rings, bounds: Sequence[Bounds]) -> Self | None:
        """Returns None if no polygon has any extent inside the bounds."""
        boxes = boxes_inside(land, bounds or [Bounds(-180, -90, 180, 90)])
        if not len(boxes):
            return None
        west, south, east, north = boxes.T
        middles = (south + north) / 2
        areas = (east - west) * (north - south) * np.cos(np.radians(middles))
        left, right = _around_the_widest_gap(west, east)
        return cls(Bounds(left, south.min().item(), right, north.max().item()), np.average(middles, 0, areas).item())

    @property
    def metres(self) -> tuple[float, float]:
        across, down = metres_in_degree(self.latitude)
        return (self.box.east - self.box.west) * across, (self.box.north - self.box.south) * down

    @property
    def least_side(self) -> float:
        """With smaller cells, the grid would be too large."""
        width, height = self.metres
        longest = MAX_WIDTH - 2 * MARGIN - 1
        most_cells = MAX_CELLS - MAX_WIDTH * (_MOST_SPARE_COLUMNS + _MOST_SPARE_ROWS)
        return max(width / longest, height / longest, math.sqrt(width * height / most_cells), limits.LEAST_CELL_METRES)

    @property
    def greatest_side(self) -> float:
        """With larger cells, the margins would not fit on the planet."""
        (across, down), (width, height) = metres_in_degree(self.latitude), self.metres
        return min((360 * across - width) / (_MOST_SPARE_COLUMNS + 1), (180 * down - height) / (_MOST_SPARE_ROWS + 1))

    def grid(self, side: float) -> Grid:
        """Returns the least grid with the land in its middle, or as near that as a pole allows."""
        (across, down), (width, height) = metres_in_degree(self.latitude), self.metres
        columns = WIDTH_STEP * math.ceil((width / side + 2 * MARGIN) / WIDTH_STEP)
        rows = CHUNK * math.ceil((height / side + 2 * MARGIN) / CHUNK)
        longitudes, latitudes = columns * side / across, rows * side / down
        west = ((self.box.west + self.box.east - longitudes) / 2 + 180) % 360 - 180
        south = max(min((self.box.south + self.box.north - latitudes) / 2, 90 - latitudes), -90.0)
        return Grid(columns, rows, Placement(west, south, west + longitudes, min(south + latitudes, 90.0)))


def _around_the_widest_gap(wests: Points, easts: Points) -> tuple[float, float]:
    """Returns the west and east of the shortest span of longitude that holds some others. The east may be past 180."""
    order = wests.argsort()
    starts, reached = wests[order], np.maximum.accumulate(easts[order])
    ends_before = np.append(reached[-1] - 360, reached[:-1])
    widest = (starts - ends_before).argmax()
    return starts.item(widest), ends_before.item(widest) + 360 if widest else reached.item(-1)
