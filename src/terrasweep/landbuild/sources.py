"""Reads one map file, of any format, as polygons in degrees."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Final, NamedTuple

import numpy as np
import rasterio
from rasterio._err import CPLE_BaseError
from rasterio.errors import CRSError

from terrasweep.errors import SourceError
from terrasweep.kernels.scanline import Integers
from terrasweep.landbuild import limits
from terrasweep.landbuild.crs import ADVICE, GivenCrs, is_geographic, overrules_projection, parse_label
from terrasweep.landbuild.degrees import Placed, looks_like_degrees, to_degrees
from terrasweep.landbuild.files import open_source
from terrasweep.landbuild.layers import LayerPicker
from terrasweep.landbuild.nesting import Doubt, Winding
from terrasweep.landbuild.progress import SILENT, Progress
from terrasweep.landbuild.rings import Rings
from terrasweep.landbuild.shapes import PolygonGatherer, Skipped, Table
from terrasweep.landbuild.tables import visit_tables
from terrasweep.landbuild.where import FeaturePicker, NoMatchError, Where
from terrasweep.landbuild.wording import counted, notice_of, printable

_DOUBTS: Final = {
    Doubt.WOUND_AS_LAND: (
        "ring",
        "lay inside another of its feature and ran the same way, which is ambiguous and was read as more land: "
        "if such rings are holes, give --inner-rings holes",
    ),
    Doubt.IN_SEVERAL_SHELLS: (
        "hole",
        "lay where parts of a feature overlap, which is ambiguous, and went to the part before it in the file: "
        "to be sure, give each part a feature of its own, or get the map as a GeoPackage or GeoJSON",
    ),
    Doubt.OUTSIDE_ITS_SHELL: (
        "polygon",
        "listed a hole that is outside its outer ring, so its rings were sorted by which lies inside which",
    ),
}


@dataclass(frozen=True)
class Reading:
    """What the user has said about how to read a file."""

    crs: GivenCrs | None = None
    layers: Sequence[str] = ()
    long_edges: str | None = None
    inner_rings: str | None = None
    where: Where = field(default_factory=dict)
    may_keep_degrees: bool = False
    """Whether a file that plainly is in degrees may stay so, although `crs` is a projection."""


class Layer(NamedTuple):
    """All that was read from one file."""

    rings: Rings
    origins: Integers
    """For each polygon, its number in the file. The copies on both sides of the date line share one."""
    values: list[tuple[str, ...]]
    """For each polygon, the fields that were asked for. One with no value is empty."""
    features: Integers
    """For each polygon, the number of its feature."""
    without_polygons: set[tuple[str, ...]]
    """The same fields, of the features that have no polygon."""
    sha256: str
    skipped: Skipped
    notices: list[str]
    kept_degrees: bool
    """Whether `--crs` was set aside."""


def read_layer(
    path: Path,
    fields: Sequence[str] = (),
    reading: Reading | None = None,
    progress: Progress = SILENT,
    layers: LayerPicker | None = None,
) -> Layer:
    reader = _Reader(path, fields, reading or Reading(), progress)
    with _refusing(path), open_source(path) as source:
        visit_tables(source, layers or LayerPicker(()), [*fields, *reader.reading.where], reader.add)
        return reader.finish(source.sha256())


def read_fields(path: Path, layers: LayerPicker) -> tuple[list[str], str]:
    """Returns the names of a file's fields, and what to check if their text comes out wrong."""
    found: list[tuple[list[str], str]] = []
    with _refusing(path), open_source(path) as source:
        # A shapefile's text is decoded only if some field is asked for.
        visit_tables(source, layers, ["name"], lambda table: found.append((table.fields, table.encoding_advice)))
    fields = dict.fromkeys(name for names, _ in found for name in names)
    return list(fields), max((advice for _, advice in found), default="")


@contextmanager
def _refusing(path: Path) -> Iterator[None]:
    def refusal(cause: object) -> str:
        return printable(f"Cannot read {path}: {cause}.")

    try:
        yield
    except SourceError as error:
        raise type(error)(refusal(error)) from error
    except OSError as error:
        raise SourceError(refusal(error.strerror or error)) from error
    except MemoryError as error:
        raise SourceError(refusal("it does not fit in memory")) from error
    except (RecursionError, ValueError) as error:
        raise SourceError(refusal(f"it is damaged ({error})")) from error


def _text_of(value: object, field: str) -> str:
    """Returns a field's value as a person would write it. Many files keep whole numbers as 75.0, and gaps as NaN."""
    if isinstance(value, Mapping):
        raise SourceError(f"its field {field} holds an object, and not text or a number")
    if isinstance(value, list):
        return ", ".join(filter(None, (_text_of(item, field) for item in value)))
    if isinstance(value, float):
        return "" if math.isnan(value) else str(value).removesuffix(".0")
    return "" if value is None else str(value)


