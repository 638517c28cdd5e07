"""Brings polygons to degrees of longitude and latitude, and refuses what would be misread."""

import math
from typing import Any, Final

import numpy as np
import shapely
from numpy.typing import NDArray
from rasterio import warp
from rasterio._err import CPLE_BaseError
from rasterio.crs import CRS

from terrasweep.errors import SourceError
from terrasweep.kernels.scanline import Points

_WGS84: Final = CRS.from_epsg(4326)
_LIMITS: Final = (180.5, 90.5)
"""A little past the edge of the map, where rounding leaves real coordinates."""
_LONGEST_EDGE_METRES: Final = 10_000
_FARTHEST_METRES: Final = 1e8
_JUST_INSIDE: Final = 1 - 1e-6


def to_degrees(polygons: NDArray[Any], crs_wkt: str) -> NDArray[Any]:
    """With no CRS, coordinates are taken to be degrees already."""
    coordinates = shapely.get_coordinates(polygons)
    if not np.isfinite(coordinates).all():
        raise SourceError("it has a coordinate that is NaN or infinite")
    crs = CRS.from_wkt(crs_wkt) if crs_wkt else _WGS84
    if crs.is_projected:
        return _reproject(polygons, crs)
    if not math.isclose(crs.units_factor[1], math.radians(1)) or crs.to_dict().get("pm"):
        raise SourceError("its CRS does not count in degrees from Greenwich, so convert it to one that does")
    if (np.abs(coordinates) > _LIMITS).any():
        raise SourceError("its coordinates are not degrees from -180 to 180 and -90 to 90, and it names no projection")
    return polygons


def _reproject(polygons: NDArray[Any], crs: CRS) -> NDArray[Any]:
    def transform(points: Points) -> Points:
        degrees = np.column_stack(warp.transform(crs, _WGS84, points[:, 0], points[:, 1]))
        # A world map's edge, rounded outward, comes back as the opposite edge.
        inward = np.array(warp.transform(crs, _WGS84, points[:, 0] * _JUST_INSIDE, points[:, 1])[0])
        has_wrapped = (np.abs(degrees[:, 0]) > 179.99) & (degrees[:, 0] * inward < 0)
        degrees[has_wrapped, 0] *= -1
        return degrees

    metres_per_unit = crs.linear_units_factor[1]
    if np.abs(shapely.total_bounds(polygons)).max() * metres_per_unit > _FARTHEST_METRES:
        raise SourceError("its coordinates lie outside its own projection")
    try:
        # An edge that is straight in a projection is curved in degrees.
        polygons = shapely.transform(shapely.segmentize(polygons, _LONGEST_EDGE_METRES / metres_per_unit), transform)
    except CPLE_BaseError as error:
        raise SourceError(f"it cannot be brought to degrees ({error})") from error
    points, rings = shapely.get_coordinates(shapely.get_rings(polygons), return_index=True)
    if not np.isfinite(points).all():
        raise SourceError("its coordinates lie outside its own projection")
    if (np.abs(np.diff(points[:, 0]))[np.diff(rings) == 0] > 180).any():
        raise SourceError("a projected polygon crosses the date line or circles a pole, so convert it to degrees first")
    return polygons
