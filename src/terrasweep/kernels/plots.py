"""Cuts land into plots of a few dozen cells, and grows districts over them. Only the build runs these.

Plot 0 stands for water. A plot's row of `neighbours` lists the plots that share an edge with it, then zeros.
"""

import math
from typing import Final

import numpy as np

from terrasweep.kernels.atlas import Regions
from terrasweep.kernels.bits import Slots
from terrasweep.kernels.jit import inline, kernel
from terrasweep.kernels.scanline import Integers

# The columns of a plot's facts. The last three describe its longest run.
KIND, CELLS, SUM_X, SUM_Y, RUN_LENGTH, RUN_X, RUN_Y = range(7)
FACTS: Final = 7

_PLOT_BITS: Final = 32


@inline
def _list_neighbour(neighbours: Slots, plot: int, other: int) -> None:
    # A full row drops the rest, which only costs a district a way to grow.
    for i in range(neighbours.shape[1]):
        if neighbours[plot, i] == other or neighbours[plot, i] == 0:
            neighbours[plot, i] = other
            return


@inline
def _link(neighbours: Slots, plot: int, other: int) -> None:
    if plot != 0 and other != 0 and plot != other:
        _list_neighbour(neighbours, plot, other)
        _list_neighbour(neighbours, other, plot)


@kernel
def trace_plots(
    kinds: Regions, top: int, pattern: Regions, above: Slots, plots: tuple[Slots, Slots], count: int, runs: Slots
) -> tuple[int, int]:
    """Adds a band's plots to the `count` so far. A plot is connected cells of one kind and one number of `pattern`.

    `kinds` is 0 on water, and `pattern` is a square that repeats, with a power of two for a side. `above` holds the
    plots of the row before. Writes each run as its first cell's place in the band and its plot, and returns the
    counts of plots and runs.
    """
    (facts, neighbours), width, wrap, run_count = plots, kinds.shape[1], pattern.shape[0] - 1, 0
    for row in range(kinds.shape[0]):
        y, start = top + row, 0
        marks, marks_above = pattern[y & wrap], pattern[y - 1 & wrap]
        while start < width:
            kind, mark, end, plot = kinds[row, start], marks[start & wrap], start + 1, 0
            while end < width and kinds[row, end] == kind and (kind == 0 or marks[end & wrap] == mark):
                end += 1
            if kind != 0:
                for x in range(start, end):
                    is_alike = facts[above[x], KIND] == kind and marks_above[x & wrap] == mark
                    if is_alike and facts[above[x], CELLS] > facts[plot, CELLS]:
                        plot = above[x]
                if plot == 0:
                    plot, count = count, count + 1
                _add_run(facts[plot], kind, y, start, end)
                _link(neighbours, plot, above[start - 1] if start else 0)
            last = plot
            for x in range(start, end):
                if above[x] != last:
                    last = above[x]
                    _link(neighbours, plot, last)
                above[x] = plot
            runs[run_count, 0], runs[run_count, 1] = row * width + start, plot
            run_count, start = run_count + 1, end
        _link(neighbours, above[0], above[width - 1])
    return count, run_count


@inline
def _add_run(facts: Slots, kind: int, y: int, start: int, end: int) -> None:
    length = end - start
    facts[KIND] = kind
    facts[CELLS] += length
    facts[SUM_X] += (start + end - 1) * length // 2
    facts[SUM_Y] += y * length
    if length > facts[RUN_LENGTH]:
        facts[RUN_LENGTH], facts[RUN_X], facts[RUN_Y] = length, start + length // 2, y


@inline
def _push(heap: Integers, size: int, key: int) -> int:
    at = size
    while at > 0 and heap[(at - 1) >> 1] > key:
        heap[at], at = heap[(at - 1) >> 1], (at - 1) >> 1
    heap[at] = key
    return size + 1


@inline
def _drop_first(heap: Integers, size: int) -> int:
    key, at, child = heap[size - 1], 0, 1
    while child < size - 1:
        child += heap[child + 1] < heap[child]
        if heap[child] >= key:
            break
        heap[at], at, child = heap[child], child, 2 * child + 1
    heap[at] = key
    return size - 1


@kernel
def sow(
    ground: tuple[Slots, Slots, Regions, int], seeds: Slots, reach: int, claims: tuple[Slots, Slots], heap: Integers
) -> None:
    """Lets each seed in turn claim the plots of its zone that it is nearest to, by paths no longer than `reach`.

    `ground` is the plots' neighbours, places and zones, and the way round the world. `claims` is each plot's seed and
    its distance from that. A seed is its plot, the least distance that it needs from the others, and a head start.
    """
    (neighbours, places, zones, around), (owners, distances) = ground, claims
    for i in range(seeds.shape[0]):
        seed, first = np.int64(seeds[i, 0]), -np.int64(seeds[i, 2])
        if distances[seed] < seeds[i, 1] or distances[seed] <= first:
            continue
        owners[seed], distances[seed] = seed, first
        size = _push(heap, 0, int(first << _PLOT_BITS | seed))
        while size:
            distance, plot = heap[0] >> _PLOT_BITS, heap[0] & (1 << _PLOT_BITS) - 1
            size = _drop_first(heap, size)
            if distance > distances[plot]:
                continue
            for other in neighbours[plot]:
                if other == 0:
                    break
                if zones[other] != zones[seed] or distances[other] <= distance:
                    continue
                dx, dy = abs(places[other, 0] - places[plot, 0]), places[other, 1] - places[plot, 1]
                dx = min(dx, around - dx)
                further = distance + 1 + int(math.sqrt(dx * dx + dy * dy))
                if further < distances[other] and further <= reach:
                    owners[other], distances[other] = seed, further
                    size = _push(heap, size, further << _PLOT_BITS | other)
