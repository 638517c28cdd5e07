"""A board held in step with its save. Nobody sees a change until it is committed."""

import asyncio
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager
from itertools import islice
from typing import Final, TypeVar

from terrasweep.game.moves import Answer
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
    """`summary` and `tile_versions` are always as committed, and can be read at any time."""

    summary: Summary
    tile_versions: TileVersions
    _backlog: Backlog
    _board: Board | None
    """None while the board may be ahead of the save, which its next use then reads again."""

    def __init__(self, store: PlanetStore, saved: SavedPlanet, audience: Audience) -> None:
        self.planet = saved.planet
        self.grid = saved.board.land.grid
        self._store = store
        self._audience = audience
        self._lock = asyncio.Lock()
        self._reads = Reads(self._committed_board)
        self._adopt(saved)

    @property
    def nbytes(self) -> int:
        return self._board.nbytes if self._board else 0

    @property
    def needs_checkpoint(self) -> bool:
        most_bytes = max(_CHECKPOINT_AFTER_BYTES, _CHECKPOINT_AFTER_BYTES_A_CHUNK * len(self._backlog.chunks))
        return self._backlog.commits >= _CHECKPOINT_AFTER_COMMITS or self._backlog.size >= most_bytes

    async def read(self, look: Callable[[Board], T]) -> T:
        """Calls `look` in a thread, between ticks. It must return a copy."""
        return await self._reads.submit(look)

    @asynccontextmanager
    async def tick(self) -> AsyncIterator[tuple[Board, dict[ReceiptKey, Answer]]]:
        """Lends the board and a place for receipts, then commits and announces what changed."""
        async with self._committed_board() as board:
            self._board = None
            receipts: dict[ReceiptKey, Answer] = {}
            yield board, receipts
            await self._commit(board, receipts)
            self._board = board

    def release(self) -> None:
        """Frees the board now. The ledger itself is in reference cycles, which can wait long for a collection."""
        self._board = None

    async def checkpoint(self) -> None:
        """Folds the journal into chunks, a few at a time, so that moves go on meanwhile."""
        async with self._committed_board():
            version, backlog, self._backlog = self.summary.version, self._backlog, Backlog(set())
        waiting = iter(backlog.chunks)
        try:
            while batch := list(islice(waiting, _CHUNKS_A_TRANSACTION)):
                async with self._committed_board() as board:
                    states = {key: (self.tile_versions.of_chunk(key), board.chunk_state(key)) for key in batch}
                await asyncio.to_thread(self._store.save_chunks, self.planet.id, states)
            await asyncio.to_thread(self._store.trim_journal, self.planet.id, version)
        except BaseException:
            self._backlog.absorb(backlog)
            raise

    @asynccontextmanager
    async def _committed_board(self) -> AsyncIterator[Board]:
        async with self._lock:
            yield self._board or await self._reload()

    async def _reload(self) -> Board:
        announced = self.summary.version
        saved = await asyncio.to_thread(self._store.load, self.planet.id)
        self._adopt(saved)
        if saved.version != announced:
            # The commit reached the disk after all. Viewers catch up when they come back.
            self._audience.drop_all()
        return saved.board

    def _adopt(self, saved: SavedPlanet) -> None:
        self._board, self._backlog, self.tile_versions = saved.board, saved.backlog, saved.tile_versions
        self.summary = self._summarise(saved.board, saved.version)

    async def _commit(self, board: Board, receipts: Mapping[ReceiptKey, Answer]) -> None:
        blocks = board.take_changes()
        has_news = len(blocks.keys) > 0 or bool(board.floods) != self.summary.flooding
        if not has_news and not receipts:
            return
        version = self.summary.version + has_news
        await asyncio.to_thread(self._store.commit, self.planet.id, Commit(version, blocks, board.progress(), receipts))
        if has_news:
            changed = chunks_of(blocks.keys)
            patches = self._patches(board, self._audience.watched(changed), blocks.keys, version)
            self._backlog.add(blocks, changed)
            for chunk in changed:
                self.tile_versions.advance(chunk, version)
            self.summary = self._summarise(board, version)
            self._audience.announce(Tick(self.summary, changed), patches)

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
