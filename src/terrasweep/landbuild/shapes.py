"""Gathers the polygons of a map's features into flat arrays, and counts what is left out."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, Final, NamedTuple, TypeAlias

import numpy as np

from terrasweep.errors import SourceError
from terrasweep.kernels.scanline import Points
from terrasweep.landbuild import limits
from terrasweep.landbuild.rings import Rings

Geometry: TypeAlias = Mapping[str, Any]
"""A geometry, in the shape that GeoJSON gives it."""
Polygon: TypeAlias = list[Points]

EMPTY: Final = "null or empty geometry", "null or empty geometries"
POINT: Final = "point", "points"
LINE: Final = "line", "lines"
_NO_PLACE: Final = 1e30
"""The largest coordinate: past any CRS, and small enough that areas stay finite."""
Skipped: TypeAlias = Counter[tuple[str, str]]
_WITHOUT_AREA: Final = {"point": POINT, "multipoint": POINT, "linestring": LINE, "multilinestring": LINE}


class Feature(NamedTuple):
    geometry: Geometry | None
    properties: Mapping[str, Any]


class Table(NamedTuple):
    """An open layer, in any format."""

    features: Iterable[Feature]
    size: int
    """How many features the file says that it has."""
    fields: list[str]
    crs: str
    """The layer's CRS, as WKT or a name such as EPSG:3857. Empty if the file gives none."""
    regroup: Callable[[list[Polygon]], list[Polygon]] | None = None
    """Sorts a feature's rings into polygons, for a format that does not say which belong together."""


class PolygonGatherer:
    def __init__(self, table: Table) -> None:
        self.skipped = Skipped()
        self._regroup = table.regroup
        self._rings: list[Points] = []
        self._ring_counts: list[int] = []
        self._points = 0

    def add(self, geometry: Geometry | None) -> int:
        """Adds a feature's polygons, and returns how many it had."""
        polygons = list(self._polygons(geometry))
        if self._regroup and len(polygons) > 1:
            polygons = self._regroup(polygons)
        for polygon in polygons:
            self._rings += polygon
            self._ring_counts.append(len(polygon))
            self._points += sum(map(len, polygon))
        limits.check_points(self._points)
        return len(polygons)

    def take_rings(self) -> Rings:
        rings, self._rings = self._rings, []
        ends = np.cumsum([len(ring) for ring in rings], dtype=np.int64)
        return Rings(np.concatenate(rings), ends, np.repeat(np.arange(len(self._ring_counts)), self._ring_counts))

    def _polygons(self, geometry: Geometry | None) -> Iterator[Polygon]:
        if not geometry:
            self.skipped[EMPTY] += 1
            return
        if not isinstance(geometry, Mapping):
            raise SourceError("a feature's geometry is not an object")
        kind = str(geometry.get("type")).lower()
        if kind in _WITHOUT_AREA:
            self.skipped[_WITHOUT_AREA[kind] if geometry.get("coordinates") else EMPTY] += 1
        elif kind == "geometrycollection":
            for part in _list_in(geometry, "geometries") or [None]:
                yield from self._polygons(part)
        elif kind in ("polygon", "multipolygon"):
            coordinates = _list_in(geometry, "coordinates")
            for part in [coordinates] if kind == "polygon" else coordinates or [[]]:
                if polygon := [ring for ring in rings_from(part) if len(ring) > 3]:
                    yield polygon
                else:
                    self.skipped[EMPTY] += 1
        else:
            raise SourceError(f"it has a geometry of the unknown type {geometry.get('type')}")


def _list_in(geometry: Geometry, member: str) -> list[Any]:
    if member not in geometry or not isinstance(geometry[member], list | None):
        raise SourceError(f"a {geometry['type']} has no list of {member}")
    return geometry[member] or []


def rings_from(coordinates: Any) -> Polygon:
    """Returns a polygon's rings as arrays, closed and without Z or M."""
    try:
        return [_ring_from(positions) for positions in coordinates]
    except (TypeError, ValueError, LookupError, OverflowError) as error:
        raise SourceError("a polygon's coordinates are not rings of [x, y] numbers") from error


def _ring_from(positions: Any) -> Points:
    if len(positions) == 0:
        return np.empty((0, 2))
    try:
        ring = np.asarray(positions, np.float64)
    except ValueError:  # Some positions have a height and some do not.
        ring = np.array([position[:2] for position in positions], np.float64)
    if ring.ndim != 2 or ring.shape[1] < 2:
        raise ValueError(ring.shape)
    ring = np.ascontiguousarray(ring[:, :2])
    if not np.abs(ring).max() < _NO_PLACE:
        raise SourceError("it has a coordinate that is NaN, null, infinite or far too large")
    return ring if ring[0].tolist() == ring[-1].tolist() else np.concatenate((ring, ring[:1]))
