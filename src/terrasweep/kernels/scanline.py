"""Fills polygons into bits, by the rule that a cell is inside when its centre is.

Rings arrive as flat arrays: their points, and for each ring its end in those. Each ring is a
polygon of its own until `subtract_parts` cuts the holes. No `fastmath` here: the order of the arithmetic decides cells.
"""

import math
from typing import Final, TypeAlias

import numpy as np
from numpy import uint64
from numpy.typing import NDArray

from terrasweep.kernels.atlas import Regions
from terrasweep.kernels.bits import ALL, NONE, Words
from terrasweep.kernels.jit import inline, kernel

Points: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.int64]
Rows: TypeAlias = NDArray[np.int32]
LaidPoints: TypeAlias = tuple[Points, Points, Rows]
"""Each point's x and y in cells, and the first row whose centre is at or south of it."""
Axis: TypeAlias = tuple[float, int, float]
"""The degrees at which a grid starts, its cells along that axis, and the degrees from there to its end."""

# A crossing is `polygon << 32 | column`, so sorting a row's crossings pairs them up into each polygon's spans.
POLYGON_SHIFT: Final = 32
_COLUMN: Final = (1 << POLYGON_SHIFT) - 1
_SORT_GAPS: Final = (146_305, 36_289, 8_929, 2_161, 505, 109, 19, 5)
_LONG_RUN: Final = 64


@inline
def _first_row_from(y: float, height: int) -> int:
    """The first row whose centre is at or south of `y`. An edge crosses the rows between those of its two ends."""
    return math.ceil(min(max(y - 0.5, 0.0), float(height)))


@kernel
def lay_points(degrees: Points, across: Axis, down: Axis, laid: LaidPoints) -> None:
    """Does the arithmetic of `Grid.to_cells`, in one pass for numpy's six."""
    (west, width, eastward), (north, height, southward), (xs, ys, rows) = across, down, laid
    for i in range(degrees.shape[0]):
        x, y = (degrees[i, 0] - west) * width / eastward, (degrees[i, 1] - north) * height / southward
        xs[i], ys[i], rows[i] = x, y, _first_row_from(y, height)


@kernel
def count_crossings(rows: Rows, ring_ends: Integers, changes: Integers) -> None:
    """Adds to `changes[row]` how many more edges cross that row than the one before."""
    start = 0
    for end in ring_ends:
        for i in range(start + 1, end):  # Many edges cross no row and cancel out, which is cheaper than to guess which.
            last_row, row = rows[uint64(i - 1)], rows[uint64(i)]
            changes[uint64(min(row, last_row))] += 1
            changes[uint64(max(row, last_row))] -= 1
        start = end


@inline
def _list_edges(rows: Rows, start: int, end: int, edges: Integers) -> int:
    """Lists the last points of a ring's edges that cross a row, and counts them. It has no branch to guess wrong."""
    count = 0
    for i in range(start + 1, end):
        edges[uint64(count)] = i
        count += rows[uint64(i - 1)] != rows[uint64(i)]
    return count


@kernel
def place_crossings(
    laid: LaidPoints, ring_ends: Integers, sides: Points, edges: Integers, cursors: Integers, crossings: Integers
) -> None:
    """Writes each row's crossings from `cursors[row]` on, in the order of their rings. `edges` is room for one ring's.

    A ring is laid once for each side of the date line that the grid has. A row of `sides` holds what to add to x there,
    and the columns at which that side starts and ends.
    """
    xs, ys, rows = laid
    for ring in range(ring_ends.shape[0]):
        count = _list_edges(rows, ring_ends[ring - 1] if ring else 0, ring_ends[ring], edges)
        for side in range(sides.shape[0]):
            shift, first_column, last_column = sides[side, 0], sides[side, 1], sides[side, 2]
            for edge in range(count):
                i = edges[edge]
                last_row, this_row = rows[uint64(i - 1)], rows[uint64(i)]
                north, south = uint64(i - (last_row < this_row)), uint64(i - (last_row > this_row))
                x1, y1, x2, y2 = xs[north], ys[north], xs[south], ys[south]
                for row in range(min(last_row, this_row), max(last_row, this_row)):
                    x, cursor = (row + 0.5 - y1) * (x2 - x1) / (y2 - y1) + x1, cursors[uint64(row)]
                    column = min(max(x + shift + 0.5, first_column), last_column)
                    crossings[uint64(cursor)], cursors[uint64(row)] = ring << POLYGON_SHIFT | int(column), cursor + 1


@inline
def _insert_each(values: Integers, start: int, end: int, gap: int) -> None:
    for i in range(start + gap, end):
        value = values[uint64(i)]
        while i - gap >= start and values[uint64(i - gap)] > value:
            values[uint64(i)] = values[uint64(i - gap)]
            i -= gap
        values[uint64(i)] = value


