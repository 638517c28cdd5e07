"""Keeps a node's copy of a world in step with the other nodes': it follows their commits, and publishes its own."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Final

from terrasweep.cluster import metrics
from terrasweep.cluster.messages import News
from terrasweep.game.game import Game
from terrasweep.runtime.audience import Audience
from terrasweep.runtime.ledger import Ledger, Update
from terrasweep.storage.changes import change_after
from terrasweep.storage.loading import SavedPlanet
from terrasweep.storage.planets import PlanetStore

_NEWS_SECONDS: Final = 0.1
"""How long news that must be on its way is waited for, before the database is asked."""


class Replica:
    """Stands between a ledger and its audience, to hear of each commit first."""

    def __init__(self, store: PlanetStore, saved: SavedPlanet, publish: Callable[[News], None]) -> None:
        self.audience = Audience(saved.planet.rules)
        self.ledger = Ledger(store, saved._replace(fence=None), self, is_alone=False)
        self._publish = publish
        self._advanced = asyncio.Event()

    def announce(self, update: Update) -> None:
        if self.ledger.fence is not None:
            self._publish(News.of(update.change))
        self.audience.announce(update)
        self._advanced.set()
        self._advanced.clear()

    def drop_all(self) -> None:
        self.audience.drop_all()

    async def lead(self, fence: int) -> None:
        """Catches up and becomes the writer. The fence must be new, so that nobody else can commit any more."""
        async with self.ledger.borrow() as game:
            await self._catch_up(game)
            await self.ledger.take_over(fence)

    async def follow(self, news: News) -> None:
        """Applies the owner's next commit. After a gap, it reads what was missed from the database."""
        async with self.ledger.borrow() as game:
            if news.serial == self.ledger.serial + 1:
                self.ledger.follow(game, news.to_change())
                return
            if news.serial > self.ledger.serial:
                await self._catch_up(game)
            self.audience.show_marks(news.marks)

    async def reach(self, serial: int) -> None:
        """Returns once this copy has that commit, whose news should be on its way."""
        if self.ledger.serial < serial:
            with suppress(TimeoutError):
                async with asyncio.timeout(_NEWS_SECONDS):
                    while self.ledger.serial < serial:
                        await self._advanced.wait()
            await self.mend(serial)

    async def mend(self, serial: int) -> None:
        """Reads the commits up to that one from the database, unless this copy has them."""
        if self.ledger.serial < serial:
            async with self.ledger.borrow() as game:
                if self.ledger.serial < serial:
                    await self._catch_up(game)

    async def _catch_up(self, game: Game) -> None:
        question = self.ledger.planet.id, self.ledger.serial, self.ledger.summary.version
        missed = await asyncio.to_thread(change_after, self.ledger.store, *question, list(self.audience.player_ids))
        if missed.serial > self.ledger.serial:
            metrics.GAPS.inc()
            self.ledger.follow(game, missed)
