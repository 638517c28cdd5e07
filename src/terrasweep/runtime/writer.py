"""A world's only writer. It plays the moves that wait in one tick, spreads floods and makes checkpoints."""

import asyncio
import logging
import time
from collections.abc import Callable, Coroutine, Sequence
from typing import Final, NamedTuple, TypeAlias

from terrasweep.errors import NotWriterError, RefusedError, StorageError
from terrasweep.protocol.live import Mark
from terrasweep.protocol.play import Answer, Move
from terrasweep.protocol.players import Player
from terrasweep.runtime import metrics
from terrasweep.runtime.floods import TICK_SECONDS, FloodTurns, spread_a_slice
from terrasweep.runtime.ledger import Ledger

_log = logging.getLogger("terrasweep")

_MOVES_A_TICK: Final = 256
_RETRY_SECONDS: Final = 1.0
_SEEN_BY_OTHERS: Final = frozenset(
    {"revealed", "exploded", "flagged", "unflagged", "wrong_flag", "defused", "chest", "swept"}
)
"""The results of moves that change the map."""

_Job: TypeAlias = Callable[[], Coroutine[None, None, None]]
Reply: TypeAlias = Callable[[Answer | Exception], None]
"""Called once, after the commit. A future and a waiting task for each move would cost a crowd a tenth of its time."""


class Submission(NamedTuple):
    player: Player
    move: Move
    reply: Reply


class Writer:
    """Its three jobs each run as a task, and only while they have work."""

    def __init__(self, ledger: Ledger, flood_turns: FloodTurns) -> None:
        self._ledger = ledger
        self._is_shared = ledger.planet.season is not None
        self._flood_turns = flood_turns
        self._flooded_at = self._queued_at = time.monotonic()
        self._queue: list[Submission] = []
        self._jobs: dict[_Job, asyncio.Task[None]] = {}
        self.start_due_jobs()

    @property
    def is_busy(self) -> bool:
        return bool(self._jobs)

    def submit(self, submission: Submission) -> None:
        self._queue.append(submission)
        if len(self._queue) == 1:
            self._queued_at = time.monotonic()
            self.start_due_jobs()

    async def close(self) -> None:
        """Stops at once. Whatever was answered is saved, and floods go on when the world next opens."""
        tasks = list(self._jobs.values())
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    def start_due_jobs(self) -> None:
        is_writer = self._ledger.fence is not None
        due: dict[_Job, bool] = {
            self._play_queued: bool(self._queue),
            self._flood: is_writer and self._ledger.summary.flooding,
            self._ledger.checkpoint: is_writer and self._ledger.needs_checkpoint,
        }
        for job, is_due in due.items():
            if is_due and job not in self._jobs:
                self._jobs[job] = asyncio.create_task(self._run(job))

    async def _run(self, job: _Job) -> None:
        try:
            await job()
        except NotWriterError:
            await asyncio.sleep(TICK_SECONDS)
        except Exception as error:
            _log.warning("A world will try again: %s", error, exc_info=not isinstance(error, StorageError))
            await asyncio.sleep(_RETRY_SECONDS)
        del self._jobs[job]
        self.start_due_jobs()

    async def _play_queued(self) -> None:
        batch, self._queue, queued_at = self._queue[:_MOVES_A_TICK], self._queue[_MOVES_A_TICK:], self._queued_at
        answers: Sequence[Answer | Exception]
        try:
            answers = await self._play_in_one_tick(batch)
        except Exception as error:
            answers = [error] * len(batch)
        metrics.TICK_SECONDS.observe(time.monotonic() - queued_at)
        for submission, answer in zip(batch, answers, strict=True):
            submission.reply(answer)

    async def _play_in_one_tick(self, batch: list[Submission]) -> list[Answer | RefusedError]:
        keys = {(player.id, move.id) for player, move, _ in batch if move.id}
        answers: list[Answer | RefusedError] = []
        async with self._ledger.tick({submission.player.id for submission in batch}, keys) as (game, draft):
            # A crowd's floods go with its moves, which halves the commits that a move waits for.
            if self._is_shared and time.monotonic() >= self._flooded_at + TICK_SECONDS:
                spread_a_slice(game, self._take_flood_seconds())
            now = time.time()
            for player, move, _ in batch:
                key = (player.id, move.id) if move.id else None
                if key and (first_answer := draft.earlier.get(key) or draft.receipts.get(key)):
                    answers.append(first_answer)
                    continue
                try:
                    answer = game.play(player.id, move, now)
                except RefusedError as refusal:
                    answers.append(refusal)
                    continue
                answers.append(answer)
                draft.standings[player.id] = answer.player
                if key:
                    draft.receipts[key] = answer
                if answer.result in _SEEN_BY_OTHERS:
                    x, y = answer.cell or (move.x, move.y)
                    draft.marks.append(Mark(player.id, player.name, x, y, answer.result))
        metrics.MOVES.inc(sum(isinstance(answer, Answer) for answer in answers))
        return answers

    def _take_flood_seconds(self) -> float:
        before, self._flooded_at = self._flooded_at, time.monotonic()
        return self._flooded_at - before

    async def _flood(self) -> None:
        self._flooded_at, kept_pace = time.monotonic(), True
        while self._ledger.summary.flooding:
            if kept_pace:
                await asyncio.sleep(max(self._flooded_at + TICK_SECONDS - time.monotonic(), 0))
            if self._is_shared and self._play_queued in self._jobs:
                await asyncio.sleep(TICK_SECONDS)
                continue
            kept_pace = await self._flood_turns.run(self._ledger, self._take_flood_seconds())
            self.start_due_jobs()
