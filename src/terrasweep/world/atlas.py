"""The terrain and the country of each land cell."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import msgspec
import numpy as np
from numpy.typing import NDArray

from terrasweep.errors import NotFoundError
from terrasweep.grid import BLOCKS_IN_CHUNK, CHUNK, Cell, ChunkKey, Grid
from terrasweep.kernels.atlas import (
    ONE_REGION_ROW,
    AtlasArrays,
    Regions,
    Slot,
    Totals,
    count_in_chunk,
    select_cells,
    spread_regions,
)
from terrasweep.kernels.bits import ALL, Words
from terrasweep.regions import COUNTRY_SHIFT, PLAINS


class Country(msgspec.Struct, frozen=True):
    id: str
    name: str
    land_cells: int
    pieces: int
    """How many separate pieces it has. Cells that touch, even at a corner or over the date line, are one."""
    box: tuple[int, int, int, int]
    """The largest piece's x, y, width and height. It may run over the date line."""
    heart: Cell
    """A cell well inside that piece."""
    chunks: list[ChunkKey]


@dataclass(frozen=True, eq=False)
class Atlas:
    """Gives each land cell its region (see `terrasweep.regions`). The region of a water cell means nothing."""

    arrays: AtlasArrays  # `terrasweep.kernels.atlas` has their layout.
    countries: dict[int, Country]
    """The countries by their numbers, which follow the order of their names."""
    sha256: str | None = None

    @classmethod
    def of_plains(cls, grid: Grid) -> Self:
        slots = np.zeros((grid.chunks_down, grid.chunks_across, 2), np.int32)
        entries = np.zeros((1, BLOCKS_IN_CHUNK), np.uint16)
        return cls((slots, entries, np.array([PLAINS], np.uint16), np.array([ALL])), {})

    @cached_property
    def every_region(self) -> Regions:
        """All region numbers in order, for working out a table with an item for each."""
        return np.arange(len(self.countries) + 1 << COUNTRY_SHIFT, dtype=np.uint16)

    def new_totals(self) -> Totals:
        return np.zeros(len(self.every_region), np.int64)

    def sole_region(self, chunk: ChunkKey) -> int | None:
        row, offset = self._slot(chunk)
        return int(self.arrays[2].item(offset)) if row == ONE_REGION_ROW else None

    def region_at(self, cell: Cell) -> int:
        _, entries, regions, words = self.arrays
        row, offset = self._slot(cell.chunk)
        part = entries.item(row, cell.block_in_chunk) + offset
        while not words.item(part) & cell.bit:
            part += 1
        return int(regions.item(part))

    def regions_in(self, chunk: ChunkKey) -> Regions:
        regions = np.empty((CHUNK, CHUNK), np.uint16)
        spread_regions(self.arrays, self._slot(chunk), regions)
        return regions

    def count(self, chunk: ChunkKey, cells: Words, totals: Totals) -> None:
        """Adds some cells of a chunk to the totals of their regions."""
        count_in_chunk(self.arrays, self._slot(chunk), cells, totals)

    def select(self, chunk: ChunkKey, cells: Words, wanted: NDArray[np.bool_]) -> Words | None:
        """Returns those of a chunk's `cells` whose region is `wanted`, or None if there are none."""
        chosen = np.empty(BLOCKS_IN_CHUNK, np.uint64)
        return chosen if select_cells(self.arrays, self._slot(chunk), wanted, cells, chosen) else None

    def number_of(self, country_id: str) -> int:
        for number, country in self.countries.items():
            if country.id == country_id:
                return number
        raise NotFoundError("This world has no country with that id.")

    def regions_of_country(self, number: int) -> NDArray[np.bool_]:
        wanted: NDArray[np.bool_] = self.every_region >> COUNTRY_SHIFT == number
        return wanted

    def _slot(self, chunk: ChunkKey) -> Slot:
        slots = self.arrays[0]
        return slots.item(chunk.y, chunk.x, 0), slots.item(chunk.y, chunk.x, 1)


def by_country(totals: Totals) -> Totals:
    sums: Totals = totals.reshape(-1, 1 << COUNTRY_SHIFT).sum(axis=1)
    return sums
