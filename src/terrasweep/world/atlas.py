"""The terrain and the country of each land cell."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import msgspec
import numpy as np
from numpy.typing import NDArray

from terrasweep.errors import NotFoundError
from terrasweep.grid import Cell, ChunkKey, Grid
from terrasweep.kernels.atlas import Regions, Totals
from terrasweep.regions import COUNTRY_SHIFT, PLAINS
from terrasweep.world.regionmap import RegionMap, one_region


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
class Atlas(RegionMap):
    """Gives each land cell its region (see `terrasweep.regions`). The region of a water cell means nothing."""

    countries: dict[int, Country]
    """The countries by their numbers, which follow the order of their names."""
    sha256: str | None = None
    has_regions: bool = False
    """Whether its countries are really the features of `build-land --regions`."""

    @classmethod
    def of_plains(cls, grid: Grid) -> Self:
        return cls(one_region(grid, PLAINS), {})

    @cached_property
    def every_region(self) -> Regions:
        """All region numbers in order, for working out a table with an item for each."""
        return np.arange(len(self.countries) + 1 << COUNTRY_SHIFT, dtype=np.uint16)

    def new_totals(self) -> Totals:
        return np.zeros(len(self.every_region), np.int64)

    def number_of(self, country_id: str) -> int:
        for number, country in self.countries.items():
            if country.id == country_id:
                return number
        raise NotFoundError("This world has no country with that id.")

    def regions_of_country(self, number: int) -> NDArray[np.bool_]:
        wanted: NDArray[np.bool_] = self.every_region >> COUNTRY_SHIFT == number
        return wanted


def by_country(totals: Totals) -> Totals:
    sums: Totals = totals.reshape(-1, 1 << COUNTRY_SHIFT).sum(axis=1)
    return sums
