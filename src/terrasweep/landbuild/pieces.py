"""Describes countries from their runs: stretches of one row, each given as (row, start, end, country)."""

from collections.abc import Sequence

import numpy as np

from terrasweep.grid import CHUNK, Cell, ChunkKey, Grid
from terrasweep.kernels.bits import Slots
from terrasweep.kernels.scanline import Integers
from terrasweep.world.atlas import Country


def describe_countries(runs: Slots, grid: Grid, names: Sequence[tuple[str, str]]) -> dict[int, Country]:
    """Describes the countries that have a run, by number. Runs come row by row, from west to east."""
    pieces = pieces_of(runs, grid)
    found = {}
    for number in np.unique(runs[:, 3]).tolist():
        is_own = runs[:, 3] == number
        own, own_pieces = runs[is_own].astype(np.int64), np.unique(pieces[is_own], return_inverse=True)[1]
        lengths = own[:, 2] - own[:, 1]
        sizes = np.bincount(own_pieces, lengths)
        largest = own[own_pieces == sizes.argmax()]
        id_, name = names[number - 1]
        found[number] = Country(
            id_, name, int(lengths.sum()), len(sizes), _box(largest, grid), _heart(largest), _chunks(own)
        )
    return found


def pieces_of(runs: Slots, grid: Grid) -> Slots:
    """Returns for each run the first run of its piece. In 32 bits, as a large build's memory peaks here."""
    one, other = np.concatenate((touching_above(runs, grid), _touching_over_date_line(runs, grid)), axis=1)
    is_same_country = runs[one, 3] == runs[other, 3]
    one, other = one[is_same_country], other[is_same_country]
    roots = np.arange(len(runs), dtype=np.int32)
    while (roots[one] != roots[other]).any():
        np.minimum.at(roots, np.maximum(roots[one], roots[other]), np.minimum(roots[one], roots[other]))
        while (roots[roots] != roots).any():
            roots = roots[roots]
    return roots


def touching_above(runs: Slots, grid: Grid) -> Slots:
    """Returns the runs that touch one in the row above, if only at a corner, and under them those others."""
    stride = np.int64(grid.width + 1)
    starts, ends = (runs[:, 0] * stride + runs[:, column] for column in (1, 2))
    firsts = np.searchsorted(ends, starts - stride).astype(np.int32)
    counts = np.searchsorted(starts, ends - stride, "right").astype(np.int32) - firsts
    below = np.repeat(np.arange(len(runs), dtype=np.int32), counts)
    offsets = firsts - counts.cumsum(dtype=np.int32) + counts
    return np.array([below, np.arange(len(below), dtype=np.int32) + offsets[below]])


def _touching_over_date_line(runs: Slots, grid: Grid) -> Slots:
    eastern = {runs.item(run, 0): run for run in np.flatnonzero(runs[:, 2] == grid.width).tolist()}
    pairs = [
        (run, eastern[row])
        for run in np.flatnonzero(runs[:, 1] == 0).tolist()
        for row in range(runs.item(run, 0) - 1, runs.item(run, 0) + 2)
        if row in eastern
    ]
    return np.array(pairs, np.int32).reshape(-1, 2).T


def _box(piece: Integers, grid: Grid) -> tuple[int, int, int, int]:
    # A piece's columns are one stretch around the globe, which begins where a free column is to its west.
    changes = np.bincount(piece[:, 1], minlength=grid.width + 1) - np.bincount(piece[:, 2], minlength=grid.width + 1)
    is_taken = changes.cumsum()[:-1] > 0
    west = int((is_taken & ~np.roll(is_taken, 1)).argmax())
    return west, piece.item(0, 0), int(is_taken.sum()), piece.item(-1, 0) - piece.item(0, 0) + 1


def _heart(piece: Integers) -> Cell:
    """Returns a cell well inside a piece: the middle of a long run that is far from its top and bottom."""
    rows, starts, ends, _ = piece.T
    best = ((ends - starts) * (np.minimum(rows - rows[0], rows[-1] - rows) + 1)).argmax()
    return Cell(int(starts[best] + ends[best] - 1) // 2, int(rows[best]))


def _chunks(runs: Integers) -> list[ChunkKey]:
    spans = np.unique(np.array([runs[:, 0], runs[:, 1], runs[:, 2] - 1]).T // CHUNK, axis=0).tolist()
    return sorted({ChunkKey(x, y) for y, first, last in spans for x in range(first, last + 1)})
