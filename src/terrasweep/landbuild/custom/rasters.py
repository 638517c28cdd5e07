"""Small tools for arrays with a number for each cell, in which 0 stands for none."""

from collections.abc import Callable
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from terrasweep.grid import CHUNK, ChunkKey
from terrasweep.kernels.atlas import Regions
from terrasweep.kernels.scanline import Integers

REACH: Final = 16
"""How many cells a number spreads to land that has none, as no two maps draw a coast alike."""
INSIDE: Final = np.s_[REACH:-REACH, REACH:-REACH]
"""An array, less the margin from which numbers spread into it."""


def gather(xs: Integers, ys: Integers, tile_at: Callable[[ChunkKey], NDArray[Any] | None], out: NDArray[Any]) -> None:
    """Copies some columns and rows of a tiled picture to `out`, which stays as it is where there is no tile."""
    across = [(x, np.flatnonzero(xs // CHUNK == x)) for x in np.unique(xs // CHUNK).tolist()]
    for y in np.unique(ys // CHUNK).tolist():
        rows = np.flatnonzero(ys // CHUNK == y)
        for x, columns in across:
            if (tile := tile_at(ChunkKey(x, y))) is not None:
                out[np.ix_(rows, columns)] = tile[ys[rows] % CHUNK][:, xs[columns] % CHUNK]


def spread(numbers: Regions, is_wanted: NDArray[np.bool_]) -> Regions:
    """Returns a copy whose numbers have grown over the zeros, until the wanted cells of `INSIDE` have one."""
    numbers = numbers.copy()
    for _ in range(REACH):
        if numbers[INSIDE][is_wanted].all() or not numbers.any():
            break
        around = np.pad(numbers, 1)
        for neighbours in (around[1:-1, :-2], around[1:-1, 2:], around[:-2, 1:-1], around[2:, 1:-1]):
            np.copyto(numbers, neighbours, where=numbers == 0)
    return numbers


def enlarge(numbers: Regions, xs: NDArray[np.float64], ys: NDArray[np.float64]) -> Regions:
    """Returns the number that most of the four cells around each place have, by nearness. That smooths stairs."""
    columns, rows = xs.astype(np.int64), ys.astype(np.int64)
    east, south = (xs - columns).astype(np.float32), (ys - rows).astype(np.float32)
    corners = [numbers[rows + down][:, columns + across] for down in (0, 1) for across in (0, 1)]
    best: Regions = corners[0]
    row, column = np.nonzero((best != corners[1]) | (best != corners[2]) | (best != corners[3]))
    rivals = np.array([corner[row, column] for corner in corners])
    weights = np.array([down[row] * across[column] for down in (1 - south, south) for across in (1 - east, east)])
    votes = ((rivals[:, None] == rivals) * weights).sum(axis=1) * (rivals > 0)
    best[row, column] = rivals[votes.argmax(axis=0), np.arange(len(row))]
    return best
