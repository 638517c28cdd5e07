"""Decides which provinces may share a district, and what such a district is then said to lie in."""

from collections.abc import Sequence
from typing import Any, Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from terrasweep.landbuild.districts.provinces import Province

SMALL_PROVINCE: Final = 400
"""A province with fewer cells is smaller than a district."""

_MAIN_SHARE: Final = 2 / 3
"""A district lies in the province, or failing that the region, that has its heart and so much of its land."""


class Area(NamedTuple):
    """What a district is said to lie in: a province, a region, or with no name just a country."""

    country: int
    name: str


class Zoning:
    """Columns by province number. Districts grow within a zone: one province, or all the small ones of a region."""

    def __init__(self, provinces: Sequence[Province], cells: NDArray[Any]) -> None:
        self._provinces = provinces
        self.countries = np.array([province.country for province in provinces], np.uint16)
        self.is_small = (cells < SMALL_PROVINCE) | [province.name is None for province in provinces]
        self.zones = np.arange(len(provinces), dtype=np.uint16)
        firsts: dict[tuple[int, str | None], int] = {}
        for number in np.flatnonzero(self.is_small)[1:].tolist():
            self.zones[number] = firsts.setdefault((provinces[number].country, provinces[number].region), number)

    def area_of(self, cells: dict[int, int], home: int) -> Area:
        """Returns the area of a district that has these cells by province, and its heart in the province `home`."""
        named = {number: count for number, count in cells.items() if self._provinces[number].name}
        if home not in named:
            home = max(named, key=named.__getitem__, default=home)
        country, name, region = self._provinces[home]
        enough = _MAIN_SHARE * sum(named.values())
        if cells[home] >= enough:
            return Area(country, name or "")
        # Only small provinces count, or Washington would lie in the "South" that it shares with Maryland.
        in_zone = sum(count for number, count in named.items() if self.zones[number] == self.zones[home])
        return Area(country, region if region and in_zone >= enough else "")
