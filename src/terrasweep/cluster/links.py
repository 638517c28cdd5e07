"""What a node's worlds share: PostgreSQL and NATS, and whether they are within reach."""

import asyncio
import secrets
import time
from collections import deque
from collections.abc import Collection, Coroutine
from contextvars import Context
from typing import Any, Final

from terrasweep.cluster.bus import Bus, Responder
from terrasweep.errors import UnavailableError
from terrasweep.runtime.threads import Lane
from terrasweep.storage.changes import latest_serials
from terrasweep.storage.database import Database
from terrasweep.storage.deletions import no_such_world
from terrasweep.storage.leases import LEASE_SECONDS, Claim, Leases

# Each has its own thread, so that no lease lapses behind a commit or a claim.
_RENEWING: Final = Lane("renewing")
_CLAIMING: Final = Lane("claiming")
_CHECKING: Final = Lane("checking")
_REST_BETWEEN_CHECKS_SECONDS: Final = 0.005


def new_node_name() -> str:
    """Makes up a name, so that a node that starts again counts as another node."""
    return f"terrasweep-{secrets.token_hex(6)}"


class Links:
    def __init__(self, database: Database, nats_url: str, name: str, responder: Responder) -> None:
        self.database = database
        self.bus = Bus(nats_url, database.installation_id, name, responder)
        self.leases = Leases(database, name)
        self.is_stopping = False
        self.database_trouble: str | None = None
        self._renewed_at = -float("inf")
        self._tasks: set[asyncio.Task[None]] = set()
        self._to_release: deque[str] = deque()
        self._wanted: set[str] = set()
        self._next_check: asyncio.Task[dict[str, int]] | None = None
        self._checking = asyncio.Lock()

    def check(self) -> None:
        if self.is_stopping:
            raise UnavailableError("This server is stopping.")
        if self.database_trouble or time.monotonic() > self._renewed_at + LEASE_SECONDS:
            raise UnavailableError(self.database_trouble or "The server cannot save: its database does not answer.")
        if not self.bus.is_connected:
            raise UnavailableError("The server cannot save: it has lost touch with its other nodes.")

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work, context=Context())
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    async def cancel_tasks(self) -> None:
        while self._tasks:  # The NATS client can swallow a cancellation.
            for task in self._tasks:
                task.cancel()
            await asyncio.wait(self._tasks, timeout=0.1)

    def claim(self, world_id: str) -> asyncio.Future[Claim]:
        return _CLAIMING.run(self.leases.claim, world_id)

    def release(self, world_id: str) -> asyncio.Future[None]:
        """Gives up a lease, before any later claim. Releases that come together share a transaction."""
        self._to_release.append(world_id)
        return _CLAIMING.run(self._release_waiting)

    async def renew(self, world_ids: Collection[str]) -> set[str]:
        held = await _RENEWING.run(self.leases.renew, world_ids)
        self._renewed_at = time.monotonic()
        return held

    async def latest_serial(self, world_id: str) -> int:
        """Asks the database for a world's last commit, in a query that begins after this call. Others share it."""
        self._wanted.add(world_id)
        if self._next_check is None:
            self._next_check = asyncio.create_task(self._check_serials())
            self._next_check.add_done_callback(lambda task: task.cancelled() or task.exception())
        if (serial := (await asyncio.shield(self._next_check)).get(world_id)) is None:
            raise no_such_world()
        return serial

    def _release_waiting(self) -> None:
        if world_ids := [self._to_release.popleft() for _ in range(len(self._to_release))]:
            self.leases.release(world_ids)

    async def _check_serials(self) -> dict[str, int]:
        await self._checking.acquire()
        try:
            wanted, self._wanted, self._next_check = self._wanted, set(), None
            return await _CHECKING.run(latest_serials, self.database, wanted)
        finally:
            asyncio.get_running_loop().call_later(_REST_BETWEEN_CHECKS_SECONDS, self._checking.release)
