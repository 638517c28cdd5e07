"""Serves tiles from the cache, and makes the missing ones, the slow ones in threads."""

import asyncio
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import partial
from typing import Final, Literal, TypeAlias
from weakref import WeakKeyDictionary

from terrasweep.errors import NotFoundError
from terrasweep.game.game import Game
from terrasweep.grid import CHUNK, ChunkKey, TileKey
from terrasweep.protocol.codec import encode_close
from terrasweep.runtime import metrics
from terrasweep.runtime.compiling import is_loading_kernels
from terrasweep.runtime.room import Room
from terrasweep.runtime.threads import Lane
from terrasweep.tiles import mercator
from terrasweep.tiles.cache import EncodedTile, TileCache
from terrasweep.tiles.mercator import XyzTile
from terrasweep.tiles.pictures import encode_png, paint, paint_untouched
from terrasweep.tiles.progress import UNTOUCHED, encode_marks, marks_of
from terrasweep.tiles.xyz import xyz_png
from terrasweep.world.land import LandMask

Encoding: TypeAlias = Literal["png", "close", "xyz", "progress"]
Tile: TypeAlias = TileKey | XyzTile

CACHE_BYTES: Final = 32 << 20
_FIRST_FAR_LEVEL: Final = 4
_FAR_TILE_REST_SECONDS: Final = 0.5
_PAINTING: Final = Lane("painting")


@dataclass
class _Turn:
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    latest: EncodedTile | None = None
    next_at: float = 0.0


class TileService:
    def __init__(self) -> None:
        self._cache = TileCache(CACHE_BYTES)
        self._making: dict[Hashable, asyncio.Task[EncodedTile]] = {}
        self._turns: WeakKeyDictionary[Room, dict[tuple[Tile, Encoding], _Turn]] = WeakKeyDictionary()

    def get_at_once(self, room: Room, tile: Tile, encoding: Encoding, charge: Callable[[], None]) -> EncodedTile | None:
        """Returns a tile that is cached, or that takes less time to make than a trip to a thread would."""
        version = _version_of(room, tile)
        if encoding == "progress" and version == 0:
            return UNTOUCHED
        if encoded := self._cache.get(_cache_key(room, tile, encoding, version), version):
            return encoded
        if isinstance(tile, XyzTile) or tile.level >= _FIRST_FAR_LEVEL or is_loading_kernels():
            return None
        if version == 0 and encoding == "png":
            charge()
            return self._keep(room, tile, encoding, _encode_untouched(room.land, tile))
        if not room.rules.serves_a_crowd and (game := room.ledger.idle_game):  # A crowd's secret mines are slow to lay.
            charge()
            return self._keep(room, tile, encoding, _encode(room, tile, encoding, game))
        return None

    async def get(self, room: Room, tile: Tile, encoding: Encoding, charge: Callable[[], None]) -> EncodedTile:
        """Returns a tile as it is now. `charge` is called before one is made, and may refuse."""
        if encoded := self.get_at_once(room, tile, encoding, charge):
            return encoded
        # Those who ask for a tile while it is being made share the work.
        version = _version_of(room, tile)
        order = (room.planet.id, tile, encoding, version)
        if order not in self._making:
            charge()
            if isinstance(tile, TileKey) and version == 0 and encoding == "png":
                making = self._make_untouched(room, tile)
            elif isinstance(tile, TileKey) and tile.level >= _FIRST_FAR_LEVEL and room.rules.serves_a_crowd:
                making = self._make_in_turn(room, tile, encoding)
            else:
                making = self._make(room, tile, encoding)
            self._making[order] = asyncio.create_task(making)
            self._making[order].add_done_callback(lambda _: self._making.pop(order))
        return await asyncio.shield(self._making[order])

    async def _make_untouched(self, room: Room, tile: TileKey) -> EncodedTile:
        """Leaves the world's lock alone, so that neither moves nor quick tiles wait for it."""
        return self._keep(room, tile, "png", await _PAINTING.run(_encode_untouched, room.land, tile))

    async def _make_in_turn(self, room: Room, tile: Tile, encoding: Encoding) -> EncodedTile:
        """Makes a crowd's far tile twice a second at most, as it is slow to paint and every commit outdates it."""
        version = _version_of(room, tile)
        turn = self._turns.setdefault(room, {}).setdefault((tile, encoding), _Turn())
        async with turn.lock:
            if turn.latest is None or turn.latest.version < version:
                await asyncio.sleep(turn.next_at - time.monotonic())
                turn.latest = await self._make(room, tile, encoding)
                turn.next_at = time.monotonic() + _FAR_TILE_REST_SECONDS
            return turn.latest

    async def _make(self, room: Room, tile: Tile, encoding: Encoding) -> EncodedTile:
        # Encoding needs no lock, but takes less time than a second trip to a thread would.
        return self._keep(room, tile, encoding, await room.read(partial(_encode, room, tile, encoding)))

    def _keep(self, room: Room, tile: Tile, encoding: Encoding, encoded: EncodedTile) -> EncodedTile:
        metrics.TILES_PAINTED.inc()
        self._cache.put(_cache_key(room, tile, encoding, encoded.version), encoded)
        return encoded


def _encode(room: Room, tile: Tile, encoding: Encoding, game: Game) -> EncodedTile:
    version = _version_of(room, tile)
    if isinstance(tile, XyzTile):
        return EncodedTile.of(xyz_png(game.board, game.areas.cleared, tile), version)
    if encoding == "progress":
        marks = marks_of(game.board, game.areas.cleared, game.districts.map, game.districts.cleared, tile)
        return EncodedTile.of(encode_marks(marks), version)
    if encoding == "png":
        return EncodedTile.of(encode_png(paint(game.board, game.areas.cleared, tile), tile.level), version)
    chunk = ChunkKey(tile.x, tile.y)
    codes = game.board.view(*chunk.first_cell, CHUNK, CHUNK)
    return EncodedTile.of(encode_close(codes, room.land.atlas.regions_in(chunk), version), version)


def _encode_untouched(land: LandMask, tile: TileKey) -> EncodedTile:
    return EncodedTile.of(encode_png(paint_untouched(land, tile), tile.level), 0)


def _version_of(room: Room, tile: Tile) -> int:
    if isinstance(tile, TileKey):
        if (version := room.tile_versions.of_tile(tile)) or room.grid.has_tile(tile):
            return version
    elif mercator.has_tile(room.grid, tile):
        return max(map(room.tile_versions.of_tile, mercator.tiles_under(room.grid, tile)))
    raise NotFoundError("There is no such tile on this world.")


def _cache_key(room: Room, tile: Tile, encoding: Encoding, version: int) -> Hashable:
    # An untouched tile is the same on every planet of a mask.
    return (room.planet.id if version else room.planet.land_key), encoding, tile
