"""Finds the rivers and the borders, keeps them to the land, and cuts them into tiles."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import IntEnum
from itertools import pairwise
from typing import Any, Final, NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from terrasweep.grid import Grid, TileKey
from terrasweep.kernels.scanline import Integers, Points
from terrasweep.landbuild.labels.layers import Feature
from terrasweep.landbuild.lookups import is_land
from terrasweep.world.label_zooms import LAST_STEP, Level, step_when, zoom_of
from terrasweep.world.land import LandMask

_RIVERS_FROM_WORLD_PIXELS: Final = (13_000, 180, 500, 900, 1500, 2300, 3400, 5000, 7000, 10_000, 13_000)
"""By Natural Earth's rank, in which 0 is unranked. The page draws a river wider the longer it has been in."""
_PROVINCES_FROM_WORLD_PIXELS: Final = 2300
PROVINCE_PIXELS: Final = 34
"""A country's provinces come in when the middling one is this wide."""
_MARGIN_UNITS: Final = 48
"""A tile's lines run this far past its edges, as a stroke has a width."""


class Kind(IntEnum):
    RIVER = 0
    PROVINCE = 1
    COUNTRY = 2


class Lines(NamedTuple):
    kind: Kind
    shapes: NDArray[Any]
    starts: Integers
    """The step at which each comes in."""


def river_start(river: Feature, grid: Grid) -> int:
    rank = min(river.fields["scalerank"], len(_RIVERS_FROM_WORLD_PIXELS) - 1)
    return step_when(grid.width, _RIVERS_FROM_WORLD_PIXELS[rank])


def province_starts(provinces: Sequence[Feature], grid: Grid) -> list[int]:
    """Returns the step at which each province's borders come in, which is the same all over a country."""
    areas = defaultdict(list)
    for province in provinces:
        areas[province.fields["adm0_a3"]].append(province.shape.area)
    earliest = step_when(grid.width, _PROVINCES_FROM_WORLD_PIXELS)
    starts = {country: step_when(np.median(each) ** 0.5, PROVINCE_PIXELS) for country, each in areas.items()}
    return [min(max(starts[province.fields["adm0_a3"]], earliest), LAST_STEP) for province in provinces]


def find_rivers(rivers: Sequence[Feature], land: LandMask) -> Lines:
    by_start = defaultdict[int, list[Any]](list)
    for river in rivers:
        by_start[river_start(river, land.grid)].extend(shapely.get_parts(river.shape))
    joined = [
        (line, start)
        for start, parts in sorted(by_start.items())
        for line in shapely.get_parts(shapely.line_merge(shapely.MultiLineString(parts)))
    ]
    tree = shapely.STRtree([line for line, _ in joined])

    def is_spring(end: Points) -> bool:
        is_inland = is_land(land, end + np.mgrid[-2:3, -2:3].reshape(2, -1).T).all()
        return bool(is_inland) and len(tree.query(shapely.Point(end), "dwithin", distance=2)) == 1

    shapes, starts = [], []
    for line, start in joined:
        points = _rounded(_rounded(shapely.get_coordinates(line)))
        along = np.hypot(*np.diff(points, axis=0).T).cumsum()
        from_spring = np.minimum(
            along if is_spring(points[0]) else np.inf, along[-1] - along if is_spring(points[-1]) else along + np.inf
        )
        # Towards its spring a river comes in later, two steps at a time, and so is drawn thinner.
        brook = step_when(land.width, _RIVERS_FROM_WORLD_PIXELS[-1])
        steps = np.maximum(brook - 2 * np.ceil(2 * np.log2(1 + from_spring / (land.width / 1200))), start)
        cuts = [0, *(np.flatnonzero(np.diff(steps)) + 1).tolist(), len(steps)]
        for first, last in pairwise(cuts):
            shapes.append(shapely.LineString(points[first : last + 1]))
            starts.append(int(steps[first]))
    return Lines(Kind.RIVER, np.array(shapes), np.array(starts))


def _rounded(points: Points) -> Points:
    """Cuts each corner of a line, by at most a cell and a half."""
    sides = np.diff(points, axis=0)
    cuts = sides * np.minimum(0.25, 1.5 / np.maximum(np.hypot(*sides.T), 1e-9))[:, None]
    inner = np.stack((points[:-1] + cuts, points[1:] - cuts), axis=1).reshape(-1, 2)
    return np.concatenate((points[:1], inner[1:-1], points[-1:]))


def find_country_borders(countries: Sequence[Feature], grid: Grid) -> Lines:
    shapes, _ = _shared_edges(countries, np.zeros(len(countries), np.int64))
    return Lines(Kind.COUNTRY, shapes, np.full(len(shapes), step_when(grid.width, 180)))


