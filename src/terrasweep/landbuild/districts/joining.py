"""Joins districts that are too small to others: slivers to a neighbour, and specks of islands to what is nearest."""

import heapq
import math
from collections import Counter
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from terrasweep.grid import CHUNK
from terrasweep.kernels.atlas import Regions
from terrasweep.kernels.bits import Slots
from terrasweep.kernels.scanline import Integers
from terrasweep.landbuild.districts.growing import numbered
from terrasweep.landbuild.districts.noise import Floats
from terrasweep.landbuild.districts.plots import Plots

MOST_TOWN_CELLS: Final = 3_000
MOST_EMPTY_CELLS: Final = 20_000

_SLIVER: Final = 150
"""A district with fewer cells may leave its zone, as long as no two large provinces come together."""
_SMALL: Final = 450
"""A district with fewer cells joins a neighbour in its zone."""
_GAP_BETWEEN_TOWNS: Final = 1_000
"""So does empty land with fewer cells."""
_SMALL_AND_EMPTY: Final = 5_000
"""Empty land with fewer cells joins other empty land."""
_CROSSINGS: Final = ((12, 250), (40, 80), (_SLIVER, 25))
"""A district with fewer cells than the first number joins land that is no further away than the second."""
_EMPTY_CROSSINGS: Final = ((12, 250), (40, 120), (400, 50), (2_000, 16))
_OFF_A_COAST: Final = 60
"""The furthest that a speck may lie from a district that is not small, whose players would never think to look."""
_MOST_SPAN: Final = 3 * CHUNK - 32
"""The most between the centres of a district's plots. It is then at most three chunks wide, and so lies in four."""
_MEASURED: Final = 6
"""How many of the districts over the water are measured exactly."""


class Belonging(NamedTuple):
    """What decides which plots may share a district. Each array has a row for each plot."""

    has_town: NDArray[np.bool_]
    countries: Regions
    zones: Regions
    large_provinces: Regions
    """A plot's province, or 0 if that is smaller than a district."""


def join_small(plots: Plots, owners: Slots, belonging: Belonging, *, only_towns: bool) -> Slots:
    """Joins districts, the smallest first, and returns each plot's new owner. An owner is one of its own plots."""
    districts = _Districts(plots, owners, belonging)
    waiting = sorted((cells, number) for number, cells in enumerate(districts.cells.tolist()) if number)
    while waiting:
        cells, number = heapq.heappop(waiting)
        is_small = cells < _SMALL if districts.has_town[number] else cells < _SMALL_AND_EMPTY and not only_towns
        if is_small and cells == districts.cells[number] and (other := districts.partner(number)):
            districts.add(number, other)
            heapq.heappush(waiting, (districts.cells.item(other), other))
    return districts.owners()


