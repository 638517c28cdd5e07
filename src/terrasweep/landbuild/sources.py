"""Reads one map file, of any format, as polygons in degrees."""

import hashlib
import tempfile
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np
import rasterio
from rasterio._err import CPLE_BaseError
from rasterio.errors import CRSError

from terrasweep.errors import SourceError
from terrasweep.kernels.scanline import Integers
from terrasweep.landbuild import limits
from terrasweep.landbuild.crs import ADVICE, GivenCrs, overrules_projection, parse_label
from terrasweep.landbuild.degrees import Placed, to_degrees
from terrasweep.landbuild.files import Format, Staged, is_called, stage
from terrasweep.landbuild.geojson import read_geojson
from terrasweep.landbuild.geopackage import checked_layer
from terrasweep.landbuild.ogr import open_table
from terrasweep.landbuild.progress import SILENT, Progress
from terrasweep.landbuild.rings import Rings
from terrasweep.landbuild.shapefile import open_shapefile
from terrasweep.landbuild.shapes import PolygonGatherer, Skipped, Table
from terrasweep.landbuild.where import FeaturePicker, NoMatchError, Where
from terrasweep.landbuild.wording import counted, printable


@dataclass(frozen=True)
class Reading:
    """What the user has said about how to read files."""

    crs: GivenCrs | None = None
    layer: str | None = None
    long_edges: str | None = None
    where: Where = field(default_factory=dict)


class Layer(NamedTuple):
    rings: Rings
    values: list[tuple[str, ...]]
    """For each polygon, the fields that were asked for."""
    sha256: str
    """The hash of the file that was named, such as a whole zip."""
    skipped: Skipped
    notices: list[str]
    other_name: str | None
    """The name of the file's only layer, where `--layer` gave another."""


def read_layer(
    path: Path, fields: Sequence[str] = (), reading: Reading | None = None, progress: Progress = SILENT
) -> Layer:
    def refusal(cause: object) -> str:
        return printable(f"Cannot read {path}: {cause}.")

    try:
        with tempfile.TemporaryDirectory(prefix="terrasweep-") as scratch:
            return _read(path, Path(scratch), fields, reading or Reading(), progress)
    except SourceError as error:
        raise type(error)(refusal(error)) from error
    except OSError as error:
        raise SourceError(refusal(error.strerror or error)) from error
    except MemoryError as error:
        raise SourceError(refusal("it does not fit in memory")) from error
    except (RecursionError, ValueError) as error:
        raise SourceError(refusal(f"it is damaged ({error})")) from error


def _read(path: Path, scratch: Path, fields: Sequence[str], reading: Reading, progress: Progress) -> Layer:
    staged = stage(path, reading.layer, scratch)
    values: list[tuple[str, ...]] = []
    counts: list[int] = []
    with _open(staged, reading.layer, [*fields, *reading.where]) as table:
        if missing := [name for name in fields if name not in table.fields]:
            raise SourceError(f"it has no field {missing[0]}")
        picker, gatherer = FeaturePicker(reading.where, table.fields), PolygonGatherer(table)
        for geometry, properties in progress.track(table.features, f"Reading {path.name}", table.size):
            if picker.picks(properties):
                counts.append(gatherer.add(geometry))
                values += [tuple(str(properties[name]) for name in fields)] * counts[-1]
    notices = picker.misses()
    if reading.where and table.size and not counts:
        raise NoMatchError(notices[0] if notices else "no feature matches every --where at once")
    if not values:
        others = " and ".join(counted(count, *kind) for kind, count in gatherer.skipped.items())
        raise SourceError(
            f"it has no polygons{' that match --where' * bool(counts and reading.where)}"
            + (others and f", only {others}")
        )
    features = np.repeat(np.arange(len(counts)), counts) if table.regroup else None
    placed = _place(gatherer.take_rings(), features, table.crs, reading, notices)
    with path.open("rb") as file:
        sha256 = hashlib.file_digest(file, "sha256").hexdigest()
    has_layer = staged.was_chosen or staged.format == Format.GEOPACKAGE
    has_layer = has_layer or reading.layer is None or is_called(path.name, reading.layer)
    return Layer(
        placed.rings,
        [values[origin] for origin in placed.origins.tolist()],
        sha256,
        gatherer.skipped,
        [printable(f"In {path}, {notice}.") for notice in notices],
        None if has_layer else staged.name,
    )


def _open(staged: Staged, layer: str | None, fields: Sequence[str]) -> AbstractContextManager[Table]:
    match staged.format:
        case Format.GEOJSON:
            return nullcontext(read_geojson(staged.path))
        case Format.SHAPEFILE:
            return open_shapefile(staged.path, fields)
        case Format.GEOPACKAGE:
            return open_table(staged.path, staged.format, fields, checked_layer(staged, layer))
        case Format.FLATGEOBUF:
            limits.check_points(staged.path.stat().st_size // limits.POINT_BYTES)
            return open_table(staged.path, staged.format, fields)


def _place(rings: Rings, features: Integers | None, label: str, reading: Reading, notices: list[str]) -> Placed:
    if reading.crs and reading.crs.is_latitude_first:
        rings = rings._replace(degrees=np.ascontiguousarray(rings.degrees[:, ::-1]))
    try:
        with rasterio.Env():  # Without it, GDAL prints its complaints.
            crs = reading.crs.crs if reading.crs else parse_label(label)
            placed = to_degrees(rings, crs, reading.long_edges, features)
            if reading.crs and overrules_projection(reading.crs.crs, label):
                notices.append("--crs overruled the file's own projection")
    except (CRSError, CPLE_BaseError) as error:
        raise SourceError(f"its CRS cannot be used ({error}), {ADVICE}") from error
    if crs is None:
        notices.append("there is no CRS, so coordinates were read as degrees: if they are not, give --crs")
    if reading.long_edges is None and (count := placed.jumps.crossing_rings):
        notices.append(
            f"{counted(count, 'ring')} jumped from one side of the map to the other and went the short way: "
            "to draw such edges straight across, give --long-edges flat"
        )
    if count := placed.jumps.flat_rings:
        notices.append(
            f"{counted(count, 'ring')} had an edge of over 180° that was drawn straight across the map: "
            "if it crosses the date line, give --long-edges short"
        )
    return placed
