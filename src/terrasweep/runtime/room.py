"""An open world: who may play it, who watches it, and the way to its writer."""

import asyncio
import time
from collections.abc import Callable, Coroutine
from functools import partial
from typing import Final, TypeVar

from terrasweep.errors import BadInputError, NotYoursError, RefusedError
from terrasweep.game.game import Game
from terrasweep.grid import Cell, ChunkKey, TileKey
from terrasweep.protocol.live import Mark, Watching, as_text
from terrasweep.protocol.play import Answer, Move, Standing
from terrasweep.protocol.players import Player
from terrasweep.protocol.worlds import EARTH, Summary
from terrasweep.runtime import budget
from terrasweep.runtime.audience import Audience
from terrasweep.runtime.floods import FloodTurns
from terrasweep.runtime.guests import Guests
from terrasweep.runtime.ledger import Ledger
from terrasweep.runtime.order import MoveOrder, Reply, WaitingMove, outcome_of
from terrasweep.runtime.shift import SECONDS_AFTER_A_REQUEST
from terrasweep.runtime.viewer import Viewer
from terrasweep.runtime.writer import Submission, Writer
from terrasweep.tiles.versions import TileVersions

T = TypeVar("T")

_LONGEST_SEARCH_SECONDS: Final = 0.02
_REST_A_SEARCH: Final = 3
_DEPOSIT_SECONDS: Final = 0.0005
_SLOW_DEPOSIT_SECONDS: Final = 0.05
_PLAIN_OPS: Final = frozenset({"reveal", "flag", "chord", "defuse"})


