"""Brings rings that cross the date line, circle a pole or count from 0 to 360 onto the flat map."""

from collections.abc import Mapping
from typing import Final, NamedTuple

import numpy as np
import shapely

from terrasweep.kernels.scanline import Integers, Points
from terrasweep.landbuild.rings import Rings

_ROUNDING: Final = 1e-4
"""The error to allow in a coordinate, in degrees: well under half a cell of the widest grid."""
_PLAIN_JUMP: Final = 270
"""The length from which an edge is far more likely a step over the date line than a line round the planet."""
_POLAR_LATITUDE: Final = 30


class Jumps(NamedTuple):
    points: Integers
    """The points that an edge reaches by jumping over the date line."""
    turns: Integers
    """For each, how many times 360° to add from there on."""
    crossing_rings: int
    flat_rings: int
    """How many rings have an edge of over 180° that was taken as drawn, and could have been meant as a jump."""


def find_jumps(rings: Rings, long_edges: str | None) -> Jumps:
    """Finds the edges that jump the date line. `long_edges`, "flat" or "short", is the user's word on them."""
    starts = rings.starts
    is_long = (np.abs(np.diff(rings.degrees[:, 0])) > 180 + _ROUNDING) & (long_edges != "flat")
    is_long[starts[1:] - 1] = False
    suspects = np.unique(np.searchsorted(rings.ends, np.flatnonzero(is_long), "right"))
    points, turns = [np.empty(0, np.int64)], [np.empty(0, np.int64)]
    flat_rings = 0
    for ring in suspects:
        degrees = rings.degrees[starts[ring] : rings.ends[ring]]
        moved = np.flatnonzero(np.append(True, np.abs(np.diff(degrees, axis=0)).max(axis=1) > 0))
        edge_turns = _possible_turns(degrees[moved])
        if not edge_turns.any():
            continue
        if long_edges == "short" or _is_meant_to_jump(degrees[moved], edge_turns):
            points.append(starts[ring] + moved[1:][edge_turns != 0])
            turns.append(edge_turns[edge_turns != 0])
        else:
            flat_rings += 1
    return Jumps(np.concatenate(points), np.concatenate(turns), len(points) - 1, flat_rings)


def _possible_turns(ring: Points) -> Integers:
    """Returns for each edge the turns that would make it go the short way. True full-width edges get none."""
    dx, dy = np.diff(ring, axis=0).T
    is_long = np.abs(dx) > 180 + _ROUNDING
    is_at_pole = np.abs(ring[:, 1]) >= 90 - _ROUNDING
    # The edge of a world box, or of Antarctica: the ring comes down one side of the map and goes up the other.
    rise = np.where(np.abs(dx) < _ROUNDING, np.sign(dy), 0)
    before, after = np.roll(rise, 1), np.roll(rise, -1)
    is_boxed = (before * after < 0) | ((is_long.sum() == 1) & (before != after))
    is_true = (np.abs(dx) > 360 - 2 * _ROUNDING) & is_boxed | is_at_pole[1:] & is_at_pole[:-1]
    return np.where(is_long & ~is_true, -np.round(dx / 360), 0).astype(np.int64)


def _is_meant_to_jump(ring: Points, turns: Integers) -> bool:
    longitudes, latitudes = ring.T
    lengths = np.abs(np.diff(longitudes))[turns != 0]
    if lengths.max() > 360 + 2 * _ROUNDING:
        return False
    if turns.sum() and np.abs(latitudes).max() < 90 - _ROUNDING:
        is_polar = latitudes.min() >= _POLAR_LATITUDE or latitudes.max() <= -_POLAR_LATITUDE
        # Farther out it may be a wide flat shape, unless its long edge would cut through its own coast.
        return bool(is_polar or (lengths.max() >= _PLAIN_JUMP and _is_cut_by(ring, int(turns.nonzero()[0][0]))))
    # A world box typed as ±179.9 would otherwise be a sliver along the date line.
    is_nearly_world = np.abs(longitudes).min() >= 179 and np.ptp(latitudes) > 90
    # A full-width edge may be either, so the others decide.
    others = lengths[lengths < 360 - 2 * _ROUNDING]
    return bool((not len(others) or others.max() >= _PLAIN_JUMP) and not is_nearly_world)


