"""Polygons as the flat arrays that the scanline takes, from shapely geometries and back."""

from collections.abc import Iterable, Sequence
from typing import Any, Final, NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely import GeometryType

from terrasweep.errors import BadInputError
from terrasweep.kernels.boxes import find_boxes
from terrasweep.kernels.scanline import Integers, Points

# Far past any real map, and small enough that the scanline's products stay finite.
_LARGEST_COORDINATE: Final = 1e9


class Rings(NamedTuple):
    degrees: Points
    """Longitude and latitude, ring after ring. Each ring ends on its first point."""
    ends: Integers
    polygons: Integers
    """Each ring's polygon. They count up from 0. A polygon's first ring is its shell, and the rest are holes."""

    @staticmethod
    def concatenated(parts: Sequence["Rings"]) -> "Rings":
        if len(parts) == 1:
            return parts[0]
        parts = [rings_of([]), *parts]
        firsts = np.cumsum([0] + [part.polygon_count for part in parts[:-1]])
        return Rings(
            np.concatenate([part.degrees for part in parts]),
            np.concatenate([part.lengths for part in parts]).cumsum(),
            np.concatenate([part.polygons + first for part, first in zip(parts, firsts, strict=True)]),
        )

    @property
    def lengths(self) -> Integers:
        return np.diff(self.ends, prepend=0)

    @property
    def starts(self) -> Integers:
        return self.ends - self.lengths

    @property
    def polygon_count(self) -> int:
        return int(self.polygons.max(initial=-1)) + 1

    @property
    def is_shell(self) -> NDArray[np.bool_]:
        return np.diff(self.polygons, prepend=-1).astype(bool)

    def ring(self, number: int) -> Points:
        return self.degrees[self.ends[number - 1] if number else 0 : self.ends[number]]

    def take(self, rings: Integers) -> "Rings":
        """Returns a copy of some rings, which keep their polygons' numbers."""
        points = _ranges(self.starts[rings], self.ends[rings])
        return Rings(self.degrees[points], self.lengths[rings].cumsum(), self.polygons[rings])

    def take_polygons(self, polygons: Integers) -> "Rings":
        """Returns a copy of some polygons, numbered anew in the order given."""
        firsts, ends = (np.searchsorted(self.polygons, polygons, side) for side in ("left", "right"))
        taken = self.take(_ranges(firsts, ends))
        return taken._replace(polygons=np.repeat(np.arange(len(polygons)), ends - firsts))

    def boxes(self) -> Points:
        """Returns each ring's west, south, east and north."""
        boxes = np.empty((len(self.ends), 4))
        find_boxes(self.degrees, self.ends, boxes)
        return boxes

    def frames(self) -> NDArray[Any]:
        """Returns the box around each polygon, as a geometry."""
        return np.asarray(shapely.box(*self.boxes()[self.is_shell].T))

    def to_polygons(self) -> NDArray[Any]:
        if not len(self.ends):
            return np.empty(0, object)
        rings = shapely.linearrings(self.degrees, indices=np.repeat(np.arange(len(self.ends)), self.lengths))
        return np.asarray(shapely.polygons(np.asarray(rings), indices=self.polygons))


def _ranges(starts: Integers, ends: Integers) -> Integers:
    """Returns the numbers from each start up to its end, one range after another."""
    lengths = ends - starts
    return np.asarray(np.arange(lengths.sum()) + np.repeat(ends - lengths.cumsum(), lengths))


def signed_area(ring: Points) -> float:
    """Returns a ring's area, which is positive if it runs anticlockwise."""
    x, y = (ring - ring[0]).T
    return float((x[:-1] * y[1:] - x[1:] * y[:-1]).sum()) / 2


def _polygons_of(geometries: Iterable[shapely.Geometry | None]) -> NDArray[Any]:
    """Returns every polygon on its own, from however deep in a collection. Points and lines are left out."""
    parts = np.fromiter(geometries, object)
    found = [parts[:0]]
    while len(parts):
        kinds = shapely.get_type_id(parts)
        found.append(parts[kinds == GeometryType.POLYGON])
        parts = shapely.get_parts(parts[kinds >= GeometryType.MULTIPOLYGON])
    return np.concatenate(found)


def rings_of(geometries: Iterable[shapely.Geometry | None]) -> Rings:
    polygons = _polygons_of(geometries)
    sizes = shapely.get_num_coordinates(polygons)
    polygons, sizes = polygons[sizes > 0], sizes[sizes > 0]
    degrees = shapely.get_coordinates(polygons)
    if not -_LARGEST_COORDINATE <= degrees.min(initial=0) <= degrees.max(initial=0) <= _LARGEST_COORDINATE:
        raise BadInputError("A polygon has a coordinate that is NaN, infinite or far too large for degrees.")
    # Shapely copies each ring that it hands out, so a shell's length is worked out from those of its holes.
    counts = shapely.get_num_interior_rings(polygons).astype(np.int64) + 1
    owners, places = np.repeat(np.arange(len(polygons)), counts), _ranges(np.zeros_like(counts), counts)
    lengths, is_hole = np.zeros(len(owners), np.int64), places > 0
    holes = shapely.get_interior_ring(polygons[owners[is_hole]], (places[is_hole] - 1).astype(np.intc))
    lengths[is_hole] = shapely.get_num_coordinates(holes)
    lengths[~is_hole] = sizes - np.bincount(owners, lengths, len(polygons))
    return Rings(degrees, lengths.cumsum(), owners)
