"""The shared world's mines and chests, from a secret key. No number of seen cells tells anything of the others."""

import struct
from typing import ClassVar, Final

import numpy as np
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from numpy.typing import NDArray

from terrasweep.grid import BLOCKS_IN_CHUNK, CHUNK, ChunkKey
from terrasweep.kernels.bits import Words
from terrasweep.regions import PLAINS, TERRAIN_BITS, TERRAINS
from terrasweep.world.generators import Densities, Generator
from terrasweep.world.land import LandMask

KEY_BYTES: Final = 32

_FIRST_COUNTER: Final = struct.Struct(">HHB11x")
"""Where a keystream starts: a chunk's x and y and a purpose, then zeros, so that no two streams overlap."""
_MINES, _CHESTS = range(2)
_ZEROS: Final = memoryview(bytes(4 * CHUNK * CHUNK))


class KeyedGenerator(Generator):
    """Lays secret mines. Rolls are the AES-256-CTR keystream: one for each chunk's mines, and one for its chests."""

    NAME: ClassVar = "aes-ctr/1"
    IS_SECRET: ClassVar = True
    LEAST_CACHED_CHUNKS: ClassVar = 4000  # These are slow to lay, and a crowd digs all over.

    def __init__(self, land: LandMask, key: bytes, densities: Densities) -> None:
        super().__init__(land, densities)
        self._cipher = algorithms.AES256(key)
        self._is_even = len(set(self._limits)) == 1
        self._regions_of_terrains = [land.atlas.every_region & TERRAIN_BITS == terrain for terrain in range(TERRAINS)]

    def lay_mines(self, chunk: ChunkKey, mines: Words) -> None:
        land = self._land.plane.chunk(chunk)
        region = PLAINS if self._is_even else self._land.atlas.sole_region(chunk)
        if region is not None and (limit := self._limits[region & TERRAIN_BITS]):
            self._roll_mines(chunk, limit, land, mines)
            return
        mines[:], some_mines = 0, np.empty_like(mines)
        for limit, regions in zip(self._limits, self._regions_of_terrains, strict=True):
            if limit and (cells := self._land.atlas.select(chunk, land, regions)) is not None:
                self._roll_mines(chunk, limit, cells, some_mines)
                mines |= some_mines

    def _roll_mines(self, chunk: ChunkKey, limit: int, cells: Words, mines: Words) -> None:
        """Overwrites `mines` with those of `cells` that roll below `limit`, which is not 0."""
        is_low = self._rolls(chunk, _MINES, CHUNK * CHUNK) <= limit - 1
        np.bitwise_and(np.packbits(is_low, bitorder="little").view(np.uint64), cells, mines)

    def _roll_chests(self, chunk: ChunkKey) -> NDArray[np.uint32]:
        return self._rolls(chunk, _CHESTS, BLOCKS_IN_CHUNK).copy()

    def _rolls(self, chunk: ChunkKey, purpose: int, count: int) -> NDArray[np.uint32]:
        stream = Cipher(self._cipher, modes.CTR(_FIRST_COUNTER.pack(chunk.x, chunk.y, purpose))).encryptor()
        return np.frombuffer(stream.update(_ZEROS[: 4 * count]), "<u4")
