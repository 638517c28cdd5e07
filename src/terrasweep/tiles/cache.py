"""Encoded tiles, with the least recently used dropped past a size."""

import hashlib
from collections import OrderedDict
from collections.abc import Hashable
from typing import Final, NamedTuple, Self

_BOOKKEEPING_BYTES: Final = 512


class EncodedTile(NamedTuple):
    body: bytes
    etag: str
    version: int

    @classmethod
    def of(cls, body: bytes, version: int) -> Self:
        # A hash of the bytes holds across restarts, upgrades and restored backups, as no counter does.
        return cls(body, f'"{hashlib.sha256(body).hexdigest()[:24]}"', version)


class TileCache:
    def __init__(self, most_bytes: int) -> None:
        self._spare_bytes = most_bytes
        self._tiles: OrderedDict[Hashable, EncodedTile] = OrderedDict()

    def get(self, key: Hashable, version: int) -> EncodedTile | None:
        tile = self._tiles.get(key)
        if tile is None or tile.version != version:
            return None
        self._tiles.move_to_end(key)
        return tile

    def put(self, key: Hashable, tile: EncodedTile) -> None:
        if key in self._tiles:
            self._drop(key)
        self._tiles[key] = tile
        self._spare_bytes -= len(tile.body) + _BOOKKEEPING_BYTES
        while self._spare_bytes < 0:
            self._drop(next(iter(self._tiles)))

    def _drop(self, key: Hashable) -> None:
        self._spare_bytes += len(self._tiles.pop(key).body) + _BOOKKEEPING_BYTES
