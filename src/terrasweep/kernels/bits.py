"""Reads cells and their neighbours from words and planes, 64 cells at a time.

A word is an 8×8 block of cells, with the cell at (column, row) in bit `row * 8 + column`. A plane is one bit
for every cell of a planet: `slots[chunk_y, chunk_x]` names the row of `words` that holds the chunk's 32×32 blocks.
"""

from typing import Any, Final, TypeAlias

import numpy as np
from numba.extending import intrinsic
from numpy import uint64
from numpy.typing import NDArray

from terrasweep.grid import BLOCKS_ACROSS_CHUNK, KEY_COLUMN, KEY_SHIFT
from terrasweep.kernels.jit import inline

Words: TypeAlias = NDArray[np.uint64]
Keys: TypeAlias = NDArray[np.uint32]
Bytes: TypeAlias = NDArray[np.uint8]
Slots: TypeAlias = NDArray[np.int32]
PlaneArrays: TypeAlias = tuple[Slots, Words]
Three: TypeAlias = tuple[uint64, uint64, uint64]

EMPTY_SLOT: Final = 0
"""The row of `words` that all chunks with no bit set share."""
FULL_SLOT: Final = 1
"""The row of `words` that all chunks with every bit set share."""
UNKNOWN_SLOT: Final = -1
"""The slot, in a plane of mines, of a chunk whose mines are not in the cache."""
NO_CHEST: Final = 0
"""The chest byte of a block with no spot for a chest. Any other is one more than the spot's bit."""

NONE: Final = uint64(0)
ONE: Final = uint64(1)
ALL: Final = ~NONE
WEST_COLUMN: Final = uint64(0x0101010101010101)
EAST_COLUMN: Final = uint64(0x8080808080808080)
ACROSS_COLUMNS: Final = uint64(7)
ONE_ROW: Final = uint64(8)
ACROSS_ROWS: Final = uint64(56)
BIT_TO_BYTE: Final = np.unpackbits(np.arange(256, dtype=np.uint8), bitorder="little").view(np.uint64)
"""For each row of eight bits, the same eight as bytes."""

_CHUNK_SHIFT: Final = BLOCKS_ACROSS_CHUNK.bit_length() - 1
_WITHIN_CHUNK: Final = BLOCKS_ACROSS_CHUNK - 1


@intrinsic  # type: ignore[untyped-decorator]
def _llvm_popcount(_typing: Any, word: Any) -> Any:
    return word(word), lambda _context, builder, _signature, arguments: builder.ctpop(arguments[0])


@inline
def popcount(word: uint64) -> int:
    return np.int64(_llvm_popcount(word))  # type: ignore[return-value]


@inline
def first_bit(word: uint64) -> int:
    return popcount(~word & (word - ONE))


@inline
def split_key(key: np.integer[Any]) -> tuple[int, int]:
    signed: Any = np.int64(key)
    return signed & KEY_COLUMN, signed >> KEY_SHIFT


@inline
def slot_of(plane: PlaneArrays, block_x: int, block_y: int) -> np.int32:
    # Unsigned indexes spare numba's check for negative ones.
    slot: np.int32 = plane[0][uint64(block_y >> _CHUNK_SHIFT), uint64(block_x >> _CHUNK_SHIFT)]
    return slot


@inline
def place_of(plane: PlaneArrays, block_x: int, block_y: int) -> tuple[np.uint32, uint64]:
    within = (block_y & _WITHIN_CHUNK) << _CHUNK_SHIFT | block_x & _WITHIN_CHUNK
    return np.uint32(slot_of(plane, block_x, block_y)), uint64(within)


@inline
def word_at(plane: PlaneArrays, block_x: int, block_y: int) -> uint64:
    word: uint64 = plane[1][place_of(plane, block_x, block_y)]
    return word


