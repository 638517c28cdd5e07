"""Sends news to many viewers at a bounded rate, so that a larger crowd gets fewer, fuller messages."""

import asyncio
from collections.abc import Callable, Iterator
from typing import Final

_POSTS_A_STRETCH: Final = 20


class Rounds:
    """Runs `make_round` when asked to. That gathers what is waiting, and yields after each message that it posts."""

    def __init__(self, make_round: Callable[[], Iterator[None]], posts_a_second: int, rest_seconds: float) -> None:
        self._make_round = make_round
        self._posts_a_second = posts_a_second
        self._rest_seconds = rest_seconds
        self._is_due = False
        self._task: asyncio.Task[None] | None = None

    @property
    def is_running(self) -> bool:
        return self._task is not None

    def ask(self) -> None:
        self._is_due = True
        self._task = self._task or asyncio.create_task(self._run())

    def cancel(self) -> None:
        if self._task:
            self._task.cancel()

    async def _run(self) -> None:
        try:
            while self._is_due:
                self._is_due = False
                for posts, _ in enumerate(self._make_round(), 1):
                    if posts % _POSTS_A_STRETCH == 0:
                        await asyncio.sleep(_POSTS_A_STRETCH / self._posts_a_second)
                await asyncio.sleep(self._rest_seconds)
        finally:
            self._task = None
