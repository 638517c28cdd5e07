"""A world's only writer. It plays the moves that wait in one tick, runs floods and crews, and tidies the save."""

import asyncio
import logging
import time
from collections.abc import Callable, Coroutine, Sequence
from contextvars import Context
from typing import Final, TypeAlias

import msgspec

from terrasweep import clock
from terrasweep.errors import NotFoundError, NotWriterError, RefusedError, StorageError
from terrasweep.game.game import Game
from terrasweep.protocol.live import Mark
from terrasweep.protocol.play import Answer, Move
from terrasweep.protocol.players import Player
from terrasweep.runtime import metrics
from terrasweep.runtime.audience import Audience
from terrasweep.runtime.budget import FREE, Budget
from terrasweep.runtime.checkpoints import checkpoint, is_checkpoint_due
from terrasweep.runtime.compiling import kernels_loaded
from terrasweep.runtime.floods import CREW_TICK_SECONDS, STORED_BYTES_A_BLOCK, TICK_SECONDS, FloodTurns, spread_a_slice
from terrasweep.runtime.ledger import Draft, Ledger
from terrasweep.runtime.metering import Bill
from terrasweep.runtime.order import NotPlayedError, Reply
from terrasweep.runtime.shift import Shift

_log = logging.getLogger("terrasweep")

_MOVES_A_TICK: Final = 256
_MOST_PLAYERS_UNPACED: Final = 250
_PACE_SECONDS_A_PLAYER: Final = 0.000025
_SLOWEST_PACE_SECONDS: Final = 0.05
"""A crowd's ticks start this far apart. A commit costs as much as 30 moves, so back to back they would fill a core."""
_STORED_BYTES_A_MOVE: Final = 32
_RETRY_SECONDS: Final = 1.0
_LOOK_AT_DUES_SECONDS: Final = 0.02
_SEEN_BY_OTHERS: Final = frozenset(
    {"revealed", "exploded", "flagged", "unflagged", "wrong_flag", "defused", "chest", "swept"}
)
"""The results of moves that change the map."""

_Job: TypeAlias = Callable[[], Coroutine[None, None, None]]


class Submission(msgspec.Struct, frozen=True):
    player: Player
    move: Move
    reply: Reply[Answer]
    payer: Budget = FREE
    is_only_repeat: bool = False
    """Whether the move is never to be played, and only to get its earlier answer if it has one."""