class _Gathered(NamedTuple):
    rings: Rings
    values: list[tuple[int, tuple[str, ...]]]
    """For each polygon, its feature's number and fields."""
    crs: str | bytes
    is_wound: bool


class _Reader:
    """Gathers the polygons of a file's layers, and then places them."""

    def __init__(self, path: Path, fields: Sequence[str], reading: Reading, progress: Progress) -> None:
        self.reading = reading
        self._path, self._fields, self._progress = path, fields, progress
        self._picker = FeaturePicker(reading.where)
        self._gatherer = PolygonGatherer()
        self._gathered: list[_Gathered] = []
        self._without_polygons: set[tuple[str, ...]] = set()
        self._notices: list[str] = []
        self._kept_degrees = False

    def add(self, table: Table) -> None:
        if missing := [name for name in self._fields if name not in table.fields]:
            raise SourceError(f"it has no field {missing[0]}")
        values: list[tuple[int, tuple[str, ...]]] = []
        features = self._progress.track(table.features, f"Reading {self._path.name}", table.size)
        for geometry, properties in self._picker.pick(features, table):
            count = self._gatherer.add(geometry, as_one=table.is_wound)
            texts = tuple(_text_of(properties.get(name), name) for name in self._fields)
            values += [(self._picker.seen, texts)] * count
            if not count:
                self._without_polygons.add(texts)
        self._notices += table.notices
        if values:
            self._gathered.append(_Gathered(self._gatherer.take_rings(), values, table.crs, table.is_wound))

    def finish(self, sha256: str) -> Layer:
        misses = self._picker.misses()
        if self._picker.seen and not self._picker.picked:
            raise NoMatchError(misses[0] if misses else "no feature matches every --where at once")
        if not self._gathered:
            others = " and ".join(counted(count, *kind) for kind, count in self._gatherer.skipped.items())
            raise SourceError(
                f"it has no polygons{' that match --where' * bool(self._picker.picked and self.reading.where)}"
                + (others and f", only {others}")
            )
        parts, origins, values = list[Rings](), list[Integers](), list[tuple[int, tuple[str, ...]]]()
        while self._gathered:  # Each is dropped once it is placed, which frees its memory.
            placed = self._place(gathered := self._gathered.pop(0))
            parts.append(placed.rings)
            origins.append(placed.origins + len(values))
            values += [gathered.values[owner] for owner in placed.owners.tolist()]
            limits.check_points(sum(len(part.degrees) for part in parts))
        numbers = np.concatenate(origins)
        notices = [notice_of(self._path, notice) for notice in dict.fromkeys(misses + self._notices)]
        return Layer(
            Rings.concatenated(parts),
            numbers,
            [values[number][1] for number in numbers.tolist()],
            np.array([feature for feature, _ in values])[numbers],
            self._without_polygons,
            sha256,
            self._gatherer.skipped,
            notices,
            self._kept_degrees,
        )

    def _place(self, gathered: _Gathered) -> Placed:
        rings, label, given = gathered.rings, gathered.crs, self.reading.crs
        winding = Winding(self.reading.inner_rings or "land") if gathered.is_wound else None
        if given and given.is_latitude_first:
            rings = rings._replace(degrees=np.ascontiguousarray(rings.degrees[:, ::-1]))
        try:
            with rasterio.Env():  # Without it, GDAL prints its complaints.
                is_at_odds = given and given.crs.is_projected and looks_like_degrees(rings, given.crs)
                if is_at_odds and self.reading.may_keep_degrees and is_geographic(label):
                    given, self._kept_degrees = None, True
                    self._notices.append("--crs was set aside, as the file says that it is in degrees, and looks it")
                crs = given.crs if given else parse_label(label)
                placed = to_degrees(rings, crs, self.reading.long_edges, winding)
                if given and overrules_projection(given.crs, label):
                    self._notices.append(
                        "--crs overruled the file's own projection: to give a CRS for one file, write FILE,crs=CRS"
                    )
        except (CRSError, CPLE_BaseError) as error:
            raise SourceError(f"its CRS cannot be used ({error}), {ADVICE}") from error
        if crs is None:
            self._notices.append("there is no CRS, so coordinates were read as degrees: if they are not, give --crs")
        self._note_guesses(placed)
        return placed

    def _note_guesses(self, placed: Placed) -> None:
        if self.reading.long_edges is None and (count := placed.jumps.crossing_rings):
            self._notices.append(
                f"{counted(count, 'ring')} jumped from one side of the map to the other and went the short way: "
                "to draw such edges straight across, give --long-edges flat"
            )
        if count := placed.jumps.flat_rings:
            self._notices.append(
                f"{counted(count, 'ring')} had an edge of over 180° that was drawn straight across the map: "
                "if it crosses the date line, give --long-edges short"
            )
        for doubt, (noun, clause) in _DOUBTS.items():
            if placed.doubts[doubt] and not (doubt == Doubt.WOUND_AS_LAND and self.reading.inner_rings):
                self._notices.append(f"{counted(placed.doubts[doubt], noun)} {clause}")