class _Districts:
    """Each district's plots and facts while they change, by number. Number 0 is water."""

    def __init__(self, plots: Plots, owners: Slots, belonging: Belonging) -> None:
        order = np.argsort(owners, kind="stable")
        firsts = np.flatnonzero(np.diff(owners[order], prepend=-1))
        self._plots, self._members = plots, np.split(order, firsts[1:])
        self._seeds = owners[order[firsts]]
        self._numbers = numbered(owners)
        self.cells = np.add.reduceat(plots.cells[order], firsts)
        self.has_town = np.logical_or.reduceat(belonging.has_town[order], firsts)
        self._large = np.maximum.reduceat(belonging.large_provinces[order], firsts)
        self._zones, self._countries = belonging.zones[self._seeds], belonging.countries[self._seeds]
        # A district's box is kept as offsets from its seed, which spares it the date line.
        offsets = plots.offsets(order, owners[order])
        self._lows, self._highs = np.minimum.reduceat(offsets, firsts), np.maximum.reduceat(offsets, firsts)
        self._xs, self._ys = plots.centres[self._seeds].T.astype(np.int32, order="C")
        self._by_country = {
            country: np.flatnonzero(self._countries[1:] == country) + 1 for country in set(self._countries.tolist())
        }

    def owners(self) -> Slots:
        return self._seeds[self._numbers]

    def partner(self, number: int) -> int | None:
        """Returns the best district for this one to join, if any will do."""
        edges = Counter(self._numbers[self._plots.neighbours[self._members[number]]].ravel().tolist())
        del edges[0], edges[number]
        near = self._allowed(number, np.array(list(edges), np.int64)).tolist()
        # The longest border makes the roundest whole, and the smallest partner the most even.
        near.sort(key=lambda other: (self._zones[other] != self._zones[number], self.cells[other] / edges[other] ** 2))
        if not near and (not edges or self.cells[number] < _SLIVER):
            near = self._over_water(number)
        return next((other for other in near if np.ptp(self._box(number, other), axis=0).max() <= _MOST_SPAN), None)

    def add(self, number: int, other: int) -> None:
        self._lows[other], self._highs[other] = self._box(number, other)
        self._numbers[self._members[number]] = other
        self._members[other] = np.concatenate((self._members[other], self._members[number]))
        self.cells[other], self.cells[number] = self.cells[other] + self.cells[number], 0
        self.has_town[other] |= self.has_town[number]
        if self._large[number]:
            self._large[other], self._zones[other] = self._large[number], self._zones[number]

    def _allowed(self, number: int, others: Integers) -> Integers:
        """Returns those of the others that this district could join and keep the bounds."""
        cells, has_town = self.cells[number], self.has_town[others] | self.has_town[number]
        fits = (self.cells[others] > 0) & (others != number) & (self._countries[others] == self._countries[number])
        fits &= self.cells[others] + cells <= np.where(has_town, MOST_TOWN_CELLS, MOST_EMPTY_CELLS)
        if cells >= _GAP_BETWEEN_TOWNS:
            fits &= ~has_town
        if cells >= _SLIVER:
            fits &= self._zones[others] == self._zones[number]
        if large := self._large[number]:
            fits &= (self._large[others] == large) | (self._large[others] == 0)
        return others.compress(fits)

    def _over_water(self, number: int) -> list[int]:
        """Returns the districts that this one could join without touching them, best first."""
        crossings = _CROSSINGS if self.has_town[number] else _EMPTY_CROSSINGS
        if not (furthest := next((gap for cells, gap in crossings if self.cells[number] < cells), 0)):
            return []
        others = self._by_country[self._countries.item(number)]
        across, down = np.abs(self._xs[others] - self._xs[number]), np.abs(self._ys[others] - self._ys[number])
        is_close = np.maximum(np.minimum(across, self._plots.width - across), down) <= _MOST_SPAN
        others = self._allowed(number, others[is_close])
        # The gap between two boxes is quick to find, and never more than that between their plots.
        offsets = self._plots.offsets(self._seeds[others], self._seeds[number])
        after, before = self._lows[others] - self._highs[number], self._lows[number] - self._highs[others]
        least = np.maximum(after + offsets, before - offsets).max(axis=1)
        nearest = np.argsort(least, kind="stable")[: min(_MEASURED, np.count_nonzero(least <= furthest))]
        costs = {}
        for other in others[nearest].tolist():
            x, y = self._plots.offsets(self._members[number][:, None], self._members[other][None]).T
            gap, is_large = math.sqrt((x * x + y * y).min()), self.cells.item(other) >= _SMALL
            if gap <= furthest and not (is_large and gap > _OFF_A_COAST):
                # Islands would rather be with islands than with a mainland, and in their own zone than another.
                costs[other] = gap * (1 + is_large / 2 + bool(self._zones[other] != self._zones[number]))
        return sorted(costs, key=costs.__getitem__)

    def _box(self, number: int, other: int) -> Floats:
        """Returns two corners of the box around both, from the other's seed."""
        offset = self._plots.offsets(self._seeds[number], self._seeds[other])
        lows, highs = self._lows[number] + offset, self._highs[number] + offset
        return np.array([np.minimum(self._lows[other], lows), np.maximum(self._highs[other], highs)])
