"""Where the pixels of Web Mercator tiles fall on the grid."""

import math
from typing import Final, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from terrasweep.grid import CHUNK, Grid, TileKey

Indexes: TypeAlias = NDArray[np.int64]

SIDE: Final = 256
LAST_LATITUDE: Final = math.degrees(math.atan(math.sinh(math.pi)))
_CELL_PIXELS_AT_LAST_ZOOM: Final = 32
"""The least width of a cell, in pixels, at the closest zoom."""
_LAST_ZOOM_OF_TILEJSON: Final = 30


class XyzTile(NamedTuple):
    z: int
    x: int
    y: int


class Axis(NamedTuple):
    """Where a tile's pixels fall along one side. The first item is for the last pixel of the tile before it."""

    cells: Indexes
    """The column or row under each pixel's centre."""
    from_middle: Indexes
    """How far each pixel is past the middle of its cell."""


def last_zoom(grid: Grid) -> int:
    return min(math.ceil(math.log2(_CELL_PIXELS_AT_LAST_ZOOM / cell_pixels(grid, 0))), _LAST_ZOOM_OF_TILEJSON)


def has_tile(grid: Grid, tile: XyzTile) -> bool:
    return tile.z <= last_zoom(grid) and max(tile.x, tile.y) < 1 << tile.z


def cell_pixels(grid: Grid, zoom: int) -> float:
    """Returns a cell's width in pixels. It is as high where it is square on the ground, and higher towards a pole."""
    return (SIDE << zoom) * (grid.placement.east - grid.placement.west) / 360 / grid.width


def across(grid: Grid, tile: XyzTile) -> Axis:
    """A pixel that is off a fitted grid gets the nearest column, which is water. So it is with rows."""
    pixels, side, box = np.arange(tile.x * SIDE - 1, (tile.x + 1) * SIDE), SIDE << tile.z, grid.placement
    # A centre can lie exactly on a cell's western edge, and for the planet's grid nothing here is rounded.
    longitudes = (pixels + 0.5) / side * 360 - 180
    turns = np.round(((box.west + box.east) / 2 - longitudes) / 360)
    columns = grid.to_cells(longitudes + 360 * turns, 0)[0].clip(0, grid.width - 1).astype(np.int64)
    middles = (columns + 0.5) * cell_pixels(grid, tile.z) + ((box.west + 180) / 360 - turns) * side
    return Axis(columns, pixels - np.floor(middles).astype(np.int64))


def down(grid: Grid, tile: XyzTile) -> Axis:
    pixels, side = np.arange(tile.y * SIDE - 1, (tile.y + 1) * SIDE), SIDE << tile.z
    latitudes = np.degrees(np.arctan(np.sinh(np.pi * (1 - (2 * pixels + 1) / side))))
    rows = grid.to_cells(0, latitudes)[1].clip(0, grid.height - 1).astype(np.int64)
    middles = (1 - np.arcsinh(np.tan(np.radians(grid.to_degrees(0, rows + 0.5)[1]))) / np.pi) * side / 2
    return Axis(rows, pixels - np.floor(middles).astype(np.int64))


def tiles_under(grid: Grid, tile: XyzTile) -> list[TileKey]:
    """Returns a few of the grid's own tiles, which hold all the land that this one shows."""
    count, under = 1 << tile.z, []
    north, south = (math.degrees(math.atan(math.sinh(math.pi * (1 - 2 * y / count)))) for y in (tile.y, tile.y + 1))
    for turn in grid.placement.turns:
        west, east = (x / count * 360 - 180 + turn for x in (tile.x, tile.x + 1))
        (left, top), (right, bottom) = _nearest_cell(grid, west, north), _nearest_cell(grid, east, south)
        level = min((max(right - left, bottom - top) // (2 * CHUNK)).bit_length(), grid.top_level)
        side = CHUNK << level
        columns, rows = range(left // side, right // side + 1), range(top // side, bottom // side + 1)
        under += [TileKey(level, x, y) for y in rows for x in columns]
    return under


def _nearest_cell(grid: Grid, longitude: float, latitude: float) -> tuple[int, int]:
    x, y = grid.to_cells(longitude, latitude)
    return min(max(int(x), 0), grid.width - 1), min(max(int(y), 0), grid.height - 1)
