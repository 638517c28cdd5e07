"""An address's share of the processor and the disk. Work is charged at what it took, and waits while it is in debt."""

import asyncio
import math
from collections import deque
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from contextvars import Context, ContextVar
from typing import Final, NamedTuple

from terrasweep.errors import TooManyError
from terrasweep.runtime.rates import Rate

_BEAT_SECONDS, _SLOW_BEAT_SECONDS = 0.03, 0.1
_GATHERS_BELOW: Final = 0.8
"""With less than this share left, work waits for the next beat. Moves that start together share one commit."""
_SPARE_ABOVE: Final = 0.5


class Shares(NamedTuple):
    work: Rate
    flooding: Rate
    """Time for floods, spent before `work` so that a first continent opens at full speed. Both count milliseconds."""
    storing: Rate
    """Counts MiB."""


class Budget:
    """What one address may still use. It must be used only on the event loop's thread."""

    def __init__(self, shares: Shares, address: str) -> None:
        self.address = address
        self.is_metered = not shares.work.is_endless
        self._work, self._flooding, self._storing = shares
        self._waiting: deque[tuple[Callable[[], object], float]] = deque()
        self._slow_work = asyncio.Lock()
        self._slow_worker: object = None

    @property
    def waiting(self) -> int:
        return len(self._waiting)

    @property
    def is_in_debt(self) -> bool:
        return self._work.share_left(self.address) <= 0

    @property
    def has_spare(self) -> bool:
        """Whether there is time for work that can be left undone, such as showing a cursor."""
        return self._work.share_left(self.address) > _SPARE_ABOVE

    @property
    def may_flood(self) -> bool:
        return self.has_spare or self._flooding.share_left(self.address) > 0

    @property
    def may_store(self) -> bool:
        return self._storing.share_left(self.address) >= 0

    def charge(self, seconds: float) -> None:
        self._work.charge(self.address, seconds * 1000)

    def charge_flood(self, seconds: float) -> None:
        rate = self._flooding if self._flooding.share_left(self.address) > 0 else self._work
        rate.charge(self.address, seconds * 1000)

    def charge_stored(self, size: int) -> None:
        self._storing.charge(self.address, size / 2**20)

    def spend_stored(self, size: int) -> None:
        if refusal := self.refusal_to_store():
            raise refusal
        self.charge_stored(size)

    def refusal_to_store(self) -> TooManyError | None:
        return self._storing.refusal(self.address, 0)

    def admit(self, start: Callable[[], object], deposit: float = 0, *, goes_first: bool = False) -> None:
        """Calls `start` in its turn. The seconds of `deposit` are charged first, and the caller gives them back.

        Without one, a thousand requests that came at once would all start before the first was charged.
        """
        if not self._waiting and self._work.share_left(self.address) > _GATHERS_BELOW:
            self.charge(deposit)
            start()
            return
        self._waiting.insert(0 if goes_first else len(self._waiting), (start, deposit))
        if len(self._waiting) == 1:
            self._await_beat()

    @asynccontextmanager
    async def turn(self, deposit: float = 0, *, goes_first: bool = False) -> AsyncIterator[None]:
        """Runs a block in its turn, as `admit` does a call, and gives the deposit back at its end."""
        started = asyncio.Event()
        self.admit(started.set, deposit, goes_first=goes_first)
        await started.wait()
        try:
            yield
        finally:
            self.charge(-deposit)

    @asynccontextmanager
    async def slow_work(self) -> AsyncIterator[None]:
        """Runs a block that no deposit covers, such as loading a world. An address has one such job at a time."""
        if not self.is_metered or self._slow_worker is asyncio.current_task():
            yield
            return
        async with self._slow_work, self.turn(goes_first=True):  # Its request has waited in line already.
            self._slow_worker = asyncio.current_task()
            try:
                yield
            finally:
                self._slow_worker = None

    def _await_beat(self) -> None:
        seconds = _BEAT_SECONDS if self.has_spare else _SLOW_BEAT_SECONDS
        asyncio.get_running_loop().call_later(seconds, self._beat, context=Context())

    def _beat(self) -> None:
        due = []
        while self._waiting and not self.is_in_debt:
            start, deposit = self._waiting.popleft()
            self.charge(deposit)
            due.append(start)
        if self._waiting:
            self._await_beat()
        for start in due:
            start()


_ENDLESS: Final = Rate("", math.inf, 1)
FREE: Final = Budget(Shares(_ENDLESS, _ENDLESS, _ENDLESS), "")
"""The budget of the server's own work, which has no limit."""
CURRENT: Final[ContextVar[Budget]] = ContextVar("budget", default=FREE)
"""The budget of the request that is being answered."""
