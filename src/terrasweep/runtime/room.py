"""An open world and its only writer. Handlers queue moves here, and wait for the answer."""

import asyncio
import logging
import time
from collections.abc import Callable, Coroutine, Sequence
from typing import Final, NamedTuple, TypeVar

from terrasweep.errors import NotYoursError, RefusedError, StorageError
from terrasweep.game.game import Game
from terrasweep.grid import Cell
from terrasweep.protocol.live import Mark
from terrasweep.protocol.play import Answer, Move
from terrasweep.protocol.players import Player
from terrasweep.protocol.worlds import EARTH
from terrasweep.runtime import metrics
from terrasweep.runtime.audience import Audience
from terrasweep.runtime.floods import TICK_SECONDS, FloodTurns, spread_a_slice
from terrasweep.runtime.ledger import Ledger
from terrasweep.runtime.sightings import Sightings
from terrasweep.runtime.viewer import Viewer
from terrasweep.storage.planets import PlanetStore, SavedPlanet
from terrasweep.storage.receipts import ReceiptKey

T = TypeVar("T")

_log = logging.getLogger("terrasweep")

_MOVES_A_TICK: Final = 256
_RETRY_SECONDS: Final = 1.0
_LONGEST_SEARCH_SECONDS: Final = 0.02
_REST_A_SEARCH: Final = 3
_SEEN_BY_OTHERS: Final = frozenset(
    {"revealed", "exploded", "flagged", "unflagged", "wrong_flag", "defused", "chest", "swept"}
)
"""The results of moves that change the map."""

_Job = Callable[[], Coroutine[None, None, None]]


class _QueuedMove(NamedTuple):
    player: Player
    move: Move
    receipt_key: ReceiptKey | None
    answer: asyncio.Future[Answer]
    queued_at: float


