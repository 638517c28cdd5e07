"""A node's copy of a world. It follows the owner's commits, or makes them."""

import asyncio
from collections.abc import Callable, Collection
from contextlib import suppress
from typing import Final

import numpy as np

from terrasweep import clock
from terrasweep.cluster import metrics
from terrasweep.cluster.messages import News
from terrasweep.errors import NotFoundError, StorageError
from terrasweep.game.game import Game
from terrasweep.protocol.live import Mark
from terrasweep.protocol.play import Standing
from terrasweep.runtime.audience import Audience
from terrasweep.runtime.ledger import Ledger
from terrasweep.storage import blobs
from terrasweep.storage.changes import changes_after
from terrasweep.storage.database import Database
from terrasweep.storage.planets import Commit, PlanetStore, SavedPlanet, Step
from terrasweep.world.state import Progress

_NEWS_SECONDS: Final = 0.1
"""How long news that must be on its way is waited for, before the database is asked."""


class Replica(Ledger):
    def __init__(
        self, database: Database, store: PlanetStore, saved: SavedPlanet, publish: Callable[[News], None]
    ) -> None:
        super().__init__(store, saved, Audience())
        self.fence = None
        self._database = database
        self._publish = publish
        self._advanced = asyncio.Event()

    async def lead(self, fence: int) -> None:
        """With a new fence, so that nothing more can be committed by anyone else."""
        async with self._committed_game() as game:
            await self._catch_up(game)
            await self._reload()  # For what only a writer keeps: floods, players, receipts and the backlog.
            self.fence = fence

    async def resign(self) -> None:
        """After the tick that is under way."""
        async with self._lock:
            self.fence = None

    @property
    def is_in_doubt(self) -> bool:
        """After a commit that failed, and may have been saved all the same."""
        return self._game is None and not (self.is_unloaded or self._lock.locked())

    async def settle_doubt(self) -> None:
        with suppress(StorageError, NotFoundError):
            await self.read(lambda _game: None)

    async def follow(self, news: News) -> None:
        async with self._committed_game() as game:
            if news.serial == self.serial + 1:
                self.fence, blocks = None, blobs.unpack_blocks(news.blocks)
                game.board.follow(Progress(news.tally, news.first_dig), [blocks])
                game.countries.follow(np.frombuffer(news.revealed, "<i8"), np.frombuffer(news.cleared, bool))
                steps = [Step(news.version, blocks)]
                self._announce(game, news.serial, news.version, news.is_flooding, steps, news.standings, news.marks)
                self._wake()
                return
            if news.serial > self.serial:
                await self._catch_up(game)
            if game.rules.shows_players:
                self.audience.show_moves(news.marks)

    async def reach(self, serial: int) -> None:
        """Returns once this copy has that commit."""
        if self.serial < serial:
            with suppress(TimeoutError):
                async with asyncio.timeout(_NEWS_SECONDS):
                    while self.serial < serial:
                        await self._advanced.wait()
            await self.mend(serial)

    async def mend(self, serial: int) -> None:
        """As `reach`, where no news is to be expected."""
        if self.serial < serial:
            async with self._committed_game() as game:
                if self.serial < serial:
                    await self._catch_up(game)

    async def _admit(self, game: Game, player_ids: Collection[str]) -> None:
        if self.fence is None:
            game.roster.forget_all_but(())  # A follower's are not kept current.
        await super()._admit(game, player_ids)

    async def _catch_up(self, game: Game) -> None:
        question = self.planet.id, self.summary.version, list(self.audience.player_ids)
        late = await asyncio.to_thread(changes_after, self._database, *question)
        if late.serial <= self.serial:
            return
        metrics.GAPS.inc()
        self.fence, now = None, clock.now()
        game.board.follow(late.progress, [step.blocks for step in late.steps])
        game.countries.follow(late.countries.revealed, late.countries.cleared)
        standings = {player_id: state.standing(now) for player_id, state in late.players.items()}
        self._announce(game, late.serial, late.version, late.is_flooding, late.steps, standings, [])
        self._wake()

    def _after_commit(self, game: Game, commit: Commit, standings: dict[str, Standing], marks: list[Mark]) -> None:
        progress, countries = commit.progress, commit.countries
        news = News(
            serial=commit.serial,
            version=commit.version,
            blocks=blobs.pack_blocks(commit.blocks),
            tally=progress.tally,
            first_dig=progress.first_dig,
            is_flooding=bool(progress.floods),
            revealed=countries.revealed.astype("<i8").tobytes(),
            cleared=countries.cleared.tobytes(),
            standings=standings,
            marks=marks,
        )
        self._publish(news)
        super()._after_commit(game, commit, standings, marks)
        self._wake()

    def _wake(self) -> None:
        self._advanced.set()
        self._advanced.clear()
