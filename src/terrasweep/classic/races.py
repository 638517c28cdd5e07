"""Races: boards in the shape of a district, which start open, need no guess, and go on after a blast.

The daily place is the race whose board everyone shares for a day.
"""

from bisect import bisect_right
from collections.abc import Collection, Iterator
from datetime import date, timedelta
from typing import Final, NamedTuple

import numpy as np

from terrasweep.classic.board import Board
from terrasweep.classic.field import Mines
from terrasweep.classic.layout import mend, rand_below, random_words
from terrasweep.classic.shapes import Shape, fitted, land_of, middle_of
from terrasweep.codes import HIDDEN, WATER
from terrasweep.errors import NotFoundError
from terrasweep.grid import Cell
from terrasweep.protocol.classic import RacePlace, Setup
from terrasweep.world.districts import DistrictMap
from terrasweep.world.geography import TAG_LENGTH


class Grade(NamedTuple):
    """How hard a day's board is."""

    least_cells: int
    most_cells: int
    density: float


WEEK: Final = (
    Grade(300, 440, 0.12),
    Grade(420, 500, 0.135),
    Grade(480, 560, 0.15),
    Grade(540, 620, 0.165),
    Grade(600, 680, 0.18),
    Grade(660, 740, 0.19),
    Grade(720, 800, 0.20),
)
"""From Monday."""
RACE_DENSITY: Final = 0.15

_LARGEST_DAILY: Final = (48, 36)
"""The most cells across and down, so that a laptop's screen holds the whole shape."""
_MOST_PLACES_TRIED: Final = 50
_PLACE_DRAW: Final = 1
"""The draw of a day's seed that picks its place. Draw 0 lays its mines."""


class Race(NamedTuple):
    ladder: str
    """Names the list of times that it counts for."""
    place: RacePlace
    day: int | None = None
    """A daily's, since 1970."""


class Course(NamedTuple):
    """A race's board, before anyone plays it."""

    race: Race
    seed: bytes
    shape: Shape
    mines: Mines
    opening: Cell

    def opened(self) -> Board:
        height, width = self.shape.shape
        setup = Setup(width, height, int(np.count_nonzero(self.mines)), no_guess=True)
        board = Board(setup, np.where(self.shape, HIDDEN, WATER).astype(np.uint8), self.mines, survives_blasts=True)
        board.play("reveal", self.opening)
        return board


def date_of(day: int) -> str:
    return (date(1970, 1, 1) + timedelta(day)).isoformat()


def weekday_of(day: int) -> int:
    """Returns 0 for a Monday."""
    return date.fromisoformat(date_of(day)).weekday()


def daily_ladder(day: int) -> str:
    return f"daily/{day}"


def district_ladder(districts: DistrictMap, number: int) -> str:
    """Another map of districts gives the number to another place, so it starts new lists."""
    return f"race/{(districts.sha256 or '')[:TAG_LENGTH]}/{number}"


def place_of(districts: DistrictMap, number: int) -> RacePlace:
    if not 1 <= number <= len(districts):
        raise NotFoundError("This server's map has no district with that id.")
    district = districts.district(number)
    country = districts.land.atlas.countries.get(districts.countries.item(number))
    lon, lat = districts.land.grid.to_degrees(district.heart.x + 0.5, district.heart.y + 0.5)
    names = district.name, district.province, country.name if country else None
    return RacePlace(number, *names, district.heart, round(lat, 6), round(lon, 6))


def plan_race(districts: DistrictMap, number: int, seed: bytes) -> Iterator[Course | None]:
    """Makes a new board for a district, and yields it. Each step before that yields None, so it can take turns."""
    race = Race(district_ladder(districts, number), place_of(districts, number))
    yield from _plan(race, fitted(land_of(districts, number)), RACE_DENSITY, seed)


def plan_daily(districts: DistrictMap, day: int, seed: bytes, used: Collection[int] = ()) -> Iterator[Course | None]:
    """The same for a day. Its secret seed picks the place too, which is none of the `used` while there are others."""
    grade = WEEK[weekday_of(day)]
    for number in _places_for(districts, grade, seed, used):
        land = land_of(districts, number)
        if np.count_nonzero(land) >= max(grade.least_cells, 0.9 * districts.land_cells[number]):
            break  # It is not a handful of islands, of which a board could show only one.
        yield None
    yield from _plan(Race(daily_ladder(day), place_of(districts, number), day), fitted(land), grade.density, seed)


def check_has_places(districts: DistrictMap) -> None:
    if not len(districts):
        raise NotFoundError("This server's map has no districts, so it has no daily place.")


def _places_for(districts: DistrictMap, grade: Grade, seed: bytes, used: Collection[int]) -> Iterator[int]:
    """Yields districts of the day's size by chance. Those with larger towns come more often, as people know them."""
    check_has_places(districts)
    cells, numbers = districts.land_cells, np.arange(len(districts) + 1)
    chosen = numbers > 0
    wishes = (
        (grade.least_cells <= cells) & (cells <= grade.most_cells),
        (districts.boxes[:, 2:] <= _LARGEST_DAILY).all(axis=1),
        ~np.isin(numbers, list(used)),
    )
    for wish in wishes:  # A small map may not be able to grant them all.
        chosen = chosen & wish if (chosen & wish).any() else chosen
    totals = np.cumsum(chosen * (1 + np.sqrt(districts.populations).astype(np.int64))).tolist()
    words = random_words(seed, _PLACE_DRAW)
    for _ in range(_MOST_PLACES_TRIED):
        yield bisect_right(totals, rand_below(words, totals[-1]))


def _plan(race: Race, shape: Shape, density: float, seed: bytes) -> Iterator[Course | None]:
    opening = middle_of(shape)
    for mines in mend(shape, round(density * np.count_nonzero(shape)), seed, opening):
        yield None if mines is None else Course(race, seed, shape, mines, opening)
