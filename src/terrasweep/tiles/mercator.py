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
    return (grid.width * _CELL_PIXELS_AT_LAST_ZOOM // SIDE - 1).bit_length()


def has_tile(grid: Grid, tile: XyzTile) -> bool:
    return tile.z <= last_zoom(grid) and max(tile.x, tile.y) < 1 << tile.z


def cell_pixels(grid: Grid, zoom: int) -> float:
    """Returns a cell's width in pixels. It is as high on the equator, and higher towards the poles."""
    return (SIDE << zoom) / grid.width


def across(grid: Grid, tile: XyzTile) -> Axis:
    pixels = np.arange(tile.x * SIDE - 1, (tile.x + 1) * SIDE)
    # In whole numbers, as a centre can lie exactly on a cell's western edge.
    columns = (2 * pixels + 1) * grid.width // (2 * SIDE << tile.z)
    middles = (columns + 0.5) * cell_pixels(grid, tile.z)
    return Axis(columns % grid.width, pixels - np.floor(middles).astype(np.int64))


def down(grid: Grid, tile: XyzTile) -> Axis:
    pixels, side = np.arange(tile.y * SIDE - 1, (tile.y + 1) * SIDE), SIDE << tile.z
    latitudes = np.arctan(np.sinh(np.pi * (1 - (2 * pixels + 1) / side)))
    rows = ((0.5 - latitudes / np.pi) * grid.height).astype(np.int64)
    middles = (1 - np.arcsinh(np.tan((0.5 - (rows + 0.5) / grid.height) * np.pi)) / np.pi) * side / 2
    return Axis(rows, pixels - np.floor(middles).astype(np.int64))


def tiles_under(grid: Grid, tile: XyzTile) -> list[TileKey]:
    """Returns a few of the grid's own tiles, which hold every cell that this one shows."""
    left, right = ((x * grid.width >> tile.z) for x in (tile.x, tile.x + 1))
    top, bottom = (
        int((0.5 - math.atan(math.sinh(math.pi * (1 - 2 * y / (1 << tile.z)))) / math.pi) * grid.height)
        for y in (tile.y, tile.y + 1)
    )
    level = min(((right - left) // (2 * CHUNK)).bit_length(), grid.top_level)
    side = CHUNK << level
    return [
        TileKey(level, x, y)
        for y in range(top // side, bottom // side + 1)
        for x in range(left // side, right // side + 1)
    ]