def find_province_borders(provinces: Sequence[Feature], grid: Grid) -> Lines:
    countries = np.unique([province.fields["adm0_a3"] for province in provinces], return_inverse=True)[1]
    shapes, owners = _shared_edges(provinces, countries)
    return Lines(Kind.PROVINCE, shapes, np.array(province_starts(provinces, grid))[owners])


def _shared_edges(areas: Sequence[Feature], groups: Integers) -> tuple[NDArray[Any], Integers]:
    """Returns the lines between two areas of one group, each once, and for each the first of its two areas.

    These are the polygons that the atlas is painted from, so a line is never a cell away from the cells' own border.
    """
    polygons, area_of_polygon = shapely.get_parts([area.shape for area in areas], return_index=True)
    rings, polygon_of_ring = shapely.get_rings(polygons, return_index=True)
    points, ring_of_point = shapely.get_coordinates(rings, return_index=True)
    owners = area_of_polygon[polygon_of_ring][ring_of_point]
    corners = np.rint(points * 256).astype(np.int64) @ (1 << 32, 1)
    edges = np.flatnonzero(ring_of_point[:-1] == ring_of_point[1:])
    low, high = np.sort((corners[edges], corners[edges + 1]), axis=0)
    order = np.lexsort((high, low))
    is_twice = (np.diff(low[order]) == 0) & (np.diff(high[order]) == 0)
    one, other = edges[order[:-1][is_twice]], edges[order[1:][is_twice]]
    is_kept = np.zeros(len(points) - 1, bool)
    is_kept[one[(owners[one] != owners[other]) & (groups[owners[one]] == groups[owners[other]])]] = True
    shapes, firsts = _joined(points, is_kept)
    return shapes, owners[firsts]


def _joined(points: Points, is_kept: NDArray[np.bool_]) -> tuple[NDArray[Any], Integers]:
    """Returns the lines made by the kept edges, from each point to the next, and each line's first point."""
    leaves, arrives = np.append(is_kept, False), np.insert(is_kept, 0, False)
    is_first, is_used = leaves & ~arrives, leaves | arrives
    if not is_used.any():
        return np.empty(0, object), np.empty(0, np.int64)
    lines = shapely.linestrings(points[is_used], indices=is_first.cumsum()[is_used] - 1)
    return np.asarray(lines), np.flatnonzero(is_first)


def cut_into_tiles(lines: Lines, land: LandMask, level: Level) -> Iterator[tuple[TileKey, list[int]]]:
    """Yields each piece of a line as its kind, its first step, and the moves from the tile's corner to each point."""
    pixel = 1 / zoom_of(min(level.until, LAST_STEP))
    is_in = lines.starts < level.until
    if not is_in.any():
        return
    shapes, origins = _over_land(lines.shapes[is_in], land, pixel)
    shapes, starts = shapely.simplify(shapes, pixel * 0.7, preserve_topology=False), lines.starts[is_in][origins]
    tree, margin = shapely.STRtree(shapes), _MARGIN_UNITS * level.unit
    tiles = level.tiles(land.grid)
    corners = np.array(tiles)[:, 1:] * level.side
    for at in np.unique(tree.query(shapely.box(*(corners - margin).T, *(corners + level.side + margin).T))[0]):
        tile, corner = tiles[at], corners[at]
        box = (*corner - margin, *corner + level.side + margin)
        near = np.sort(tree.query(shapely.box(*box)))
        pieces, owners = shapely.get_parts(shapely.clip_by_rect(shapes[near], *box), return_index=True)
        for piece, start in zip(pieces, starts[near[owners]].tolist(), strict=True):
            points = np.rint((shapely.get_coordinates(piece) - corner) / level.unit).astype(np.int64)
            moves = np.diff(points, axis=0)
            if moves.any():
                yield tile, [lines.kind, start, *points[0].tolist(), *moves[moves.any(axis=1)].ravel().tolist()]


def _over_land(shapes: NDArray[Any], land: LandMask, pixel: float) -> tuple[NDArray[Any], Integers]:
    """Returns the stretches of lines that lie on land, and each one's line. Water under two pixels wide is bridged."""
    points, owners = shapely.get_coordinates(shapely.segmentize(shapes, max(pixel, 0.5)), return_index=True)
    is_dry = is_land(land, points)
    for reach in ((pixel, 0), (0, pixel), (pixel, pixel), (pixel, -pixel)) * (pixel > 1):
        is_dry |= is_land(land, points + reach) & is_land(land, points - reach)
    stretches, firsts = _joined(points, is_dry[:-1] & is_dry[1:] & (owners[:-1] == owners[1:]))
    return stretches, owners[firsts]
