"""Mines and chests from a seed.

`hash32` has the constants of Chris Wellons's `lowbias32`, and the chests' mixer those of Austin Appleby's
MurmurHash3. Both are in the public domain.
"""

from typing import Final, TypeAlias

from numpy import int64, uint32, uint64
from numpy.typing import NDArray

from terrasweep.grid import BLOCK, BLOCKS_ACROSS_CHUNK, BLOCKS_IN_CHUNK, CHUNK, KEY_SHIFT
from terrasweep.kernels.atlas import ONE_REGION_ROW, AtlasArrays, Totals, count_in_chunk, first_part, region_of, slot_at
from terrasweep.kernels.bits import EMPTY_SLOT, NO_CHEST, NONE, ONE, Bytes, PlaneArrays, Words, first_bit
from terrasweep.kernels.jit import inline, kernel
from terrasweep.regions import TERRAIN_BITS

_ROW_MULTIPLIER: Final = uint32(374761393)
SCRATCH_SHAPE: Final = (3, CHUNK)

Rolls: TypeAlias = NDArray[uint32]
Limits: TypeAlias = NDArray[int64]
"""For each terrain, the least roll that gives no mine."""


@inline
def _fold(value: uint32) -> uint32:
    return uint32(value ^ (value >> uint32(16)))


@inline
def _mix_folded(value: uint32) -> uint32:
    value = uint32(value * uint32(0x7FEB352D))
    value = uint32(value ^ (value >> uint32(15)))
    return _fold(uint32(value * uint32(0x846CA68B)))


@inline
def hash32(value: uint32) -> uint32:
    return _mix_folded(_fold(uint32(value)))


@inline
def _column_term(x: int) -> uint32:
    # A fold distributes over xor, so the roll's first step is taken once a column and row, not once a cell.
    return _fold(hash32(uint32(x + 1)))


@inline
def _row_term(seed: int, y: int) -> uint32:
    return _fold(uint32(hash32(uint32(uint32(y + 1) * _ROW_MULTIPLIER)) ^ uint32(seed)))


@inline
def mine_roll(seed: int, x: int, y: int) -> uint32:
    return _mix_folded(uint32(_column_term(x) ^ _row_term(seed, y)))


@inline
def _limit_of(atlas: AtlasArrays, part: int, limits: Limits) -> int:
    return limits[atlas[2][uint64(part)] & TERRAIN_BITS]  # type: ignore[no-any-return]


