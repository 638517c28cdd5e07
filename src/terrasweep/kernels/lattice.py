"""Reads and writes the squares of a plane, for the kernels that work a square at a time.

Squares lie three blocks apart, so each shares its outer blocks with its neighbours, and any 2×2 blocks lie whole in
one. A square is named by the `left` and `top` of its first block, which may lie past the north pole.
"""

from typing import Final

from terrasweep.grid import BLOCKS_ACROSS_CHUNK, KEY_SHIFT
from terrasweep.kernels.bits import EMPTY_SLOT, NONE, PlaneArrays, Words, last_row, place_of, slot_of, word_at
from terrasweep.kernels.jit import inline
from terrasweep.kernels.squares import BLOCKS, BLOCKS_ACROSS, Square, load, store

STRIDE: Final = BLOCKS_ACROSS - 1
NO_STALL: Final = -1


@inline
def block_in(plane: PlaneArrays, left: int, top: int, block: int) -> tuple[int, int]:
    """The column and row of one of a square's blocks, across the date line if need be."""
    x, across = left + block % BLOCKS_ACROSS, plane[0].shape[1] * BLOCKS_ACROSS_CHUNK
    return (x if x < across else x - across), top + block // BLOCKS_ACROSS


@inline
def is_in_one_chunk(left: int, top: int) -> bool:
    return max(left % BLOCKS_ACROSS_CHUNK, top % BLOCKS_ACROSS_CHUNK) <= BLOCKS_ACROSS_CHUNK - BLOCKS_ACROSS


@inline
def _address(plane: PlaneArrays, left: int, top: int) -> int:
    slot, within = place_of(plane, left, top)
    return plane[1][slot, within:].ctypes.data


@inline
def read(plane: PlaneArrays, left: int, top: int, scratch: Words) -> Square:
    if is_in_one_chunk(left, top):
        address, stride = _address(plane, left, top), BLOCKS_ACROSS_CHUNK
    else:
        for block in range(BLOCKS):
            x, y = block_in(plane, left, top, block)
            scratch[block] = word_at(plane, x, y) if 0 <= y <= last_row(plane) else NONE
        address, stride = scratch.ctypes.data, BLOCKS_ACROSS
    return load(address, stride)


@inline
def write(cells: Square, plane: PlaneArrays, left: int, top: int, scratch: Words) -> None:
    """Overwrites a square with cells that include those it had. Each chunk with one must have words of its own."""
    if is_in_one_chunk(left, top):
        store(cells, _address(plane, left, top), BLOCKS_ACROSS_CHUNK)
        return
    store(cells, scratch.ctypes.data, BLOCKS_ACROSS)
    for block in range(BLOCKS):
        if scratch[block] != NONE:
            x, y = block_in(plane, left, top, block)
            plane[1][place_of(plane, x, y)] = scratch[block]


@inline
def as_words(cells: Square, words: Words) -> int:
    """Writes a square as words, and returns the set of blocks that have a cell: a bit for each, row by row."""
    store(cells, words.ctypes.data, BLOCKS_ACROSS)
    blocks = 0
    for block in range(BLOCKS):
        blocks |= (words[block] != NONE) << block
    return blocks


@inline
def unready_block(land: PlaneArrays, needed: tuple[PlaneArrays, ...], left: int, top: int) -> int:
    """The key of a corner of the square whose chunk has land, but no words of its own in one of the `needed` planes."""
    for corner in (0, BLOCKS_ACROSS - 1, BLOCKS - BLOCKS_ACROSS, BLOCKS - 1):
        x, y = block_in(land, left, top, corner)
        if 0 <= y <= last_row(land) and slot_of(land, x, y) != EMPTY_SLOT:
            for plane in needed:
                if slot_of(plane, x, y) <= EMPTY_SLOT:
                    return y << KEY_SHIFT | x
        if is_in_one_chunk(left, top):
            break
    return NO_STALL
