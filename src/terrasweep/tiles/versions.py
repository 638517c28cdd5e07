"""When each tile last changed."""

from collections.abc import Collection
from itertools import chain

import numpy as np

from terrasweep.grid import ChunkKey, Grid, TileKey


class TileVersions:
    """A tile's version is that of the world when a cell in it last changed, and 0 if none ever did."""

    def __init__(self, grid: Grid) -> None:
        self._grid = grid
        self._chunks = np.zeros((grid.chunks_down, grid.chunks_across), np.int64)
        self._tiles: dict[TileKey, int] = {}
        """The versions of the tiles that were asked for since the last change."""

    def of_tile(self, tile: TileKey) -> int:
        if (version := self._tiles.get(tile)) is None:
            if not self._grid.has_tile(tile):
                return 0
            level, x, y = tile
            covered = self._chunks[y << level : y + 1 << level, x << level : x + 1 << level]
            version = self._tiles[tile] = int(covered.max())
        return version

    def of_chunk(self, chunk: ChunkKey) -> int:
        return int(self._chunks.item(chunk.y, chunk.x))

    def advance(self, chunks: Collection[ChunkKey], version: int) -> None:
        places = np.fromiter(chain.from_iterable(chunks), np.intp)
        np.maximum.at(self._chunks, (places[1::2], places[::2]), version)
        self._tiles = {}