@inline
def _roll_other_terrains(
    seed: int, limits: Limits, atlas: AtlasArrays, part: int, corner: tuple[int, int], land: uint64, mines: uint64
) -> uint64:
    """Mends the mines of a block that was rolled as if it were all of its first terrain, a cell at a time."""
    assumed = max(_limit_of(atlas, part, limits), 1)
    while land != NONE:
        cells, limit = land & atlas[3][uint64(part)], _limit_of(atlas, part, limits)
        land ^= cells
        part += 1
        if limit != assumed:
            mines &= ~cells
            while cells != NONE:
                bit = first_bit(cells)
                mines |= uint64(mine_roll(seed, corner[0] + bit % BLOCK, corner[1] + bit // BLOCK) < limit) << uint64(
                    bit
                )
                cells &= cells - ONE
    return mines


@inline
def _lay_chunk(
    seed: int, limits: Limits, chunk: tuple[int, int], atlas: AtlasArrays, land: Words, mines: Words, scratch: Rolls
) -> None:
    column_terms, columns, highest_rolls = scratch[0], scratch[1], scratch[2]
    origin, slot = (chunk[0] * CHUNK, chunk[1] * CHUNK), slot_at(atlas, chunk[0], chunk[1])
    limit = _limit_of(atlas, first_part(atlas, slot, 0), limits)
    is_mixed = limit == 0
    for other in limits:
        is_mixed |= other != limit and slot[0] != ONE_REGION_ROW
    width = column_terms.shape[0]  # Not the constant, or LLVM unrolls the loops before it can vectorise them.
    for x in range(width):
        column_terms[x], highest_rolls[x] = _column_term(origin[0] + x), limit - 1
    for block_y in range(BLOCKS_ACROSS_CHUNK):
        first = block_y * BLOCKS_ACROSS_CHUNK
        any_land = NONE
        for block in range(first, first + BLOCKS_ACROSS_CHUNK):
            any_land |= land[uint64(block)]
        if any_land == NONE:
            for block in range(first, first + BLOCKS_ACROSS_CHUNK):
                mines[uint64(block)] = NONE
            continue
        for block_x in range(BLOCKS_ACROSS_CHUNK if is_mixed else 0):
            limit = _limit_of(atlas, first_part(atlas, slot, first + block_x), limits)
            for column in range(BLOCK):
                highest_rolls[uint64(block_x * BLOCK + column)] = max(limit, 1) - 1
        # Each column gathers its eight rows, four to a half-word, at the bits they take in a block.
        for half in range(2):
            top = origin[1] + block_y * BLOCK + half * 4
            rows = (
                _row_term(seed, top),
                _row_term(seed, top + 1),
                _row_term(seed, top + 2),
                _row_term(seed, top + 3),
            )
            for x in range(width):
                bits = uint32(0)
                for row in range(4):
                    is_mine = _mix_folded(uint32(column_terms[x] ^ rows[row])) <= highest_rolls[x]
                    bits = uint32(bits | uint32(uint32(is_mine) << uint32(row * BLOCK)))
                columns[x] = bits
            for block_x in range(BLOCKS_ACROSS_CHUNK):
                bits = uint32(0)
                for column in range(BLOCK):
                    bits = uint32(bits | uint32(columns[uint64(block_x * BLOCK + column)] << uint32(column)))
                block = first + block_x
                if half == 0:
                    mines[uint64(block)] = bits
                else:
                    mines[uint64(block)] = (mines[uint64(block)] | uint64(bits) << uint64(32)) & land[uint64(block)]
    for block in range(BLOCKS_IN_CHUNK if is_mixed else 0):
        corner = origin[0] + block % BLOCKS_ACROSS_CHUNK * BLOCK, origin[1] + block // BLOCKS_ACROSS_CHUNK * BLOCK
        part = first_part(atlas, slot, block)
        mines[block] = _roll_other_terrains(seed, limits, atlas, part, corner, land[block], mines[block])


@kernel
def lay_mines(
    seed: int,
    limits: Limits,
    chunks: tuple[int, int, int],
    maps: tuple[PlaneArrays, AtlasArrays],
    mines: Words,
    scratch: Rolls,
    totals: Totals,
) -> None:
    """Sets in `mines` the land cells of a chunk that roll below their terrain's limit, for each chunk in turn.

    `chunks` is a range of their numbers, row by row. Unless `totals` is empty, it gets their mines by region.
    """
    (slots, land), atlas = maps
    for number in range(*chunks):
        x, y = number % slots.shape[1], number // slots.shape[1]
        if len(totals) and slots[y, x] == EMPTY_SLOT:
            continue
        _lay_chunk(seed, limits, (x, y), atlas, land[slots[y, x]], mines, scratch)
        if len(totals):
            count_in_chunk(atlas, slot_at(atlas, x, y), mines, totals)


@inline
def _mix_chest(value: uint32) -> uint32:
    value = uint32(_fold(uint32(value)) * uint32(0x85EBCA6B))
    return _fold(uint32(uint32(value ^ (value >> uint32(13))) * uint32(0xC2B2AE35)))


@kernel
def roll_chests(seed: int, chunk: tuple[int, int], rolls: Rolls) -> None:
    """Rolls once for each block of a chunk."""
    for block in range(len(rolls)):
        block_x = chunk[0] * BLOCKS_ACROSS_CHUNK + block % BLOCKS_ACROSS_CHUNK
        block_y = chunk[1] * BLOCKS_ACROSS_CHUNK + block // BLOCKS_ACROSS_CHUNK
        rolls[block] = _mix_chest(uint32(_mix_chest(uint32((block_y << KEY_SHIFT | block_x) + 1)) ^ uint32(seed)))


@kernel
def place_chests(rolls: Rolls, limits: Rolls, chunk: tuple[int, int], atlas: AtlasArrays, chests: Bytes) -> None:
    """Writes each block's spot for a chest: the cell that its roll picks, if that is below the terrain's limit."""
    slot = slot_at(atlas, chunk[0], chunk[1])
    highest = uint32(0)
    for limit in limits:
        highest = max(highest, limit)
    for block in range(BLOCKS_IN_CHUNK):
        chests[block] = NO_CHEST
        if rolls[block] < highest:
            spot = uint64(rolls[block] & uint32(BLOCK * BLOCK - 1))
            if rolls[block] < limits[region_of(atlas, first_part(atlas, slot, block), ONE << spot) & TERRAIN_BITS]:
                chests[block] = spot + ONE
