"""Measures the processor time of a piece of work, on the event loop and in the threads that it waits for."""

import asyncio
import time
import types
from collections.abc import Awaitable, Callable, Generator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from contextvars import ContextVar
from typing import Any, Final, ParamSpec, TypeAlias, TypeVar

from terrasweep.runtime.budget import Budget

P = ParamSpec("P")
T = TypeVar("T")

Charge: TypeAlias = Callable[[float], None]
"""Charges someone for seconds of processor time."""

_CHARGE: Final[ContextVar[Charge | None]] = ContextVar("charge", default=None)
_HAND_OVER_SECONDS: Final = 0.0001
"""What a trip to a thread costs beside its work."""


async def metered(work: Awaitable[T], charge: Charge) -> T:
    """Awaits `work`, and charges its time and its threads'. Start a task that outlives it in a new `Context`."""
    outer = _CHARGE.set(charge)
    try:
        return await _step_by_step(work.__await__(), charge)
    finally:
        with suppress(ValueError):  # A task that is never finished is collected in some other context.
            _CHARGE.reset(outer)


@types.coroutine
def _step_by_step(steps: Generator[Any, Any, T], charge: Charge) -> Generator[Any, Any, T]:
    """Does what `await` does, and times each stretch between two waits."""
    resume: Callable[[Any], Any] = steps.send
    news = None
    while True:
        start = time.thread_time()
        try:
            awaited = resume(news)
        except StopIteration as end:
            result: T = end.value
            return result
        finally:
            charge(time.thread_time() - start)
        try:
            resume, news = steps.send, (yield awaited)
        except BaseException as error:
            resume, news = steps.throw, error


class MeteredPool(ThreadPoolExecutor):
    def submit(self, work: Callable[P, T], /, *arguments: P.args, **options: P.kwargs) -> Future[T]:
        if (charge := _CHARGE.get()) is None:
            return super().submit(work, *arguments, **options)
        loop = asyncio.get_running_loop()

        def timed() -> T:
            start = time.thread_time()
            try:
                return work(*arguments, **options)
            finally:
                loop.call_soon_threadsafe(charge, time.thread_time() - start + _HAND_OVER_SECONDS)

        return super().submit(timed)


class Bill:
    """Splits the cost of work that serves several. Each pays for their own part, and the rest is split evenly."""

    def __init__(self) -> None:
        self._parts: list[tuple[Budget, float]] = []
        self._total = 0.0

    def add_part(self, budget: Budget, seconds: float) -> None:
        self._parts.append((budget, seconds))

    async def run(self, work: Awaitable[T], payers: Sequence[Budget]) -> T:
        if not any(payer.is_metered for payer in payers):
            return await work
        try:
            return await metered(work, self._add)
        finally:
            parts = self._parts or [(payer, 0) for payer in payers]
            even_share = max(self._total - sum(seconds for _, seconds in parts), 0) / len(parts)
            for budget, seconds in parts:
                budget.charge(seconds + even_share)

    def _add(self, seconds: float) -> None:
        self._total += seconds