class Room:
    """Its three jobs (moves, floods and checkpoints) each run as a task, and only while they have work."""

    def __init__(self, store: PlanetStore, saved: SavedPlanet, flood_turns: FloodTurns) -> None:
        self.audience = Audience()
        self.ledger = Ledger(store, saved, self.audience)
        self.sightings = Sightings()
        self._searching = asyncio.Lock()
        self._is_open_to_all = False
        self._store = store
        self._flood_turns = flood_turns
        self._flooded_at = time.monotonic()
        self._queue: list[_QueuedMove] = []
        self._jobs: dict[_Job, asyncio.Task[None]] = {}
        self._start_due_jobs()

    @property
    def is_busy(self) -> bool:
        return bool(self._jobs or self.audience.viewers or self._is_open_to_all)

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
        """With no name, the player is banned."""
        self.sightings.forget(player_id)
        for viewer in self.audience.viewers_of(player_id):
            if name is None:
                viewer.dropped.set()
            else:
                viewer.player = Player(player_id, name)

    def point(self, player: Player, cell: Cell, what: str = "cursor") -> None:
        self.check_player(player.id)
        if self._is_open_to_all:
            self.audience.nearby.mark(Mark(player.id, player.name, cell.x, cell.y, what))

    async def play(self, player: Player, move: Move) -> Answer:
        """Returns once the move is committed. It is played whether or not its sender stays to hear the answer."""
        self.check_player(player.id)
        self.ledger.grid.cell(move.x, move.y)
        receipt_key = None if move.id is None else ReceiptKey(player.id, move.id)
        answer: asyncio.Future[Answer] = asyncio.get_running_loop().create_future()
        self._queue.append(_QueuedMove(player, move, receipt_key, answer, time.perf_counter()))
        if self._play_queued not in self._jobs:
            self._start_due_jobs()
        return await answer

    async def search(self, look: Callable[[Game], T]) -> T:
        """A slow read. They go one at a time with rests between, so they leave moves most of the world's time."""
        async with self._searching:
            start = time.perf_counter()
            found = await self.ledger.read(look)
            await asyncio.sleep(min(time.perf_counter() - start, _LONGEST_SEARCH_SECONDS) * _REST_A_SEARCH)
        return found

    async def close(self) -> None:
        """Stops at once. Whatever was answered is saved, and floods go on when the world next opens."""
        self.audience.close()
        tasks = list(self._jobs.values())
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    def _announce_online(self, viewer: Viewer) -> None:
        if self._is_open_to_all and viewer.player_id:
            self.audience.ticker.announce_soon(self.ledger.summary)

    def _start_due_jobs(self) -> None:
        due: dict[_Job, bool] = {
            self._play_queued: bool(self._queue),
            self._flood: self.ledger.summary.flooding,
            self.ledger.checkpoint: self.ledger.needs_checkpoint,
        }
        for job, is_due in due.items():
            if is_due and job not in self._jobs:
                self._jobs[job] = asyncio.create_task(self._run(job))

    async def _run(self, job: _Job) -> None:
        try:
            await job()
        except Exception as error:
            _log.warning("A world will try again: %s", error, exc_info=not isinstance(error, StorageError))
            await asyncio.sleep(_RETRY_SECONDS)
        del self._jobs[job]
        self._start_due_jobs()

    async def _play_queued(self) -> None:
        batch, self._queue = self._queue[:_MOVES_A_TICK], self._queue[_MOVES_A_TICK:]
        answers: Sequence[Answer | Exception]
        try:
            answers = await self._play_in_one_tick(batch)
        except Exception as error:
            answers = [error] * len(batch)
        metrics.TICK_SECONDS.observe(time.perf_counter() - batch[0].queued_at)
        for queued, answer in zip(batch, answers, strict=True):
            if queued.answer.cancelled():
                continue
            if isinstance(answer, Exception):
                queued.answer.set_exception(answer)
            else:
                queued.answer.set_result(answer)

    async def _play_in_one_tick(self, batch: list[_QueuedMove]) -> list[Answer | RefusedError]:
        keys = {queued.receipt_key for queued in batch if queued.receipt_key}
        earlier = await asyncio.to_thread(self._store.receipts, self.ledger.planet.id, keys) if keys else {}
        answers: list[Answer | RefusedError] = []
        played: list[tuple[Player, Cell, str]] = []
        async with self.ledger.tick({queued.player.id for queued in batch}) as (game, draft):
            for player, move, key, *_ in batch:
                if key and (first_answer := earlier.get(key) or draft.receipts.get(key)):
                    answers.append(first_answer)
                    continue
                try:
                    answer = game.play(player.id, move, time.time())
                except RefusedError as refusal:
                    answers.append(refusal)
                    continue
                answers.append(answer)
                if key:
                    draft.receipts[key] = answer
                if answer.result in _SEEN_BY_OTHERS:
                    cell = answer.cell or Cell(move.x, move.y)
                    draft.movers.append((player.id, cell.chunk))
                    played.append((player, cell, answer.result))
            # A crowd's floods go with its moves, which halves the commits that a move waits for.
            if self._is_open_to_all and time.monotonic() >= self._flooded_at + TICK_SECONDS:
                spread_a_slice(game, self._take_flood_seconds())
        metrics.MOVES.inc(sum(isinstance(answer, Answer) for answer in answers))
        if self._is_open_to_all:
            for player, cell, result in played:
                self.point(player, cell, result)
                self.sightings.add(player.id, player.name, cell)
        return answers

    def _take_flood_seconds(self) -> float:
        before, self._flooded_at = self._flooded_at, time.monotonic()
        return self._flooded_at - before

    async def _flood(self) -> None:
        self._flooded_at, kept_pace = time.monotonic(), True
        while self.ledger.summary.flooding:
            if kept_pace:
                await asyncio.sleep(max(self._flooded_at + TICK_SECONDS - time.monotonic(), 0))
            if self._is_open_to_all and self._play_queued in self._jobs:
                await asyncio.sleep(TICK_SECONDS)
                continue
            kept_pace = await self._flood_turns.run(self.ledger, self._take_flood_seconds())
            self._start_due_jobs()
