"""A planet's mines and chests: its generator, less the safe zone, through a bounded cache."""

from collections import deque
from typing import Final

import numpy as np
from numpy.typing import NDArray

from terrasweep.grid import BLOCK, BLOCKS_IN_CHUNK, CHUNK, Cell, ChunkKey, Rect
from terrasweep.kernels.atlas import Totals
from terrasweep.kernels.bits import EMPTY_SLOT, UNKNOWN_SLOT, Bytes, Keys, PlaneArrays, Words
from terrasweep.regions import COUNTRY_SHIFT, TERRAIN_BITS
from terrasweep.world.atlas import by_country
from terrasweep.world.generators import Generator
from terrasweep.world.land import LandMask
from terrasweep.world.plane import Plane, locate_blocks
from terrasweep.world.windows import cut_window, unpack_words

SAFE_RADIUS: Final = 2

# A flood returns to each chunk of its front again and again, and a front is as long as the grid is wide.
_CACHED_CHUNKS_PER_COLUMN: Final = 5


class Minefield:
    def __init__(
        self, land: LandMask, generator: Generator, first_dig: Cell | None = None, by_country: Totals | None = None
    ) -> None:
        """Mines are laid when first needed. A saved planet passes its first dig, and its counts to spare a recount."""
        self.first_dig = first_dig
        self.densities = generator.densities
        self.is_secret = generator.IS_SECRET
        """Whether players must learn nothing of the mines but by digging. Then there is no safe zone either."""
        self._land = land
        self._generator = generator
        self._by_country = None if by_country is None else by_country.copy()
        self._capacity = max(_CACHED_CHUNKS_PER_COLUMN * land.grid.chunks_across, generator.LEAST_CACHED_CHUNKS)
        self._cached: deque[ChunkKey] = deque()
        self._plane = Plane(land.grid)
        self._plane.slots[land.plane.slots != EMPTY_SLOT] = UNKNOWN_SLOT
        self._chests: Bytes = np.zeros(self._plane.words.shape, np.uint8)
        self._lacking_chests: set[ChunkKey] = set()
        self._safe_cells = self._safe_zone(first_dig) if first_dig else {}

    @property
    def arrays(self) -> PlaneArrays:
        return self._plane.arrays

    @property
    def chests(self) -> Bytes:
        """The spots for chests, laid out as the plane's words are. Only views need them, so they are laid here."""
        while self._lacking_chests:
            if (missing_rows := len(self._plane.words) - len(self._chests)) > 0:
                self._chests = np.pad(self._chests, ((0, missing_rows), (0, 0)))
            chunk = self._lacking_chests.pop()
            self._generator.lay_chests(chunk, self._chests[self._plane.slots[chunk.y, chunk.x]])
        return self._chests

    @property
    def nbytes(self) -> int:
        return self._plane.nbytes + self._chests.nbytes

    @property
    def is_fixed(self) -> bool:
        """Whether no first dig can change the mines any more."""
        return self.is_secret or self.first_dig is not None

    def expected_by_country(self) -> NDArray[np.float64]:
        """Returns the mines to expect in each country from its terrain alone, which gives no secret away."""
        atlas, totals = self._land.atlas, self._land.atlas.new_totals()
        for chunk in self._land.plane.chunks():
            atlas.count(chunk, self._land.plane.chunk(chunk), totals)
        return np.bincount(atlas.every_region >> COUNTRY_SHIFT, self.expected_among(totals)).astype(np.float64)

    def expected_among(self, by_region: Totals) -> NDArray[np.float64]:
        """Returns the mines to expect among so many cells of each region."""
        densities = np.resize(self.densities, TERRAIN_BITS + 1)[self._land.atlas.every_region & TERRAIN_BITS]
        return np.asarray(by_region * densities, np.float64)

    def count(self) -> int:
        return int(self.by_country().sum())

    def by_country(self) -> Totals:
        """Returns the mines in each country, counting them on the first call. Callers must not change the array."""
        if self._by_country is None:
            totals, mines = self._generator.count_by_region(), np.empty(BLOCKS_IN_CHUNK, np.uint64)
            for chunk in self._safe_cells:
                for cell in self._lay(chunk, mines):
                    totals[self._land.atlas.region_at(cell)] -= 1
            self._by_country = by_country(totals)
        return self._by_country

    def dig_first(self, cell: Cell) -> None:
        """Clears the safe zone. No mine changes after this."""
        for near in self._land.grid.square_around(cell, SAFE_RADIUS):
            if self.has(near):
                self._plane.toggle(near)
                if self._by_country is not None:
                    self._by_country[self._land.atlas.region_at(near) >> COUNTRY_SHIFT] -= 1
        self.first_dig, self._safe_cells = cell, self._safe_zone(cell)

    def has(self, cell: Cell) -> bool:
        if self._plane.slots.item(cell.y // CHUNK, cell.x // CHUNK) == UNKNOWN_SLOT:
            self._load(cell.chunk)
        return self._plane.has(cell)

    def chunk(self, chunk: ChunkKey) -> Words:
        self._load(chunk)
        return self._plane.chunk(chunk)

    def blocks(self, keys: Keys) -> Words:
        """Returns the mines of any number of blocks. It goes a chunk at a time, as the cache may not hold them all."""
        words = np.empty(len(keys), np.uint64)
        rows, columns, places = locate_blocks(keys)
        order = np.lexsort((columns, rows))
        starts = np.flatnonzero(np.diff(rows[order]) | np.diff(columns[order])) + 1
        for group in np.split(order, starts) if len(keys) else ():
            words[group] = self.chunk(ChunkKey(columns.item(group[0]), rows.item(group[0])))[places[group]]
        return words

    def window(self, rect: Rect) -> NDArray[np.bool_]:
        """Returns which cells of a rectangle are mines."""
        window = cut_window(self._land.grid, rect, lambda keys: unpack_words(self.blocks(keys)), past_poles=False)
        return window.view(np.bool_)

    def load_around(self, block_key: int) -> None:
        """Caches the mines of a block and its neighbours. The loads can evict each other, so kernels check again."""
        grid = self._land.grid
        x, y = Cell.first_of_block(block_key)
        for row in (max(y - BLOCK, 0), min(y + BLOCK, grid.height - 1)):
            for column in (x - BLOCK, x + BLOCK):
                self._load(ChunkKey(column % grid.width // CHUNK, row // CHUNK))

    def _load(self, chunk: ChunkKey) -> None:
        slots = self._plane.slots
        if slots[chunk.y, chunk.x] != UNKNOWN_SLOT:
            return
        if len(self._cached) == self._capacity:
            oldest = self._cached.popleft()
            slots[chunk.y, chunk.x], slots[oldest.y, oldest.x] = slots[oldest.y, oldest.x], UNKNOWN_SLOT
            self._lacking_chests.discard(oldest)
        self._cached.append(chunk)
        self._lay(chunk, self._plane.own_chunk(chunk))
        self._lacking_chests.add(chunk)

    def _lay(self, chunk: ChunkKey, mines: Words) -> list[Cell]:
        """Overwrites `mines` with the chunk's. Returns the cells of the safe zone that would have had one."""
        self._generator.lay_mines(chunk, mines)
        spared = [cell for cell in self._safe_cells.get(chunk, ()) if mines.item(cell.block_in_chunk) & cell.bit]
        for cell in spared:
            mines[cell.block_in_chunk] ^= np.uint64(cell.bit)
        return spared

    def _safe_zone(self, first_dig: Cell) -> dict[ChunkKey, list[Cell]]:
        zone: dict[ChunkKey, list[Cell]] = {}
        for cell in self._land.grid.square_around(first_dig, SAFE_RADIUS):
            zone.setdefault(cell.chunk, []).append(cell)
        return zone
