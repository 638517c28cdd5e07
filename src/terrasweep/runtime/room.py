"""An open world and its only writer. Handlers queue moves here, and wait for the answer."""

import asyncio
import logging
import time
from collections.abc import Callable, Coroutine, Sequence
from typing import Final, NamedTuple

from terrasweep.errors import NotYoursError, RefusedError, StorageError
from terrasweep.game.moves import Answer, Move
from terrasweep.runtime.audience import Audience
from terrasweep.runtime.floods import TICK_SECONDS, FloodTurns
from terrasweep.runtime.ledger import Ledger
from terrasweep.storage.planets import PlanetStore, SavedPlanet
from terrasweep.storage.receipts import ReceiptKey

_log = logging.getLogger("terrasweep")

_MOVES_A_TICK: Final = 64
_RETRY_SECONDS: Final = 1.0

_Job = Callable[[], Coroutine[None, None, None]]


class _QueuedMove(NamedTuple):
    player_id: str
    move: Move
    answer: asyncio.Future[Answer]

    @property
    def receipt_key(self) -> ReceiptKey | None:
        return None if self.move.id is None else ReceiptKey(self.player_id, self.move.id)


class Room:
    """Its three jobs (moves, floods and checkpoints) each run as a task, and only while they have work."""

    def __init__(self, store: PlanetStore, saved: SavedPlanet, flood_turns: FloodTurns) -> None:
        self.audience = Audience()
        self.ledger = Ledger(store, saved, self.audience)
        self._store = store
        self._flood_turns = flood_turns
        self._queue: list[_QueuedMove] = []
        self._jobs: dict[_Job, asyncio.Task[None]] = {}
        self._start_due_jobs()

    @property
    def is_busy(self) -> bool:
        return bool(self._jobs or self.audience.viewers)

    def may_play(self, player_id: str) -> bool:
        return player_id == self.ledger.planet.owner_id

    def check_player(self, player_id: str) -> None:
        if not self.may_play(player_id):
            raise NotYoursError("This planet belongs to another player, so you can only watch it.")

    async def play(self, player_id: str, move: Move) -> Answer:
        """Returns once the move is committed."""
        self.check_player(player_id)
        self.ledger.grid.cell(move.x, move.y)
        queued = _QueuedMove(player_id, move, asyncio.get_running_loop().create_future())
        self._queue.append(queued)
        self._start_due_jobs()
        # A move is played whether or not its sender is still there to hear the answer.
        return await asyncio.shield(queued.answer)

    async def close(self) -> None:
        """Stops at once. Whatever was answered is saved, and floods go on when the world next opens."""
        tasks = list(self._jobs.values())
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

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
        for queued, answer in zip(batch, answers, strict=True):
            if isinstance(answer, Exception):
                queued.answer.set_exception(answer)
            else:
                queued.answer.set_result(answer)

    async def _play_in_one_tick(self, batch: list[_QueuedMove]) -> list[Answer | RefusedError]:
        keys = {queued.receipt_key for queued in batch if queued.receipt_key}
        earlier = await asyncio.to_thread(self._store.receipts, self.ledger.planet.id, keys) if keys else {}
        answers: list[Answer | RefusedError] = []
        async with self.ledger.tick() as (game, receipts):
            for queued in batch:
                key = queued.receipt_key
                if key and (first_answer := earlier.get(key) or receipts.get(key)):
                    answers.append(first_answer)
                    continue
                try:
                    answer = game.play(queued.player_id, queued.move, time.time())
                except RefusedError as refusal:
                    answers.append(refusal)
                    continue
                answers.append(answer)
                if key:
                    receipts[key] = answer
        return answers

    async def _flood(self) -> None:
        last_tick, kept_pace = time.monotonic(), True
        while self.ledger.summary.flooding:
            if kept_pace:
                await asyncio.sleep(max(last_tick + TICK_SECONDS - time.monotonic(), 0))
            before, last_tick = last_tick, time.monotonic()
            kept_pace = await self._flood_turns.run(self.ledger, last_tick - before)
            self._start_due_jobs()