class Room:
    """All that a route or a socket asks of a world goes through its room."""

    def __init__(self, ledger: Ledger, audience: Audience, flood_turns: FloodTurns) -> None:
        self.ledger = ledger
        self.audience = audience
        self.planet, self.rules = ledger.planet, ledger.planet.rules
        self.land, self.grid = ledger.land, ledger.land.grid
        self.district_map = ledger.district_map
        self.read, self.countries = ledger.read, ledger.countries
        # Given a method, the guests would hold the room, which would then wait for a garbage collection.
        self.guests = Guests(ledger.store.database, self.planet.id, partial(_show_change_of_guests, ledger, audience))
        self._writer = Writer(ledger, audience, flood_turns)
        self.shift = self._writer.shift
        self._order: MoveOrder[Answer] = MoveOrder()
        self._attendants: dict[Viewer, budget.Budget] = {}
        """The sockets that keep crews at work. When one closes, the oldest takes over the cost."""
        self._searching = asyncio.Lock()
        self._is_open_to_all = False

    @property
    def summary(self) -> Summary:
        return self.ledger.summary

    @property
    def tile_versions(self) -> TileVersions:
        return self.ledger.tile_versions

    @property
    def cleared_count(self) -> int:
        return self.ledger.cleared_count

    @property
    def has_company(self) -> bool:
        return self.rules.shows_players or bool(self.guests.ids)

    @property
    def has_friends_playing(self) -> bool:
        """Whether a socket here would be affected by a change of guests. A second player online shows that one came."""
        is_played = self.planet.owner_id and self.audience.player_ids
        return bool(is_played and (self.guests.ids or self.audience.online > 1))

    @property
    def is_busy(self) -> bool:
        return bool(self._writer.is_busy or self._order or self.audience.viewers or self._is_open_to_all)

    @property
    def is_up_to_date(self) -> bool:
        """Whether it surely has every move that has been answered. Only a node of a cluster can be behind."""
        return True

    def set_open_to_all(self, is_open: bool) -> None:
        """Lets everyone dig while a season is under way. At its end, viewers are dropped, and come back to the next."""
        if is_open != self._is_open_to_all:
            self._is_open_to_all, self.ledger.dues.is_urgent = is_open, not is_open
            self.ledger.show_as(EARTH if is_open else self.planet.id)
            self.audience.drop_all()

    def may_play(self, player_id: str) -> bool:
        return self._is_open_to_all or player_id == self.planet.owner_id or player_id in self.guests.ids

    async def look_up(self, player_id: str) -> bool:
        """Like `may_play`, but asks the save about anyone who would have to be a guest."""
        if self.planet.owner_id not in (None, player_id):
            await self.guests.reread()
        return self.may_play(player_id)

    def check_player(self, player_id: str) -> None:
        if self.may_play(player_id):
            return
        if self.planet.owner_id:
            raise NotYoursError("This planet belongs to another player, so you can only watch it.")
        raise RefusedError("This season is over, so you can only look at it.")

    async def standing(self, player_id: str) -> Standing:
        """How a player stands here. On someone's own planet, only those who may play it can ask."""
        if self.planet.owner_id:
            self.check_player(player_id)
        return await self.ledger.standing(player_id)

    def watch(self, viewer: Viewer, chunks: list[ChunkKey]) -> None:
        """Sends a viewer the patches of these chunks from now on, after the versions of those that are new to it."""
        for chunk in chunks:
            if not self.grid.has_tile(TileKey(0, *chunk)):
                raise BadInputError(f"The chunk ({chunk.x}, {chunk.y}) is off the grid.")
        added = sorted(set(chunks) - viewer.chunks)
        self.audience.watch(viewer, frozenset(chunks))
        viewer.post(as_text(Watching([(*chunk, self.tile_versions.of_chunk(chunk)) for chunk in added])))

    def join(self, viewer: Viewer) -> None:
        self.audience.join(viewer)
        if viewer.player_id and self.rules.has_crews:
            self._attendants[viewer] = budget.CURRENT.get()
            self.attend(budget.CURRENT.get(), 0)
        self._announce_online(viewer)

    def leave(self, viewer: Viewer) -> None:
        self.audience.leave(viewer)
        if self._attendants.pop(viewer, None) and self._attendants:
            self.attend(next(iter(self._attendants.values())), 0)
        self._announce_online(viewer)

    def attend(self, payer: budget.Budget, seconds: float = SECONDS_AFTER_A_REQUEST) -> None:
        """Notes that a player has the planet open, so that its crews work."""
        self.shift.extend(payer, seconds)
        self._writer.start_due_jobs()

    def update_player(self, player_id: str, name: str | None) -> None:
        """Renames a player's viewers. With no name the player is banned or deleted, and they are dropped."""
        for viewer in self.audience.viewers_of(player_id):
            if name is None:
                viewer.dropped.set()
            else:
                viewer.rename(name)
        if player_id in self.guests.ids or (self.guests.ids and player_id == self.planet.owner_id):
            self.audience.ticker.announce_names(self.summary)

    def announce_names(self) -> None:
        """Tells viewers that their lists of players are out of date."""
        if self.rules.shows_players:
            self.audience.ticker.announce_names(self.summary)

    def point(self, player: Player, cell: Cell) -> None:
        self.check_player(player.id)
        if self.has_company:
            self._show_cursor(Mark(player.id, player.name, cell.x, cell.y, "cursor"))

    def submit(
        self, player: Player, move: Move, reply: Reply[Answer], payer: budget.Budget, refusal: Exception | None = None
    ) -> None:
        """Queues a move, to be played even if its sender leaves. With a `refusal`, only a repeat is answered."""
        self.check_player(player.id)
        self.grid.cell(move.x, move.y)
        if not (refusal or self.rules.serves_a_crowd):
            refusal = payer.refusal_to_store()
        is_slow = self.ledger.is_unloaded or not (refusal or move.op in _PLAIN_OPS)
        deposit = _SLOW_DEPOSIT_SECONDS if is_slow else _DEPOSIT_SECONDS

        def start(is_only_repeat: bool, done: "Reply[Answer]") -> None:  # Unquoted, each move would build the type.
            if not payer.is_metered:
                self._hand_on_if_allowed(Submission(player, move, done, payer, is_only_repeat))
                return

            def settle(outcome: Answer | Exception) -> None:
                payer.charge(-deposit)
                done(outcome)

            payer.admit(
                partial(self._hand_on_if_allowed, Submission(player, move, settle, payer, is_only_repeat)), deposit
            )

        self._order.submit(player.id, WaitingMove(start, reply, bool(move.id), refusal))

    def play(self, player: Player, move: Move, refusal: Exception | None = None) -> Coroutine[None, None, Answer]:
        """Queues a move at once, and returns its answer to await, which comes when it is committed."""
        return outcome_of(partial(self.submit, player, move, payer=budget.CURRENT.get(), refusal=refusal))

    async def search(self, look: Callable[[Game], T]) -> T:
        """Makes a slow read. Those go one at a time with rests between, to leave moves most of the world's time."""
        async with self._searching:
            start = time.perf_counter()
            found = await self.read(look)
            await asyncio.sleep(min(time.perf_counter() - start, _LONGEST_SEARCH_SECONDS) * _REST_A_SEARCH)
        return found

    async def resume_floods(self) -> bool:
        """Goes on with floods that have been given a place in the line. Returns whether there are any."""
        self._writer.start_due_jobs()
        return self._writer.is_flooding

    async def refresh(self) -> None:
        """Catches up with the save before a read, unless it is up to date."""

    def release(self) -> None:
        """Frees an idle room's memory. All is saved already."""
        self.ledger.release()

    async def close(self) -> None:
        self.audience.close()
        await self._writer.close()

    def _hand_on_if_allowed(self, submission: Submission) -> None:
        """Checks the player again, as the season may have ended or a guest been removed while the move waited."""
        try:
            self.check_player(submission.player.id)
        except (RefusedError, NotYoursError) as refusal:
            asyncio.get_running_loop().call_soon(submission.reply, refusal)
        else:
            self._hand_on(submission)

    def _hand_on(self, submission: Submission) -> None:
        self._writer.submit(submission)

    def _show_cursor(self, mark: Mark) -> None:
        self.audience.show_marks([mark])

    def _announce_online(self, viewer: Viewer) -> None:
        if self.has_company and viewer.player_id:
            self.audience.ticker.announce_soon(self.summary)


def _show_change_of_guests(ledger: Ledger, audience: Audience, gone: frozenset[str]) -> None:
    """Drops the sockets of those who have gone, who come back as watchers, and tells the others."""
    for player_id in gone:
        audience.places.pop(player_id, None)
        for viewer in audience.viewers_of(player_id):
            viewer.dropped.set()
    if audience.viewers:
        audience.ticker.announce_names(ledger.summary)
