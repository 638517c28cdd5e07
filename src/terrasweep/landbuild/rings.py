"""From shapely geometries to the flat arrays that the scanline takes."""

from collections.abc import Iterable
from typing import Any, Final, NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely import GeometryType

from terrasweep.errors import BadInputError
from terrasweep.kernels.scanline import Integers, Points

# Far past any real map, and small enough that the scanline's products stay finite.
_LARGEST_COORDINATE: Final = 1e9


class Rings(NamedTuple):
    degrees: Points
    """Longitude and latitude, ring after ring. Each ring ends on its first point."""
    ends: Integers
    polygons: Integers


def polygons_of(geometries: Iterable[shapely.Geometry | None]) -> tuple[NDArray[Any], Integers]:
    """Every polygon on its own, and the index of the geometry that it was in. Points and lines are left out."""
    parts = np.fromiter(geometries, object)
    owners = np.arange(len(parts))
    found = [(parts[:0], owners[:0])]
    while len(parts):
        kinds = shapely.get_type_id(parts)
        is_polygon, has_parts = kinds == GeometryType.POLYGON, kinds >= GeometryType.MULTIPOLYGON
        is_polygon &= ~shapely.is_empty(parts)
        found.append((parts[is_polygon], owners[is_polygon]))
        parts, wholes = shapely.get_parts(parts[has_parts], return_index=True)
        owners = owners[has_parts][wholes]
    polygons, owners = (np.concatenate(column) for column in zip(*found, strict=True))
    return polygons, owners


def rings_of(geometries: Iterable[shapely.Geometry | None]) -> Rings:
    rings, polygons = shapely.get_rings(polygons_of(geometries)[0], return_index=True)
    degrees = shapely.get_coordinates(rings)
    if not np.abs(degrees).max(initial=0) <= _LARGEST_COORDINATE:
        raise BadInputError("A polygon has a coordinate that is NaN, infinite or far too large for degrees.")
    return Rings(degrees, np.cumsum(shapely.get_num_coordinates(rings), dtype=np.int64), polygons.astype(np.int64))