def _is_cut_by(ring: Points, edge: int) -> bool:
    ends, rest = np.split(np.roll(ring[:-1], -edge, axis=0), [2])
    return len(rest) > 1 and bool(shapely.LineString(ends).intersects(shapely.LineString(rest)))


def unwrapped(rings: Rings, points: Integers, turns: Integers) -> Rings:
    """Returns the rings with longitudes that run on past ±180°. One round a pole then ends 360° from its start."""
    if not len(points):
        return rings
    total = np.zeros(len(rings.degrees), np.int64)
    total[points] = turns
    total = total.cumsum()
    degrees = rings.degrees.copy()
    degrees[:, 0] += 360 * (total - np.repeat(total[rings.starts], rings.lengths))
    return rings._replace(degrees=degrees)


def windings(rings: Rings) -> Integers:
    """Returns how many times each unwrapped ring goes east round the planet."""
    gaps = rings.degrees[rings.ends - 1, 0] - rings.degrees[rings.starts, 0]
    return np.asarray(np.round(gaps / 360), np.int64)


def close_at_poles(rings: Rings, poles: Mapping[int, int]) -> Rings:
    """Takes each ring that circles a pole up to it and back. `poles` has its latitude, where that is known."""
    circling = np.flatnonzero(windings(rings)).tolist()
    if not circling:
        return rings
    starts, added, detours = rings.starts, np.zeros_like(rings.ends), []
    for number in circling:
        ring = rings.degrees[starts[number] : rings.ends[number]]
        pole = poles.get(number) or _nearer_pole(ring)
        detours += [(ring[-1, 0], pole), (ring[0, 0], pole), tuple(ring[0])]
    added[circling] = 3
    degrees = np.insert(rings.degrees, np.repeat(rings.ends, added), detours, axis=0)
    return Rings(degrees, rings.ends + added.cumsum(), rings.polygons)


def _nearer_pole(ring: Points) -> int:
    """Returns the latitude of the pole that leaves the smaller area inside the ring."""
    steps, heights = np.diff(ring[:, 0]), np.sin(np.radians(ring[:, 1]))
    return 90 if (steps @ (heights[1:] + heights[:-1])) * steps.sum() > 0 else -90


def fold(rings: Rings, is_circling: Integers) -> tuple[Rings, Integers]:
    """Moves or copies rings by 360° until all that they cover shows between ±180°, where the scanline cuts them.

    Copies stay in their polygon, so that the even-odd rule joins them up. Only a polygon that is wider than the planet
    would cancel itself out so, and its copies are new polygons. Returns for each polygon the one that it came from.
    """
    west, _, east, _ = rings.boxes().T
    origins = np.arange(rings.polygon_count)
    if west.min() > -180 - _ROUNDING and east.max() < 180 + _ROUNDING:
        return rings, origins
    too_wide = np.setdiff1d(rings.polygons[east - west > 360 + 2 * _ROUNDING], rings.polygons[is_circling != 0])
    copies: list[Rings] = []
    for turn in range(int((-180 - east.max()) // 360) + 1, int((180 - west.min()) // 360) + 1):
        shift = 360 * turn
        margin = _ROUNDING if turn else -_ROUNDING
        copy = rings.take(np.flatnonzero((east + shift > margin - 180) & (west + shift < 180 - margin)))
        copy.degrees[:, 0] += shift
        if turn:
            is_apart = np.isin(copy.polygons, too_wide)
            old, new = np.unique(copy.polygons[is_apart], return_inverse=True)
            copy.polygons[is_apart] = len(origins) + new
            origins = np.concatenate((origins, old))
        copies.append(copy)
    folded = Rings.concatenated(copies, renumber=False)
    folded = folded.take(np.argsort(folded.polygons, kind="stable"))
    kept, numbers = np.unique(folded.polygons, return_inverse=True)
    return folded._replace(polygons=numbers), origins[kept]
