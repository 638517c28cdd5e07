"""Cuts land into plots: uneven pieces of about 40 cells, each connected and in one province.

Districts are made of whole plots, as counties are of parishes. That gives them natural borders, and leaves a fortieth
as many things to share out.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import Final

import numpy as np

from terrasweep.grid import CHUNK, WIDTH_STEP, Cell
from terrasweep.kernels.atlas import Regions
from terrasweep.kernels.bits import Slots
from terrasweep.kernels.plots import CELLS, FACTS, KIND, RUN_X, SUM_X, trace_plots
from terrasweep.kernels.scanline import Integers
from terrasweep.landbuild.districts.noise import Floats, scrambled
from terrasweep.world.land import LandMask

_PLOTS_ACROSS_PATTERN: Final = 80
_MOST_NEIGHBOURS: Final = 10


@dataclass(frozen=True)
class Plots:
    """Columns with a row for each plot. Plot 0 stands for water, and has no cells."""

    width: int
    provinces: Regions
    cells: Slots
    centres: Floats
    """Rows of x and y."""
    anchors: Slots
    """The x and y of one of its cells, near the centre."""
    neighbours: Slots
    bands: list[Slots]
    """For each row of chunks, its runs: the place of a run's first cell in the band, and its plot."""

    def __len__(self) -> int:
        return len(self.cells)

    def at(self, cells: Sequence[Cell]) -> Slots:
        x, y = np.array(cells, np.int32).reshape(-1, 2).T
        plots = np.zeros(len(x), np.int32)
        for chunk_y, runs in enumerate(self.bands):
            here = y // CHUNK == chunk_y
            plots[here] = runs[np.searchsorted(runs[:, 0], y[here] % CHUNK * self.width + x[here], "right") - 1, 1]
        return plots

    def offsets(self, plots: Slots | Integers, origins: Slots | Integers | int) -> Floats:
        """Returns the way from some plots' centres to others', by the shorter way round."""
        offsets: Floats = self.centres.take(plots, axis=0) - self.centres.take(origins, axis=0)
        offsets[..., 0] -= np.rint(offsets[..., 0] / self.width) * self.width
        return offsets

    def runs_of(self, numbers: Slots) -> Slots:
        """Returns the land's runs as (row, start, end, number), given a number for each plot and 0 for water."""
        found = []
        for chunk_y, (places, plots) in enumerate(runs.T for runs in self.bands):
            is_first = (np.diff(numbers[plots], prepend=-1) != 0) | (places % self.width == 0)
            firsts, own = places[is_first], numbers[plots[is_first]]
            rows, starts = np.divmod(firsts, self.width)
            ends = starts + np.diff(firsts, append=CHUNK * self.width)
            found.append(np.column_stack((rows + chunk_y * CHUNK, starts, ends, own))[own > 0].astype(np.int32))
        return np.concatenate(found)


def cut_plots(land: LandMask, province_bands: Iterable[Regions | None]) -> Plots:
    """A band that is None has no land."""
    pattern, above, count, bands = _pattern(), np.zeros(land.width, np.int32), 1, []
    facts, neighbours = (np.zeros((count, columns), np.int32) for columns in (FACTS, _MOST_NEIGHBOURS))
    runs = np.empty((CHUNK * land.width, 2), np.int32)
    for chunk_y, band in enumerate(province_bands):
        if band is None:
            above[:] = 0
            bands.append(np.zeros((1, 2), np.int32))
            continue
        # Room for a plot a cell, of which little is touched.
        if len(facts) < (needed := count + int(np.count_nonzero(band))):
            facts, neighbours = (_lengthened(table[:count], needed * 5 // 4) for table in (facts, neighbours))
        count, run_count = trace_plots(band, chunk_y * CHUNK, pattern, above, (facts, neighbours), count, runs)
        bands.append(runs[:run_count].copy())
    facts, cells = facts[:count], facts[:count, CELLS].copy()
    centres = facts[:, SUM_X : SUM_X + 2] / np.maximum(cells, 1)[:, None]
    provinces, anchors = facts[:, KIND].astype(np.uint16), facts[:, RUN_X:].copy()
    return Plots(land.width, provinces, cells, centres, anchors, neighbours[:count], bands)


def _lengthened(table: Slots, rows: int) -> Slots:
    longer = np.zeros((rows, table.shape[1]), np.int32)
    longer[: len(table)] = table
    return longer


@cache
def _pattern() -> Regions:
    """Returns a square that repeats without a seam, in which each cell has the number of its nearest dot."""
    across = _PLOTS_ACROSS_PATTERN
    y, x = (np.indices((WIDTH_STEP, WIDTH_STEP)) + 0.5) * across / WIDTH_STEP
    dots = scrambled(2 * across * across, 0).reshape(2, -1) * 0.7 + 0.15
    nearest, numbers = np.full(x.shape, np.inf), np.zeros(x.shape, np.uint16)
    for right, down in product((-1, 0, 1), repeat=2):
        column, row = x.astype(int) + right, y.astype(int) + down
        dot = row % across * across + column % across
        # Odd rows are shifted, like bricks, so that plots do not line up in columns.
        distances = (column + dots[0, dot] + row % 2 / 2 - 0.25 - x) ** 2 + (row + dots[1, dot] - y) ** 2
        numbers, nearest = np.where(distances < nearest, dot, numbers), np.minimum(distances, nearest)
    return numbers.astype(np.uint16)
