"""Writes a mask, or what players see of a planet, as a Cloud Optimized GeoTIFF."""

import os
import tempfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Final, NamedTuple

import rasterio
import rasterio.shutil
from rasterio._err import CPLE_BaseError
from rasterio.errors import RasterioError
from rasterio.transform import Affine
from rasterio.windows import Window

from terrasweep.codes import WATER
from terrasweep.errors import TerrasweepError
from terrasweep.grid import CHUNK, Grid, Rect
from terrasweep.kernels.bits import EMPTY_SLOT, Bytes
from terrasweep.tiles import palette
from terrasweep.world.board import Board
from terrasweep.world.land import LandMask
from terrasweep.world.windows import cut_window, unpack_words

_STANDARD_ERROR: Final = 2
_TILE: Final = 512
_WINDOW_WIDTH: Final = 8 * _TILE
_SPARSE_FROM_CELLS: Final = 2**30
"""A file this large leaves out its tiles of water, which is ten times as quick. A few readers need every tile."""
_GDAL_CACHE_BYTES: Final = 32 << 20
"""The size of GDAL's cache. Left to itself, it fills a twentieth of the machine's memory."""
_COG_OPTIONS: Final = {"compress": "deflate", "resampling": "nearest", "bigtiff": "if_safer"}
"""How GDAL writes the file. Values are codes, so an overview must pick one and never blend."""


class Raster(NamedTuple):
    land: LandMask
    read: Callable[[Rect], Bytes]
    colours: Sequence[palette.Colour]
    water: int
    legend: str

    @property
    def grid(self) -> Grid:
        return self.land.grid

    @property
    def is_sparse(self) -> bool:
        return self.grid.width * self.grid.height >= _SPARSE_FROM_CELLS


def raster_of_mask(land: LandMask) -> Raster:
    def read(rect: Rect) -> Bytes:
        return cut_window(land.grid, rect, lambda keys: unpack_words(land.plane.blocks(keys)), past_poles=0)

    return Raster(land, read, (palette.SEA, palette.GRASS), 0, "0 water, 1 land")


def raster_of_planet(board: Board) -> Raster:
    legend = "0-8 revealed, 9 hidden, 10 flagged, 11 defused, 12 exploded, 13 water, 14 chest"
    return Raster(board.land, lambda rect: board.view(*rect), palette.BY_CODE, WATER, legend)


def write_geotiff(raster: Raster, path: Path) -> None:
    """Writes a raster to `path`. Whatever is there stays until the new file is whole and on disk."""
    try:
        with (
            tempfile.TemporaryDirectory(dir=path.absolute().parent, prefix=".export-") as scratch,
            rasterio.Env(GDAL_CACHEMAX=_GDAL_CACHE_BYTES),
            _libtiff_silenced(),
        ):
            # GDAL makes a COG only as a copy of a finished raster.
            draft, finished = Path(scratch, "draft.tif"), Path(scratch, "finished.tif")
            checksum = _write_draft(raster, draft)
            rasterio.shutil.copy(
                draft, finished, driver="COG", blocksize=_TILE, sparse_ok=raster.is_sparse, **_COG_OPTIONS
            )
            # GDAL can lose a tile to a full disk and raise nothing.
            if _checksum_of(finished, raster) != checksum:
                raise RasterioError("it reads back as other cells")
            with finished.open("r+b") as file:  # Windows syncs only what is open for writing.
                os.fsync(file.fileno())
            finished.replace(path)
    except (RasterioError, CPLE_BaseError) as error:
        raise TerrasweepError(f"Cannot write {path}: GDAL could not finish it. Its disk may be full.") from error
    except UnicodeError as error:
        raise TerrasweepError(f"Cannot write {path}: GDAL needs its folder's name to be UTF-8.") from error
    except OSError as error:
        raise TerrasweepError(f"Cannot write {path}: {error.strerror}.") from error


@contextmanager
def _libtiff_silenced() -> Iterator[None]:
    """Silences standard error, where libtiff prints a line for each write that fails, past GDAL's handlers."""
    kept = os.dup(_STANDARD_ERROR)
    try:
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), _STANDARD_ERROR)
        yield
    finally:
        os.dup2(kept, _STANDARD_ERROR)
        os.close(kept)


def _windows(raster: Raster) -> list[Rect]:
    """Returns the parts of the grid to write."""
    grid, has_land = raster.grid, raster.land.plane.slots != EMPTY_SLOT
    return [
        Rect(x, y, min(_WINDOW_WIDTH, grid.width - x), min(_TILE, grid.height - y))
        for y in range(0, grid.height, _TILE)
        for x in range(0, grid.width, _WINDOW_WIDTH)
        if not raster.is_sparse
        or has_land[y // CHUNK : (y + _TILE) // CHUNK, x // CHUNK : (x + _WINDOW_WIDTH) // CHUNK].any()
    ]


def _write_draft(raster: Raster, path: Path) -> int:
    """Writes a plain tiled GeoTIFF, and returns a checksum of its cells."""
    grid, (across, down), checksum = raster.grid, raster.grid.cell_degrees, 0
    shape = {"width": grid.width, "height": grid.height, "count": 1, "dtype": "uint8", "nodata": raster.water}
    place = {"crs": "EPSG:4326", "transform": Affine(across, 0, grid.placement.west, 0, -down, grid.placement.north)}
    layout = {"tiled": True, "blockxsize": _TILE, "blockysize": _TILE, "compress": "packbits", "bigtiff": "yes"}
    with rasterio.open(path, "w", driver="GTiff", sparse_ok=raster.is_sparse, **shape, **place, **layout) as draft:
        draft.write_colormap(1, {value: tuple(colour) for value, colour in enumerate(raster.colours)})
        draft.set_band_description(1, raster.legend)
        for rect in _windows(raster):
            cells = raster.read(rect)
            draft.write(cells, 1, window=Window(*rect))
            checksum = zlib.crc32(cells.data, checksum)
    return checksum


def _checksum_of(path: Path, raster: Raster) -> int:
    checksum = 0
    with rasterio.open(path) as written:
        for rect in _windows(raster):
            checksum = zlib.crc32(written.read(1, window=Window(*rect)).data, checksum)
    return checksum
