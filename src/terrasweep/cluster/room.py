"""An open world on one node of several."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Final

import msgspec

from terrasweep.cluster.forwarder import Forwarder
from terrasweep.cluster.links import Links
from terrasweep.cluster.messages import Arrival, Beat, Cursors, GuestsChanged, News, OfWorld, Vacancy, encode, topic_of
from terrasweep.cluster.ownership import Ownership
from terrasweep.cluster.presence import Presence
from terrasweep.cluster.replica import Replica
from terrasweep.errors import NotFoundError, StorageError
from terrasweep.protocol.live import Mark
from terrasweep.runtime.budget import Budget
from terrasweep.runtime.floods import FloodTurns
from terrasweep.runtime.room import Room
from terrasweep.runtime.writer import Submission
from terrasweep.storage.loading import SavedPlanet
from terrasweep.storage.planets import PlanetStore

_REFRESH_PATIENCE_SECONDS: Final = 2
_SILENCE_SECONDS: Final = 2
_SHIFT_A_BEAT_SECONDS: Final = 3

_MESSAGE: Final[msgspec.msgpack.Decoder[OfWorld]] = msgspec.msgpack.Decoder(OfWorld)


class NodeRoom(Room):
    def __init__(
        self,
        links: Links,
        store: PlanetStore,
        saved: SavedPlanet,
        flood_turns: FloodTurns,
        budget_of: Callable[[str], Budget],
    ) -> None:
        self._replica = Replica(store, saved, self._publish)
        super().__init__(self._replica.ledger, self._replica.audience, flood_turns)
        self.ownership = Ownership(links, self._replica, self._writer.start_due_jobs)
        self.forwarder = Forwarder(links, self._replica, self.ownership, self._writer)
        self._links = links
        self._budget_of = budget_of
        self._presence = Presence(self, self._publish)
        self._topic = topic_of(saved.planet.id)
        self._heard_owner_at = time.monotonic()
        self._had_players = False
        links.bus.listen(self._topic, self._hear)
        self._publish(Arrival())

    @property
    def is_busy(self) -> bool:
        return super().is_busy or self.forwarder.is_busy or self.ownership.is_claiming

    @property
    def is_up_to_date(self) -> bool:
        return self.ownership.is_ours and not self.planet.owner_id  # An owner can delete it through any node.

    async def refresh(self) -> None:
        """Catches up, as a player's last move may have gone through another node. With no database, it cannot."""
        if not (self.is_up_to_date or self._links.database_trouble):
            with suppress(StorageError, TimeoutError):
                async with asyncio.timeout(_REFRESH_PATIENCE_SECONDS):
                    await self._replica.reach(await self._links.latest_serial(self.planet.id))

    async def resume_floods(self) -> bool:
        if not self.ownership.is_ours:
            await self.ownership.find_owner()
        return await super().resume_floods()

    def beat(self) -> None:
        self._say_who_is_here()
        self._presence.recount()
        if self.ledger.is_in_doubt:
            self._links.spawn(self._settle_doubt())
        is_owner_silent = time.monotonic() > self._heard_owner_at + _SILENCE_SECONDS
        if self._needs_crews_run() and (is_owner_silent or not self.ownership.other_owner):
            self._links.spawn(self._take_if_vacant())
        if self.audience.viewers and is_owner_silent:
            self._links.spawn(self._refresh_unless_deleted())  # An owner can die between a commit and its news.

    async def hand_over(self) -> None:
        if self.ownership.needs_renewing:
            await self.ownership.give_up()
            self._publish(Vacancy())

    def release(self) -> None:
        self._links.bus.ignore(self._topic)
        self._links.spawn(self.hand_over())
        super().release()

    async def close(self) -> None:
        await self.hand_over()
        self._publish(Beat(None, []))
        await super().close()

    def _hand_on(self, submission: Submission) -> None:
        if submission.player.id in self.guests.ids:
            self._links.spawn(self._hand_on_for_guest(submission))
        else:
            self.forwarder.submit(submission)

    async def _hand_on_for_guest(self, submission: Submission) -> None:
        """Asks the save first, as another node may have answered the guest's removal before word of it gets here."""
        try:
            await self.guests.reread()
            self.check_player(submission.player.id)
        except Exception as error:
            submission.reply(error)
        else:
            self.forwarder.submit(submission)

    def _show_cursor(self, mark: Mark) -> None:
        super()._show_cursor(mark)
        self._presence.share_cursor(mark)

    def _needs_crews_run(self) -> bool:
        """Whether the crews should be working, and that is not up to this node."""
        return self.ledger.has_busy_crews and self.shift.is_on and not self.ownership.is_ours

    async def _take_if_vacant(self) -> None:
        with suppress(NotFoundError):
            await self.ownership.find_owner()

    async def _settle_doubt(self) -> None:
        with suppress(StorageError, NotFoundError):
            await self.read(lambda _game: None)

    async def _refresh_unless_deleted(self) -> None:
        with suppress(NotFoundError):
            await self.refresh()

    def _say_who_is_here(self) -> None:
        players = list(self.audience.player_ids)
        payer = self.shift.payer.address if self._needs_crews_run() else None
        if self.ownership.is_ours or players or self._had_players or payer is not None:
            self._publish(Beat(self.ledger.serial if self.ownership.is_ours else None, players, payer))
        self._had_players = bool(players)

    def _publish(self, message: OfWorld) -> None:
        self._links.bus.publish(self._topic, encode(message))

    async def _hear(self, node: str, encoded: bytes) -> None:
        with suppress(StorageError, NotFoundError):  # The next beat tries again, unless the world is deleted.
            match message := _MESSAGE.decode(encoded):
                case News():
                    self._note_owner(node, message.serial)
                    await self._replica.follow(message)
                case Beat():
                    self._presence.hear(node, message.players)
                    if message.crews_payer is not None and self.ownership.is_ours:
                        self.attend(self._budget_of(message.crews_payer), _SHIFT_A_BEAT_SECONDS)
                    if message.serial is not None:
                        self._note_owner(node, message.serial)
                        await self._replica.mend(message.serial)
                case Cursors():
                    self.audience.show_marks(message.marks)
                case GuestsChanged():
                    await self.guests.reread()
                case Arrival():
                    self._say_who_is_here()
                case Vacancy() if self.ownership.other_owner == node:
                    self.ownership.other_owner = None

    def _note_owner(self, node: str, serial: int) -> None:
        if serial >= self.ledger.serial:
            self.ownership.other_owner, self._heard_owner_at = node, time.monotonic()
