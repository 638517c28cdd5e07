"""A game held in step with its save. Nobody sees a change until it is committed."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Collection, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import Final, TypeVar

import msgspec
import numpy as np

from terrasweep import clock
from terrasweep.errors import NotSavedError, NotWriterError
from terrasweep.game.countries import CountryCounts, changed_countries
from terrasweep.game.game import Game
from terrasweep.grid import ChunkKey
from terrasweep.protocol.live import Mark
from terrasweep.protocol.play import Answer, Standing
from terrasweep.protocol.worlds import CountryRow, Summary
from terrasweep.runtime import metrics
from terrasweep.runtime.audience import Audience
from terrasweep.runtime.patches import make_patches
from terrasweep.runtime.reads import Reads
from terrasweep.runtime.threads import LOADING
from terrasweep.storage.planets import Backlog, Commit, PlanetStore, SavedPlanet, Step
from terrasweep.storage.receipts import ReceiptIndex, ReceiptKey
from terrasweep.tiles.versions import TileVersions
from terrasweep.world.board import Board
from terrasweep.world.plane import chunks_of, distinct
from terrasweep.world.state import Progress

T = TypeVar("T")

# The journal is replayed whenever a planet opens, so it is kept short.
_CHECKPOINT_AFTER_COMMITS: Final = 500
_CHECKPOINT_AFTER_BYTES: Final = 2 << 20
_CHECKPOINT_AFTER_BYTES_A_CHUNK: Final = 8 << 10
"""Or a flood with a long front would have each of its chunks written many times over."""
_CHUNKS_A_TRANSACTION: Final = 64
"""A checkpoint gets one batch for each turn of a flood, and must outrun it."""
_CHUNKS_A_TRANSACTION_IN_A_CROWD: Final = 8
_REST_IN_A_CROWD_SECONDS: Final = 0.1
_CROWD: Final = 100
_MOST_PLAYERS_IN_MEMORY: Final = 20_000


@dataclass
class Draft:
    """A tick's notes beside the game."""

    earlier: dict[ReceiptKey, Answer]
    """The answers of those of its moves that were played before."""
    receipts: dict[ReceiptKey, Answer] = field(default_factory=dict)
    standings: dict[str, Standing] = field(default_factory=dict)
    """Those that are worked out already, and final."""
    marks: list[Mark] = field(default_factory=list)
    saved_blocks: int = 0
    """How many the commit changed."""


