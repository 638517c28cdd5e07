"""The district of each land cell, and what is known of each district."""

from dataclasses import dataclass
from typing import Final, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from terrasweep.grid import Cell, ChunkKey, Grid, Rect
from terrasweep.kernels.atlas import AtlasArrays, Regions, Totals, find_regions_near
from terrasweep.kernels.bits import Bytes, Words
from terrasweep.world.atlas import Atlas
from terrasweep.world.land import LandMask
from terrasweep.world.plane import Plane
from terrasweep.world.regionmap import RegionMap, one_region
from terrasweep.world.windows import unpack_chunk

NO_DISTRICT: Final = 0
"""The number of water, and of all land on a map without districts."""
MOST_DISTRICTS: Final = 65_535


class District(NamedTuple):
    number: int
    name: str
    province: str | None
    country: str | None
    """The country's id."""
    box: Rect
    """The least rectangle around all its cells. It may run over the date line."""
    heart: Cell
    """Its town's cell, or a cell well inside."""
    land_cells: int
    chunks: list[ChunkKey]
    population: int
    """The people of the town that it is named for, or 0 if it has no town. An uncounted town has 1."""


@dataclass(frozen=True, eq=False)
class DistrictMap:
    """Cuts a mask's land into districts, numbered from 1. Each column has a row for each number, and zeros in row 0."""

    land: LandMask
    cells: RegionMap
    """Has district numbers for regions."""
    land_cells: NDArray[np.int64]
    populations: NDArray[np.int64]
    countries: NDArray[np.uint16]
    """The atlas's country numbers."""
    provinces: NDArray[np.uint16]
    """Places in `province_names`, with 0 for none. A province lies in one country, and two may share a name."""
    hearts: NDArray[np.int32]
    """Rows of x and y."""
    boxes: NDArray[np.int32]
    name_ends: NDArray[np.int32]
    """Where each name ends in `names`. It starts where the one before it ends."""
    names: Bytes
    chunk_ends: NDArray[np.int32]
    """The same for `chunks`, which has rows of x and y."""
    chunks: NDArray[np.uint16]
    province_names: list[str | None]
    sha256: str | None = None

    @classmethod
    def none(cls, grid: Grid) -> Self:
        """The map of land that has no districts."""
        return cls(
            LandMask(grid, Plane(grid), 0, Atlas.of_plains(grid)),
            RegionMap(one_region(grid, NO_DISTRICT)),
            land_cells=np.zeros(1, np.int64),
            populations=np.zeros(1, np.int64),
            countries=np.zeros(1, np.uint16),
            provinces=np.zeros(1, np.uint16),
            hearts=np.zeros((1, 2), np.int32),
            boxes=np.zeros((1, 4), np.int32),
            name_ends=np.zeros(1, np.int32),
            names=np.zeros(0, np.uint8),
            chunk_ends=np.zeros(1, np.int32),
            chunks=np.zeros((0, 2), np.uint16),
            province_names=[None],
        )

    def __len__(self) -> int:
        return len(self.land_cells) - 1

    @property
    def arrays(self) -> AtlasArrays:
        """The numbers as kernels take them. There, the number of a water cell means nothing."""
        return self.cells.arrays

    def new_totals(self) -> Totals:
        return np.zeros(len(self) + 1, np.int64)

    def number_at(self, cell: Cell) -> int:
        """Returns a cell's district, or 0 on water."""
        return self.cells.region_at(cell) if self.land.plane.has(cell) else NO_DISTRICT

    def numbers_in(self, chunk: ChunkKey) -> Regions:
        """Returns the districts of a chunk's cells, row by row, with 0 on water."""
        numbers = self.cells.regions_in(chunk)
        numbers *= unpack_chunk(self.land.plane.chunk(chunk))
        return numbers

    def count(self, chunk: ChunkKey, cells: Words, totals: Totals) -> None:
        """Adds some land cells of a chunk to the totals of their districts."""
        self.cells.count(chunk, cells, totals)

    def select(self, chunk: ChunkKey, cells: Words, number: int) -> Words | None:
        """Returns those of a chunk's land `cells` that lie in a district, or None if there are none."""
        wanted = np.zeros(len(self) + 1, np.bool_)
        wanted[number] = True
        return self.cells.select(chunk, cells, wanted)

    def near(self, rows: Words, reach: int) -> NDArray[np.intp]:
        """Returns the districts within `reach` of some cells, which are given as `find_regions_near` takes them."""
        is_near = np.zeros(len(self) + 1, np.bool_)
        find_regions_near(self.arrays, self.land.plane.arrays, rows, reach, is_near)
        return is_near.nonzero()[0]

    def name_of(self, number: int) -> str:
        return self.names[self.name_ends[number - 1] : self.name_ends[number]].tobytes().decode()

    def chunks_of(self, number: int) -> list[ChunkKey]:
        return [ChunkKey(*key) for key in self.chunks[self.chunk_ends[number - 1] : self.chunk_ends[number]].tolist()]

    def district(self, number: int) -> District:
        """Describes the district of a number from 1 to `len(self)`."""
        country = self.land.atlas.countries.get(self.countries.item(number))
        return District(
            int(number),
            self.name_of(number),
            self.province_names[self.provinces.item(number)],
            country.id if country else None,
            Rect(*self.boxes[number].tolist()),
            Cell(*self.hearts[number].tolist()),
            self.land_cells.item(number),
            self.chunks_of(number),
            self.populations.item(number),
        )
