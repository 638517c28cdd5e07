"""Works out, from the planes, the codes that a player sees."""

from numpy import uint64

from terrasweep.codes import CHEST, DEFUSED, EXPLODED, FLAGGED, HIDDEN, WATER
from terrasweep.grid import BLOCK, CHUNK, KEY_SHIFT
from terrasweep.kernels.bits import (
    BIT_TO_BYTE,
    NO_CHEST,
    NONE,
    ONE,
    Bytes,
    Keys,
    PlaneArrays,
    Words,
    is_known_around,
    neighbours,
    place_of,
    split_key,
    word_at,
)
from terrasweep.kernels.jit import inline, kernel

_Planes = tuple[PlaneArrays, PlaneArrays, PlaneArrays]
_Nibbles = tuple[uint64, uint64, uint64, uint64]
"""A four-bit number for each cell of a block: the ones, twos, fours and eights."""


@inline
def _increment(numbers: _Nibbles, cells: uint64) -> _Nibbles:
    ones, twos, fours, eights = numbers
    to_twos = ones & cells
    to_fours = twos & to_twos
    return ones ^ cells, twos ^ to_twos, fours ^ to_fours, eights | fours & to_fours


@inline
def _zeros(numbers: _Nibbles) -> uint64:
    ones, twos, fours, eights = numbers
    return ~(ones | twos | fours | eights)


@inline
def _assign(numbers: _Nibbles, cells: uint64, code: int) -> _Nibbles:
    ones, twos, fours, eights = numbers
    return (
        ones | cells if code & 1 else ones & ~cells,
        twos | cells if code & 2 else twos & ~cells,
        fours | cells if code & 4 else fours & ~cells,
        eights | cells if code & 8 else eights & ~cells,
    )


@inline
def _is_ready(planes: _Planes, mines: PlaneArrays, block_x: int, block_y: int) -> bool:
    return bool(word_at(planes[1], block_x, block_y) == NONE or is_known_around(mines, block_x, block_y))


@inline
def _codes_of_block(planes: _Planes, mines: PlaneArrays, chests: Bytes, block_x: int, block_y: int) -> _Nibbles:
    opened, marked = word_at(planes[1], block_x, block_y), word_at(planes[2], block_x, block_y)
    codes = (NONE, NONE, NONE, NONE)
    if opened != NONE:
        for mine_there in neighbours(mines, block_x, block_y):
            codes = _increment(codes, mine_there)
        spot = chests[place_of(mines, block_x, block_y)]
        if spot != NO_CHEST:
            codes = _assign(codes, ONE << uint64(spot - 1) & _zeros(codes) & ~marked, CHEST)
        own_mines = word_at(mines, block_x, block_y)
        codes = _assign(codes, own_mines & ~marked, EXPLODED)
        codes = _assign(codes, own_mines & marked, DEFUSED)
    codes = _assign(codes, ~opened & ~marked, HIDDEN)
    codes = _assign(codes, ~opened & marked, FLAGGED)
    return _assign(codes, ~word_at(planes[0], block_x, block_y), WATER)


@kernel
def block_codes(planes: _Planes, mines: PlaneArrays, chests: Bytes, keys: Keys, start: int, out: Words) -> int:
    """Writes the codes of `keys[i]` to `out[i]`, a byte a cell and a word a row, from `start` on.

    Returns the first `i` whose mines are not in the cache, or the number of keys when all are done.
    """
    for i in range(start, keys.shape[0]):
        block_x, block_y = split_key(keys[i])
        if not _is_ready(planes, mines, block_x, block_y):
            return i
        codes = _codes_of_block(planes, mines, chests, block_x, block_y)
        for row in range(BLOCK):
            eight_codes = NONE
            for weight in range(4):
                bits = codes[weight] >> uint64(row * BLOCK) & uint64(0xFF)
                eight_codes |= BIT_TO_BYTE[bits] << uint64(weight)
            out[i, row] = eight_codes
    return len(keys)


@kernel
def codes_around(planes: _Planes, mines: PlaneArrays, chests: Bytes, centre_x: int, centre_y: int, out: Bytes) -> int:
    """Writes the codes of the 3×3 cells around one. Returns -1, or the key of a block whose mines are not cached."""
    height, width = planes[0][0].shape[0] * CHUNK, planes[0][0].shape[1] * CHUNK
    for i in range(len(out)):
        x, y = (centre_x + i % 3 - 1) % width, centre_y + i // 3 - 1
        out[i] = WATER
        if 0 <= y < height:
            if not _is_ready(planes, mines, x // BLOCK, y // BLOCK):
                return int(y // BLOCK << KEY_SHIFT | x // BLOCK)
            codes, out[i] = _codes_of_block(planes, mines, chests, x // BLOCK, y // BLOCK), 0
            for weight in range(4):
                out[i] |= (codes[weight] >> uint64(y % BLOCK * BLOCK + x % BLOCK) & ONE) << uint64(weight)
    return -1
