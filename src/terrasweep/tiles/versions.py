"""When each tile last changed."""

from terrasweep.grid import ChunkKey, Grid, TileKey


class TileVersions:
    """A tile's version is that of the world when a cell in it last changed, and 0 if none ever did."""

    def __init__(self, grid: Grid) -> None:
        self._levels = range(grid.top_level + 1)
        self._versions: dict[tuple[int, int, int], int] = {}

    def of_tile(self, tile: TileKey) -> int:
        return self._versions.get(tile, 0)

    def of_chunk(self, chunk: ChunkKey) -> int:
        return self._versions.get((0, *chunk), 0)

    def advance(self, chunk: ChunkKey, version: int) -> None:
        for level in self._levels:
            tile = (level, chunk.x >> level, chunk.y >> level)
            if self._versions.get(tile, 0) >= version:
                return
            self._versions[tile] = version
