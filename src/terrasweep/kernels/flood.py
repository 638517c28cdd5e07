"""Spreads a flood, 64 cells an operation."""

from typing import Final

from numpy import uint64

from terrasweep.grid import KEY_SHIFT
from terrasweep.kernels.bits import (
    ACROSS_ROWS,
    EMPTY_SLOT,
    NONE,
    ONE_ROW,
    Keys,
    PlaneArrays,
    Three,
    Words,
    columns_beside,
    from_east,
    from_west,
    is_known_around,
    neighbours,
    place_of,
    popcount,
    slot_of,
    split_key,
    word_at,
    words_around,
)
from terrasweep.kernels.jit import inline, kernel

MOST_PUSHES: Final = 16
"""No block or square adds more entries to the queue."""

_HINT_BITS: Final = 13
HINTS: Final = 1 << _HINT_BITS
"""The size of a table from a block's hash to the row where it was last queued. A stale hint does no harm."""
_HINT_SHIFT: Final = uint64(64 - _HINT_BITS)
_HASH_MULTIPLIER: Final = uint64(0x9E3779B97F4A7C15)

Planes = tuple[PlaneArrays, PlaneArrays, PlaneArrays]
"""Land, opened and marked."""


@inline
def hidden_land(planes: Planes, block_x: int, block_y: int) -> uint64:
    land, opened, marked = planes
    touched = word_at(opened, block_x, block_y) | word_at(marked, block_x, block_y)
    return word_at(land, block_x, block_y) & ~touched


@inline
def _widen(word: uint64) -> uint64:
    return word | from_west(word, NONE) | from_east(word, NONE)


@inline
def _heighten(word: uint64) -> uint64:
    return word | word << ONE_ROW | word >> ONE_ROW


@inline
def push(queue: Words, hints: Keys, head: int, tail: int, block_x: int, block_y: int, reached: uint64) -> int:
    """Queues a block's reached cells, and returns the new tail. Joining a waiting entry saves a quarter of visits."""
    if reached == NONE:
        return tail
    key = uint64(block_y << KEY_SHIFT | block_x)
    hint = key * _HASH_MULTIPLIER >> _HINT_SHIFT
    row = hints[hint]
    if head < row < tail and queue[row, 0] == key:
        queue[row, 1] |= reached
        return tail
    queue[uint64(tail), 0], queue[uint64(tail), 1], hints[hint] = key, reached, tail
    return tail + 1


@inline
def _hidden_in_row(land: Three, opened: Three, marked: Three) -> Three:
    return land[0] & ~(opened[0] | marked[0]), land[1] & ~(opened[1] | marked[1]), land[2] & ~(opened[2] | marked[2])


@inline
def _spill(planes: Planes, queue: Words, hints: Keys, head: int, tail: int, x: int, y: int, zeros: uint64) -> int:
    """Queues the hidden cells that touch one of `zeros`, in the eight blocks around block (x, y)."""
    land, opened, marked = words_around(planes[0], x, y), words_around(planes[1], x, y), words_around(planes[2], x, y)
    north = _hidden_in_row(land[0], opened[0], marked[0])
    beside = _hidden_in_row(land[1], opened[1], marked[1])
    south = _hidden_in_row(land[2], opened[2], marked[2])
    west, east = columns_beside(planes[0], x)
    for column, reached, above, level, below in (
        (x, _widen(zeros), north[1], NONE, south[1]),
        (west, from_east(NONE, zeros), north[0], beside[0], south[0]),
        (east, from_west(NONE, zeros), north[2], beside[2], south[2]),
    ):
        if column != x:
            tail = push(queue, hints, head, tail, column, y, _heighten(reached) & level)
        tail = push(queue, hints, head, tail, column, y - 1, reached << ACROSS_ROWS & above)
        tail = push(queue, hints, head, tail, column, y + 1, reached >> ACROSS_ROWS & below)
    return tail


@kernel
def spread(
    planes: Planes, mines: PlaneArrays, queue: Words, hints: Keys, head: int, tail: int, budget: int
) -> tuple[int, int, int, int, bool]:
    """Works off `queue[head:tail]`, whose rows are a block's key and the cells in it that the flood has reached.

    The cells that open are written over the rows that were taken, from the first `head` up to `done`.
    Stops when the budget is met, the queue is empty or its array is full, or it stalls: the block at the head needs
    mines or a chunk of state that only the caller can provide.
    Returns done, head, tail, cells opened, stalled.
    """
    opened = planes[1]
    count, done = 0, head
    while head < tail and count < budget and tail + MOST_PUSHES <= queue.shape[0]:
        block_x, block_y = split_key(queue[uint64(head), 0])
        hidden = hidden_land(planes, block_x, block_y)
        fresh = queue[uint64(head), 1] & hidden
        if fresh != NONE:
            if slot_of(opened, block_x, block_y) == EMPTY_SLOT or not is_known_around(mines, block_x, block_y):
                return done, head, tail, count, True
            numbered = NONE
            for mine_there in neighbours(mines, block_x, block_y):
                numbered |= mine_there
            before = NONE
            while fresh != before:
                before = fresh
                fresh |= _heighten(_widen(fresh & ~numbered)) & hidden
            opened[1][place_of(opened, block_x, block_y)] |= fresh
            count += popcount(fresh)
            tail = _spill(planes, queue, hints, head, tail, block_x, block_y, fresh & ~numbered)
            queue[uint64(done), 0], queue[uint64(done), 1] = queue[uint64(head), 0], fresh
            done += 1
        head += 1
    return done, head, tail, count, False
