"""Opens worlds when they are asked for, and lets go of those that nobody is using."""

import asyncio
import logging
import time
from collections import OrderedDict
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from contextvars import Context
from dataclasses import dataclass
from typing import Final

from terrasweep.errors import DamagedError, StorageError, TerrasweepError
from terrasweep.protocol.worlds import EARTH
from terrasweep.runtime import budget, metrics
from terrasweep.runtime.audience import Audience
from terrasweep.runtime.floods import FloodTurns
from terrasweep.runtime.ledger import Ledger
from terrasweep.runtime.metering import metered
from terrasweep.runtime.room import Room
from terrasweep.runtime.threads import LOADING
from terrasweep.settings import Limits
from terrasweep.storage.loading import SavedPlanet
from terrasweep.storage.planets import PlanetStore

_log = logging.getLogger("terrasweep")

MOST_IDLE_ROOMS: Final = 16
MOST_IDLE_BYTES: Final = 48 << 20
IDLE_SECONDS: Final = 30.0
_REST_AFTER_DAMAGE_SECONDS: Final = 60
_CHECK_GUESTS_SECONDS: Final = 2.0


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
    LOOK_FOR_FLOODS_SECONDS = 60.0

    def __init__(
        self,
        store: PlanetStore,
        budget_of: Callable[[str], budget.Budget] = lambda _address: budget.FREE,
        most_mib: float = Limits.planets_mib,
    ) -> None:
        self._budget_of = budget_of
        self._store = store
        self._most_bytes = most_mib * 2**20
        self._flood_turns = FloodTurns(budget_of("strays"))
        self._entries: OrderedDict[str, _Entry] = OrderedDict()
        self._troubled: set[str] = set()
        self.season_id: str | None = None
        self._finding_season = asyncio.Lock()
        metrics.OPEN_WORLDS.set_function(self._entries.__len__)

    @asynccontextmanager
    async def visit(
        self, world_id: str, charge: Callable[[], None] | None = None, *, is_read: bool = True
    ) -> AsyncIterator[Room]:
        """Gives a world's room to an `async with`. It stays open during the visit, so a world never has two rooms.

        `charge` is called before a world is loaded, and may refuse. A read sees every move that has been answered.
        """
        entry = await self._enter(world_id, charge)
        try:
            room = await asyncio.shield(entry.opening)
            if room.ledger.is_unloaded:
                async with budget.CURRENT.get().slow_work():
                    await room.read(lambda _game: None)
                self._free_memory()
            if is_read:
                await room.refresh()
            yield room
        finally:
            entry.visitors -= 1

    def glance_at(self, world_id: str) -> Room | None:
        """Returns a world's room if it is open and up to date. It may be read until the next `await`."""
        room = self._touch(self.season_id or EARTH if world_id == EARTH else world_id)
        return room if room and room.is_up_to_date else None

    def check_health(self) -> None:
        """Raises if no move could be played just now."""

    def open(self) -> list[Room]:
        return [entry.room for entry in self._entries.values() if entry.room]

    def find_season(self) -> asyncio.Future[str]:
        """Finds the current season's id, and starts one if need be. Whoever asks first is not charged for that."""
        return Context().run(LOADING.run, self._store.current_season)

    def end_season(self) -> None:
        """Closes the current season to digging. The next one starts when it is asked for."""
        if ended := self.season_id:
            self.season_id = None
            for room in self.open():
                if room.planet.id == ended:
                    room.set_open_to_all(False)

    async def forget(self, world_id: str) -> None:
        """Closes a world that has been deleted, and hangs up on its viewers."""
        self._flood_turns.line.leave(world_id)
        if entry := self._entries.get(world_id):
            await asyncio.wait([entry.opening])
            if (room := entry.room) and self._entries.pop(world_id, None):
                room.audience.drop_all()
                room.release()

    async def note_change_of_guests(self, world_id: str) -> None:
        """Has a planet, if it is open, take in that a guest has joined or gone."""
        if (entry := self._entries.get(world_id)) and (room := entry.room):
            await room.guests.reread()

    async def _enter(self, world_id: str, charge: Callable[[], None] | None) -> _Entry:
        # A season's own id needs the current one too, as that tells whether it is over.
        while world_id.startswith(EARTH) and self.season_id is None:
            async with self._finding_season:
                self.season_id = self.season_id or await self.find_season()
        if world_id == EARTH and self.season_id:
            world_id = self.season_id
        if world_id in self._entries or world_id == self.season_id:
            return self._entry_of(world_id, budget.FREE)
        if charge:
            charge()
        payer = budget.CURRENT.get()
        async with payer.slow_work():
            entry = self._entry_of(world_id, payer)
            try:
                await asyncio.wait([entry.opening])
            except BaseException:
                entry.visitors -= 1
                raise
        return entry

    def _entry_of(self, world_id: str, payer: budget.Budget) -> _Entry:
        """Counts one more visitor, and starts to load the world if it is not open."""
        if world_id not in self._entries:
            self._entries[world_id] = _Entry(asyncio.create_task(self._open(world_id, payer), context=Context()))
        self._touch(world_id)
        entry = self._entries[world_id]
        entry.visitors += 1
        return entry

    async def keep_house(self) -> None:
        """Spreads the floods that wait, those of the last run too, and frees memory, until it is cancelled."""
        async with asyncio.TaskGroup() as chores:
            chores.create_task(self._line_up_floods())
            chores.create_task(self._open_called_worlds())
            chores.create_task(self._check_guests())
            while True:
                await asyncio.sleep(IDLE_SECONDS / 30)
                self._free_memory()
                self._flood_turns.line.fill_places()  # An address may have paid off what it stored.

    async def close(self) -> None:
        await asyncio.gather(*(entry.opening for entry in self._entries.values()), return_exceptions=True)
        await asyncio.gather(*(room.close() for room in self.open()))
        self._entries.clear()

    async def _check_guests(self) -> None:
        """Makes up for changes that this server was not told of: a ban, or another node's word that was lost."""
        while True:
            await asyncio.sleep(_CHECK_GUESTS_SECONDS)
            with suppress(StorageError):
                for room in self.open():
                    if room.has_friends_playing:
                        await room.guests.reread()

    async def _line_up_floods(self) -> None:
        while True:
            with suppress(StorageError):
                for world_id in await self._find_floods():
                    if world_id not in self._troubled:
                        self._flood_turns.line.join(world_id)
            await asyncio.sleep(self.LOOK_FOR_FLOODS_SECONDS)

    async def _find_floods(self) -> list[str]:
        return await asyncio.to_thread(self._store.unfinished)

    async def _open_called_worlds(self) -> None:
        line = self._flood_turns.line
        while True:
            world_id = await line.called.get()
            try:
                if line.has_place(world_id) and not await self._resume_floods(world_id):
                    line.leave(world_id)
            except Exception as error:
                _log.warning("A flood could not go on: %s", error, exc_info=not isinstance(error, TerrasweepError))
                line.leave(world_id)
                self._troubled.add(world_id)
                asyncio.get_running_loop().call_later(_REST_AFTER_DAMAGE_SECONDS, self._troubled.discard, world_id)

    async def _resume_floods(self, world_id: str) -> bool:
        async with self.visit(world_id, is_read=False) as room:
            return await room.resume_floods()

    def _touch(self, world_id: str) -> Room | None:
        """Counts a world as visited, and returns its room if it is open."""
        if entry := self._entries.get(world_id):
            self._entries.move_to_end(world_id)
            entry.last_visit = time.monotonic()
        return entry.room if entry else None

    async def _open(self, world_id: str, payer: budget.Budget) -> Room:
        async def load() -> SavedPlanet:
            return await LOADING.run(self._store.load, world_id)

        try:
            saved = await metered(load(), payer.charge)
        except DamagedError:  # Those who come soon after get the same error, with no new try.
            asyncio.get_running_loop().call_later(_REST_AFTER_DAMAGE_SECONDS, self._try_again, world_id)
            raise
        except BaseException:
            del self._entries[world_id]
            raise
        self._free_memory()
        room = self._make_room(saved)
        room.set_open_to_all(world_id == self.season_id)
        return room

    def _make_room(self, saved: SavedPlanet) -> Room:
        audience = Audience(saved.planet.rules)
        return Room(Ledger(self._store, saved, audience), audience, self._flood_turns)

    def _try_again(self, world_id: str) -> None:
        if (entry := self._entries.get(world_id)) and entry.opening.done() and not entry.room:
            del self._entries[world_id]

    def _free_memory(self) -> None:
        self._drop_idle()
        # A socket keeps its world open, so the open ones need a bound too.
        ledgers = [room.ledger for room in self.open() if room.planet.id != self.season_id]
        held = 0
        for rank, ledger in enumerate(sorted(ledgers, key=lambda ledger: -ledger.used_at)):
            held += ledger.nbytes
            if rank > 0 and held > self._most_bytes and not self._flood_turns.line.has_place(ledger.planet.id):
                ledger.unload()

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