@inline
def columns_beside(plane: PlaneArrays, block_x: int) -> tuple[int, int]:
    """The block columns to the west and east, across the date line if need be."""
    last = plane[0].shape[1] * BLOCKS_ACROSS_CHUNK - 1
    return (block_x - 1 if block_x > 0 else last), (block_x + 1 if block_x < last else 0)


@inline
def last_row(plane: PlaneArrays) -> int:
    rows: int = plane[0].shape[0] * BLOCKS_ACROSS_CHUNK
    return rows - 1


@inline
def is_known_around(plane: PlaneArrays, block_x: int, block_y: int) -> bool:
    """Whether a block and its eight neighbours can be read. Their corners lie in every chunk they touch."""
    west, east = columns_beside(plane, block_x)
    north, south = max(block_y - 1, 0), min(block_y + 1, last_row(plane))
    northern = min(slot_of(plane, west, north), slot_of(plane, east, north))
    southern = min(slot_of(plane, west, south), slot_of(plane, east, south))
    return bool(min(northern, southern) != UNKNOWN_SLOT)


@inline
def from_west(word: uint64, western: uint64) -> uint64:
    """Gives each cell the bit of the cell to its west."""
    return (word << ONE) & ~WEST_COLUMN | (western >> ACROSS_COLUMNS) & WEST_COLUMN


@inline
def from_east(word: uint64, eastern: uint64) -> uint64:
    return (word >> ONE) & ~EAST_COLUMN | (eastern << ACROSS_COLUMNS) & EAST_COLUMN


@inline
def from_north(word: uint64, northern: uint64) -> uint64:
    return word << ONE_ROW | northern >> ACROSS_ROWS


@inline
def from_south(word: uint64, southern: uint64) -> uint64:
    return word >> ONE_ROW | southern << ACROSS_ROWS


@inline
def _row_around(plane: PlaneArrays, block_x: int, block_y: int) -> Three:
    if block_y < 0 or block_y > last_row(plane):
        return NONE, NONE, NONE
    west, east = columns_beside(plane, block_x)
    return word_at(plane, west, block_y), word_at(plane, block_x, block_y), word_at(plane, east, block_y)


@inline
def _row_at(words: Words, slot: np.uint32, within: uint64) -> Three:
    return words[slot, within - ONE], words[slot, within], words[slot, within + ONE]


@inline
def words_around(plane: PlaneArrays, block_x: int, block_y: int) -> tuple[Three, Three, Three]:
    """A block and its eight neighbours, row by row. Nothing lies past the poles."""
    if (0 < block_x & _WITHIN_CHUNK < _WITHIN_CHUNK) & (0 < block_y & _WITHIN_CHUNK < _WITHIN_CHUNK):
        # Seven blocks in eight have them all in their own chunk, so one slot serves.
        (slot, within), words, down = place_of(plane, block_x, block_y), plane[1], uint64(BLOCKS_ACROSS_CHUNK)
        return _row_at(words, slot, within - down), _row_at(words, slot, within), _row_at(words, slot, within + down)
    north, south = _row_around(plane, block_x, block_y - 1), _row_around(plane, block_x, block_y + 1)
    return north, _row_around(plane, block_x, block_y), south


@inline
def _with_sides(row: Three) -> Three:
    western, word, eastern = row
    return from_west(word, western), word, from_east(word, eastern)


@inline
def neighbours(plane: PlaneArrays, block_x: int, block_y: int) -> tuple[uint64, ...]:
    """Eight words, one for each direction, that give every cell of a block the bit of its neighbour there."""
    northern, middle, southern = words_around(plane, block_x, block_y)
    north_west, north, north_east = _with_sides(northern)
    west, centre, east = _with_sides(middle)
    south_west, south, south_east = _with_sides(southern)
    return (
        from_north(west, north_west),
        from_north(centre, north),
        from_north(east, north_east),
        west,
        east,
        from_south(west, south_west),
        from_south(centre, south),
        from_south(east, south_east),
    )
