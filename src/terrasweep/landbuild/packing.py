"""Packs a number for each cell, a row of chunks at a time, into the arrays of a region map."""

import numpy as np

from terrasweep.grid import BLOCKS_IN_CHUNK, CHUNK, ChunkKey
from terrasweep.kernels.atlas import ONE_REGION_ROW, AtlasArrays, Regions
from terrasweep.kernels.bits import EMPTY_SLOT, Words
from terrasweep.kernels.survey import split_chunk
from terrasweep.world.land import LandMask


class RegionPacker:
    def __init__(self, land: LandMask) -> None:
        self._land = land.plane
        self._slots = np.zeros((*land.plane.slots.shape, 2), np.int32)
        self._entries = [np.zeros(BLOCKS_IN_CHUNK, np.uint16)]
        self._regions: list[Regions] = []
        self._words: list[Words] = []
        self._parts = 0

    def add_band(self, chunk_y: int, band: Regions) -> None:
        part_regions, part_words = np.empty(CHUNK * CHUNK, np.uint16), np.empty(CHUNK * CHUNK, np.uint64)
        for chunk_x in np.flatnonzero(self._land.slots[chunk_y] != EMPTY_SLOT).tolist():
            chunk, land = band[:, chunk_x * CHUNK :][:, :CHUNK], self._land.chunk(ChunkKey(chunk_x, chunk_y))
            entries = np.empty(BLOCKS_IN_CHUNK, np.uint16)
            count = split_chunk(chunk, land, entries, part_regions, part_words)
            self._slots[chunk_y, chunk_x] = (ONE_REGION_ROW if count == 1 else len(self._entries)), self._parts
            if count > 1:
                self._entries.append(entries)
            self._regions.append(part_regions[:count].copy())
            self._words.append(part_words[:count].copy())
            self._parts += count

    def arrays(self) -> AtlasArrays:
        return self._slots, np.array(self._entries), np.concatenate(self._regions), np.concatenate(self._words)
