"""Plays the moves that the numbers prove, a square at a time.

No step of a proof spans more than 2×2 blocks, so each lies whole in one square. The first row of squares starts a block
past the north pole. A square's key is `row << KEY_SHIFT | column`.
"""

from typing import Final, NamedTuple

import numpy as np
from numpy import uint64
from numpy.typing import NDArray

from terrasweep.grid import BLOCKS_ACROSS_CHUNK, BLOCKS_IN_CHUNK, KEY_SHIFT
from terrasweep.kernels.bits import (
    EMPTY_SLOT,
    NONE,
    ONE,
    Keys,
    PlaneArrays,
    Words,
    first_bit,
    place_of,
    popcount,
    split_key,
    word_at,
)
from terrasweep.kernels.jit import inline, kernel
from terrasweep.kernels.lattice import NO_STALL, STRIDE, as_words, block_in, read, unready_block
from terrasweep.kernels.logic import prove
from terrasweep.kernels.squares import BLOCKS, SIDE, is_empty

MOST_PUSHES: Final = 9
"""The most entries that one square can add to the queue."""
MOST_SQUARES_IN_CHUNK: Final = (BLOCKS_ACROSS_CHUNK // STRIDE + 2) ** 2

# Sets of a square's blocks have a bit for each, row by row.
_EVERY_BLOCK: Final = 0xFFFF
_WEST_BLOCKS: Final = 0x1111
_EAST_BLOCKS: Final = 0x8888
_NORTH_BLOCKS: Final = 0x000F
_SOUTH_BLOCKS: Final = 0xF000


class Planes(NamedTuple):
    land: PlaneArrays
    mines: PlaneArrays
    opened: PlaneArrays
    marked: PlaneArrays
    allowed: PlaneArrays
    """The cells that may be played."""
    proofs: PlaneArrays
    """The mines that pairs proved. Their proofs can lean on each other from square to square, so they are kept."""


class Work(NamedTuple):
    queue: Keys
    is_waiting: NDArray[np.bool_]
    """Whether each square is in the queue, by row and column."""
    unplayed: Words
    """The moves of the first square's round that the last budget did not cover."""
    scratch: Words
    played: Words
    """Gets a row for each block that changes: its key, the cells that opened, and those that gained or lost a flag."""


@inline
def _find_moves(planes: Planes, left: int, top: int, pairs: bool, one_round: bool, scratch: Words) -> tuple[int, int]:
    """Writes to `scratch` the cells to open or flag. Returns the blocks that have some, and those with new proofs."""
    mines, unopened = read(planes.mines, left, top, scratch), ~read(planes.opened, left, top, scratch)
    safe, allowed = read(planes.land, left, top, scratch) & ~mines, read(planes.allowed, left, top, scratch)
    unproven, unflagged = mines & unopened, mines & ~read(planes.marked, left, top, scratch)
    if pairs:
        unproven &= ~read(planes.proofs, left, top, scratch)
    hidden, unproven, by_pairs = prove(safe, safe & unopened, unproven, allowed, pairs, one_round)
    proved = 0
    if not is_empty(by_pairs):
        proved = as_words(by_pairs, scratch)
        for block in range(BLOCKS):
            if scratch[block] != NONE:
                x, y = block_in(planes.land, left, top, block)
                planes.proofs[1][place_of(planes.proofs, x, y)] |= scratch[block]
    return as_words((safe & ~hidden | unflagged & ~unproven) & unopened & allowed, scratch), proved


@inline
def _fit_to_budget(moves: Words, unplayed: Words, budget: int) -> bool:
    """Keeps at most `budget` of a round's moves, and tells whether any are left for later.

    A round that was cut short is finished before the next begins, or a slow wave would run to the north-west.
    """
    is_begun = False
    for block in range(BLOCKS):
        is_begun |= bool(moves[block] & unplayed[block] != NONE)
    is_cut_short = False
    for block in range(BLOCKS):
        due = later = moves[block] & unplayed[block] if is_begun else moves[block]
        while later != NONE and budget > 0:
            later &= later - ONE
            budget -= 1
        moves[block], unplayed[block] = due ^ later, later
        is_cut_short |= bool(later != NONE)
    return is_cut_short


@inline
def _push(work: Work, tail: int, column: int, row: int) -> int:
    if not 0 <= row < work.is_waiting.shape[0] or work.is_waiting[uint64(row), uint64(column)]:
        return tail
    work.queue[uint64(tail)], work.is_waiting[uint64(row), uint64(column)] = row << KEY_SHIFT | column, True
    return tail + 1


@inline
def _wake_neighbours(work: Work, tail: int, column: int, row: int, changed: int) -> int:
    """Queues the squares that share one of the `changed` blocks, and returns the new tail."""
    last = work.is_waiting.shape[1] - 1
    west = (column - 1 if column > 0 else last), _WEST_BLOCKS
    # The planet's width may not be a whole number of strides, so the last square can reach far into the first.
    east = (column + 1, _EAST_BLOCKS) if column < last else (0, _EVERY_BLOCK)
    for other, shared in (west, (column, _EVERY_BLOCK), east):
        if other != column and changed & shared:
            tail = _push(work, tail, other, row)
        if changed & shared & _NORTH_BLOCKS:
            tail = _push(work, tail, other, row - 1)
        if changed & shared & _SOUTH_BLOCKS:
            tail = _push(work, tail, other, row + 1)
    return tail


@kernel
def queue_squares(plane: PlaneArrays, work: Work, tail: int) -> int:
    """Queues the squares that have a cell of a plane, and returns the new tail.

    It goes a chunk at a time, so that the cache of mines holds what the next squares need.
    """
    slots, words = plane
    for chunk_y in range(slots.shape[0]):
        for chunk_x in range(slots.shape[1]):
            slot = slots[chunk_y, chunk_x]
            for block in range(0 if slot == EMPTY_SLOT else BLOCKS_IN_CHUNK):
                if words[slot, block] != NONE:
                    x = chunk_x * BLOCKS_ACROSS_CHUNK + block % BLOCKS_ACROSS_CHUNK
                    y = chunk_y * BLOCKS_ACROSS_CHUNK + block // BLOCKS_ACROSS_CHUNK
                    for column in ((x - 1) // STRIDE if x > 0 else work.is_waiting.shape[1] - 1, x // STRIDE):
                        for row in (y // STRIDE, (y + 1) // STRIDE):
                            tail = _push(work, tail, column, row)
    return tail


@kernel
def play_squares(
    planes: Planes, work: Work, pairs: bool, head: int, tail: int, budget: int
) -> tuple[int, int, int, int, int, int, int]:
    """Works off the squares in `work.queue[head:tail]`, opening or flagging at most `budget` cells.

    A square is played until it is stuck if the budget surely covers that, and otherwise for one round a turn.
    Stops when the budget is met, the queue is empty, an array is full, or it stalls for a chunk that is not ready.
    Returns head, tail, rows of `work.played`, cells opened, flags set, flags lifted, and a block of that chunk.
    """
    rows = opened = flagged = lifted = 0
    moves, stall = work.scratch, NO_STALL
    while head < tail and opened + flagged < budget:
        if tail + MOST_PUSHES > len(work.queue) or rows + BLOCKS > len(work.played):
            break
        column, row = split_key(work.queue[uint64(head)])
        left, top = column * STRIDE, row * STRIDE - 1
        needed = planes.mines, planes.opened, planes.marked, planes.proofs if pairs else planes.opened
        stall = unready_block(planes.land, needed, left, top)
        if stall != NO_STALL:
            break
        one_round = budget - opened - flagged < SIDE * SIDE
        blocks, changed = _find_moves(planes, left, top, pairs, one_round, moves)
        goes_on = one_round and blocks != 0
        if not (one_round and _fit_to_budget(moves, work.unplayed, budget - opened - flagged)):
            head += 1
            work.is_waiting[uint64(row), uint64(column)] = False
        while blocks:
            block = first_bit(uint64(blocks))
            blocks &= blocks - 1
            x, y = block_in(planes.land, left, top, block)
            flags = moves[uint64(block)] & word_at(planes.mines, x, y)
            fresh = moves[uint64(block)] ^ flags
            wrong_flags = fresh & word_at(planes.marked, x, y)
            planes.opened[1][place_of(planes.opened, x, y)] |= fresh
            planes.marked[1][place_of(planes.marked, x, y)] ^= flags | wrong_flags
            note = work.played[uint64(rows)]
            note[0], note[1], note[2] = y << KEY_SHIFT | x, fresh, flags | wrong_flags
            rows += 1
            opened, flagged, lifted = (
                opened + popcount(fresh),
                flagged + popcount(flags),
                lifted + popcount(wrong_flags),
            )
            changed |= (fresh != NONE) << block
        tail = _wake_neighbours(work, tail, column, row, changed)
        if goes_on:
            tail = _push(work, tail, column, row)
    return head, tail, rows, opened, flagged, lifted, stall
