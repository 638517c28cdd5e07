"""Plays the moves that the numbers prove, a square at a time.

Squares lie three blocks apart, so each shares its outer blocks with its neighbours, and any 2×2 blocks lie whole in
one. No step of a proof spans more. The first row of squares starts a block past the north pole, where nothing lies.
A square's key is `row << KEY_SHIFT | column`.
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
    UNKNOWN_SLOT,
    Keys,
    PlaneArrays,
    Words,
    first_bit,
    last_row,
    place_of,
    popcount,
    slot_of,
    split_key,
    word_at,
)
from terrasweep.kernels.jit import inline, kernel
from terrasweep.kernels.logic import prove
from terrasweep.kernels.squares import BLOCKS, BLOCKS_ACROSS, SIDE, Square, is_empty, load, store

STRIDE: Final = BLOCKS_ACROSS - 1
MOST_PUSHES: Final = 9
"""The most entries that one square can add to the queue."""
MOST_SQUARES_IN_CHUNK: Final = (BLOCKS_ACROSS_CHUNK // STRIDE + 2) ** 2
NO_STALL: Final = -1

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
def _block_in(plane: PlaneArrays, left: int, top: int, block: int) -> tuple[int, int]:
    """The column and row of one of a square's blocks, across the date line if need be."""
    x, across = left + block % BLOCKS_ACROSS, plane[0].shape[1] * BLOCKS_ACROSS_CHUNK
    return (x if x < across else x - across), top + block // BLOCKS_ACROSS


@inline
def _is_in_one_chunk(left: int, top: int) -> bool:
    return max(left % BLOCKS_ACROSS_CHUNK, top % BLOCKS_ACROSS_CHUNK) <= BLOCKS_ACROSS_CHUNK - BLOCKS_ACROSS


@inline
def _read(plane: PlaneArrays, left: int, top: int, scratch: Words) -> Square:
    if _is_in_one_chunk(left, top):
        slot, within = place_of(plane, left, top)
        address, stride = plane[1][slot, within:].ctypes.data, BLOCKS_ACROSS_CHUNK
    else:
        for block in range(BLOCKS):
            x, y = _block_in(plane, left, top, block)
            scratch[block] = word_at(plane, x, y) if 0 <= y <= last_row(plane) else NONE
        address, stride = scratch.ctypes.data, BLOCKS_ACROSS
    return load(address, stride)


@inline
def _write(cells: Square, words: Words) -> int:
    """Writes a square as words, and returns the set of blocks that have a cell."""
    store(cells, words.ctypes.data)
    blocks = 0
    for block in range(BLOCKS):
        blocks |= (words[block] != NONE) << block
    return blocks


@inline
def _unready_block(planes: Planes, left: int, top: int, pairs: bool) -> int:
    """The key of a corner of the square whose chunk lacks its mines, or words of its own to write to."""
    for corner in (0, BLOCKS_ACROSS - 1, BLOCKS - BLOCKS_ACROSS, BLOCKS - 1):
        x, y = _block_in(planes.land, left, top, corner)
        if 0 <= y <= last_row(planes.land) and slot_of(planes.land, x, y) != EMPTY_SLOT:
            least = min(slot_of(planes.opened, x, y), slot_of(planes.marked, x, y))
            lacks_words = least == EMPTY_SLOT or (pairs and slot_of(planes.proofs, x, y) == EMPTY_SLOT)
            if lacks_words or slot_of(planes.mines, x, y) == UNKNOWN_SLOT:
                return y << KEY_SHIFT | x
        if _is_in_one_chunk(left, top):
            break
    return NO_STALL


@inline
def _find_moves(planes: Planes, left: int, top: int, pairs: bool, one_round: bool, scratch: Words) -> tuple[int, int]:
    """Writes to `scratch` the cells to open or flag. Returns the blocks that have some, and those with new proofs."""
    mines, unopened = _read(planes.mines, left, top, scratch), ~_read(planes.opened, left, top, scratch)
    safe, allowed = _read(planes.land, left, top, scratch) & ~mines, _read(planes.allowed, left, top, scratch)
    unproven, unflagged = mines & unopened, mines & ~_read(planes.marked, left, top, scratch)
    if pairs:
        unproven &= ~_read(planes.proofs, left, top, scratch)
    hidden, unproven, by_pairs = prove(safe, safe & unopened, unproven, allowed, pairs, one_round)
    proved = 0
    if not is_empty(by_pairs):
        proved = _write(by_pairs, scratch)
        for block in range(BLOCKS):
            if scratch[block] != NONE:
                x, y = _block_in(planes.land, left, top, block)
                planes.proofs[1][place_of(planes.proofs, x, y)] |= scratch[block]
    return _write((safe & ~hidden | unflagged & ~unproven) & unopened & allowed, scratch), proved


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
        stall = _unready_block(planes, left, top, pairs)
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
            x, y = _block_in(planes.land, left, top, block)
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
