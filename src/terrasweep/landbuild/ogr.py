"""Reads maps through GDAL. Only this module knows fiona."""

import logging
import sys
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from logging.handlers import BufferingHandler
from pathlib import Path
from typing import Any, Final, Self

from terrasweep.errors import SourceError
from terrasweep.landbuild.shapes import UNDECODED, Feature, Geometry, Table

try:
    import fiona
    from fiona._err import CPLE_BaseError
    from fiona.errors import FionaError
except ModuleNotFoundError:  # The land extra leaves it out where it has no wheel.
    fiona = None

RINGS_APART: Final = {"OGR_ORGANIZE_POLYGONS": "SKIP"}
"""Has GDAL give each ring as a polygon, in the file's order. It would guess at the holes, and not say so."""


class DamagedFileError(SourceError):
    """GDAL, or a check beside it, found the file's bytes at odds with its format."""

    @classmethod
    def at(cls, detail: object) -> Self:
        return cls(f"it is cut short or damaged ({detail})")


class NotTextError(SourceError):
    """The file's fields cannot be decoded."""


@contextmanager
def open_table(
    path: Path, driver: str, fields: Sequence[str], settings: Mapping[str, Any] | None = None, **options: Any
) -> Iterator[Table]:
    """Opens a map's layer. Its features have at least those `fields` that exist, in any letter case.

    `settings` are GDAL's, and `options` fiona's.
    """
    with _reading(path, settings or {}):
        with _open(path, driver, **options) as collection:
            names, crs, count = list(collection.schema["properties"]), collection.crs_wkt, _count(collection)
        wanted = {field.casefold() for field in fields}
        if driver != "FlatGeobuf":  # Which cannot leave fields out.
            options["ignore_fields"] = [name for name in names if name.casefold() not in wanted]
        with _open(path, driver, **options) as collection:
            # A shapefile's count takes in its deleted rows, and a GeoPackage's can be stale.
            yield Table(_features(collection, count if driver == "FlatGeobuf" else 0), count, names, crs)


def read_geometries(driver: str, text: str, count: int, scratch: Path) -> list[Geometry | None]:
    """Returns the `count` geometries of a text that we wrote. Rings that the format does not group stay apart."""
    if not count:
        return []
    path = scratch / ("geometries.kml" if driver == "KML" else "geometries.json")
    path.write_text(text, "ascii")
    with _reading(path, RINGS_APART), _open(path, driver) as collection:
        return [feature.geometry for feature in _features(collection, count)]


def geodatabase_layers(folder: Path) -> list[str]:
    """Returns the layers that have geometries. The folder must hold only tables, as any driver may list it."""
    names = []
    with _reading(folder, {}):
        for name in fiona.listlayers(folder):
            with _open(folder, "OpenFileGDB", layer=name) as collection:
                if collection.schema["geometry"] != "None":
                    names.append(name)
    return names


def _open(path: Path, driver: str, **options: Any) -> Any:
    # One driver a file, so that none can pass itself off as a VRT or the like, which would name other files.
    # fiona counts KML as unsupported, although its GDAL has the driver.
    return fiona.open(path, enabled_drivers=[driver], allow_unsupported_drivers=True, **options)


def _count(collection: Any) -> int:
    try:
        return len(collection)
    except TypeError:  # A FlatGeobuf that was written as a stream does not know.
        return 0


def _features(collection: Any, least: int) -> Iterator[Feature]:
    count, complaints = 0, BufferingHandler(capacity=sys.maxsize)
    logging.getLogger("fiona").addHandler(complaints)
    try:
        for feature in collection:
            count, properties = count + 1, feature.properties
            # fiona gives text that it cannot decode as no value, and only logs its bytes.
            if any(isinstance(each, bytes) for record in complaints.buffer for each in record.args or ()):
                properties = {name: UNDECODED if value is None else value for name, value in properties.items()}
            complaints.flush()
            yield Feature(_plain(feature.geometry), properties)
    finally:
        logging.getLogger("fiona").removeHandler(complaints)
    if count < least:
        raise SourceError(f"it is cut short, after {count:,} of its {least:,} features")


def _plain(geometry: Any) -> Geometry | None:
    if geometry is None:
        return None
    parts = [_plain(part) for part in geometry.geometries or ()]
    return {"type": geometry.type, "coordinates": geometry.coordinates, "geometries": parts}


@contextmanager
def _reading(path: Path, settings: Mapping[str, Any]) -> Iterator[None]:
    """Sets GDAL up, and turns its errors into a refusal, even those that it only logs before going on."""
    if fiona is None:
        raise SourceError(
            "its format needs fiona, which is not installed and has no wheel for Arm Linux or Python 3.14: "
            "save the map as GeoJSON, or install GDAL's headers and then run pip install fiona"
        )

    def damaged(cause: object) -> SourceError:
        return DamagedFileError.at(str(cause).replace(str(path.with_suffix("")), "*").strip().rstrip("."))

    complaints = BufferingHandler(capacity=sys.maxsize)
    complaints.setLevel(logging.ERROR)
    logging.getLogger("fiona").addHandler(complaints)
    # fiona cannot log an error that quotes bytes which are not UTF-8. It prints its own failure, and goes on.
    hooks, unlogged = (sys.excepthook, sys.unraisablehook), list[object]()
    sys.excepthook, sys.unraisablehook = lambda *_: None, unlogged.append
    try:
        # The warnings are of fields with no name, and the like.
        with fiona.Env(**settings), warnings.catch_warnings(action="ignore", category=UserWarning):
            yield
    except UnicodeDecodeError as error:
        raise NotTextError("the name of a field is not in the file's encoding") from error
    except (FionaError, CPLE_BaseError, ValueError, RuntimeError) as error:
        raise damaged(error.__cause__ or error) from error
    finally:
        logging.getLogger("fiona").removeHandler(complaints)
        sys.excepthook, sys.unraisablehook = hooks
    if complaints.buffer:
        raise damaged(complaints.buffer[0].getMessage())
    if unlogged:
        raise damaged("it has bytes that are not text where text should be")
