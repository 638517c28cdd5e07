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
_NEARLY_FULL_WIDTH: Final = 358
_SLIVER: Final = 10
"""A shape is a sliver, and a side is upright, if it is so many times as high as it is wide."""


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
    if lengths.max() > 360 + 2 * _ROUNDING or _spans_the_map(ring, turns):
        return False
    if turns.sum() and np.abs(latitudes).max() < 90 - _ROUNDING:
        is_polar = latitudes.min() >= _POLAR_LATITUDE or latitudes.max() <= -_POLAR_LATITUDE
        # Farther out it may be a wide flat shape, unless its long edge would cut through its own coast.
        return bool(is_polar or (lengths.max() >= _PLAIN_JUMP and _is_cut_by(ring, int(turns.nonzero()[0][0]))))
    # A full-width edge may be either, so the others decide.
    others = lengths[lengths < 360 - 2 * _ROUNDING]
    return bool(not len(others) or others.max() >= _PLAIN_JUMP)


def _spans_the_map(ring: Points, turns: Integers) -> bool:
    """Whether each long edge joins two sides that stop just short of the map's, as in a cap or a band to 179.999.

    The short way round, such a ring would be a sliver along the date line.
    """
    dx, dy = np.diff(ring, axis=0).T
    rise = np.where(np.abs(dx) * _SLIVER < np.abs(dy), np.sign(dy), 0)
    is_boxed = np.roll(rise, 1) * np.roll(rise, -1) < 0
    least = max(_NEARLY_FULL_WIDTH, 360 - np.ptp(ring[:, 1]) / _SLIVER)
    return bool((is_boxed & (np.abs(dx) >= least))[turns != 0].all())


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
    turns = windings(rings)
    circling = np.flatnonzero(turns).tolist()
    if not circling:
        return rings
    degrees, starts, added, detours = rings.degrees.copy(), rings.starts, np.zeros_like(rings.ends), []
    for number in circling:
        ring = degrees[starts[number] : rings.ends[number]]
        pole = poles.get(number) or _nearer_pole(ring)
        # From its point nearest the pole, the way there crosses no headland.
        nearest = int((ring[:-1, 1] * pole).argmax())
        ring[:] = np.concatenate((ring[nearest:-1], np.add(ring[: nearest + 1], (360 * turns[number], 0))))
        detours += [(ring[-1, 0], pole), (ring[0, 0], pole), tuple(ring[0])]
    added[circling] = 3
    degrees = np.insert(degrees, np.repeat(rings.ends, added), detours, axis=0)
    return Rings(degrees, rings.ends + added.cumsum(), rings.polygons)


def _nearer_pole(ring: Points) -> int:
    """Returns the latitude of the pole that leaves the smaller area inside the ring."""
    steps, heights = np.diff(ring[:, 0]), np.sin(np.radians(ring[:, 1]))
    return 90 if (steps @ (heights[1:] + heights[:-1])) * steps.sum() > 0 else -90


def fold(rings: Rings) -> tuple[Rings, Integers]:
    """Moves or copies polygons by 360° until all that they cover shows between ±180°, where the scanline cuts them.

    Also returns for each polygon the one that it came from.
    """
    west, _, east, _ = rings.boxes().T
    if west.min() > -180 - _ROUNDING and east.max() < 180 + _ROUNDING:
        return rings, np.arange(rings.polygon_count)
    shifts = 360 * np.arange(int((-180 - east.max()) // 360) + 1, int((180 - west.min()) // 360) + 1)
    margins = np.where(shifts, _ROUNDING, -_ROUNDING)
    shows = (east[:, None] + shifts > margins - 180) & (west[:, None] + shifts < 180 - margins)
    # A hole may be a whole turn away from its shell, so each copy of a shell takes every copy of its holes.
    is_shell, same_shift = rings.is_shell, np.eye(len(shifts), dtype=bool)
    belongs = shows[is_shell][rings.polygons, :, None] & shows[:, None, :] & (same_shift | ~is_shell[:, None, None])
    numbers, shell_shifts, own_shifts = belongs.nonzero()
    copies, polygons = np.unique(rings.polygons[numbers] * len(shifts) + shell_shifts, return_inverse=True)
    order = np.argsort(polygons, kind="stable")
    folded = rings.take(numbers[order])._replace(polygons=polygons[order])
    folded.degrees[:, 0] += np.repeat(shifts[own_shifts[order]], folded.lengths)
    return folded, copies // len(shifts)
