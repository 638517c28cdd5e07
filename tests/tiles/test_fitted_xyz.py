"""Web Mercator tiles of a grid that is fitted to its land."""

import io
import math

import numpy as np
import pytest
from PIL import Image
from rasterio.transform import Affine
from rasterio.warp import reproject

from harness.masks import packed
from harness.tables import seeded_mines
from terrasweep import LandMask
from terrasweep.grid import CHUNK, Grid, Placement
from terrasweep.tiles import mercator
from terrasweep.tiles.mercator import XyzTile
from terrasweep.tiles.xyz import xyz_png
from terrasweep.world.board import Board

HALF_EQUATOR = math.pi * 6_378_137
PLACEMENTS = {
    "a town": Placement(-74.031, 40.69, -73.903, 40.883),
    "over the date line": Placement(179.23, -17.9, 180.31, -15.83),
    "a room": Placement(12.45311, 41.90321, 12.45322, 41.90337),
}


def tile_over(longitude, latitude, z):
    northing = math.asinh(math.tan(math.radians(latitude)))
    return XyzTile(z, int((longitude + 180) / 360 * 2**z), int((1 - northing / math.pi) / 2 * 2**z))


def as_gdal_warps(cells, box, tile):
    side, pixels = 2 * HALF_EQUATOR / 2**tile.z, np.zeros((256, 256), np.uint8)
    west, north = tile.x * side - HALF_EQUATOR, HALF_EQUATOR - tile.y * side
    reproject(
        cells.astype(np.uint8),
        pixels,
        src_transform=Affine((box.east - box.west) / 512, 0, box.west, 0, (box.south - box.north) / 1024, box.north),
        src_crs="EPSG:4326",
        dst_transform=Affine(side / 256, 0, west, 0, -side / 256, north),
        dst_crs="EPSG:3857",
    )
    return pixels.astype(bool)


@pytest.mark.parametrize("box", PLACEMENTS.values(), ids=PLACEMENTS)
def test_land_shows_where_gdal_puts_it_and_nowhere_else(box):
    grid, cells = Grid(512, 1024, box), np.zeros((1024, 512), bool)
    cells[64:-64, 64:-64] = np.random.default_rng(1).random((896, 384)) < 0.5
    land = LandMask.from_bands(grid, packed(cells).reshape(grid.chunks_down, CHUNK, -1))
    board, last = Board(land, seeded_mines(land, 7, 0.1)), mercator.last_zoom(grid)
    assert 32 <= mercator.cell_pixels(grid, last) < 64
    for z in (last - 7, last - 5, last):
        for x, y in [(66, 66), (440, 950), (-900, 500), (1400, 500), (256, -2000)]:
            tile = tile_over(*grid.to_degrees(x, y), z)
            with Image.open(io.BytesIO(xyz_png(board, np.zeros(1, bool), tile))) as image:
                shown = np.asarray(image.convert("RGBA"))[..., 3] > 0
            assert shown.any() == (0 < x < 512 and y > 0)
            assert (shown != as_gdal_warps(cells, box, tile)).mean() < 0.03
            if shown.any():
                under = mercator.tiles_under(grid, tile)
                assert any((x >> 8 + level, y >> 8 + level) == (east, south) for level, east, south in under)
