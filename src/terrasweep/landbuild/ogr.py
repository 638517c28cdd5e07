"""Reads the binary formats through GDAL. Only this module knows fiona."""

import logging
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from logging.handlers import BufferingHandler
from pathlib import Path
from typing import Any, Final

from terrasweep.errors import SourceError
from terrasweep.landbuild.files import Format
from terrasweep.landbuild.shapes import Feature, Geometry, Table

try:
    import fiona
    from fiona._err import CPLE_BaseError
    from fiona.errors import FionaError
except ModuleNotFoundError:  # The land extra leaves it out where it has no wheel.
    fiona = None

# One driver a format, so that no file can pass itself off as a VRT or the like, which would name other files.
_DRIVERS: Final = {Format.SHAPEFILE: "ESRI Shapefile", Format.GEOPACKAGE: "GPKG", Format.FLATGEOBUF: "FlatGeobuf"}


@contextmanager
def open_table(path: Path, format_: Format, fields: Sequence[str], layer: str | None = None) -> Iterator[Table]:
    """Opens a map's layer. Its features have at least those `fields` that exist, in any letter case."""
    if fiona is None:
        raise SourceError(
            "its format needs fiona, which is not installed and has no wheel for Arm Linux or Python 3.14: "
            "save the map as GeoJSON, or install GDAL's headers and then run pip install fiona"
        )
    options: dict[str, Any] = {"layer": layer, "enabled_drivers": [_DRIVERS[format_]]}
    is_index_lost = format_ == Format.SHAPEFILE and not path.with_suffix(".shx").exists()
    with _refusing_damage(path), fiona.Env(SHAPE_RESTORE_SHX=is_index_lost):
        with fiona.open(path, **options) as collection:
            names, crs, count = list(collection.schema["properties"]), collection.crs_wkt, len(collection)
        wanted = {field.casefold() for field in fields}
        if format_ != Format.FLATGEOBUF:  # Its driver cannot leave fields out.
            options["ignore_fields"] = [name for name in names if name.casefold() not in wanted]
        with fiona.open(path, **options) as collection:
            # A shapefile's count takes in its deleted rows, and a GeoPackage's can be stale.
            yield Table(_features(collection, count if format_ == Format.FLATGEOBUF else 0), count, names, crs)


def _features(collection: Any, least: int) -> Iterator[Feature]:
    count = 0
    for feature in collection:
        count += 1
        yield Feature(_plain(feature.geometry), feature.properties)
    if count < least:
        raise SourceError(f"it is cut short, after {count:,} of its {least:,} features")


def _plain(geometry: Any) -> Geometry | None:
    if geometry is None:
        return None
    parts = [_plain(part) for part in geometry.geometries or ()]
    return {"type": geometry.type, "coordinates": geometry.coordinates, "geometries": parts}


@contextmanager
def _refusing_damage(path: Path) -> Iterator[None]:
    """Turns GDAL's errors into a refusal, even those that it only logs before going on without that land."""

    def damaged(cause: object) -> SourceError:
        detail = str(cause).replace(str(path.with_suffix("")), "*").strip().rstrip(".")
        return SourceError(f"it is cut short or damaged ({detail})")

    complaints = BufferingHandler(capacity=sys.maxsize)
    complaints.setLevel(logging.ERROR)
    logging.getLogger("fiona").addHandler(complaints)
    try:
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # Of fields with no name, and the like.
            yield
    except (FionaError, CPLE_BaseError, ValueError, RuntimeError) as error:
        raise damaged(error.__cause__ or error) from error
    finally:
        logging.getLogger("fiona").removeHandler(complaints)
    if complaints.buffer:
        raise damaged(complaints.buffer[0].getMessage())
