"""Packs a chunk as its difference from a guess that the land and the mines give. `docs/formats.md` has the layouts."""

import zlib
from collections.abc import Sequence
from enum import IntEnum
from typing import Final

import numpy as np

from terrasweep.grid import BLOCKS_ACROSS_CHUNK, BLOCKS_IN_CHUNK, ChunkKey, TileKey
from terrasweep.kernels.bits import ACROSS_COLUMNS, ACROSS_ROWS, EAST_COLUMN, ONE, ONE_ROW, WEST_COLUMN, Words
from terrasweep.world.generators import Generator
from terrasweep.world.land import LandMask
from terrasweep.world.state import ChunkState

_CHECKSUM_BYTES: Final = 4
_WORDS: Final = 2 * BLOCKS_IN_CHUNK
_HEADER_BYTES: Final = _CHECKSUM_BYTES + 2 * _WORDS // 8
_PACKED_AT_ONCE: Final = 16
"""Enough to share numpy's cost for a call, and few enough to stay in the processor's cache."""


class _Layout(IntEnum):
    """A blob's first byte. Saved chunks rest on each layout's guess, so another guess takes another number."""

    SOLVED = 1
    FLOODED = 2


class OtherMinesError(ValueError):
    """A chunk's blob is whole, but its world's land, seed or densities are not those that it was saved with."""


class ChunkPacker:
    """Packs and unpacks the chunks of one world, in any thread.

    The guesses leave out the first dig's safe zone, so a chunk reads the same before that dig and after it.
    """

    def __init__(self, land: LandMask, generator: Generator) -> None:
        self._land = land
        self._generator = generator

    def pack(self, keys: Sequence[ChunkKey], states: Sequence[ChunkState]) -> list[bytes]:
        if self._generator.IS_SECRET:  # Such mines are slow to lay, and a server has few such worlds.
            return [_deflate(np.array(state, "<u8").tobytes()) for state in states]
        batches = (slice(start, start + _PACKED_AT_ONCE) for start in range(0, len(keys), _PACKED_AT_ONCE))
        return [blob for batch in batches for blob in self._pack_differences(keys[batch], states[batch])]

    def unpack(self, key: ChunkKey, blob: bytes) -> ChunkState:
        """Returns the very cells that were packed, or raises."""
        if not self._land.grid.has_tile(TileKey(0, *key)):
            raise ValueError("a chunk is off the map")
        if blob[0] not in (_Layout.SOLVED, _Layout.FLOODED):  # No zlib stream begins with those.
            return ChunkState(*np.frombuffer(zlib.decompress(blob), "<u8").reshape(2, BLOCKS_IN_CHUNK))
        body = zlib.decompress(blob[1:])
        bits = np.unpackbits(np.frombuffer(body[_CHECKSUM_BYTES:_HEADER_BYTES], np.uint8), bitorder="little")
        is_guessed, differs = bits.view(bool).reshape(2, 2, BLOCKS_IN_CHUNK)
        planes = self._solved([key])[0]
        if blob[0] == _Layout.FLOODED:
            planes[0] = _flooded(*planes)
        planes[~is_guessed] = 0
        planes[differs] ^= np.frombuffer(body, "<u8", offset=_HEADER_BYTES)
        if _checksum(planes) != body[:_CHECKSUM_BYTES]:
            raise OtherMinesError("its land and seed lay other mines than it was saved with")
        return ChunkState(*planes)

    def _pack_differences(self, keys: Sequence[ChunkKey], states: Sequence[ChunkState]) -> list[bytes]:
        planes, guesses = np.array(states, np.uint64), self._solved(keys)
        opened, safe = planes[:, 0], guesses[:, 0]
        flooded = _flooded(safe, guesses[:, 1])
        is_flooded = np.count_nonzero(opened == flooded, axis=1) > np.count_nonzero(opened == safe, axis=1)
        safe[is_flooded] = flooded[is_flooded]
        is_guessed = np.bitwise_count(planes ^ guesses) <= np.bitwise_count(planes)
        differences = planes ^ guesses * is_guessed
        differs = differences != 0
        bits = np.packbits(np.hstack((is_guessed, differs)), axis=-1, bitorder="little")
        return [
            bytes([_Layout.FLOODED if is_flooded[n] else _Layout.SOLVED])
            + _deflate(_checksum(planes[n]) + bits[n].tobytes() + differences[n][differs[n]].astype("<u8").tobytes())
            for n in range(len(keys))
        ]

    def _solved(self, keys: Sequence[ChunkKey]) -> Words:
        """Returns each chunk's two planes as they are once it is solved: its safe cells, and its mines."""
        planes = np.empty((len(keys), 2, BLOCKS_IN_CHUNK), np.uint64)
        for key, (safe, mines) in zip(keys, planes, strict=True):
            self._generator.lay_mines(key, mines)
            np.bitwise_xor(self._land.plane.chunk(key), mines, out=safe)
        return planes


def _flooded(safe: Words, mines: Words) -> Words:
    """Returns the cells that floods open: each zero and its neighbours. It looks at no other chunk."""
    return safe & _with_neighbours(safe & ~_with_neighbours(mines))


def _with_neighbours(cells: Words) -> Words:
    blocks = cells.reshape(-1, BLOCKS_ACROSS_CHUNK, BLOCKS_ACROSS_CHUNK)
    wide = blocks | (blocks << ONE) & ~WEST_COLUMN | (blocks >> ONE) & ~EAST_COLUMN
    wide[..., 1:] |= (blocks[..., :-1] >> ACROSS_COLUMNS) & WEST_COLUMN
    wide[..., :-1] |= (blocks[..., 1:] << ACROSS_COLUMNS) & EAST_COLUMN
    grown = wide | wide << ONE_ROW | wide >> ONE_ROW
    grown[:, 1:] |= wide[:, :-1] >> ACROSS_ROWS
    grown[:, :-1] |= wide[:, 1:] << ACROSS_ROWS
    return np.asarray(grown.reshape(cells.shape), np.uint64)


def _checksum(planes: Words) -> bytes:
    return zlib.crc32(planes.astype("<u8", copy=False).data).to_bytes(_CHECKSUM_BYTES, "little")


def _deflate(data: bytes) -> bytes:
    compressor = zlib.compressobj(1, strategy=zlib.Z_RLE)
    return compressor.compress(data) + compressor.flush()
