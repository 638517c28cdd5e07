"""Spreads a flood a square at a time, which is several times as fast as by blocks but has a rougher front."""

from typing import Final

from numpy import uint64

from terrasweep.grid import BLOCK, BLOCKS_ACROSS_CHUNK
from terrasweep.kernels.bits import NONE, Keys, PlaneArrays, Words, first_bit, split_key
from terrasweep.kernels.flood import Planes, hidden_land, push
from terrasweep.kernels.jit import inline, kernel
from terrasweep.kernels.lattice import NO_STALL, STRIDE, as_words, block_in, read, unready_block, write
from terrasweep.kernels.logic import beside
from terrasweep.kernels.squares import BLOCKS, BLOCKS_ACROSS, SIDE, Square, count_cells, inner_cells, is_empty, load

MOST_CELLS: Final = SIDE * SIDE
"""The most that one square can open."""
_RIM: Final = (0, 1, 2, 3, 7, 11, 15, 14, 13, 12, 8, 4)
"""A square's outer blocks, in an order that queues those of one neighbour together."""


@inline
def _first_block_of_square(cell: int) -> int:
    """Along either axis, where the square starts that has this cell well inside it."""
    return (cell + BLOCK // 2) // (STRIDE * BLOCK) * STRIDE - 1


@inline
def _take_entries(queue: Words, head: int, tail: int, corner: tuple[int, int], across: int, reached: Words) -> int:
    """Gathers in `reached` the first entries of the queue that lie in a square, and returns the new head."""
    for block in range(BLOCKS):
        reached[block] = NONE
    while head < tail:
        x, y = split_key(queue[uint64(head), 0])
        column, row = uint64(x - corner[0] + (across if x < corner[0] else 0)), uint64(y - corner[1])
        if max(column, row) >= BLOCKS_ACROSS:
            break
        reached[row * uint64(BLOCKS_ACROSS) + column] |= queue[uint64(head), 1]
        head += 1
    return head


@inline
def _fill(reached: Square, zeros: Square) -> Square:
    """Returns the reached cells, with all that a flood from them reaches through `zeros`."""
    filled = reached & zeros
    while True:
        before = beside(filled) & zeros
        filled = beside(before) & zeros
        if is_empty(filled & ~before):
            return reached | beside(filled)


@kernel
def surge(
    planes: Planes, mines: PlaneArrays, queue: Words, hints: Keys, head: int, tail: int, budget: int, scratch: Words
) -> tuple[int, int, int, int]:
    """Works off the queue that `spread` takes, while the budget covers a whole square.

    A square opens its inner cells, whose numbers it can see, and queues those that it reaches on its rim.
    Returns head, tail, cells opened, and a block of the chunk that it stalled for.
    """
    land, opened, marked = planes
    count, across = 0, land[0].shape[1] * BLOCKS_ACROSS_CHUNK
    while head < tail and count + MOST_CELLS <= budget and tail + BLOCKS <= queue.shape[0]:
        x, y = split_key(queue[uint64(head), 0])
        fresh = queue[uint64(head), 1] & hidden_land(planes, x, y)
        if fresh == NONE:
            head += 1
            continue
        bit = first_bit(fresh)
        left, top = _first_block_of_square(x * BLOCK + bit % BLOCK), _first_block_of_square(y * BLOCK + bit // BLOCK)
        left += across if left < 0 else 0
        stall = unready_block(land, (mines, opened), left, top)
        if stall != NO_STALL:
            return head, tail, count, stall
        was_open = read(opened, left, top, scratch)
        hidden = read(land, left, top, scratch) & ~(was_open | read(marked, left, top, scratch))
        zeros = hidden & inner_cells() & ~beside(read(mines, left, top, scratch))
        head = _take_entries(queue, head, tail, (left, top), across, scratch)
        reached = _fill(load(scratch.ctypes.data, BLOCKS_ACROSS), zeros) & hidden
        write(was_open | reached & inner_cells(), opened, left, top, scratch)
        count += count_cells(reached & inner_cells())
        if as_words(reached & ~inner_cells(), scratch):
            for block in _RIM:
                x, y = block_in(land, left, top, block)
                tail = push(queue, hints, head - 1, tail, x, y, scratch[block])
    return head, tail, count, NO_STALL
