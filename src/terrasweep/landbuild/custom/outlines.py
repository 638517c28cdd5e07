"""Traces borders and rough shapes from runs: stretches of one row, each given as (row, start, end, number)."""

from collections.abc import Iterator
from typing import Any, Final

import numpy as np
import shapely
from numpy.typing import NDArray

from terrasweep.grid import Grid
from terrasweep.kernels.bits import Slots
from terrasweep.kernels.scanline import Integers
from terrasweep.landbuild.pieces import touching_above

_STAIR: Final = 1.0
"""Simplifying by this many cells turns the cells' stairs into slopes."""
_ROWS_IN_A_SHAPE: Final = 48


def edges_between(runs: Slots, grid: Grid) -> tuple[Integers, Slots]:
    """Returns each straight edge between two runs of different numbers, as its two ends, and those two numbers."""
    rows, starts, ends, numbers = runs.T
    west = np.flatnonzero((rows[:-1] == rows[1:]) & (ends[:-1] == starts[1:]) & (numbers[:-1] != numbers[1:]))
    below, above = touching_above(runs, grid)
    left, right = np.maximum(starts[below], starts[above]), np.minimum(ends[below], ends[above])
    is_edge = (left < right) & (numbers[below] != numbers[above])
    upright = np.column_stack((ends[west], rows[west], ends[west], rows[west] + 1))
    level = np.column_stack((left, rows[below], right, rows[below]))[is_edge]
    sides = np.hstack(([west, west + 1], [below[is_edge], above[is_edge]]))
    return np.vstack((upright, level)).reshape(-1, 2, 2), numbers[sides]


def joined(edges: Integers) -> NDArray[Any]:
    lines = shapely.get_parts(shapely.line_merge(shapely.multilinestrings(np.asarray(shapely.linestrings(edges)))))
    return np.asarray(shapely.simplify(lines, _STAIR))


def shapes_of(runs: Slots, groups: NDArray[np.uint16]) -> Iterator[tuple[int, Any]]:
    """Yields each group of numbers but 0 with a shape that is good enough to fit a name in."""
    owners = groups[runs[:, 3]]
    order = np.argsort(owners, kind="stable")
    found, firsts = np.unique(owners[order], return_index=True)
    for group, own in zip(found.tolist(), np.split(runs[order], firsts[1:]), strict=True):
        if group:
            step = max(len(np.unique(own[:, 0])) // _ROWS_IN_A_SHAPE, 1)
            rows, starts, ends, _ = own[(own[:, 0] - own[0, 0]) % step == 0].T
            yield group, shapely.union_all(shapely.box(starts, rows, ends, rows + step))
