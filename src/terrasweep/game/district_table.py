"""Makes what players are told of districts. Where the mines are secret, so is their count."""

from collections.abc import Iterable
from typing import Final

import msgspec
import numpy as np
from numpy.typing import NDArray

from terrasweep.game.districts import CREWED, STUCK, Districts, Marks
from terrasweep.game.rules import Rules
from terrasweep.grid import Cell
from terrasweep.protocol.districts import ClearedDistrict, DistrictPage, DistrictRow, NextDistrict, Share, Star
from terrasweep.world.board import Board
from terrasweep.world.districts import District

_LOST_BY: Final[dict[Star, Marks]] = {"cleared": Marks(0), "by_hand": Marks.HELPED, "no_blast": Marks.BLASTED}
_STARS_BY_MARKS: Final = [
    [star for star, mark in _LOST_BY.items() if not marks & mark] for marks in range(~Marks(0) + 1)
]
_STAR_COUNTS: Final = np.array([len(stars) for stars in _STARS_BY_MARKS])
# How many times as far a district counts when the next one is chosen.
_WITH_NO_TOWN: Final = 3
_IN_ANOTHER_PROVINCE: Final = 2
_IN_ANOTHER_COUNTRY: Final = 2
_LEFT_BY_A_CREW: Final = 8
_BEGUN_AMONG_RIVALS: Final = 4
_WITH_A_CREW_IN_IT: Final = 1_000_000


class DistrictTable:
    def __init__(self, rules: Rules, board: Board, districts: Districts) -> None:
        self._rules = rules
        self._board = board
        self._districts = districts
        self._map = districts.map

    def row(self, number: int) -> DistrictRow:
        district, is_cleared = self._map.district(number), self._districts.cleared.item(number)
        is_secret = self._board.mines.is_secret
        return DistrictRow(
            id=number,
            name=district.name,
            province=district.province,
            country=district.country,
            box=district.box,
            land_cells=district.land_cells,
            revealed=self._districts.revealed.item(number),
            cleared=is_cleared,
            safe_cells=None if is_secret else self._districts.safe_cells(number),
            expected_safe_cells=self._expected_safe_cells(district) if is_secret else None,
            stars=(self._in_reach(number) if is_cleared else []) if self._rules.gives_stars else None,
            holder=None if self._rules.has_territory else msgspec.UNSET,
        )

    def page(self, number: int) -> DistrictPage:
        district, provinces, countries = self._map.district(number), self._map.provinces, self._map.countries
        in_province, in_country = np.equal(provinces, provinces[number]), np.equal(countries, countries[number])
        return DistrictPage(
            district=self.row(number),
            heart=district.heart,
            chunks=district.chunks,
            in_reach=self._in_reach(number),
            province=self._share(in_province) if provinces[number] else None,
            country=self._share(in_country) if countries[number] else None,
            world=Share(int(self._districts.cleared.sum()), len(self._map)),
            next=self._next(district, in_province, in_country),
        )

    def cleared(self, numbers: Iterable[int] | None = None) -> list[ClearedDistrict]:
        """Lists the cleared districts among `numbers`, or all of them."""
        cleared = self._districts.cleared
        found = None if numbers is None else [each for each in numbers if cleared.item(each)]
        return [] if found == [] else list(map(ClearedDistrict._make, self.cleared_rows(found).tolist()))

    def cleared_rows(self, numbers: list[int] | None = None) -> NDArray[np.int32]:
        """The fields of `ClearedDistrict` for some cleared districts or all, as an array: the Earth has 30,000."""
        found = self._districts.cleared.nonzero()[0] if numbers is None else np.array(numbers)
        stars = _STAR_COUNTS[self._districts.marks[found]] * self._rules.gives_stars
        return np.column_stack((found, stars, self._map.hearts[found], self._map.land_cells[found])).astype(np.int32)

    def undug_near(self, cells: Iterable[Cell]) -> list[NextDistrict]:
        """Gives each cell a different district with nothing open, while any is left: its own, or else a near one."""
        is_undug, found = (self._districts.revealed == 0) & ~self._districts.cleared, []
        is_undug[0] = False
        for cell in cells:
            if not is_undug[number := self._map.number_at(cell)]:
                if not is_undug.any():
                    break
                number = int(np.where(is_undug, self._distances_from(cell), np.inf).argmin())
            is_undug[number] = False
            found.append(self._offer(number))
        return found

    def _in_reach(self, number: int) -> list[Star]:
        return _STARS_BY_MARKS[self._districts.marks.item(number)] if self._rules.gives_stars else []

    def _expected_safe_cells(self, district: District) -> int:
        land = self._board.land
        by_region = land.atlas.new_totals()
        for chunk in district.chunks:
            if (cells := self._map.select(chunk, land.plane.chunk(chunk), district.number)) is not None:
                land.atlas.count(chunk, cells, by_region)
        return round(district.land_cells - float(self._board.mines.expected_among(by_region).sum()))

    def _share(self, is_among: NDArray[np.bool_]) -> Share:
        return Share(int((is_among & self._districts.cleared).sum()), int(is_among.sum()))

    def _next(
        self, district: District, in_province: NDArray[np.bool_], in_country: NDArray[np.bool_]
    ) -> NextDistrict | None:
        """The nearest other district that is left, with a liking for towns and for ground that no others have taken."""
        distances = self._distances_from(district.heart)
        if self._rules.has_territory:
            distances[self._districts.revealed > 0] *= _BEGUN_AMONG_RIVALS
        distances[~in_province] *= _IN_ANOTHER_PROVINCE
        distances[~in_country] *= _IN_ANOTHER_COUNTRY
        crew_marks = self._districts.marks & (CREWED | STUCK)
        distances[crew_marks == CREWED | STUCK] *= _LEFT_BY_A_CREW
        distances[crew_marks == CREWED] *= _WITH_A_CREW_IN_IT
        distances[self._districts.cleared] = distances[[0, district.number]] = np.inf
        return None if distances.min() == np.inf else self._offer(int(distances.argmin()))

    def _distances_from(self, cell: Cell) -> NDArray[np.float64]:
        """How far each district's heart is, with those that have no town counted as further."""
        xs, ys = self._map.hearts.T.astype(np.int64)
        distances: NDArray[np.float64] = np.sqrt(self._board.land.grid.distance_squared(cell, xs, ys))
        distances[self._map.populations == 0] *= _WITH_NO_TOWN
        return distances

    def _offer(self, number: int) -> NextDistrict:
        return NextDistrict(number, self._map.name_of(number), Cell(*self._map.hearts[number].tolist()))
