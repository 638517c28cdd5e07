"""Counts how many cells each player opens in each district, which decides who holds it once it is cleared."""

from collections import defaultdict
from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

import numpy as np

from terrasweep.kernels.atlas import count_in_blocks
from terrasweep.kernels.bits import Words
from terrasweep.world.districts import DistrictMap


class TerritoryChanges(NamedTuple):
    """What one commit adds to a world's territory."""

    shares: Mapping[tuple[int, str], int]
    """The cells that were opened, by district and player."""
    cleared: Mapping[int, int]
    """The districts that were cleared, each with the people who live there."""
    began: Mapping[tuple[int, str], int] = MappingProxyType({})
    """The commit in which a share began, if that was an earlier one."""


class Shares:
    """Holds only what is not saved yet. The totals are in the save, which also picks the holders."""

    def __init__(self, district_map: DistrictMap) -> None:
        self._map = district_map
        self._totals = district_map.new_totals()
        self._cells: dict[tuple[int, str], int] = defaultdict(int)

    def add(self, player_id: str, dug: Words, cells: int, likely: int) -> None:
        """Gives a player the `cells` that `dug` has. Mostly all lie in the `likely` district, which saves a search."""
        count_in_blocks(self._map.arrays, dug, self._totals)
        is_only = self._totals.item(likely) == cells
        for number in [likely] if is_only else np.not_equal(self._totals, 0).nonzero()[0].tolist():
            self._cells[number, player_id] += self._totals.item(number)
            self._totals[number] = 0

    def add_one(self, player_id: str, number: int) -> None:
        self._cells[number, player_id] += 1

    def take(self, cleared: list[int]) -> TerritoryChanges:
        cells, self._cells = self._cells, defaultdict(int)
        return TerritoryChanges(cells, {number: self._map.populations.item(number) for number in cleared})
