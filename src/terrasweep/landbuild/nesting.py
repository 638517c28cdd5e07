"""Gives a shapefile's holes back to their shells.

Only its winding marks a ring as a hole. Where rings are unclosed or wound the other way, or one jumps the date line,
GDAL finds the wrong shell for a hole, or none, and makes land of it.
"""

from collections.abc import Sequence
from typing import Final

import numpy as np
import shapely

from terrasweep.kernels.scanline import Integers, Points
from terrasweep.landbuild.rings import Rings, signed_area
from terrasweep.landbuild.shapes import Polygon

_TURNS: Final = (-720, -360, 0, 360, 720)
_TOUCHING: Final = 1e-4
"""How far outside its shell rounding may leave a hole that touches it."""


def with_stray_holes(polygons: list[Polygon]) -> list[Polygon]:
    """Regroups one feature's polygons, so that a stray hole, which is an anticlockwise shell, joins its own."""
    grouped: dict[int, Polygon] = {}
    for home, polygon in zip(_homes([polygon[0] for polygon in polygons]).tolist(), polygons, strict=True):
        grouped.setdefault(home, []).extend(polygon)
    return list(grouped.values())


def homes_after_jumps(rings: Rings, features: Integers, jumped: Integers) -> Integers:
    """Returns for each ring the one that stands for its polygon. Features with a `jumped` ring are regrouped."""
    homes, owners, starts = np.searchsorted(rings.polygons, rings.polygons), features[rings.polygons], rings.starts
    for feature in np.unique(owners[jumped]):
        first, end = np.searchsorted(owners, [feature, feature + 1])
        outlines = [rings.degrees[starts[ring] : rings.ends[ring]] for ring in range(first, end)]
        homes[first:end] = first + _homes(outlines, (jumped[owners[jumped] == feature] - first).tolist())
    return homes


def _homes(outlines: Sequence[Points], jumped: Sequence[int] = ()) -> Integers:
    """Returns for each outline the outermost that holds it. Clockwise inside clockwise is land, and stays apart."""
    areas, homes = np.array([signed_area(outline) for outline in outlines]), np.arange(len(outlines))
    is_doubtful = (areas > 0) | np.isin(homes, jumped)
    if not is_doubtful.any():
        return homes
    sizes, shifts = np.abs(areas), np.array(_TURNS if jumped else [0])
    shells = np.array([shapely.Polygon(outline) for outline in outlines])
    tree = shapely.STRtree(shells)
    for outer in np.argsort(-sizes):
        west, south, east, north = shells[outer].bounds
        near = np.unique(tree.query(shapely.box(west + shifts, south, east + shifts, north))[1])
        shapely.prepare(shells[outer])
        for inner in near[(sizes[near] < sizes[outer]) & (is_doubtful[near] | is_doubtful[outer])]:
            if _holds(shells[outer], outlines[inner], shifts):
                homes[inner] = homes[outer]
    return homes


def _holds(shell: shapely.Polygon, ring: Points, shifts: Integers) -> bool:
    """Whether a ring lies in a shell. It goes by vertices, as GEOS will not compare rings that cross themselves."""
    xs, y = ring[:, 0] + shifts[:, None], ring[:, 1]
    is_out = ~shapely.intersects_xy(shell, xs, y).any(axis=0)
    if is_out.all():
        return False
    return bool(shapely.dwithin(shell, shapely.points(xs[:, is_out], y[is_out]), _TOUCHING).any(axis=0).all())
