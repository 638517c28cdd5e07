"""The flood, 64 cells an operation."""

from typing import Final

from numpy import uint64

from terrasweep.grid import KEY_SHIFT
from terrasweep.kernels.bits import (
    ACROSS_ROWS,
    EMPTY_SLOT,
    NONE,
    ONE_ROW,
    PlaneArrays,
    Words,
    columns_beside,
    from_east,
    from_west,
    is_known_around,
    last_row,
    neighbours,
    place_of,
    popcount,
    slot_of,
    split_key,
    word_at,
)
from terrasweep.kernels.jit import inline, kernel

MOST_PUSHES: Final = 8
"""The entries that one block can add to the queue."""

_Ground = tuple[PlaneArrays, PlaneArrays, PlaneArrays]


@inline
def _hidden_land(ground: _Ground, block_x: int, block_y: int) -> uint64:
    land, opened, marked = ground
    touched = word_at(opened, block_x, block_y) | word_at(marked, block_x, block_y)
    return word_at(land, block_x, block_y) & ~touched


@inline
def _widen(word: uint64) -> uint64:
    return word | from_west(word, NONE) | from_east(word, NONE)


@inline
def _heighten(word: uint64) -> uint64:
    return word | word << ONE_ROW | word >> ONE_ROW


@inline
def _push(ground: _Ground, queue: Words, tail: int, block_x: int, block_y: int, reached: uint64) -> int:
    if reached == NONE or block_y < 0 or block_y > last_row(ground[0]):
        return tail
    reached &= _hidden_land(ground, block_x, block_y)
    # Writing first and keeping the entry only if it has cells spares a branch that no processor can predict.
    queue[uint64(tail), 0] = block_y << KEY_SHIFT | block_x
    queue[uint64(tail), 1] = reached
    return tail + int(reached != NONE)


@inline
def _spill(ground: _Ground, queue: Words, tail: int, block_x: int, block_y: int, zeros: uint64) -> int:
    """Queues the cells of the eight blocks around that touch one of `zeros`."""
    west, east = columns_beside(ground[0], block_x)
    for column, reached in (
        (block_x, _widen(zeros)),
        (west, from_east(NONE, zeros)),
        (east, from_west(NONE, zeros)),
    ):
        if column != block_x:
            tail = _push(ground, queue, tail, column, block_y, _heighten(reached))
        tail = _push(ground, queue, tail, column, block_y - 1, reached << ACROSS_ROWS)
        tail = _push(ground, queue, tail, column, block_y + 1, reached >> ACROSS_ROWS)
    return tail


@kernel
def spread(
    ground: _Ground, mines: PlaneArrays, queue: Words, head: int, tail: int, budget: int
) -> tuple[int, int, int, bool]:
    """Works off `queue[head:tail]`, whose rows are a block's key and the cells in it that the flood has reached.

    `ground` is the land, opened and marked planes. Each row that is taken keeps the cells that it opened.
    Stops when the budget is met, the queue is empty or its array is full, or it stalls: the block at the head
    needs mines or a chunk of state that only the caller can provide. Returns head, tail, cells opened, stalled.
    """
    opened = ground[1]
    count = 0
    while head < tail and count < budget and tail + MOST_PUSHES <= queue.shape[0]:
        block_x, block_y = split_key(queue[uint64(head), 0])
        hidden = _hidden_land(ground, block_x, block_y)
        fresh = queue[uint64(head), 1] & hidden
        if fresh != NONE:
            if slot_of(opened, block_x, block_y) == EMPTY_SLOT or not is_known_around(mines, block_x, block_y):
                return head, tail, count, True
            numbered = NONE
            for mine_there in neighbours(mines, block_x, block_y):
                numbered |= mine_there
            before = NONE
            while fresh != before:
                before = fresh
                fresh |= _heighten(_widen(fresh & ~numbered)) & hidden
            opened[1][place_of(opened, block_x, block_y)] |= fresh
            count += popcount(fresh)
            tail = _spill(ground, queue, tail, block_x, block_y, fresh & ~numbered)
        queue[uint64(head), 1] = fresh
        head += 1
    return head, tail, count, False
