"""Grows districts from seeds: each plot goes to the seed that is nearest by land, within its zone."""

from functools import cache
from itertools import product
from typing import Final, NamedTuple

import numpy as np

from terrasweep.grid import WIDTH_STEP
from terrasweep.kernels.atlas import Regions
from terrasweep.kernels.bits import Slots
from terrasweep.kernels.plots import sow
from terrasweep.kernels.scanline import Integers
from terrasweep.landbuild.districts.noise import Floats, scrambled, waves
from terrasweep.landbuild.districts.plots import Plots

_STEPS: Final = 16
"""Distances are whole sixteenths of a cell, so that every machine finds the same."""
_UNCLAIMED: Final = np.iinfo(np.int32).max
_SHUFFLED_TOGETHER: Final = 200_000
"""Plots are tried as seeds in random order, but only so many at a time, as neighbours are then in the cache."""


class Spread(NamedTuple):
    """How districts of one size grow. Lengths are in cells."""

    reach: int
    """The furthest that a plot may lie from its seed."""
    most_cells: int
    bends: tuple[tuple[int, int], ...]
    """The length and height of each wave that bends the ground, so that no border runs straight."""


class Growth:
    """Shares out some of the plots. A district is known by its seed, which is a plot. Lengths are in cells."""

    def __init__(self, plots: Plots, zones: Regions, spread: Spread) -> None:
        """`zones` has each plot's zone, or 0 if it is not to be shared out."""
        self._plots, self._reach, self._most_cells = plots, spread.reach, spread.most_cells
        self._ground = plots.neighbours, _bent(plots.centres, spread), zones, plots.width * _STEPS
        in_order = np.flatnonzero(zones)
        turns = np.arange(len(in_order)) // _SHUFFLED_TOGETHER + scrambled(len(in_order), salt=1)
        self._open = in_order[np.argsort(turns, kind="stable")]
        self._heap = np.empty(plots.neighbours.size, np.int64)  # Room for the worst case, of which little is touched.
        self._owners: Slots = np.zeros(len(plots), np.int32)
        self._distances = np.full(len(plots), _UNCLAIMED, np.int32)

    def sow(self, plots: Slots | Integers, spacing: Integers | int = 0, head_start: Integers | int = 0) -> None:
        """Makes a seed of each plot in turn, unless it is nearer than `spacing` to another."""
        seeds = np.empty((len(plots), 3), np.int32)
        seeds[:, 0], seeds[:, 1], seeds[:, 2] = plots, spacing * _STEPS, head_start * _STEPS
        sow(self._ground, seeds, self._reach * _STEPS, (self._owners, self._distances), self._heap)

    def fill(self) -> None:
        """Sows seeds wherever there is none near, until every plot is claimed."""
        self.sow(self._open, self._reach + 1)

    def even_out(self) -> None:
        """Grows the districts again from their middles, which makes them rounder and more alike."""
        seeds = middles(self._plots, self._owners)
        self._owners[:], self._distances[:] = 0, _UNCLAIMED
        self.sow(seeds)
        self.fill()

    def finish(self) -> Slots:
        """Sows a seed at the far end of each district that is too large, until none is. Returns each plot's seed."""
        cells, plots = self._plots.cells, self._open
        while len(
            plots := plots[np.bincount(self._owners[plots], cells[plots])[self._owners[plots]] > self._most_cells]
        ):
            self.sow(_best_of_each(plots, self._owners[plots], -self._distances[plots].astype(np.float64)))
        return self._owners


@cache
def _shifts(spread: Spread) -> Floats:
    y, x = np.indices((WIDTH_STEP, WIDTH_STEP))
    shifts = np.zeros((WIDTH_STEP, WIDTH_STEP, 2))
    for (length, height), axis in product(spread.bends, (0, 1)):
        shifts[..., axis] += waves(x, y, length, WIDTH_STEP, salt=length + axis) * height
    return shifts


def _bent(centres: Floats, spread: Spread) -> Slots:
    columns, rows = (centres.astype(np.int32) % WIDTH_STEP).T
    return np.array((centres + _shifts(spread)[rows, columns]) * _STEPS, np.int32)


def numbered(owners: Slots) -> Slots:
    """Returns each plot's district as a number from 1, in the order of the owners. Water keeps 0."""
    return np.cumsum(np.bincount(owners) > 0, dtype=np.int32).take(owners) - 1


def _best_of_each(plots: Integers, groups: Slots, costs: Floats) -> Integers:
    """Returns each group's first plot of the least cost, in the order of the groups."""
    least = np.full(groups.max(initial=0) + 1, np.inf)
    np.minimum.at(least, groups, costs)
    is_best = costs == least[groups]
    return plots.compress(is_best).take(np.unique(groups[is_best], return_index=True)[1])


def middles(plots: Plots, owners: Slots, penalties: Floats | None = None) -> Integers:
    """Returns the plot nearest to the centre of each owner's plots. An owner is a plot, or 0 for none."""
    owned = np.flatnonzero(owners)
    groups, cells = owners[owned], plots.cells[owned]
    sizes = np.bincount(groups, cells)[groups]
    x, y = (axis - np.bincount(groups, axis * cells)[groups] / sizes for axis in plots.offsets(owned, groups).T)
    return _best_of_each(owned, groups, np.sqrt(x * x + y * y) + (0 if penalties is None else penalties[owned]))
