"""Who writes a world: this node, under a lease, or another."""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Final

from terrasweep.cluster.links import Links
from terrasweep.cluster.replica import Replica
from terrasweep.errors import StorageError
from terrasweep.storage.leases import LEASE_SECONDS

_log = logging.getLogger("terrasweep")

_REST_BETWEEN_CLAIMS_SECONDS: Final = 0.1


class Ownership:
    def __init__(self, links: Links, replica: Replica, on_taking: Callable[[], None]) -> None:
        self.other_owner: str | None = None
        """The node that writes the world instead, as far as this one knows."""
        self._links = links
        self._replica, self._ledger = replica, replica.ledger
        self._on_taking = on_taking
        self._sure_until = self._next_claim_at = 0.0
        self._claiming: asyncio.Task[None] | None = None

    @property
    def is_ours(self) -> bool:
        """Whether this node has the lease. It counts from before the database was asked, so a paused node doubts it."""
        return self._ledger.fence is not None and time.monotonic() < self._sure_until

    @property
    def is_claiming(self) -> bool:
        return self._claiming is not None

    @property
    def needs_renewing(self) -> bool:
        return self._ledger.fence is not None or self.is_claiming

    async def find_owner(self) -> None:
        """Takes the world if nobody has it. Those who ask together share one claim."""
        if self._claiming is None:
            self._claiming = self._links.spawn(self._claim())
        await asyncio.shield(self._claiming)

    def renewed(self, asked_at: float) -> None:
        self._sure_until = max(self._sure_until, asked_at + LEASE_SECONDS)

    async def give_up(self) -> None:
        self._sure_until = 0.0
        await self._ledger.resign()
        with suppress(StorageError):  # The lease will lapse.
            await self._links.release(self._ledger.planet.id)

    async def _claim(self) -> None:
        try:
            await asyncio.sleep(self._next_claim_at - time.monotonic())
            if self._links.is_stopping:
                return
            asked_at = time.monotonic()
            claim = await self._links.claim(self._ledger.planet.id)
            self.other_owner = claim.node if claim.fence is None else None
            if claim.fence is not None:
                await self._replica.lead(claim.fence)
                self.renewed(asked_at)
                self._on_taking()
                _log.info("This node has taken a world.", extra={"fields": {"season": self._ledger.planet.season}})
        except StorageError as error:
            _log.warning("A world could not be claimed: %s", error)
        finally:
            self._claiming, self._next_claim_at = None, time.monotonic() + _REST_BETWEEN_CLAIMS_SECONDS
