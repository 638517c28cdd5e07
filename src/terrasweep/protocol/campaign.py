"""A world's story so far, which the page plays back as a timelapse."""

from typing import NamedTuple

import msgspec


class ClearedCountry(NamedTuple):
    """`turn` is the place of its last district in the campaign's `order`."""

    id: str
    turn: int


class CrewFigures(msgspec.Struct, frozen=True):
    """`level` is the highest that a player has reached there, and `cells` are the safe cells that crews opened."""

    level: int
    cells: int
    knots_untied: int


class Campaign(msgspec.Struct, frozen=True):
    """`order` lists the cleared districts as they fell, and `first` and `last` are the names of its ends."""

    order: list[int]
    first: str | None
    last: str | None
    countries: list[ClearedCountry]
    days: int
    crews: CrewFigures | None
    best_team: str | None
