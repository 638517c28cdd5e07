"""One bit for every cell of a planet, with memory only for the chunks that need it."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, Self

import numpy as np

from terrasweep.grid import (
    BLOCK,
    BLOCKS_ACROSS_CHUNK,
    BLOCKS_IN_CHUNK,
    CHUNK,
    KEY_COLUMN,
    KEY_SHIFT,
    Cell,
    ChunkKey,
    Grid,
    chunk_at,
)
from terrasweep.kernels.bands import pack_band
from terrasweep.kernels.bits import ALL, EMPTY_SLOT, FULL_SLOT, Bytes, Keys, PlaneArrays, Slots, Words

_SHARED_SLOTS = FULL_SLOT + 1
_FIRST_IN_CHUNK = ~np.uint32((BLOCKS_ACROSS_CHUNK - 1) << KEY_SHIFT | BLOCKS_ACROSS_CHUNK - 1)
"""Turns a block's key into that of its chunk's first block."""
_BLOCKS_ACROSS = np.arange(BLOCKS_ACROSS_CHUNK, dtype=np.uint32)
_BLOCKS_OF_FIRST_CHUNK: Keys = np.bitwise_or.outer(_BLOCKS_ACROSS << KEY_SHIFT, _BLOCKS_ACROSS).ravel()


def locate_blocks(keys: Keys) -> tuple[Keys, Keys, Keys]:
    """Returns, for each block, its chunk's row and column and its place in the chunk."""
    block_y, block_x = keys >> KEY_SHIFT, keys & KEY_COLUMN
    within = BLOCKS_ACROSS_CHUNK - 1
    places = (block_y & within) * BLOCKS_ACROSS_CHUNK + (block_x & within)
    return block_y // BLOCKS_ACROSS_CHUNK, block_x // BLOCKS_ACROSS_CHUNK, places


def distinct(keys: Keys) -> Keys:
    """Returns each key once, sorted. `np.unique` hashes first, which took a tenth of a large flood's time."""
    if len(keys) < 2:
        return keys
    keys = np.sort(keys)
    is_first = np.ones(len(keys), bool)
    is_first[1:] = keys[1:] != keys[:-1]
    return keys.compress(is_first)


def chunks_of(keys: Keys) -> list[ChunkKey]:
    """Returns the chunks that hold these blocks, each once."""
    firsts = distinct(np.asarray(keys, np.uint32) & _FIRST_IN_CHUNK).tolist()
    return [chunk_at((key & KEY_COLUMN) * BLOCK, (key >> KEY_SHIFT) * BLOCK) for key in firsts]


def blocks_of(chunk: ChunkKey) -> Keys:
    """Returns the keys of a chunk's blocks, in the order of its words."""
    return _BLOCKS_OF_FIRST_CHUNK + np.uint32(chunk.first_cell.block_key)


