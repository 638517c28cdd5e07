"""A commit's changed blocks, as a patch for each chunk."""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np

from terrasweep.grid import KEY_SHIFT, ChunkKey
from terrasweep.protocol.codec import BLOCK_BYTES, PLACE_BYTES, Patch, two_to_a_byte
from terrasweep.storage.journal import Step
from terrasweep.tiles.versions import TileVersions
from terrasweep.world.board import Board
from terrasweep.world.plane import distinct, locate_blocks


def make_patches(board: Board, steps: list[Step], watched: Mapping[ChunkKey, int], now: TileVersions) -> list[Patch]:
    """Makes a patch for each `watched` chunk, from the version that is given there to the one that it has `now`."""
    keys = steps[0].blocks.keys if len(steps) == 1 else distinct(np.concatenate([step.blocks.keys for step in steps]))
    chunk_y, chunk_x, places = locate_blocks(keys)
    is_watched = np.zeros(board.land.plane.slots.shape, bool)
    is_watched[[chunk.y for chunk in watched], [chunk.x for chunk in watched]] = True
    chosen = np.flatnonzero(is_watched[chunk_y, chunk_x])
    chunk_keys = chunk_y[chosen] << KEY_SHIFT | chunk_x[chosen]
    by_chunk = np.argsort(chunk_keys, kind="stable")
    chosen, chunk_keys = chosen[by_chunk], chunk_keys[by_chunk]
    place_bytes, block_bytes = places[chosen].astype("<u2").tobytes(), two_to_a_byte(board.block_codes(keys[chosen]))
    starts = np.flatnonzero(chunk_keys[1:] != chunk_keys[:-1]) + 1
    chunks = {chunk.y << KEY_SHIFT | chunk.x: chunk for chunk in watched}
    patches = []
    for start, end in pairwise([0, *starts.tolist(), len(chosen)]):
        chunk = chunks[chunk_keys.item(start)]
        own = place_bytes[start * PLACE_BYTES : end * PLACE_BYTES], block_bytes[start * BLOCK_BYTES : end * BLOCK_BYTES]
        patches.append(Patch(chunk, watched[chunk], now.of_chunk(chunk), *own))
    return patches


class MergedPatch:
    """A chunk's patches as one, with each block as it last was."""

    def __init__(self, first: Patch) -> None:
        self._first = self._last = first
        self._blocks: dict[bytes, bytes] = {}
        self.add(first)

    def add(self, patch: Patch) -> None:
        self._last = patch
        for i in range(len(patch.places) // PLACE_BYTES):
            place = patch.places[i * PLACE_BYTES : (i + 1) * PLACE_BYTES]
            self._blocks[place] = patch.blocks[i * BLOCK_BYTES : (i + 1) * BLOCK_BYTES]

    @property
    def version(self) -> int:
        return self._last.version

    def encode(self) -> bytes:
        places, blocks = b"".join(self._blocks), b"".join(self._blocks.values())
        return Patch(self._last.chunk, self._first.previous, self.version, places, blocks).encode()
