"""The districts that crews are to clear, and the order in which they take them."""

from collections.abc import Collection, Iterable
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from terrasweep.game.districts import CLAIMED, CLEARED, CREWED, REACHED, STUCK, WAITING, WOKEN, Districts
from terrasweep.grid import Cell
from terrasweep.protocol.crews import CrewGoal, Extent, Obstacle
from terrasweep.world.districts import DistrictMap


class Goal:
    def __init__(self, districts: Districts, aim: Cell, extent: Extent) -> None:
        self.aim = aim
        self._districts = districts
        self._map = districts.map
        self._district = self._map.number_at(aim)
        self._extent = _that_exists(self._map, self._district, extent)
        self._name, self.includes = self._name_and_members()

    def next_district(self, taken: list[int], *, has_boats: bool) -> int:
        """The district with work that is nearest to where crews were sent, or 0. Old knots count wherever they are."""
        districts, marks = self._districts, self._districts.marks
        has_work = self._unworked()
        if not has_boats:
            has_work &= (marks & (CREWED | REACHED) != 0) | (districts.revealed > 0)
        has_work |= marks & WAITING == WOKEN
        has_work[taken] = False
        number = int((self._nearness * has_work).argmax())
        return number if has_work[number] else 0

    def is_to_come(self, number: int, *, has_boats: bool) -> bool:
        """Whether crews have yet to end their first visit to a district, and will make it."""
        marks = self._districts.marks.item(number)
        is_free = marks & (CLAIMED | CREWED) != CLAIMED
        is_in_reach = has_boats or marks & (CREWED | REACHED) or self._districts.revealed.item(number)
        return bool(is_free and is_in_reach and self.includes.item(number) and not marks & (CLEARED | STUCK | WOKEN))

    def least_wanted(self, numbers: Iterable[int]) -> int:
        return min(numbers, key=lambda number: (self.includes.item(number), self._nearness.item(number)))

    def progress(self) -> CrewGoal:
        cleared, total = np.count_nonzero(self.includes & self._districts.cleared), np.count_nonzero(self.includes)
        return CrewGoal(self._extent, self._district, self._name, int(cleared), int(total))

    def cells_left(self) -> int:
        """The unopened cells of the districts that crews have yet to work."""
        return int((self._map.land_cells - self._districts.revealed)[self._unworked()].sum())

    def obstacle(self, knotted: Collection[int]) -> Obstacle | None:
        """What keeps idle crews from finishing it."""
        if any(map(self.includes.item, knotted)):
            return "knots"
        left = self.includes & ~self._districts.cleared
        if (left & ~self._districts.dug_by_hand()).any():
            return "boats"
        return "player" if left.any() else None

    def _unworked(self) -> NDArray[np.bool_]:
        districts = self._districts
        return np.asarray(self.includes & (districts.marks & (CLEARED | STUCK) == 0) & ~districts.dug_by_hand())

    @cached_property
    def _nearness(self) -> NDArray[np.uint16]:
        """Ranks the districts from 1 for the farthest. Small numbers make the search for the next one quick."""
        xs, ys = self._map.hearts[1:].T.astype(np.int64)
        distances = self._map.land.grid.distance_squared(self.aim, xs, ys)
        distances[self._district - 1] = -1
        nearness = np.zeros(len(self._map) + 1, np.uint16)
        nearness[1:][distances.argsort()] = np.arange(len(self._map), 0, -1)
        return nearness

    def _name_and_members(self) -> tuple[str, NDArray[np.bool_]]:
        districts, number = self._map, self._district
        if self._extent == "province":
            province = districts.provinces.item(number)
            return districts.province_names[province] or "", np.equal(districts.provinces, province)
        if self._extent == "country":
            country = districts.countries.item(number)
            return districts.land.atlas.countries[country].name, np.equal(districts.countries, country)
        numbers = np.arange(len(districts) + 1)
        return districts.name_of(number), numbers > 0 if self._extent == "everything" else np.equal(numbers, number)


def _that_exists(districts: DistrictMap, number: int, extent: Extent) -> Extent:
    """A country with no provinces stands for one. Otherwise a district in no province or country stands alone."""
    country = districts.countries.item(number)
    if extent == "province" and not districts.provinces.item(number):
        extent = "district" if districts.provinces[np.equal(districts.countries, country)].any() else "country"
    return "district" if extent == "country" and not country else extent
