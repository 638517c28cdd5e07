"""Packs bands into planes. A band is 256 rows of bare bits, as the scanline and the mask file have them."""

from typing import Final

from numpy import uint64

from terrasweep.grid import BLOCK, BLOCKS_ACROSS_CHUNK, CHUNK
from terrasweep.kernels.bits import ALL, EMPTY_SLOT, FULL_SLOT, NONE, Bytes, Slots, Words, popcount
from terrasweep.kernels.jit import inline, kernel

_WORDS_ACROSS_CHUNK: Final = CHUNK // 64


@inline
def _shared_slot(band: Words, chunk_x: int) -> int:
    """The slot that an all-water or all-land chunk shares, and -1 for a mixed one."""
    some, every = NONE, ALL
    for row in range(CHUNK):
        for column in range(_WORDS_ACROSS_CHUNK):
            word = band[row, uint64(chunk_x * _WORDS_ACROSS_CHUNK + column)]
            some |= word
            every &= word
    if some == NONE:
        return EMPTY_SLOT
    return FULL_SLOT if every == ALL else -1


@kernel
def pack_band(band: Words, band_bytes: Bytes, slots: Slots, words: Words, next_slot: int) -> tuple[int, int]:
    """Fills one row of `slots`, giving each mixed chunk the next row of `words`.

    `band` and `band_bytes` are two views of the same memory. Returns the next free slot and the band's set bits.
    """
    count = 0
    for chunk_x in range(slots.shape[0]):
        slot = _shared_slot(band, chunk_x)
        if slot == FULL_SLOT:
            count += CHUNK * CHUNK
        elif slot != EMPTY_SLOT:
            slot = next_slot
            next_slot += 1
            for block_y in range(BLOCKS_ACROSS_CHUNK):
                for block_x in range(BLOCKS_ACROSS_CHUNK):
                    column = uint64(chunk_x * BLOCKS_ACROSS_CHUNK + block_x)
                    word = NONE
                    for row in range(BLOCK):
                        word |= uint64(band_bytes[block_y * BLOCK + row, column]) << uint64(row * BLOCK)
                    words[uint64(slot), block_y * BLOCKS_ACROSS_CHUNK + block_x] = word
                    count += popcount(word)
        slots[chunk_x] = slot
    return next_slot, count
