"""Finds the land polygons that lie wholly inside a lake, which that lake does not cover."""

from typing import Any, NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from terrasweep.kernels.boxes import DEGREES_SHAPE, find_near
from terrasweep.kernels.scanline import Integers, Points
from terrasweep.landbuild.rings import Rings, rings_of


class Islands(NamedTuple):
    rings: Rings
    """Each island's polygon, followed by those of the lakes that do cut it: the ones that do not lie around it."""
    owners: Integers
    """For each of those polygons, the island's number among the land's polygons."""


def find_islands(land: Rings, lakes: Rings) -> Islands:
    land_boxes, lake_boxes = land.boxes()[land.is_shell], lakes.boxes()[lakes.is_shell]
    shores = _Shapes(land, land_boxes, _may_meet(land_boxes, lake_boxes))
    waters = _Shapes(lakes, lake_boxes, np.ones(len(lake_boxes), bool))
    around, inside = shores.tree.query(waters.frames, "contains")
    is_inside = shapely.contains_properly(waters.polygons(around), shores.polygons(inside))
    moats = set(zip(inside[is_inside].tolist(), around[is_inside].tolist(), strict=True))
    parts, owners = [], []
    for island in _apart_from_the_mainland(np.unique(inside[is_inside]), shores).tolist():
        near = waters.tree.query(shores.frames[island]).tolist()
        ponds = np.array([lake for lake in near if (island, lake) not in moats], np.int64)
        parts += [*shores.polygons(np.array([island])), *waters.polygons(ponds)]
        owners += [island] * (1 + len(ponds))
    return Islands(rings_of(parts), np.array(owners, np.int64))


def _may_meet(boxes: Points, others: Points) -> NDArray[np.bool_]:
    """Which boxes reach into a square degree that one of the `others` does. Most land is far from any lake."""
    is_near = np.empty(len(boxes), bool)
    find_near(boxes, others, np.zeros(DEGREES_SHAPE, bool), is_near)
    return is_near


class _Shapes:
    """Polygons that can be found by their boxes. Few are ever needed as geometries, so each is made when it is."""

    def __init__(self, rings: Rings, boxes: Points, is_wanted: NDArray[np.bool_]) -> None:
        self.frames = np.full(len(boxes), None)
        self.frames[is_wanted] = shapely.box(*boxes[is_wanted].T)
        self.tree = shapely.STRtree(self.frames)
        self._rings = rings
        self._made = np.full(len(self.frames), None)

    def polygons(self, numbers: Integers) -> NDArray[Any]:
        if len(new := np.unique(numbers[shapely.is_missing(self._made[numbers])])):
            self._made[new] = self._rings.take_polygons(new).to_polygons()
            shapely.prepare(self._made[new])
        return self._made[numbers]


def _apart_from_the_mainland(inside: Integers, shores: _Shapes) -> Integers:
    """Drops the polygons whose outlines join them to land outside the lakes, of which they are tiles or counties."""
    found, neighbours = shores.tree.query(shores.frames[inside])
    others, places = np.unique(neighbours, return_inverse=True)
    outlines = shapely.get_exterior_ring(shores.polygons(others))
    shapely.prepare(outlines)
    meets = shapely.intersects(outlines[places], shapely.get_exterior_ring(shores.polygons(inside))[found])
    pieces, neighbours = inside[found[meets]], neighbours[meets]
    while (is_joined := np.isin(pieces, inside) & ~np.isin(neighbours, inside)).any():
        inside = np.setdiff1d(inside, pieces[is_joined])
    return inside