class Ledger:
    """`summary`, `tile_versions` and `countries` are always as committed, and can be read at any time."""

    serial: int
    summary: Summary
    tile_versions: TileVersions
    progress: Progress
    """As this copy last loaded or committed it."""
    _countries: CountryCounts
    _backlog: Backlog
    _receipts: ReceiptIndex | None
    """None until a move with an id needs it."""
    _game: Game | None
    """None once it is unloaded, and while it may be ahead of the save. Its next use reads it again."""

    def __init__(self, store: PlanetStore, saved: SavedPlanet, audience: Audience) -> None:
        self.planet = saved.planet
        self.land = saved.game.board.land
        self.grid = self.land.grid
        self.audience = audience
        self.fence: int | None = saved.fence
        """None while another node writes the world."""
        self.used_at = time.monotonic()
        self.is_unloaded = False
        self._store = store
        self._lock = asyncio.Lock()
        self._reads: Reads | None = None
        self._table = saved.game.table
        self._shown_id = self.planet.id
        self._adopt(saved)

    @property
    def nbytes(self) -> int:
        return self._game.board.nbytes if self._game else 0

    @property
    def needs_checkpoint(self) -> bool:
        most_bytes = max(_CHECKPOINT_AFTER_BYTES, _CHECKPOINT_AFTER_BYTES_A_CHUNK * len(self._backlog.chunks))
        return self._backlog.commits >= _CHECKPOINT_AFTER_COMMITS or self._backlog.size >= most_bytes

    @property
    def cleared_count(self) -> int:
        return int(self._countries.cleared.sum())

    def countries(self) -> list[CountryRow]:
        return self._table.rows(self._countries, self.land.atlas.countries)

    def show_as(self, world_id: str) -> None:
        self._shown_id, self.summary = world_id, msgspec.structs.replace(self.summary, id=world_id)

    async def standing(self, player_id: str) -> Standing:
        async with self._committed_game() as game:
            await self._admit(game, [player_id])
            return game.roster.saved(player_id).standing(clock.now())

    async def read(self, look: Callable[[Game], T]) -> T:
        """Calls `look` in a thread, between ticks. It must return a copy."""
        self._reads = self._reads or Reads(self._committed_game)
        return await self._reads.submit(look)

    @asynccontextmanager
    async def tick(
        self, player_ids: Collection[str] = (), receipt_keys: Collection[ReceiptKey] = ()
    ) -> AsyncIterator[tuple[Game, Draft]]:
        """Lends the game, with those players in it, then commits and announces what changed."""
        async with self._committed_game() as game:
            fence = self._own_fence()
            await self._admit(game, player_ids)
            draft = Draft(await self._find_answers(receipt_keys) if receipt_keys else {})
            self._game = None
            yield game, draft
            await self._commit(game, fence, draft)
            self._game = game

    def unload(self) -> None:
        """Frees the game until it is next needed, unless it is in use. Viewers stay."""
        if self._game and not self._lock.locked():
            self._game, self.is_unloaded = None, True

    def release(self) -> None:
        """Frees the game now, and breaks the ledger's reference cycle, which could wait long for a collection."""
        self._game = self._reads = None

    async def checkpoint(self) -> None:
        """Folds the journal into chunks, a few at a time, so that moves go on meanwhile."""
        async with self._committed_game():
            fence = self._own_fence()
            version, backlog, self._backlog = self.summary.version, self._backlog, Backlog(set())
        waiting = iter(backlog.chunks)
        try:
            is_crowded = self.audience.online >= _CROWD
            size = _CHUNKS_A_TRANSACTION_IN_A_CROWD if is_crowded else _CHUNKS_A_TRANSACTION
            while batch := list(islice(waiting, size)):
                await asyncio.sleep(_REST_IN_A_CROWD_SECONDS if is_crowded else 0)
                async with self._committed_game() as game:
                    states = {key: (self.tile_versions.of_chunk(key), game.board.chunk_state(key)) for key in batch}
                await asyncio.to_thread(self._store.save_chunks, self.planet.id, fence, states)
            await asyncio.to_thread(self._store.trim_journal, self.planet.id, fence, version)
        except BaseException:
            self._backlog.absorb(backlog)
            raise

    def _own_fence(self) -> int:
        if self.fence is None:
            raise NotWriterError
        return self.fence

    @asynccontextmanager
    async def _committed_game(self) -> AsyncIterator[Game]:
        async with self._lock:
            self.used_at = time.monotonic()
            yield self._game or await self._reload()

    async def _reload(self) -> Game:
        announced = self.summary.version
        # Many planets can be wanted back at once, and those must not take the threads that commits use.
        load = partial(self._store.load, self.planet.id)
        saved = await (LOADING.run(load) if self.is_unloaded else asyncio.to_thread(load))
        self._adopt(saved)
        if saved.version != announced:
            # The commit reached the disk after all. Viewers catch up when they come back.
            self.audience.drop_all()
        return saved.game

    def _adopt(self, saved: SavedPlanet) -> None:
        self._game, self._backlog, self.tile_versions = saved.game, saved.backlog, saved.tile_versions
        self.serial, self._countries, self._receipts = saved.serial, saved.game.countries.counts(), None
        self.progress, self.is_unloaded = saved.game.board.progress(), False
        self.summary = self._summarise(saved.game.board, saved.version, bool(saved.game.board.floods))

    async def _admit(self, game: Game, player_ids: Collection[str]) -> None:
        if len(game.roster) > _MOST_PLAYERS_IN_MEMORY:
            game.roster.forget_all_but({flood.player_id for flood in game.board.floods})
        if absent := game.roster.absent(player_ids):
            game.roster.admit(absent, await asyncio.to_thread(self._store.player_states, self.planet.id, absent))

    async def _find_answers(self, keys: Collection[ReceiptKey]) -> dict[ReceiptKey, Answer]:
        if self._receipts is None:
            self._receipts = await asyncio.to_thread(self._store.receipt_index, self.planet.id)
        batches = self._receipts.batches_with(keys)
        return await asyncio.to_thread(self._store.receipts, self.planet.id, batches, keys) if batches else {}

    async def _commit(self, game: Game, fence: int, draft: Draft) -> None:
        board = game.board
        blocks, players, earnings = board.take_changes(), game.roster.take_changed(), game.roster.take_earnings()
        has_news = len(blocks.keys) > 0 or bool(board.floods) != self.summary.flooding
        if not (has_news or players or draft.receipts):
            return
        version, countries = self.summary.version + has_news, game.countries.counts()
        cleared = (countries.cleared & ~self._countries.cleared).nonzero()[0].tolist()
        ranked = (earnings, cleared, draft.marks) if game.rules.ranks_players else ({}, [], [])
        receipts = self._receipts.new_batch(draft.receipts) if self._receipts and draft.receipts else None
        commit = Commit(self.serial + 1, version, blocks, board.progress(), countries, players, receipts, *ranked)
        with metrics.COMMIT_SECONDS.time():
            try:
                await asyncio.to_thread(self._store.commit, self.planet.id, fence, commit)
            except NotWriterError:
                self.fence = None
                raise
            except NotSavedError:
                # Reading the Earth again takes most of a second, and a full disk refuses every move.
                if commit.progress.first_dig == self.progress.first_dig:
                    game.undo(self.progress, self._countries)
                    self._game = game
                raise
        self.progress, draft.saved_blocks = commit.progress, len(blocks.keys)
        now, known = clock.now(), draft.standings
        standings = {name: known.get(name) or state.standing(now) for name, state in players.items()}
        self._after_commit(game, commit, standings, draft.marks)

    def _after_commit(self, game: Game, commit: Commit, standings: dict[str, Standing], marks: list[Mark]) -> None:
        steps, is_flooding = [Step(commit.version, commit.blocks)], bool(commit.progress.floods)
        self._announce(game, commit.serial, commit.version, is_flooding, steps, standings, marks)

    def _announce(
        self,
        game: Game,
        serial: int,
        version: int,
        is_flooding: bool,
        steps: Sequence[Step],
        standings: Mapping[str, Standing],
        marks: list[Mark],
    ) -> None:
        """Shows what the game has just become, and is saved as."""
        audience, self.serial = self.audience, serial
        if version != self.summary.version:
            changed, countries = self._patch(game.board, steps), game.countries.counts()
            rows = self._table.rows(countries, changed_countries(self._countries, countries))
            self._countries = countries
            self.summary = self._summarise(game.board, version, is_flooding)
            audience.nearby.catch_up((viewer, mark) for mark in marks for viewer in audience.viewers_of(mark.player_id))
            audience.ticker.announce(self.summary, changed, rows)
        audience.tell_players(standings)
        if game.rules.shows_players:
            audience.show_moves(marks)

    def _patch(self, board: Board, steps: Sequence[Step]) -> set[ChunkKey]:
        """Returns the chunks that changed."""
        nearby, versions, by_step = self.audience.nearby, self.tile_versions, [chunks_of(s.blocks.keys) for s in steps]
        changed = set[ChunkKey]().union(*by_step)
        watched = {chunk: versions.of_chunk(chunk) for chunk in changed if chunk in nearby.watchers}
        for step, chunks in zip(steps, by_step, strict=True):
            self._backlog.add(step.blocks, chunks)
            versions.advance(chunks, step.version)
        if watched:
            keys = steps[0].blocks.keys if len(steps) == 1 else distinct(np.concatenate([s.blocks.keys for s in steps]))
            nearby.send_patches(make_patches(board, keys, watched, versions))
        return changed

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
            mines=self._table.mines(self._countries),
            flooding=is_flooding,
            **vars(board.tally),
        )
