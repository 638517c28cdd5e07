"""Sorts rings into polygons, where a file does not say which belong together, or says what cannot be."""

from collections import Counter
from collections.abc import Sequence
from enum import Enum, auto
from typing import Final, TypeAlias

import numpy as np
import shapely
from numpy.typing import NDArray

from terrasweep.kernels.scanline import Integers, Points
from terrasweep.landbuild.rings import Rings, signed_area

_TOUCHING: Final = 1e-4
"""How far outside its shell rounding may leave a hole that touches it."""


class Winding(Enum):
    """In a shapefile or Esri JSON a hole runs anticlockwise. This is what a clockwise ring in a clockwise ring is."""

    LAND = "land"
    HOLES = "holes"


class Doubt(Enum):
    WOUND_AS_LAND = auto()
    """A ring inside the land of another, and wound the same way."""
    IN_SEVERAL_SHELLS = auto()
    """A hole where two parts of a feature overlap."""
    OUTSIDE_ITS_SHELL = auto()
    """A polygon with a hole that is not in it."""


Doubts: TypeAlias = Counter[Doubt]


def nest(rings: Rings, jumped: Integers, winding: Winding | None) -> tuple[Rings, Integers, Doubts]:
    """Returns the rings as true polygons, the old number of each shell, and what had to be guessed.

    `jumped` has the rings that stepped over the date line. Their writer cannot have known which way they run.
    """
    homes, doubts = np.searchsorted(rings.polygons, rings.polygons), Doubts()
    counts = np.bincount(rings.polygons)
    has_jumped = np.isin(np.arange(len(homes)), jumped)
    for first, count in zip((counts.cumsum() - counts)[counts > 1].tolist(), counts[counts > 1].tolist(), strict=True):
        group = _Group([rings.ring(number) for number in range(first, first + count)])
        if winding:
            homes[first : first + count] = first + group.homes(has_jumped[first : first + count], winding, doubts)
        elif not all(map(group.may_be_hole, range(1, count))):
            doubts[Doubt.OUTSIDE_ITS_SHELL] += 1
            homes[first : first + count] = first + group.homes(np.ones(count, bool), Winding.HOLES, Doubts())
    shells, polygons = np.unique(homes, return_inverse=True)
    order = np.lexsort((homes != np.arange(len(homes)), polygons))
    nested = rings._replace(polygons=polygons)
    return nested.take(order) if (np.diff(order) != 1).any() else nested, shells, doubts


class _Group:
    """The rings of one feature. They are compared by their vertices, as GEOS will not compare twisted rings."""

    def __init__(self, outlines: Sequence[Points]) -> None:
        self._outlines = outlines
        self._shapes = np.array([shapely.Polygon(outline) for outline in outlines])
        self._areas = np.array([signed_area(outline) for outline in outlines])
        shapely.prepare(self._shapes)
        # Past the date line, a hole may be whole turns away from its shell.
        west, _, east, _ = shapely.total_bounds(self._shapes)
        turns = int((east - west) // 360) + 1 if max(-west, east) > 180 + _TOUCHING else 0
        self._shifts = 360 * np.arange(-turns, turns + 1)[:, None]

    def homes(self, is_unwound: NDArray[np.bool_], winding: Winding, doubts: Doubts) -> Integers:
        """Returns for each ring its shell, which for a shell is itself. The larger rings are settled first."""
        sizes, homes = np.abs(self._areas), np.arange(len(self._areas))
        is_clockwise, is_anticlockwise = (self._areas <= 0) & ~is_unwound, (self._areas > 0) & ~is_unwound
        larger = self._larger_neighbours(sizes)
        for ring in sorted(larger, key=lambda ring: -sizes[ring]):
            holders = [other for other in larger[ring] if self._holds(other, ring)]
            holed = {homes[other] for other in holders if homes[other] != other}
            shells = [other for other in holders if homes[other] == other and other not in holed]
            if is_clockwise[ring] and winding == Winding.LAND:
                # Only a shell that runs the wrong way can have a clockwise hole.
                others = [shell for shell in shells if not is_clockwise[shell]]
                doubts[Doubt.WOUND_AS_LAND] += bool(shells and not others)
                shells = others
            if is_anticlockwise[ring] and not shells:
                # A hole is still one if it lies in another hole, or sticks out of its shell.
                near = [other for other in larger[ring] if homes[other] == other and is_clockwise[other]]
                shells = [other for other in near if self._mostly_holds(other, ring)][:1]
            if shells:
                doubts[Doubt.IN_SEVERAL_SHELLS] += len(shells) > 1
                # Writers put a hole after its shell.
                homes[ring] = max((shell for shell in shells if shell < ring), default=min(shells))
        return homes

    def may_be_hole(self, ring: int) -> bool:
        """Whether a ring is neither apart from the first nor around it, as Antarctica's coast is in D3's maps."""
        if abs(self._areas[ring]) > abs(self._areas[0]) and self._holds(ring, 0):
            return False
        return bool(shapely.intersects_xy(self._shapes[0], *self._vertices(ring)).any())

    def _larger_neighbours(self, sizes: Points) -> dict[int, list[int]]:
        """Returns, for each ring whose box meets those of larger rings, those rings."""
        tree, found = shapely.STRtree(self._shapes), dict[int, set[int]]()
        west, south, east, north = shapely.bounds(self._shapes).T
        for shift in self._shifts:
            pairs = tree.query(shapely.box(west + shift, south, east + shift, north))
            for inner, outer in pairs[:, sizes[pairs[0]] < sizes[pairs[1]]].T.tolist():
                found.setdefault(inner, set()).add(outer)
        return {inner: sorted(outers) for inner, outers in found.items()}

    def _vertices(self, ring: int) -> tuple[Points, Points]:
        """Returns a ring's longitudes, in a row for each turn that it may be off by, and its latitudes."""
        return self._outlines[ring][:, 0] + self._shifts, self._outlines[ring][:, 1]

    def _holds(self, outer: int, inner: int) -> bool:
        xs, y = self._vertices(inner)
        is_out = ~shapely.intersects_xy(self._shapes[outer], xs, y).any(axis=0)
        if is_out.all():
            return False
        strays = shapely.points(xs[:, is_out], y[is_out])
        return bool(shapely.dwithin(self._shapes[outer], strays, _TOUCHING).any(axis=0).all())

    def _mostly_holds(self, outer: int, inner: int) -> bool:
        xs, y = self._vertices(inner)
        return bool(shapely.contains_xy(self._shapes[outer], xs[:, 1:], y[1:]).any(axis=0).mean() >= 0.5)
