"""Plays what single numbers prove, a cell at a time, as a careful programmer would in numba.

Each cell keeps count of its undecided neighbours and of the mines among them, so no number is ever read twice in vain:
it goes on the stack once, when it comes to prove something.
"""

import numba
import numpy as np

UNDECIDED, OPEN, FLAGGED, WATER = range(4)
# A cell is 16 bits: the mines left beside it, its undecided neighbours, its state, and whether it is a mine.
_COUNT, _UNDECIDED_SHIFT, _STATE_SHIFT, _MINE_SHIFT = 15, 4, 8, 10


@numba.njit
def prepare(land, mines):
    """Returns the cells of an untouched planet, with a row of water past each pole."""
    height, width = land.shape
    cells = np.full((height + 2, width), WATER << _STATE_SHIFT, np.uint16)
    for y in range(height):
        for x in range(width):
            if land[y, x]:
                cell = np.int64(mines[y, x]) << _MINE_SHIFT
                for near_y in range(max(y - 1, 0), min(y + 2, height)):
                    for near_x in (x - 1, x, x + 1 if x + 1 < width else 0):
                        if land[near_y, near_x] and (near_x != x or near_y != y):
                            cell += (1 << _UNDECIDED_SHIFT) + mines[near_y, near_x]
                cells[y + 1, x] = cell
    return cells


@numba.njit(inline="always")
def _state(cell):
    return cell >> _STATE_SHIFT & 3


@numba.njit(inline="always")
def _proves(cell):
    mines, undecided = cell & _COUNT, cell >> _UNDECIDED_SHIFT & _COUNT
    return (_state(cell) == OPEN) & (undecided > 0) & ((mines == 0) | (mines == undecided))


@numba.njit(inline="always")
def _around(x, y, width):
    west, east = np.uint64(x - 1 if x else width - 1), np.uint64(x + 1 if x + 1 < width else 0)
    north, south, x, y = np.uint64(y - 1), np.uint64(y + 1), np.uint64(x), np.uint64(y)
    return (north, west), (north, x), (north, east), (y, west), (y, east), (south, west), (south, x), (south, east)


@numba.njit(inline="always")
def _decide(cells, stack, top, x, y, is_mine):
    cells[y, x] |= (FLAGGED if is_mine else OPEN) << _STATE_SHIFT
    stack[top] = y << 16 | x
    top += _proves(cells[y, x])
    for near in _around(x, y, cells.shape[1]):
        before = np.int64(cells[near])
        after = before - ((1 << _UNDECIDED_SHIFT) + is_mine) * (_state(before) != WATER)
        cells[near] = after
        stack[top] = np.int64(near[0]) << 16 | np.int64(near[1])
        top += _proves(after) & ~_proves(before)
    return top


@numba.njit
def solve(cells, first_x, first_y):
    """Digs a safe cell and plays on from it. Returns the cells revealed and flagged."""
    stack = np.empty(cells.size, np.uint32)
    top = _decide(cells, stack, 0, first_x, first_y + 1, False)
    revealed, flagged = 1, 0
    while top:
        top -= 1
        x, y = np.int64(stack[top] & 0xFFFF), np.int64(stack[top] >> 16)
        if not _proves(cells[y, x]):
            continue
        are_mines = cells[y, x] & _COUNT > 0
        for near in _around(x, y, cells.shape[1]):
            if _state(cells[near]) == UNDECIDED:
                top = _decide(cells, stack, top, np.int64(near[1]), np.int64(near[0]), are_mines)
                revealed, flagged = revealed + (not are_mines), flagged + are_mines
    return revealed, flagged


def states_of(cells):
    return cells >> _STATE_SHIFT & 3
