"""An open world: who may play it, who watches it, and the way to its writer."""

import asyncio
import time
from collections.abc import Callable, Coroutine
from functools import partial
from typing import Final, TypeVar

from terrasweep.errors import NotYoursError, RefusedError
from terrasweep.game.game import Game
from terrasweep.grid import Cell
from terrasweep.protocol.live import Mark
from terrasweep.protocol.play import Answer, Move
from terrasweep.protocol.players import Player
from terrasweep.protocol.worlds import EARTH
from terrasweep.runtime import budget
from terrasweep.runtime.floods import FloodTurns
from terrasweep.runtime.ledger import Ledger
from terrasweep.runtime.order import MoveOrder, Reply, WaitingMove, outcome_of
from terrasweep.runtime.viewer import Viewer
from terrasweep.runtime.writer import Submission, Writer

T = TypeVar("T")

_LONGEST_SEARCH_SECONDS: Final = 0.02
_REST_A_SEARCH: Final = 3
_DEPOSIT_SECONDS: Final = 0.0005
_SLOW_DEPOSIT_SECONDS: Final = 0.05
_PLAIN_OPS: Final = frozenset({"reveal", "flag", "chord", "defuse"})


class Room:
    def __init__(self, ledger: Ledger, flood_turns: FloodTurns) -> None:
        self.ledger = ledger
        self.audience = ledger.audience
        self._writer = Writer(self.ledger, flood_turns)
        self._order: MoveOrder[Answer] = MoveOrder()
        self._searching = asyncio.Lock()
        self._is_open_to_all = False

    @property
    def is_busy(self) -> bool:
        return bool(self._writer.is_busy or self._order or self.audience.viewers or self._is_open_to_all)

    def set_open_to_all(self, is_open: bool) -> None:
        """For a season that is under way, or has just ended. Its viewers come back to find which."""
        if is_open != self._is_open_to_all:
            self._is_open_to_all = is_open
            self.ledger.show_as(EARTH if is_open else self.ledger.planet.id)
            self.audience.drop_all()

    def may_play(self, player_id: str) -> bool:
        return self._is_open_to_all or player_id == self.ledger.planet.owner_id

    def check_player(self, player_id: str) -> None:
        if self.may_play(player_id):
            return
        if self.ledger.planet.season:
            raise RefusedError("This season is over, so you can only look at it.")
        raise NotYoursError("This planet belongs to another player, so you can only watch it.")

    def join(self, viewer: Viewer) -> None:
        self.audience.join(viewer)
        self._announce_online(viewer)

    def leave(self, viewer: Viewer) -> None:
        self.audience.leave(viewer)
        self._announce_online(viewer)

    def update_player(self, player_id: str, name: str | None) -> None:
        """With no name, the player is banned or deleted."""
        for viewer in self.audience.viewers_of(player_id):
            if name is None:
                viewer.dropped.set()
            else:
                viewer.player = Player(player_id, name)

    def point(self, player: Player, cell: Cell) -> None:
        self.check_player(player.id)
        if self.ledger.planet.rules.shows_players:
            self._show_cursor(Mark(player.id, player.name, cell.x, cell.y, "cursor"))

    def submit(
        self,
        player: Player,
        move: Move,
        reply: Reply[Answer],
        payer: budget.Budget,
        refusal: Exception | None = None,
    ) -> None:
        """The move is played whether or not its sender stays to hear. With a `refusal`, only a repeat is answered."""
        self.check_player(player.id)
        self.ledger.grid.cell(move.x, move.y)
        if not (refusal or self.ledger.planet.rules.serves_a_crowd):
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
        """The move takes its place at once, and the answer comes when it is committed."""
        return outcome_of(partial(self.submit, player, move, payer=budget.CURRENT.get(), refusal=refusal))

    async def search(self, look: Callable[[Game], T]) -> T:
        """A slow read. They go one at a time with rests between, so they leave moves most of the world's time."""
        async with self._searching:
            start = time.perf_counter()
            found = await self.ledger.read(look)
            await asyncio.sleep(min(time.perf_counter() - start, _LONGEST_SEARCH_SECONDS) * _REST_A_SEARCH)
        return found

    async def resume_floods(self) -> bool:
        """For a world that has been given a place in the line. Returns whether it uses it."""
        self._writer.start_due_jobs()
        return self._writer.is_flooding

    async def refresh(self) -> None:
        """Before a read. Only a node of a cluster can be behind."""

    def release(self) -> None:
        """For an idle room. All is saved already."""
        self.ledger.release()

    async def close(self) -> None:
        self.audience.close()
        await self._writer.close()

    def _hand_on_if_allowed(self, submission: Submission) -> None:
        """The season may have ended while the move waited."""
        try:
            self.check_player(submission.player.id)
        except RefusedError as refusal:
            asyncio.get_running_loop().call_soon(submission.reply, refusal)
        else:
            self._hand_on(submission)

    def _hand_on(self, submission: Submission) -> None:
        self._writer.submit(submission)

    def _show_cursor(self, mark: Mark) -> None:
        self.audience.nearby.mark(mark)

    def _announce_online(self, viewer: Viewer) -> None:
        if self.ledger.planet.rules.shows_players and viewer.player_id:
            self.audience.ticker.announce_soon(self.ledger.summary)
