"""Brings rings from any CRS to degrees on the flat map, and refuses what would be misread."""

import math
from typing import Final, NamedTuple

import numpy as np
from rasterio import warp
from rasterio._err import CPLE_BaseError
from rasterio.crs import CRS

from terrasweep.errors import SourceError
from terrasweep.kernels.scanline import Integers, Points
from terrasweep.landbuild import dateline, limits
from terrasweep.landbuild.crs import ADVICE, LATITUDE_FIRST, WGS84
from terrasweep.landbuild.dateline import Jumps
from terrasweep.landbuild.nesting import Doubts, Winding, nest
from terrasweep.landbuild.rings import Rings, signed_area

_LONGITUDE_LIMIT: Final = 360.5
_LATITUDE_LIMIT: Final = 90.5
"""The largest coordinates in degrees: a little past the edge of the map, where rounding leaves real ones."""
_LONGEST_EDGE_METRES: Final = 5_000
_FARTHEST_METRES: Final = 1e9
"""The largest projected coordinate: past the poles of Mercator, which PROJ puts at 2.4e8."""
_JUST_INSIDE: Final = 1 - 1e-6
_BATCH: Final = 2**18
"""How many points to transform at once. rasterio answers in lists, which take four times the memory."""


class Placed(NamedTuple):
    rings: Rings
    origins: Integers
    """For each polygon, its number before any was copied to the other side of the date line."""
    owners: Integers
    """For each of those numbers, the polygon that its shell arrived in."""
    jumps: Jumps
    doubts: Doubts


def to_degrees(rings: Rings, crs: CRS | None, long_edges: str | None, winding: Winding | None) -> Placed:
    """Returns a file's rings in degrees, between ±180°. With no CRS, they are taken to be degrees already.

    `winding` is for a format that marks holes only so. There, each polygon arrives as all the rings of a feature.
    """
    poles: dict[int, int] = {}
    ends = rings.ends
    if crs is not None and crs.is_projected:
        rings, jumps, poles = _from_projection(rings, crs, long_edges)
    else:
        rings, jumps = _from_angles(rings, crs, long_edges)
    rings = dateline.close_at_poles(rings, poles)
    if np.abs(rings.degrees[:, 0]).max() > 4 * 360:
        raise SourceError("a ring winds round the planet again and again, so try --long-edges flat or another --crs")
    nested, shells, doubts = nest(rings, np.searchsorted(ends, jumps.points, "right"), winding)
    folded, origins = dateline.fold(nested)
    return Placed(folded, origins, rings.polygons[shells], jumps, doubts)


def _from_angles(rings: Rings, crs: CRS | None, long_edges: str | None) -> tuple[Rings, Jumps]:
    if crs is not None and (not crs.is_geographic or "DERIVINGCONVERSION" in crs.to_wkt(version="WKT2_2019")):
        raise SourceError(f"its CRS is neither a projection nor plain longitude and latitude, {ADVICE}")
    per_unit = 1.0 if crs is None else round(math.degrees(crs.units_factor[1]), 9)
    if per_unit != 1:
        rings = rings._replace(degrees=rings.degrees * per_unit)
    _check_degrees(rings.degrees, has_crs=crs is not None)
    jumps = dateline.find_jumps(rings, long_edges)
    shifts = None if crs is None or crs.to_dict() == WGS84.to_dict() else _datum_shifts(rings.degrees, crs, per_unit)
    rings = dateline.unwrapped(rings, jumps.points, jumps.turns)
    return rings if shifts is None else rings._replace(degrees=rings.degrees + shifts), jumps


def _check_degrees(points: Points, *, has_crs: bool) -> None:
    x, y = (max(-float(column.min()), float(column.max())) for column in points.T)
    if x <= _LONGITUDE_LIMIT and y <= _LATITUDE_LIMIT:
        return
    if x <= _LATITUDE_LIMIT and y <= _LONGITUDE_LIMIT:
        raise SourceError(
            f"its latitudes reach {y:g}, so latitude and longitude look swapped: if so, give --crs {LATITUDE_FIRST}"
        )
    label = f"its CRS says that they are, {ADVICE}" if has_crs else "it has no CRS, so give one with --crs"
    raise SourceError(f"its coordinates reach ({x:.7g}, {y:.7g}), which are not degrees, and {label}")