class ChunkRow(NamedTuple):
    """One row of a plane's chunks, with slots as if it were the first."""

    slots: Slots
    words: Words
    """Those of its mixed chunks."""
    cells: int

    @classmethod
    def of_band(cls, band: Bytes) -> Self:
        slots = np.empty(band.shape[1] * 8 // CHUNK, np.int32)
        words = np.empty((_SHARED_SLOTS + len(slots), BLOCKS_IN_CHUNK), np.uint64)
        used, cells = pack_band(band.view(np.uint64), band, slots, words, _SHARED_SLOTS)
        return cls(slots, words[_SHARED_SLOTS:used].copy(), cells)


def _joined_in_turn(parts: Iterable[Words]) -> Words:
    words = bytearray()  # It grows in place, and touching fresh memory is a third of the work.
    for part in parts:
        words += part.data
    return np.frombuffer(words, np.uint64).reshape(-1, BLOCKS_IN_CHUNK)


class Plane:
    """A bit for each cell. `terrasweep.kernels.bits` has the layout of `slots` and `words`."""

    def __init__(self, grid: Grid) -> None:
        self.slots = np.full((grid.chunks_down, grid.chunks_across), EMPTY_SLOT, np.int32)
        self.words: Words = np.zeros((_SHARED_SLOTS, BLOCKS_IN_CHUNK), np.uint64)
        self.words[FULL_SLOT] = ALL
        self._used = _SHARED_SLOTS

    @classmethod
    def from_rows(cls, grid: Grid, rows: Iterable[ChunkRow]) -> tuple[Self, int]:
        """Builds a plane from each row of chunks in turn, and counts its set bits.

        A list is joined faster, as its size is known. Other rows are taken one at a time, which halves the memory.
        """
        plane, total = cls(grid), 0

        def all_words() -> Iterator[Words]:
            nonlocal total
            yield plane.words
            for slots, row in zip(plane.slots, rows, strict=True):
                slots[:] = np.where(row.slots < _SHARED_SLOTS, row.slots, row.slots + plane._used - _SHARED_SLOTS)
                plane._used += len(row.words)
                total += row.cells
                yield row.words

        plane.words = np.concatenate(list(all_words())) if isinstance(rows, list) else _joined_in_turn(all_words())
        return plane, total

    def bands(self) -> Iterator[Bytes]:
        for slots in self.slots:
            blocks = self.words[slots].view(np.uint8).reshape(-1, BLOCKS_ACROSS_CHUNK, BLOCKS_ACROSS_CHUNK, BLOCK)
            yield blocks.transpose(1, 3, 0, 2).reshape(CHUNK, -1)

    @property
    def arrays(self) -> PlaneArrays:
        """The plane as kernels take it. Good for one call, as growing the plane replaces the words."""
        return self.slots, self.words

    @property
    def nbytes(self) -> int:
        return self.slots.nbytes + self.words.nbytes

    def chunks(self) -> list[ChunkKey]:
        """Returns the chunks that may have a bit set."""
        return [ChunkKey(x, y) for y, x in np.argwhere(self.slots > EMPTY_SLOT).tolist()]

    def may_have(self, chunk: ChunkKey) -> bool:
        return bool(self.slots.item(chunk.y, chunk.x) > EMPTY_SLOT)

    def chunk(self, chunk: ChunkKey) -> Words:
        """Returns a chunk's words, only to read: other chunks may share them."""
        words: Words = self.words[self.slots.item(chunk.y, chunk.x)]
        return words

    def own_chunk(self, chunk: ChunkKey) -> Words:
        """Returns a chunk's words to write to, making room if it was empty. It must not be a shared full chunk."""
        if self.slots.item(chunk.y, chunk.x) <= EMPTY_SLOT:
            if self._used == len(self.words):
                full, self.words = self.words, np.zeros((2 * self._used, BLOCKS_IN_CHUNK), np.uint64)
                self.words[: self._used] = full
            self.slots[chunk.y, chunk.x] = self._used
            self._used += 1
        return self.chunk(chunk)

    def set_chunk(self, chunk: ChunkKey, words: Words) -> None:
        if words.any() or self.slots[chunk.y, chunk.x] != EMPTY_SLOT:
            self.own_chunk(chunk)[:] = words

    def blocks(self, keys: Keys) -> Words:
        chunk_y, chunk_x, places = locate_blocks(keys)
        # `take` is twice as fast as indexing by rows and columns.
        slots = self.slots.take(chunk_y * self.slots.shape[1] + chunk_x)
        return self.words.take(slots * BLOCKS_IN_CHUNK + places)

    def set_blocks(self, keys: Keys, words: Words) -> None:
        for chunk in chunks_of(keys[words != 0]):
            self.own_chunk(chunk)
        chunk_y, chunk_x, places = locate_blocks(keys)
        # Whatever still falls on the shared empty slot is zero.
        self.words[self.slots[chunk_y, chunk_x], places] = words

    def has(self, cell: Cell) -> bool:
        slot = self.slots.item(cell.y // CHUNK, cell.x // CHUNK)
        return bool(self.words.item(slot, cell.block_in_chunk) & cell.bit)

    def toggle(self, cell: Cell) -> None:
        if (slot := self.slots.item(cell.y // CHUNK, cell.x // CHUNK)) <= EMPTY_SLOT:
            self.own_chunk(cell.chunk)
            slot = self.slots.item(cell.y // CHUNK, cell.x // CHUNK)
        block = cell.block_in_chunk
        self.words[slot, block] = self.words.item(slot, block) ^ cell.bit

    def toggle_blocks(self, keys: Keys, words: Words) -> None:
        """Flips bits in blocks, of chunks that already have their own words. A key may come more than once."""
        chunk_y, chunk_x, places = locate_blocks(keys)
        np.bitwise_xor.at(self.words, (self.slots[chunk_y, chunk_x], places), words)
