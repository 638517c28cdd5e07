"""A game held in step with its save. Nobody sees a change until it is committed."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager
from itertools import islice
from typing import Final, TypeVar

from terrasweep.game.countries import CountryCounts, CountryRow, changed_countries, country_rows
from terrasweep.game.game import Game
from terrasweep.game.moves import Answer
from terrasweep.game.player import PlayerState, Standing
from terrasweep.grid import ChunkKey
from terrasweep.kernels.bits import Keys
from terrasweep.runtime.audience import Audience
from terrasweep.runtime.messages import Summary, Tick
from terrasweep.runtime.reads import Reads
from terrasweep.storage.planets import Backlog, Commit, PlanetStore, SavedPlanet
from terrasweep.storage.receipts import ReceiptKey
from terrasweep.tiles.codec import encode_patch
from terrasweep.tiles.versions import TileVersions
from terrasweep.world.board import Board
from terrasweep.world.plane import chunks_of, locate_blocks

T = TypeVar("T")

# The journal is replayed whenever a planet opens, so it is kept short.
_CHECKPOINT_AFTER_COMMITS: Final = 500
_CHECKPOINT_AFTER_BYTES: Final = 2 << 20
_CHECKPOINT_AFTER_BYTES_A_CHUNK: Final = 8 << 10
"""Or a flood with a long front would have each of its chunks written many times over."""
_CHUNKS_A_TRANSACTION: Final = 32


class Ledger:
    """`summary`, `tile_versions`, `countries` and `standing` are always as committed, and can be read at any time."""

    summary: Summary
    tile_versions: TileVersions
    _players: dict[str, PlayerState]
    _countries: CountryCounts
    _backlog: Backlog
    _game: Game | None
    """None while the game may be ahead of the save, which its next use then reads again."""

    def __init__(self, store: PlanetStore, saved: SavedPlanet, audience: Audience) -> None:
        self.planet = saved.planet
        self.land = saved.game.board.land
        self.grid = self.land.grid
        self._store = store
        self._audience = audience
        self._lock = asyncio.Lock()
        self._reads = Reads(self._committed_game)
        self._adopt(saved)

    @property
    def nbytes(self) -> int:
        return self._game.board.nbytes if self._game else 0

    @property
    def needs_checkpoint(self) -> bool:
        most_bytes = max(_CHECKPOINT_AFTER_BYTES, _CHECKPOINT_AFTER_BYTES_A_CHUNK * len(self._backlog.chunks))
        return self._backlog.commits >= _CHECKPOINT_AFTER_COMMITS or self._backlog.size >= most_bytes

    def countries(self) -> list[CountryRow]:
        return country_rows(self.land.atlas, self._countries, self.land.atlas.countries)

    def standing(self, player_id: str) -> Standing:
        return self._players.get(player_id, PlayerState()).standing(time.time())

    async def read(self, look: Callable[[Game], T]) -> T:
        """Calls `look` in a thread, between ticks. It must return a copy."""
        return await self._reads.submit(look)

    @asynccontextmanager
    async def tick(self) -> AsyncIterator[tuple[Game, dict[ReceiptKey, Answer]]]:
        """Lends the game and a place for receipts, then commits and announces what changed."""
        async with self._committed_game() as game:
            self._game = None
            receipts: dict[ReceiptKey, Answer] = {}
            yield game, receipts
            await self._commit(game, receipts)
            self._game = game

    def release(self) -> None:
        """Frees the game now. The ledger itself is in reference cycles, which can wait long for a collection."""
        self._game = None

    async def checkpoint(self) -> None:
        """Folds the journal into chunks, a few at a time, so that moves go on meanwhile."""
        async with self._committed_game():
            version, backlog, self._backlog = self.summary.version, self._backlog, Backlog(set())
        waiting = iter(backlog.chunks)
        try:
            while batch := list(islice(waiting, _CHUNKS_A_TRANSACTION)):
                async with self._committed_game() as game:
                    states = {key: (self.tile_versions.of_chunk(key), game.board.chunk_state(key)) for key in batch}
                await asyncio.to_thread(self._store.save_chunks, self.planet.id, states)
            await asyncio.to_thread(self._store.trim_journal, self.planet.id, version)
        except BaseException:
            self._backlog.absorb(backlog)
            raise

    @asynccontextmanager
    async def _committed_game(self) -> AsyncIterator[Game]:
        async with self._lock:
            yield self._game or await self._reload()

    async def _reload(self) -> Game:
        announced = self.summary.version, self._players
        saved = await asyncio.to_thread(self._store.load, self.planet.id)
        self._adopt(saved)
        if (saved.version, saved.players) != announced:
            # The commit reached the disk after all. Viewers catch up when they come back.
            self._audience.drop_all()
        return saved.game

    def _adopt(self, saved: SavedPlanet) -> None:
        self._game, self._backlog, self.tile_versions = saved.game, saved.backlog, saved.tile_versions
        self._players, self._countries = saved.players, saved.game.countries.counts()
        self.summary = self._summarise(saved.game.board, saved.version)

    async def _commit(self, game: Game, receipts: Mapping[ReceiptKey, Answer]) -> None:
        board = game.board
        blocks, players = board.take_changes(), game.take_changed_players()
        has_news = len(blocks.keys) > 0 or bool(board.floods) != self.summary.flooding
        if not (has_news or players or receipts):
            return
        version, countries = self.summary.version + has_news, game.countries.counts()
        commit = Commit(version, blocks, board.progress(), countries, players, receipts)
        await asyncio.to_thread(self._store.commit, self.planet.id, commit)
        self._players.update(players)
        if has_news:
            changed = chunks_of(blocks.keys)
            patches = self._patches(board, self._audience.watched(changed), blocks.keys, version)
            self._backlog.add(blocks, changed)
            for chunk in changed:
                self.tile_versions.advance(chunk, version)
            rows = country_rows(self.land.atlas, countries, changed_countries(self._countries, countries))
            self.summary, self._countries = self._summarise(board, version), countries
            self._audience.announce(Tick(self.summary, changed, rows), patches)
        self._audience.tell_players(players)

    def _patches(self, board: Board, watched: set[ChunkKey], keys: Keys, version: int) -> dict[ChunkKey, bytes]:
        if not watched:
            return {}
        chunk_y, chunk_x, places = locate_blocks(keys)
        patches = {}
        for chunk in watched:
            inside = (chunk_x == chunk.x) & (chunk_y == chunk.y)
            codes = board.block_codes(keys[inside])
            patches[chunk] = encode_patch(chunk, self.tile_versions.of_chunk(chunk), version, places[inside], codes)
        return patches

    def _summarise(self, board: Board, version: int) -> Summary:
        planet = self.planet
        return Summary(
            id=planet.id,
            width=board.land.width,
            height=board.land.height,
            land_cells=board.land.land_cells,
            seed=planet.seed,
            density=planet.density,
            version=version,
            mines=board.mines.count(),
            flooding=bool(board.floods),
            **vars(board.tally),
        )
