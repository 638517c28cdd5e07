"""Where mines and chests come from. A generator is a pure function of the chunk, so neither is ever saved."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from numbers import Real
from typing import ClassVar, Final, TypeAlias

import numpy as np
from numpy.typing import NDArray

from terrasweep.balance import BALANCE, Terrain
from terrasweep.errors import BadInputError
from terrasweep.grid import BLOCK, BLOCKS_IN_CHUNK, ChunkKey, whole_number
from terrasweep.kernels.atlas import Totals
from terrasweep.kernels.bits import Bytes, Words
from terrasweep.kernels.hashing import SCRATCH_SHAPE, lay_mines, place_chests, roll_chests
from terrasweep.kernels.threads import map_on_threads
from terrasweep.regions import PLAINS, TERRAIN_BITS, TERRAINS
from terrasweep.world.land import LandMask

SEEDS: Final = 2**32
_ROLLS: Final = 2**32
_NO_TOTALS: Final = np.empty(0, np.int64)

Densities: TypeAlias = Sequence[float]
"""The share of cells that are mines, for each terrain."""


def densities_for(land: LandMask, density: float | None) -> Densities:
    """Returns each terrain's density: the given one for all, or with none the balance table's."""
    if density is None and land.atlas.countries:
        return [terrain.density for terrain in BALANCE.terrains]
    if density is None:
        # All the same, so that the mines stay as they are if the planet later gains an atlas.
        density = BALANCE.terrains[PLAINS].density
    if not isinstance(density, Real) or isinstance(density, bool) or not 0 <= density <= 1:
        raise BadInputError(f"The density must be a number from 0 to 1, not {density!r}.")
    return [float(density)] * TERRAINS


def terrain_like(density: float) -> Terrain:
    """Returns the terrain that is nearest in density. Land of that density pays, and hides chests, as it does."""
    return min(BALANCE.terrains, key=lambda terrain: abs(terrain.density - density))


def _chest_limit(density: float) -> int:
    floods_join = density < BALANCE.floods_join_below_density
    zeros_a_chest = BALANCE.zeros_a_chest_where_floods_join if floods_join else terrain_like(density).zeros_a_chest
    return _ROLLS * BLOCK * BLOCK // zeros_a_chest


class Generator(ABC):
    """Lays a mine where a cell's 32-bit roll falls below its terrain's density. A subclass says how to roll."""

    NAME: ClassVar[str]
    """Names the generator in saves. Rolling differently takes a new name, as saved planets keep their mines."""
    IS_SECRET: ClassVar[bool]
    LEAST_CACHED_CHUNKS: ClassVar[int]
    """How many chunks of its mines are worth keeping, if that is more than a flood needs."""

    def __init__(self, land: LandMask, densities: Densities) -> None:
        self.densities = densities
        self._land = land
        self._limits = [math.floor(density * _ROLLS) for density in densities]
        self._chest_limits = np.array([_chest_limit(density) for density in densities], np.uint32)

    @abstractmethod
    def lay_mines(self, chunk: ChunkKey, mines: Words) -> None:
        """Overwrites `mines` with the chunk's, with no safe zone."""

    def count_by_region(self) -> Totals:
        """Returns how many mines it lays in each region."""
        atlas = self._land.atlas
        mines, totals = np.empty(BLOCKS_IN_CHUNK, np.uint64), atlas.new_totals()
        for chunk in self._land.plane.chunks():
            self.lay_mines(chunk, mines)
            atlas.count(chunk, mines, totals)
        return totals

    def lay_chests(self, chunk: ChunkKey, chests: Bytes) -> None:
        """Overwrites `chests` with each block's spot. A spot has a chest if its cell is a zero."""
        place_chests(self._roll_chests(chunk), self._chest_limits, (chunk.x, chunk.y), self._land.atlas.arrays, chests)

    @abstractmethod
    def _roll_chests(self, chunk: ChunkKey) -> NDArray[np.uint32]:
        """Returns one roll for each block of the chunk."""


class SeededGenerator(Generator):
    """Lays mines that anyone with the seed can work out: rolls are `hash32` of the seed and the cell."""

    NAME: ClassVar = "hash32/1"
    IS_SECRET: ClassVar = False
    LEAST_CACHED_CHUNKS: ClassVar = 0

    def __init__(self, land: LandMask, seed: int, densities: Densities, threads: int = 1) -> None:
        """`threads` share the work of counting."""
        self._seed = whole_number("seed", seed)
        if not 0 <= self._seed < SEEDS:
            raise BadInputError(f"The seed must be from 0 to {SEEDS - 1}, not {seed}.")
        super().__init__(land, densities)
        self._by_terrain = np.resize(np.array(self._limits, np.int64), TERRAIN_BITS + 1)
        self._has_mines, self._threads = any(self._limits), threads
        self._maps, self._chunks_across = (land.plane.arrays, land.atlas.arrays), land.grid.chunks_across

    def lay_mines(self, chunk: ChunkKey, mines: Words) -> None:
        number = chunk.y * self._chunks_across + chunk.x
        self._lay((number, number + 1, 1), mines, _NO_TOTALS)

    def count_by_region(self) -> Totals:
        def count_share(first: int) -> Totals:
            mines, totals = np.empty(BLOCKS_IN_CHUNK, np.uint64), self._land.atlas.new_totals()
            self._lay((first, self._land.plane.slots.size, self._threads), mines, totals)
            return totals

        return np.asarray(sum(map_on_threads(count_share, range(self._threads), self._threads)))

    def _lay(self, chunks: tuple[int, int, int], mines: Words, totals: Totals) -> None:
        if self._has_mines:
            lay_mines(
                self._seed, self._by_terrain, chunks, self._maps, mines, np.empty(SCRATCH_SHAPE, np.uint32), totals
            )
        else:
            mines[:] = 0

    def _roll_chests(self, chunk: ChunkKey) -> NDArray[np.uint32]:
        rolls = np.empty(BLOCKS_IN_CHUNK, np.uint32)
        roll_chests(self._seed, (chunk.x, chunk.y), rolls)
        return rolls
