"""Holds a world's game in memory, in step with its save. Nobody sees a change until it is committed."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Collection, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Final, NamedTuple, Protocol, TypeVar

import msgspec

from terrasweep import clock
from terrasweep.errors import NotSavedError, NotWriterError
from terrasweep.game.game import Game
from terrasweep.grid import ChunkKey
from terrasweep.protocol.crews import CrewReport
from terrasweep.protocol.districts import ClearedDistrict
from terrasweep.protocol.live import Mark
from terrasweep.protocol.play import Answer, Standing
from terrasweep.protocol.worlds import CountryRow, Summary
from terrasweep.runtime import metrics
from terrasweep.runtime.dues import Dues
from terrasweep.runtime.reads import Reads
from terrasweep.runtime.threads import LOADING
from terrasweep.storage.changes import Change
from terrasweep.storage.commits import Commit
from terrasweep.storage.journal import Step
from terrasweep.storage.loading import SavedPlanet
from terrasweep.storage.planets import PlanetStore
from terrasweep.storage.receipts import ReceiptIndex, ReceiptKey
from terrasweep.tiles.versions import TileVersions
from terrasweep.world.board import Board
from terrasweep.world.plane import chunks_of

T = TypeVar("T")

_MOST_PLAYERS_IN_MEMORY: Final = 20_000


@dataclass
class Draft:
    """What a tick's moves add to its commit, besides their changes to the game."""

    earlier: dict[ReceiptKey, Answer]
    """The answers of those of its moves that were played before."""
    receipts: dict[ReceiptKey, Answer] = field(default_factory=dict)
    standings: dict[str, Standing] = field(default_factory=dict)
    """The players' standings that are worked out already, and final."""
    marks: list[Mark] = field(default_factory=list)
    saved_blocks: int = 0
    """How many blocks the commit changed."""


class Update(NamedTuple):
    """A saved change, with all that it takes to show it. `game` may be read only while it is announced."""

    change: Change
    game: Game
    summary: Summary
    areas: list[CountryRow]
    districts: list[ClearedDistrict]
    """Those that it cleared."""
    chunks: Mapping[ChunkKey, int]
    """The chunks that changed, each with the version that it had before."""
    tile_versions: TileVersions
    is_visible: bool
    """Whether it changed the cells or the totals."""
    crews: CrewReport | None
    """How the crews stand, if that has changed."""


class Announcer(Protocol):
    """Whoever tells the world of a ledger's commits."""

    def announce(self, update: Update) -> None: ...

    def drop_all(self) -> None:
        """Sends viewers away, to come back for a change that could not be announced."""


