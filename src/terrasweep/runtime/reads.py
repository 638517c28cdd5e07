"""Looks at a game from a thread, several to a trip, as the trip costs more than painting a tile."""

import asyncio
import time
from collections import deque
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from contextvars import Context
from typing import Any, Final, NamedTuple, TypeVar

from terrasweep.game.game import Game
from terrasweep.runtime import budget
from terrasweep.runtime.metering import Bill

T = TypeVar("T")

_TRIP_SECONDS: Final = 0.002
"""A trip takes up no new look after this long, so a move never queues behind a screenful of tiles."""


class _Look(NamedTuple):
    function: Callable[[Game], Any]
    result: asyncio.Future[Any]
    payer: budget.Budget


class Reads:
    def __init__(self, borrow_game: Callable[[], AbstractAsyncContextManager[Game]]) -> None:
        self._borrow_game = borrow_game
        self._waiting: deque[_Look] = deque()
        # The game is held by this task and not by a caller, who could be cancelled while the thread still runs.
        self._reader: asyncio.Task[None] | None = None

    def submit(self, function: Callable[[Game], T]) -> asyncio.Future[T]:
        look = _Look(function, asyncio.get_running_loop().create_future(), budget.CURRENT.get())
        self._waiting.append(look)
        if self._reader is None:
            self._reader = asyncio.create_task(self._read_all(), context=Context())
        return look.result

    async def _read_all(self) -> None:
        while self._waiting:
            try:
                bill = Bill()
                outcomes = await bill.run(self._read_some(bill), [self._waiting[0].payer])
            except Exception as error:
                outcomes = [(look, error) for look in self._waiting]
                self._waiting.clear()
            for look, outcome in outcomes:
                if look.result.cancelled():
                    continue
                if isinstance(outcome, Exception):
                    look.result.set_exception(outcome)
                else:
                    look.result.set_result(outcome)
        self._reader = None

    async def _read_some(self, bill: Bill) -> list[tuple[_Look, object]]:
        async with self._borrow_game() as game:
            return await asyncio.to_thread(self._trip, game, bill)

    def _trip(self, game: Game, bill: Bill) -> list[tuple[_Look, object]]:
        deadline = time.perf_counter() + _TRIP_SECONDS
        outcomes: list[tuple[_Look, object]] = []
        while self._waiting and (not outcomes or time.perf_counter() < deadline):
            look, start = self._waiting.popleft(), time.thread_time()
            try:
                outcomes.append((look, look.function(game)))
            except Exception as error:
                outcomes.append((look, error))
            bill.add_part(look.payer, time.thread_time() - start)
        return outcomes