class Writer:
    """Runs each of its five jobs as a task, and only while it has work."""

    def __init__(self, ledger: Ledger, audience: Audience, flood_turns: FloodTurns) -> None:
        self.shift = Shift(audience)
        self._ledger = ledger
        self._audience = audience
        self._serves_a_crowd = ledger.planet.rules.serves_a_crowd
        self._flood_turns = flood_turns
        self._flooded_at = self._queued_at = self._next_tick_at = time.monotonic()
        self._last_payer: Budget | None = None
        self._queue: list[Submission] = []
        self._jobs: dict[_Job, asyncio.Task[None]] = {}
        self.start_due_jobs()

    @property
    def is_busy(self) -> bool:
        return bool(self._jobs)

    @property
    def is_flooding(self) -> bool:
        return self._flood in self._jobs

    def submit(self, submission: Submission) -> None:
        if not self._serves_a_crowd:
            self.shift.extend(submission.payer)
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
        if is_writer and self._ledger.summary.flooding and not self._serves_a_crowd:
            self._flood_turns.line.join(self._ledger.planet.id, self._last_payer)
        due: dict[_Job, bool] = {
            self._play_queued: bool(self._queue),
            self._flood: is_writer and self._flood_turns.can_spread(self._ledger),
            self._run_crews: is_writer and self._may_crews_work(),
            self._checkpoint: is_writer and is_checkpoint_due(self._ledger, self._audience.online),
            self._settle_dues: is_writer and bool(self._ledger.dues),
        }
        for job, is_due in due.items():
            if is_due and job not in self._jobs:
                self._jobs[job] = asyncio.create_task(self._run(job), context=Context())

    async def _run(self, job: _Job) -> None:
        try:
            await kernels_loaded()
            await job()
        except NotWriterError:
            await asyncio.sleep(TICK_SECONDS)
        except NotFoundError:  # The world has been deleted.
            await self._ledger.resign()
        except Exception as error:
            _log.warning("A world will try again: %s", error, exc_info=not isinstance(error, StorageError))
            await asyncio.sleep(_RETRY_SECONDS)
        del self._jobs[job]
        if job == self._flood and (self._ledger.fence is None or not self._ledger.summary.flooding):
            self._flood_turns.line.leave(self._ledger.planet.id)
        self.start_due_jobs()

    async def _play_queued(self) -> None:
        if len(self._queue) < _MOVES_A_TICK and (rest := self._next_tick_at - time.monotonic()) > 0:
            await asyncio.sleep(rest)
        if (online := self._audience.online) > _MOST_PLAYERS_UNPACED:
            self._next_tick_at = time.monotonic() + min(online * _PACE_SECONDS_A_PLAYER, _SLOWEST_PACE_SECONDS)
        batch, self._queue, queued_at = self._queue[:_MOVES_A_TICK], self._queue[_MOVES_A_TICK:], self._queued_at
        answers: Sequence[Answer | Exception]
        try:
            bill = Bill()
            answers = await bill.run(self._play_in_one_tick(batch, bill), [each.payer for each in batch])
        except Exception as error:
            # What those players have sent since, through other nodes, must not be played first.
            failed = {each.player.id for each in batch}
            batch += [each for each in self._queue if each.player.id in failed]
            self._queue = [each for each in self._queue if each.player.id not in failed]
            answers = [error] * len(batch)
        metrics.TICK_SECONDS.observe(time.monotonic() - queued_at)
        for submission, answer in zip(batch, answers, strict=True):
            submission.reply(answer)

    async def _play_in_one_tick(self, batch: list[Submission], bill: Bill) -> list[Answer | RefusedError]:
        answers: list[Answer | RefusedError] = []
        keys = {(each.player.id, each.move.id) for each in batch if each.move.id}
        async with self._ledger.tick({each.player.id for each in batch}, keys) as (game, draft):
            # A crowd's floods go with its moves, which halves the commits that a move waits for.
            if self._serves_a_crowd and time.monotonic() >= self._flooded_at + TICK_SECONDS:
                spread_a_slice(game, self._take_flood_seconds())
            now = clock.now()
            start = time.thread_time()
            for submission in batch:
                answers.append(_play(game, draft, submission, now))
                if submission.payer.is_metered:
                    before, start = start, time.thread_time()
                    bill.add_part(submission.payer, start - before)
        metrics.MOVES.inc(sum(isinstance(answer, Answer) for answer in answers))
        if draft.saved_blocks and not self._serves_a_crowd:
            self._last_payer = batch[-1].payer
            self._last_payer.charge_stored(draft.saved_blocks * STORED_BYTES_A_BLOCK + _STORED_BYTES_A_MOVE)
        return answers

    async def _checkpoint(self) -> None:
        await checkpoint(self._ledger, self._audience.online)

    async def _settle_dues(self) -> None:
        """A crowd's own commits settle its dues. This makes commits for those that it has left behind."""
        while self._ledger.dues and self._ledger.fence is not None:
            if self._ledger.dues.is_overdue and self._play_queued not in self._jobs:
                async with self._ledger.tick():
                    pass
            await asyncio.sleep(_LOOK_AT_DUES_SECONDS)

    def _take_flood_seconds(self) -> float:
        before, self._flooded_at = self._flooded_at, time.monotonic()
        return self._flooded_at - before

    async def _flood(self) -> None:
        self._flooded_at, kept_pace = time.monotonic(), True
        while self._flood_turns.can_spread(self._ledger):
            if kept_pace:
                await asyncio.sleep(max(self._flooded_at + TICK_SECONDS - time.monotonic(), 0))
            if self._serves_a_crowd and self._play_queued in self._jobs:
                await asyncio.sleep(TICK_SECONDS)
                continue
            kept_pace = await self._flood_turns.run(self._ledger, self._take_flood_seconds())
            self.start_due_jobs()

    def _may_crews_work(self) -> bool:
        """They wait for a flood to end, and never bring back a board that was given up for lack of memory."""
        ledger = self._ledger
        return ledger.has_busy_crews and self.shift.is_on and not (ledger.summary.flooding or ledger.is_unloaded)

    async def _run_crews(self) -> None:
        while self._may_crews_work():
            due = time.monotonic() + CREW_TICK_SECONDS
            kept_pace = await self._flood_turns.run_crews(self._ledger, self.shift.payer)
            self.start_due_jobs()
            if kept_pace:
                await asyncio.sleep(due - time.monotonic())


def _play(game: Game, draft: Draft, submission: Submission, now: float) -> Answer | RefusedError:
    player, move = submission.player, submission.move
    key = (player.id, move.id) if move.id else None
    if key and (first_answer := draft.earlier.get(key) or draft.receipts.get(key)):
        return first_answer
    if submission.is_only_repeat:
        return NotPlayedError()
    try:
        answer = game.play(player.id, move, now)
    except RefusedError as refusal:
        return refusal
    draft.standings[player.id] = answer.player
    if key:
        draft.receipts[key] = answer
    if answer.result in _SEEN_BY_OTHERS:
        x, y = answer.cell or (move.x, move.y)
        draft.marks.append(Mark(player.id, player.name, x, y, answer.result))
    return answer
