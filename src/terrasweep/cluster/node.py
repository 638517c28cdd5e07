"""One node's worlds, and the chores that keep it a part of the cluster."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Final, cast

import msgspec

from terrasweep.cluster import metrics
from terrasweep.cluster.links import Links
from terrasweep.cluster.messages import GuestsChanged, SentMoves, encode, topic_of
from terrasweep.cluster.room import NodeRoom
from terrasweep.errors import StorageError, UnavailableError
from terrasweep.runtime.budget import FREE, Budget
from terrasweep.runtime.rooms import Rooms
from terrasweep.settings import Limits
from terrasweep.storage.database import Database
from terrasweep.storage.leases import LEASE_SECONDS
from terrasweep.storage.loading import SavedPlanet
from terrasweep.storage.planets import PlanetStore

_BEAT_SECONDS: Final = 1.0
_RETRY_SECONDS: Final = 0.25

_SENT_MOVES: Final = msgspec.msgpack.Decoder(SentMoves)


class Node(Rooms):
    LOOK_FOR_FLOODS_SECONDS = _BEAT_SECONDS

    def __init__(
        self,
        store: PlanetStore,
        database: Database,
        nats_url: str,
        name: str,
        budget_of: Callable[[str], Budget] = lambda _address: FREE,
        most_mib: float = Limits.planets_mib,
    ) -> None:
        super().__init__(store, budget_of, most_mib)
        self.links = Links(database, nats_url, name, self._take_moves)
        metrics.OWNED_WORLDS.set_function(lambda: sum(room.ownership.is_ours for room in self._rooms()))

    async def start(self) -> None:
        for chore in (self.links.bus.run, self._renew_leases, self._beat):
            self.links.spawn(chore())
        # So that the first request is not refused for a node that is only half awake.
        deadline = time.monotonic() + LEASE_SECONDS
        while not self._is_healthy() and time.monotonic() < deadline:  # noqa: ASYNC110
            await asyncio.sleep(0.01)

    def check_health(self) -> None:
        self.links.check()

    async def close(self) -> None:
        self.links.is_stopping = True
        with suppress(TimeoutError):
            await asyncio.wait_for(super().close(), LEASE_SECONDS)
        await self.links.bus.flush()
        await self.links.cancel_tasks()

    async def note_change_of_guests(self, world_id: str) -> None:
        self.links.bus.publish(topic_of(world_id), encode(GuestsChanged()))
        await super().note_change_of_guests(world_id)

    def _make_room(self, saved: SavedPlanet) -> NodeRoom:
        return NodeRoom(self.links, self._store, saved, self._flood_turns, self._budget_of)

    def _rooms(self) -> list[NodeRoom]:
        return cast(list[NodeRoom], self.open())

    def _is_healthy(self) -> bool:
        try:
            self.links.check()
        except UnavailableError:
            return False
        return True

    def _take_moves(self, request: bytes, respond: Callable[[bytes], None]) -> None:
        sent = _SENT_MOVES.decode(request)
        room = cast(NodeRoom | None, self._touch(sent.world_id))
        if room and room.ownership.is_ours:
            room.forwarder.take(sent.moves, self._budget_of, respond)
        else:
            respond(b"")

    async def _beat(self) -> None:
        while True:
            await asyncio.sleep(_BEAT_SECONDS)
            for room in self._rooms():
                room.beat()

    async def _renew_leases(self) -> None:
        while True:
            try:
                await self._renew_once()
                self.links.database_trouble = None
            except StorageError as error:
                self.links.database_trouble = str(error)
            await asyncio.sleep(_RETRY_SECONDS if self.links.database_trouble else _BEAT_SECONDS)

    async def _renew_once(self) -> None:
        rooms = {room.planet.id: room for room in self._rooms() if room.ownership.needs_renewing}
        fences, asked_at = {world_id: room.ledger.fence for world_id, room in rooms.items()}, time.monotonic()
        # With no NATS, nobody else's moves could get here, and another node may do better.
        held = await self.links.renew(list(rooms) if self.links.bus.is_connected else [])
        for world_id, room in rooms.items():
            if world_id in held:
                room.ownership.renewed(asked_at)
            elif fences[world_id] is not None and room.ledger.fence == fences[world_id]:
                self.links.spawn(room.hand_over())

    async def _find_floods(self) -> list[str]:
        """Finds the floods of nodes that have gone, as no move may come to wake them."""
        return await asyncio.to_thread(self.links.leases.abandoned_floods) if self._is_healthy() else []