class Ledger:
    """Lends a game to ticks and reads. Its `summary`, `tile_versions` and `countries` are always as committed."""

    summary: Summary
    has_busy_crews: bool
    _crews: CrewReport
    """How the crews stood at the last commit that concerned them."""
    _receipts: ReceiptIndex | None
    """Which commits may hold a move's id. It is read when a move with an id first needs it."""
    _game: Game | None
    """The game, or None once it is unloaded and while it may be ahead of the save. Its next use reads it again."""

    def __init__(self, store: PlanetStore, saved: SavedPlanet, announcer: Announcer, *, is_alone: bool = True) -> None:
        """Unless it `is_alone`, other nodes read players' states from the save, so those never wait as dues."""
        self.store = store
        self.planet = saved.planet
        self.land = saved.game.board.land
        self.district_map = saved.game.districts.map
        self.used_at = time.monotonic()
        self._announcer = announcer
        self._is_alone = is_alone
        self._fence = saved.fence
        self._lock = asyncio.Lock()
        self._reads: Reads | None = None
        self._table = saved.game.table
        self._shown_id = self.planet.id
        self._adopt(saved)

    @property
    def fence(self) -> int | None:
        """The number that lets this copy write the save, or None while it may not. Only the ledger changes it."""
        return self._fence

    @property
    def nbytes(self) -> int:
        return self._game.nbytes if self._game else 0

    @property
    def is_in_doubt(self) -> bool:
        """Whether a commit has failed, and may have been saved all the same. The next read finds out."""
        return self._game is None and not (self.is_unloaded or self._lock.locked())

    @property
    def idle_game(self) -> Game | None:
        """The game, if nobody has borrowed it. It may be read until the next `await`."""
        if self._lock.locked():
            return None
        self.used_at = time.monotonic()
        return self._game

    @property
    def cleared_count(self) -> int:
        return int(self._areas.cleared.sum())

    def countries(self) -> list[CountryRow]:
        return self._table.rows(self._areas, range(1, len(self._areas.cleared)))

    def show_as(self, world_id: str) -> None:
        self._shown_id, self.summary = world_id, msgspec.structs.replace(self.summary, id=world_id)

    async def standing(self, player_id: str) -> Standing:
        async with self.borrow() as game:
            await self._admit(game, [player_id])
            return game.standing(player_id, clock.now())

    async def read(self, look: Callable[[Game], T]) -> T:
        """Calls `look` in a thread, between ticks. It must return a copy."""
        self._reads = self._reads or Reads(self.borrow)
        return await self._reads.submit(look)

    @asynccontextmanager
    async def borrow(self, *, is_for_a_player: bool = True) -> AsyncIterator[Game]:
        """Lends the game as it is saved, to one user at a time. Only `tick` and `follow` may change it."""
        async with self._lock:
            if is_for_a_player:  # Or planets whose crews work unattended would push out those being played.
                self.used_at = time.monotonic()
            yield self._game or await self._reload()

    @asynccontextmanager
    async def tick(
        self, player_ids: Collection[str] = (), receipt_keys: Collection[ReceiptKey] = ()
    ) -> AsyncIterator[tuple[Game, Draft]]:
        """Lends the game, with those players in it, then commits and announces what changed."""
        async with self.borrow(is_for_a_player=bool(player_ids)) as game:
            fence = self.require_fence()
            await self._admit(game, player_ids)
            draft = Draft(await self._find_answers(receipt_keys) if receipt_keys else {})
            self._game = None
            yield game, draft
            await self._commit(game, fence, draft)
            self._game = game

    def follow(self, game: Game, change: Change) -> None:
        """Applies another writer's commits to the borrowed game, and announces them."""
        self._fence = None
        game.follow(
            change.progress, [step.blocks for step in change.steps], change.areas, change.districts, change.crews
        )
        crews = game.crews.count  # Standings that were read from the save lack it.
        standings = {name: msgspec.structs.replace(each, crews=crews) for name, each in change.standings.items()}
        self._announce(game, change._replace(standings=standings))

    def require_fence(self) -> int:
        if self._fence is None:
            raise NotWriterError
        return self._fence

    async def take_over(self, fence: int) -> None:
        """Makes this copy the writer, while its game is borrowed."""
        await self._reload()  # For what only a writer keeps: floods, players, receipts and the backlog.
        self._fence = fence

    async def resign(self) -> None:
        """Stops writing, after the tick that is under way."""
        async with self._lock:
            self._fence = None

    def unload(self) -> None:
        """Frees the game until it is next needed, unless it is in use. Viewers stay."""
        if self._game and not self._lock.locked():
            self._game, self.is_unloaded = None, True

    def release(self) -> None:
        """Frees the game now, and breaks the ledger's reference cycle, which could wait long for a collection."""
        self._game = self._reads = None

    async def _reload(self) -> Game:
        announced = self.summary.version
        # Many planets can be wanted back at once, and those must not take the threads that commits use.
        load = partial(self.store.load, self.planet.id)
        saved = await (LOADING.run(load) if self.is_unloaded else asyncio.to_thread(load))
        self._adopt(saved)
        if saved.version != announced:  # A commit that failed reached the disk after all.
            self._announcer.drop_all()
        return saved.game

    def _adopt(self, saved: SavedPlanet) -> None:
        self._game, self.backlog, self.tile_versions = saved.game, saved.backlog, saved.tile_versions
        self.dues = Dues(saved.dues, may_states_wait=self._is_alone)
        self.serial, self._areas, self._receipts = saved.serial, saved.game.areas.counts(), None
        self.progress, self.is_unloaded, self._has_new_maps = saved.game.board.progress(), False, saved.has_new_maps
        self.has_busy_crews, self._crews = saved.game.crews.is_busy, saved.game.crews.report(clock.now())
        self.summary = self._summarise(saved.game.board, saved.version, bool(saved.game.board.floods))

    async def _admit(self, game: Game, player_ids: Collection[str]) -> None:
        if self._fence is None:
            game.roster.forget_all_but(())  # A follower's are not kept current.
        elif len(game.roster) > _MOST_PLAYERS_IN_MEMORY:
            game.roster.forget_all_but({flood.player_id for flood in game.board.floods})
        if absent := game.roster.absent(player_ids):
            saved = await asyncio.to_thread(self.store.player_states, self.planet.id, absent)
            game.roster.admit(absent, saved if self._fence is None else saved | self.dues.states_of(absent))

    async def _find_answers(self, keys: Collection[ReceiptKey]) -> dict[ReceiptKey, Answer]:
        if self._receipts is None:
            self._receipts = await asyncio.to_thread(self.store.receipt_index, self.planet.id)
        batches = self._receipts.batches_with(keys)
        return await asyncio.to_thread(self.store.receipts, self.planet.id, batches, keys) if batches else {}

    async def _commit(self, game: Game, fence: int, draft: Draft) -> None:
        board, is_flooding = game.board, bool(game.board.floods)
        districts = game.districts.take_changes()  # First, as clearing one changes its tiles.
        crews = game.crews.take_changes()
        blocks, players, earnings = board.take_changes(), game.roster.take_changed(), game.roster.take_earnings()
        is_visible = len(blocks.keys) > 0 or is_flooding != self.summary.flooding
        if not (is_visible or players or draft.receipts or districts or crews or self.dues.is_overdue):
            return
        serial, version = self.serial + 1, self.summary.version + is_visible
        progress, areas = board.progress(), game.areas.counts()
        cleared = (areas.cleared & ~self._areas.cleared).nonzero()[0].tolist()
        ranked = (earnings, cleared, draft.marks) if game.rules.ranks_players else ({}, [], [])
        receipts = self._receipts.new_batch(draft.receipts) if self._receipts and draft.receipts else None
        parts = (serial, version, blocks, progress, areas, players, receipts, *ranked, districts)
        commit = Commit(*parts, crews=crews, had_floods=bool(self.progress.floods))
        if game.rules.has_territory:
            commit = commit._replace(territory=game.districts.take_territory(districts))
        if self._has_new_maps:
            commit = commit._replace(districts=game.districts.all_marks(), has_new_maps=True)
        if game.rules.ranks_players:
            commit = self.dues.arrange(commit)
        await self._save(game, fence, commit)
        self.dues.note_saved(commit)
        self.progress, self._has_new_maps, draft.saved_blocks, now = progress, False, len(blocks.keys), clock.now()
        standings = {name: draft.standings.get(name) or game.standing(name, now) for name in players}
        steps, marks = [Step(version, blocks)], draft.marks
        change = Change(
            serial, version, steps, progress, is_flooding, areas.progress, districts, standings, marks, crews
        )
        self._announce(game, change)

    async def _save(self, game: Game, fence: int, commit: Commit) -> None:
        with metrics.COMMIT_SECONDS.time():
            try:
                await asyncio.to_thread(self.store.commit, self.planet.id, fence, commit)
            except NotWriterError:
                self._fence = None
                raise
            except NotSavedError:
                # Reading the Earth again takes most of a second, and a full disk refuses every move.
                if commit.progress.first_dig == self.progress.first_dig:
                    game.undo(self.progress, self._areas.progress)
                    self._game = game
                raise

    def _announce(self, game: Game, change: Change) -> None:
        """Brings what can be read of the ledger up to a saved change, and hands it to the announcer."""
        self.serial, is_visible = change.serial, change.version != self.summary.version
        chunks: dict[ChunkKey, int] = {}
        rows = []
        if is_visible:
            for version, blocks in change.steps:
                changed = chunks_of(blocks.keys)
                chunks.update({chunk: self.tile_versions.of_chunk(chunk) for chunk in changed if chunk not in chunks})
                self.backlog.add(blocks, changed)
                self.tile_versions.advance(changed, version)
            before, self._areas = self._areas, game.areas.counts()
            rows = self._table.rows(self._areas, self._areas.changed_since(before))
            self.summary = self._summarise(game.board, change.version, change.is_flooding)
        cleared = game.district_table.cleared(change.districts) if change.districts else []
        crews = self._news_of_crews(game) if game.crews.exist and (change.crews or change.districts) else None
        update = Update(change, game, self.summary, rows, cleared, chunks, self.tile_versions, is_visible, crews)
        self._announcer.announce(update)

    def _news_of_crews(self, game: Game) -> CrewReport | None:
        before, self._crews, self.has_busy_crews = self._crews, game.crews.report(clock.now()), game.crews.is_busy
        return self._crews if self._crews != before else None

    def _summarise(self, board: Board, version: int, is_flooding: bool) -> Summary:
        planet = self.planet
        return Summary(
            id=self._shown_id,
            width=board.land.width,
            height=board.land.height,
            land_cells=board.land.land_cells,
            seed=planet.seed,
            density=planet.density,
            season=planet.season,
            version=version,
            mines=self._table.mines(self._areas),
            flooding=is_flooding,
            placement=board.land.grid.placement if board.land.grid.is_fitted else None,
            **vars(board.tally),
        )
