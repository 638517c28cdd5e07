"""Reads the polygons of a shapefile, zipped or not. Only this module knows fiona."""

import hashlib
import logging
import sys
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from logging.handlers import BufferingHandler
from pathlib import Path, PurePosixPath
from typing import Any, Final, NamedTuple

import fiona
import shapely
from fiona.errors import FionaError
from numpy.typing import NDArray
from shapely.errors import ShapelyError
from shapely.geometry import shape

from terrasweep.errors import SourceError
from terrasweep.landbuild.degrees import to_degrees
from terrasweep.landbuild.rings import polygons_of

_SHAPEFILE_MAGIC: Final = (9994).to_bytes(4, "big")
_STATED_LENGTH: Final = slice(24, 28)


class Layer(NamedTuple):
    polygons: NDArray[Any]
    """In degrees."""
    values: list[tuple[str, ...]]
    """For each polygon, the fields that were asked for."""
    sha256: str
    """Of the file that was named."""


def read_layer(path: Path, fields: Sequence[str] = ()) -> Layer:
    try:
        with path.open("rb") as file:
            sha256 = hashlib.file_digest(file, "sha256").hexdigest()
        address = _zipped_shapefile(path) if path.suffix.lower() == ".zip" else _bare_shapefile(path)
        with _refusing_damage(), fiona.open(address, enabled_drivers=["ESRI Shapefile"]) as features:
            crs = features.crs_wkt
            if missing := [field for field in fields if field not in features.schema["properties"]]:
                raise SourceError(f"it has no field {missing[0]}")
            rows = [
                (shape(feature.geometry), tuple(str(feature.properties[field]) for field in fields))
                for feature in features
                if feature.geometry
            ]
        polygons, owners = polygons_of(geometry for geometry, _ in rows)
        if not len(polygons):
            raise SourceError("it has no polygons")
        return Layer(to_degrees(shapely.force_2d(polygons), crs), [rows[owner][1] for owner in owners], sha256)
    except OSError as error:
        raise SourceError(f"Cannot read {path}: {error.strerror or error}.") from error
    except (zipfile.BadZipFile, zlib.error) as error:
        raise SourceError(f"Cannot read {path}: it is not a whole zip archive.") from error
    except (SourceError, FionaError, ShapelyError, ValueError, RuntimeError) as error:
        raise SourceError(f"Cannot read {path}: {str(error).rstrip('.')}.") from error


@contextmanager
def _refusing_damage() -> Iterator[None]:
    """GDAL only logs a damaged record or a cut table, and goes on without that land."""
    complaints = BufferingHandler(capacity=sys.maxsize)
    complaints.setLevel(logging.ERROR)
    logging.getLogger("fiona").addHandler(complaints)
    try:
        yield
    except FionaError as error:
        raise SourceError(f"it is damaged ({error.__cause__ or error})") from error
    finally:
        logging.getLogger("fiona").removeHandler(complaints)
    if complaints.buffer:
        raise SourceError(f"it is damaged ({complaints.buffer[0].getMessage()})")


def _bare_shapefile(path: Path) -> str:
    with path.open("rb") as file:
        _check_whole(file.read(_STATED_LENGTH.stop), path.stat().st_size)
    _check_index(path.name, [sibling.name for sibling in path.parent.iterdir()])
    return str(path.absolute())


def _zipped_shapefile(path: Path) -> str:
    with zipfile.ZipFile(path) as archive:
        names = [name for name in archive.namelist() if not name.startswith("__MACOSX/")]
        shapefiles = [name for name in names if name.lower().endswith(".shp")]
        if not shapefiles:
            raise SourceError("the archive holds no shapefile")
        if len(shapefiles) > 1:
            raise SourceError(
                f"the archive holds several shapefiles ({', '.join(shapefiles)}), so unzip the one you want"
            )
        with archive.open(shapefiles[0]) as file:
            _check_whole(file.read(_STATED_LENGTH.stop), archive.getinfo(shapefiles[0]).file_size)
        if archive.testzip() is not None:
            raise zipfile.BadZipFile
    _check_index(shapefiles[0], names)
    return f"/vsizip/{path.absolute()}/{shapefiles[0]}"


def _check_whole(header: bytes, size: int) -> None:
    if not header.startswith(_SHAPEFILE_MAGIC):
        raise SourceError("it is not a shapefile")
    # GDAL reads the features past a cut as empty ones, which would drop land without a word.
    if len(header) < _STATED_LENGTH.stop or size < 2 * int.from_bytes(header[_STATED_LENGTH], "big"):
        raise SourceError("the shapefile is cut short")


def _check_index(shapefile: str, names: list[str]) -> None:
    index = PurePosixPath(shapefile).with_suffix(".shx")
    if str(index).lower() not in map(str.lower, names):
        raise SourceError(f"its index, {index.name}, is missing")
