"""Gathers the polygons of a map's features into flat arrays, and counts what is left out."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Final, NamedTuple, Self, TypeAlias

import numpy as np

from terrasweep.errors import SourceError
from terrasweep.kernels.scanline import Points
from terrasweep.landbuild import limits
from terrasweep.landbuild.rings import Rings

Geometry: TypeAlias = Mapping[str, Any]
"""A geometry, in the shape that GeoJSON gives it."""
Polygon: TypeAlias = list[Points]

UNDECODED: Final = "\ufffd"
"""Stands for text that is not in its file's encoding."""
EMPTY: Final = "null or empty geometry", "null or empty geometries"
POINT: Final = "point", "points"
LINE: Final = "line", "lines"
_NO_PLACE: Final = 1e30
"""The largest coordinate: past any CRS, and small enough that areas stay finite."""
_NOT_RINGS: Final = "a polygon's coordinates are not rings of [x, y] numbers"
Skipped: TypeAlias = Counter[tuple[str, str]]
_WITHOUT_AREA: Final = {"point": POINT, "multipoint": POINT, "linestring": LINE, "multilinestring": LINE}


class Feature(NamedTuple):
    geometry: Geometry | None
    properties: Mapping[str, Any]


class Table(NamedTuple):
    """An open layer, in any format."""

    features: Iterable[Feature]
    size: int
    """How many features the file says that it has, or 0 if it does not say."""
    fields: list[str]
    crs: str | bytes
    """The layer's CRS, as WKT, a name such as EPSG:3857, or the bytes of a .prj. Empty if the file gives none."""
    is_wound: bool = False
    """Whether only their winding says which of a feature's rings are holes."""
    notices: Sequence[str] = ()
    encoding_advice: str = ""
    """What to check if text with accents matches nothing, for a format that has no fixed encoding."""

    @classmethod
    def of(cls, features: Sequence[Feature], crs: str) -> Self:
        fields = list(dict.fromkeys(field for feature in features for field in feature.properties))
        return cls(features, len(features), fields, crs)


class PolygonGatherer:
    def __init__(self) -> None:
        self.skipped = Skipped()
        self._rings: list[Points] = []
        self._ring_counts: list[int] = []
        self._points = 0

    def add(self, geometry: Geometry | None, *, as_one: bool) -> int:
        """Adds a feature's polygons, or all its rings as one, to be sorted later. Returns how many it added."""
        polygons = list(self._polygons(geometry))
        if as_one and polygons:
            polygons = [[ring for polygon in polygons for ring in polygon]]
        for polygon in polygons:
            self._rings += polygon
            self._ring_counts.append(len(polygon))
            self._points += sum(map(len, polygon))
        limits.check_points(self._points)
        return len(polygons)

    def take_rings(self) -> Rings:
        rings, counts, self._rings, self._ring_counts = self._rings, self._ring_counts, [], []
        ends = np.cumsum([len(ring) for ring in rings], dtype=np.int64)
        return Rings(np.concatenate(rings), ends, np.repeat(np.arange(len(counts)), counts))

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
    if not isinstance(coordinates, list | tuple):
        raise SourceError(_NOT_RINGS)
    rings = map(positions_from, coordinates)
    return [ring if ring[:1].tolist() == ring[-1:].tolist() else np.concatenate((ring, ring[:1])) for ring in rings]


def positions_from(positions: Any) -> Points:
    try:
        points = _array_from(positions)
    except (TypeError, ValueError, LookupError, OverflowError) as error:
        raise SourceError(_NOT_RINGS) from error
    if not np.abs(points).max(initial=0) < _NO_PLACE:
        raise SourceError("it has a coordinate that is NaN, null, infinite or far too large")
    return points


def _array_from(positions: Any) -> Points:
    if len(positions) == 0:
        return np.empty((0, 2))
    try:
        points = np.asarray(positions, np.float64)
    except ValueError:  # Some positions have a height and some do not.
        points = np.array([position[:2] for position in positions], np.float64)
    if points.ndim != 2 or points.shape[1] < 2:
        raise ValueError(points.shape)
    return np.ascontiguousarray(points[:, :2])
