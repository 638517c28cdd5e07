"""Opens worlds when they are asked for, and lets go of those that nobody is using."""

import asyncio
import logging
import time
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass
from types import TracebackType
from typing import Final

from terrasweep.errors import TerrasweepError
from terrasweep.protocol.worlds import EARTH
from terrasweep.runtime import metrics
from terrasweep.runtime.audience import Audience
from terrasweep.runtime.floods import FloodTurns
from terrasweep.runtime.ledger import Ledger
from terrasweep.runtime.room import Room
from terrasweep.runtime.threads import LOADING
from terrasweep.storage.planets import PlanetStore, SavedPlanet

_log = logging.getLogger("terrasweep")

MOST_IDLE_ROOMS: Final = 16
MOST_IDLE_BYTES: Final = 48 << 20
IDLE_SECONDS: Final = 30.0


@dataclass
class _Entry:
    opening: asyncio.Task[Room]
    visitors: int = 0
    last_visit: float = 0.0

    @property
    def room(self) -> Room | None:
        is_open = self.opening.done() and not self.opening.cancelled() and self.opening.exception() is None
        return self.opening.result() if is_open else None

    @property
    def is_idle(self) -> bool:
        return self.visitors == 0 and self.opening.done() and not (self.room and self.room.is_busy)


class Rooms:
    def __init__(self, store: PlanetStore) -> None:
        self._store = store
        self._flood_turns = FloodTurns()
        self._entries: OrderedDict[str, _Entry] = OrderedDict()
        self.season_id: str | None = None
        self._finding_season = asyncio.Lock()
        metrics.OPEN_WORLDS.set_function(self._entries.__len__)

    def visit(self, world_id: str, charge: Callable[[], None] | None = None, *, is_read: bool = True) -> "Visit":
        """For `async with`. A world stays open during a visit, so it never has two rooms.

        `charge` is called before a world is loaded, and may refuse. A read sees every move that has been answered.
        """
        return Visit(self, world_id, charge, is_read)

    def check_health(self) -> None:
        """Raises if no move could be played just now."""

    def open(self) -> list[Room]:
        return [entry.room for entry in self._entries.values() if entry.room]

    def end_season(self) -> None:
        """The next one starts when it is asked for."""
        if ended := self.season_id:
            self.season_id = None
            for room in self.open():
                if room.ledger.planet.id == ended:
                    room.set_open_to_all(False)

    async def forget(self, world_id: str) -> None:
        """Closes a world that has been deleted, and hangs up on its viewers."""
        if entry := self._entries.get(world_id):
            await asyncio.wait([entry.opening])
            if (room := entry.room) and self._entries.pop(world_id, None):
                room.audience.drop_all()
                await room.close()
                room.release()

    async def _enter(self, world_id: str, charge: Callable[[], None] | None) -> _Entry:
        # A season's own id needs the current one too, as that tells whether it is over.
        while world_id.startswith(EARTH) and self.season_id is None:
            async with self._finding_season:
                self.season_id = self.season_id or await LOADING.run(self._store.current_season)
        if world_id == EARTH and self.season_id:
            world_id = self.season_id
        entry = self._entries.get(world_id)
        if entry is None:
            if charge:
                charge()
            entry = self._entries[world_id] = _Entry(asyncio.create_task(self._open(world_id)))
        self._touch(world_id)
        entry.visitors += 1
        return entry

    async def keep_house(self) -> None:
        """Takes up the floods that the last run left, then drops idle rooms until it is cancelled."""
        await self._take_up_floods()
        while True:
            await asyncio.sleep(IDLE_SECONDS / 6)
            self._drop_idle()

    async def close(self) -> None:
        await asyncio.gather(*(entry.opening for entry in self._entries.values()), return_exceptions=True)
        await asyncio.gather(*(room.close() for room in self.open()))
        self._entries.clear()

    async def _take_up_floods(self) -> None:
        for world_id in await asyncio.to_thread(self._store.flooding):
            try:
                async with self.visit(world_id):
                    pass
            except Exception as error:
                _log.warning("A flood could not go on: %s", error, exc_info=not isinstance(error, TerrasweepError))

    def _touch(self, world_id: str) -> Room | None:
        """The world's room if it is open, which then counts as visited."""
        if entry := self._entries.get(world_id):
            self._entries.move_to_end(world_id)
            entry.last_visit = time.monotonic()
        return entry.room if entry else None

    async def _open(self, world_id: str) -> Room:
        try:
            saved = await LOADING.run(self._store.load, world_id)
        except BaseException:
            del self._entries[world_id]
            raise
        self._drop_idle()
        room = self._make_room(saved)
        room.set_open_to_all(world_id == self.season_id)
        return room

    def _make_room(self, saved: SavedPlanet) -> Room:
        return Room(Ledger(self._store, saved, Audience()), self._flood_turns)

    def _drop_idle(self) -> None:
        idle = [world_id for world_id, entry in self._entries.items() if entry.is_idle]
        oldest_kept = time.monotonic() - IDLE_SECONDS
        held = 0
        for rank, world_id in enumerate(reversed(idle)):
            entry = self._entries[world_id]
            held += entry.room.ledger.nbytes if entry.room else 0
            # The latest stays however large, or a client with no socket would load it for every request.
            if rank >= MOST_IDLE_ROOMS or (rank > 0 and held > MOST_IDLE_BYTES) or entry.last_visit < oldest_kept:
                del self._entries[world_id]
                if entry.room:
                    entry.room.release()


class Visit:
    def __init__(self, rooms: Rooms, world_id: str, charge: Callable[[], None] | None, is_read: bool) -> None:
        self._is_read = is_read
        self._rooms = rooms
        self._world_id = world_id
        self._charge = charge

    async def __aenter__(self) -> Room:
        self._entry = await self._rooms._enter(self._world_id, self._charge)
        try:
            room = await asyncio.shield(self._entry.opening)
            if self._is_read:
                await room.refresh()
            return room
        except BaseException:
            self._entry.visitors -= 1
            raise

    async def __aexit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        self._entry.visitors -= 1
