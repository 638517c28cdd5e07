"""Land from polygons, one edge and one row at a time."""

import math
from itertools import pairwise

import numpy as np
from shapely.prepared import prep


def _polygons(geometries):
    for geometry in geometries:
        if geometry.geom_type == "Polygon":
            yield geometry
        else:
            yield from _polygons(getattr(geometry, "geoms", ()))


def _inside(ring, width):
    cells = np.zeros((width // 2, width), bool)
    crossings = [[] for _ in cells]
    points = [((90 - lat) * width / 360, (lon + 180) * width / 360) for lon, lat in ring.coords]
    for (y1, x1), (y2, x2) in map(sorted, pairwise(points)):
        for y, columns in enumerate(crossings):
            if y1 <= y + 0.5 < y2:
                x = x1 + (y + 0.5 - y1) * (x2 - x1) / (y2 - y1)
                columns.append(min(max(math.floor(x + 0.5), 0), width))
    for y, columns in enumerate(map(sorted, crossings)):
        for first, second in zip(columns[0::2], columns[1::2], strict=True):
            cells[y, first:second] = True
    return cells


def _islands(land, lakes):
    """The polygons that lie wholly in a lake, and that no chain of outlines joins to other land."""
    islands = {n for n, polygon in enumerate(land) if any(prep(lake).contains_properly(polygon) for lake in lakes)}
    for _ in land:
        mainland = [prep(polygon.exterior) for n, polygon in enumerate(land) if n not in islands]
        islands = {n for n in islands if not any(coast.intersects(land[n].exterior) for coast in mainland)}
    return islands


def naive_rasterize(land, lakes, width, inside=_inside):
    """`inside` gives the cells inside one ring."""

    def covered(polygon):
        cells = inside(polygon.exterior, width)
        for hole in polygon.interiors:
            cells &= ~inside(hole, width)
        return cells

    land, lakes = list(_polygons(land)), list(_polygons(lakes))
    islands, waters = _islands(land, lakes), list(map(covered, lakes))
    total = np.zeros((width // 2, width), bool)
    for n, polygon in enumerate(land):
        cells = covered(polygon)
        for lake, water in zip(lakes, waters, strict=True):
            if not (n in islands and prep(lake).contains_properly(polygon)):
                cells &= ~water
        total |= cells
    return total
