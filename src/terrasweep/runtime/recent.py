"""The results of slow reads, kept for a moment."""

import asyncio
from collections.abc import Callable, Hashable
from typing import Any, Final, TypeVar

from terrasweep.runtime.threads import RANKING

T = TypeVar("T")

KEPT_SECONDS: Final = 2.0


class RecentReads:
    def __init__(self) -> None:
        self._reads: dict[Hashable, asyncio.Future[Any]] = {}

    def __contains__(self, key: Hashable) -> bool:
        return key in self._reads

    async def get(self, key: Hashable, read: Callable[[], T]) -> T:
        """Calls `read` in a thread, unless it has just been called for this key."""
        if key not in self._reads:
            loop = asyncio.get_running_loop()
            task = self._reads[key] = RANKING.run(read)
            task.add_done_callback(lambda _: loop.call_later(KEPT_SECONDS, self._reads.pop, key))
        result: T = await asyncio.shield(self._reads[key])
        return result