@inline
def _sort(values: Integers, start: int, end: int) -> None:
    """Shell's sort: nearly every run is a handful of values, and a long one is still far from quadratic."""
    if end - start > _LONG_RUN:
        for gap in _SORT_GAPS:
            if gap * 8 <= end - start:
                _insert_each(values, start, end, gap)
    _insert_each(values, start, end, 1)


@inline
def _fill_span(row: Words, start: int, end: int, ink: uint64) -> None:
    if start == end:
        return
    first, last = start >> 6, (end - 1) >> 6
    head, tail = ALL << uint64(start & 63), ALL >> uint64(-end & 63)
    if first == last:
        head = tail = head & tail
    row[first] = row[first] & ~head | ink & head
    for word in range(first + 1, last):
        row[uint64(word)] = ink
    row[last] = row[last] & ~tail | ink & tail


@inline
def _sort_polygon(crossings: Integers, start: int, row_end: int) -> int:
    """Sorts the crossings of the polygon that has the one at `start`, and returns their end."""
    end = start + 2
    while end < row_end and crossings[uint64(end)] >> POLYGON_SHIFT == crossings[uint64(start)] >> POLYGON_SHIFT:
        end += 2
    _sort(crossings, start, end)
    return end


@inline
def _is_first_part(crossing: int, wholes: Integers) -> bool:
    part = crossing >> POLYGON_SHIFT
    return bool(part == 0 or wholes[uint64(part - 1)] != wholes[uint64(part)])


@inline
def _subtract_in_row(crossings: Integers, start: int, end: int, wholes: Integers) -> None:
    """Leaves the bare columns of the spans that only the first part covers, and then empty spans."""
    # Each crossing becomes `column << 1 | rises`. The depth rises into the first part, and out of any other.
    i = start
    while i < end:
        part_end, rises = _sort_polygon(crossings, i, end), int(_is_first_part(crossings[i], wholes))
        for j in range(i, part_end):
            crossings[j] = (crossings[j] & _COLUMN) << 1 | rises
            rises ^= 1
        i = part_end
    _sort(crossings, start, end)
    depth, kept = 0, start
    for i in range(start, end):
        was_inside = depth == 1
        depth += 2 * (crossings[i] & 1) - 1
        if was_inside or depth == 1:
            crossings[kept] = crossings[i] >> 1
            kept += 1
    for i in range(kept, end):
        crossings[i] = 0


@kernel
def subtract_parts(crossings: Integers, row_starts: Integers, wholes: Integers) -> None:
    """Makes the polygons with one number in `wholes` into one: the first of them, less all the others."""
    for row in range(row_starts.shape[0] - 1):
        row_start, row_end = row_starts[row], row_starts[row + 1]
        end = row_start
        while end < row_end:
            start, end = end, end + 2
            if _is_first_part(crossings[uint64(start)], wholes):
                continue
            part = crossings[start] >> POLYGON_SHIFT
            while start > row_start and wholes[crossings[start - 1] >> POLYGON_SHIFT] == wholes[part]:
                start -= 2
            while end < row_end and wholes[crossings[end] >> POLYGON_SHIFT] == wholes[part]:
                end += 2
            _subtract_in_row(crossings, start, end, wholes)
            for i in range(start, end):
                crossings[i] |= part << POLYGON_SHIFT
        for i in range(row_start, row_end):
            crossing = crossings[uint64(i)]
            crossings[uint64(i)] = wholes[uint64(crossing >> POLYGON_SHIFT)] << POLYGON_SHIFT | crossing & _COLUMN


@kernel
def fill_rows(crossings: Integers, row_starts: Integers, band: Words, inside: bool) -> None:
    """Sets the cells inside any polygon to `inside`. Row `r` has the crossings from `row_starts[r]` on."""
    ink = ALL if inside else NONE
    for row in range(band.shape[0]):
        start, row_end = row_starts[row], row_starts[row + 1]
        while start < row_end:
            end = _sort_polygon(crossings, start, row_end)
            for i in range(start, end, 2):
                _fill_span(band[row], crossings[i] & _COLUMN, crossings[i + 1] & _COLUMN, ink)
            start = end


@kernel
def paint_rows(crossings: Integers, row_starts: Integers, band: Regions, inks: Regions, kept_bits: int) -> None:
    """Paints polygons on a band of regions: a cell keeps `kept_bits`, and takes the rest from its polygon's ink."""
    for row in range(band.shape[0]):
        start, row_end = row_starts[row], row_starts[row + 1]
        while start < row_end:
            end = _sort_polygon(crossings, start, row_end)
            ink = inks[crossings[start] >> POLYGON_SHIFT]
            for i in range(start, end, 2):
                for x in range(crossings[i] & _COLUMN, crossings[i + 1] & _COLUMN):
                    band[row, uint64(x)] = band[row, uint64(x)] & kept_bits | ink
            start = end
