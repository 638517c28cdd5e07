"""Land from polygons, one edge and one row at a time."""

import math
from itertools import pairwise

import numpy as np


def _polygons(geometries):
    for geometry in geometries:
        if geometry.geom_type == "Polygon":
            yield geometry
        else:
            yield from _polygons(getattr(geometry, "geoms", ()))


def _covered(geometries, width):
    cells = np.zeros((width // 2, width), bool)
    for polygon in _polygons(geometries):
        crossings = [[] for _ in cells]
        for ring in (polygon.exterior, *polygon.interiors):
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


def naive_rasterize(land, lakes, width):
    return _covered(land, width) & ~_covered(lakes, width)