def _datum_shifts(degrees: Points, crs: CRS, per_unit: float) -> Points:
    """Returns each point's shift to WGS 84. Adding it keeps a point's side of the date line, and a pole's place."""
    clipped = np.column_stack(((degrees[:, 0] + 180) % 360 - 180, degrees[:, 1].clip(-89, 89)))
    shifts = (_transformed(clipped / per_unit, crs) - clipped + 180) % 360 - 180
    shifts[np.abs(degrees[:, 1]) >= 90, 1] = 0
    return shifts


def looks_like_degrees(rings: Rings, projection: CRS) -> bool:
    """Whether the coordinates are so small that in the projection they would be a few hundred metres at its origin."""
    reach = np.abs(rings.degrees).max(axis=0)
    return bool(projection.linear_units_factor[1] < 2 and (reach <= (_LONGITUDE_LIMIT, _LATITUDE_LIMIT)).all())


def _from_projection(rings: Rings, crs: CRS, long_edges: str | None) -> tuple[Rings, Jumps, dict[int, int]]:
    metres_per_unit = crs.linear_units_factor[1]
    if np.abs(rings.degrees).max() > _FARTHEST_METRES / metres_per_unit:
        raise SourceError(f"its coordinates lie outside its CRS, {ADVICE}")
    if looks_like_degrees(rings, crs):
        raise SourceError(f"its coordinates look like degrees, but the CRS is a projection, {ADVICE}")
    # An edge that is straight in a projection is curved in degrees.
    dense, corners = _densified(rings, _LONGEST_EDGE_METRES / metres_per_unit)
    dense = dense._replace(degrees=_transformed(dense.degrees, crs))
    # No step is long now, so each leap is one that the transform made at ±180°.
    turns = -np.round(np.diff(dense.degrees[:, 0]) / 360).astype(np.int64)
    leaps = np.flatnonzero(turns)
    dense = dateline.unwrapped(dense, leaps + 1, turns[leaps])
    # With the inside on its left, a ring that runs east holds the north pole.
    windings, starts = dateline.windings(dense), rings.starts
    poles = {
        ring: 90 if signed_area(rings.degrees[starts[ring] : rings.ends[ring]]) * windings[ring] > 0 else -90
        for ring in np.flatnonzero(windings).tolist()
    }
    # A world map can have jumps of its own, from one side to the other.
    jumps = dateline.find_jumps(rings._replace(degrees=dense.degrees[corners]), long_edges)
    dense = dateline.unwrapped(dense, corners[jumps.points], jumps.turns)
    for point in jumps.points:
        dense.degrees[corners[point - 1] : corners[point]] = dense.degrees[corners[point - 1]]
    return dense, jumps, poles


def _densified(rings: Rings, longest: float) -> tuple[Rings, Integers]:
    """Cuts edges into pieces of at most `longest`. Also returns where each of the old points now is."""
    steps = np.diff(rings.degrees, axis=0, append=rings.degrees[-1:])
    steps[rings.ends - 1] = 0
    pieces = np.maximum(np.ceil(np.hypot(*steps.T) / longest), 1).astype(np.int64)
    limits.check_points(int(pieces.sum()))
    corners = pieces.cumsum() - pieces
    edges = np.repeat(np.arange(len(pieces)), pieces)
    shares = (np.arange(len(edges)) - corners[edges]) / pieces[edges]
    points = rings.degrees[edges] + steps[edges] * shares[:, None]
    return Rings(points, corners[rings.ends - 1] + 1, rings.polygons), corners


def _transformed(points: Points, crs: CRS) -> Points:
    degrees = np.empty_like(points)
    for start in range(0, len(points), _BATCH):
        batch = points[start : start + _BATCH]
        # A world map's outline, rounded outward, is off the planet.
        for scale in (1, _JUST_INSIDE):
            try:
                found = np.column_stack(warp.transform(crs, WGS84, *(batch * scale).T))
            except CPLE_BaseError:
                continue
            if np.isfinite(found).all() and np.abs(found[:, 1]).max() <= _LATITUDE_LIMIT:
                degrees[start : start + _BATCH] = found
                break
        else:
            raise SourceError(f"its coordinates lie outside its CRS, or that is not one of Earth, {ADVICE}")
    return degrees
