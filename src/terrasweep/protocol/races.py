"""The daily place, district races, and their results."""

import msgspec

from terrasweep.grid import Cell
from terrasweep.protocol.classic import RacePlace, Record


class NewRace(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    district: int


class Daily(msgspec.Struct, frozen=True):
    """What anyone may know of today's place, and the asker's streak and game. `grade` runs from 1 on Monday to 7."""

    day: str
    grade: int
    ends_in: int
    players: int
    streak: int
    game: str | None


class DistrictRace(msgspec.Struct, frozen=True):
    place: RacePlace
    leaders: list[Record]


class Spread(msgspec.Struct, frozen=True):
    """How many players finished in each `step` of seconds, from 0. The last count has all who were slower too."""

    step: int
    counts: list[int]


class RaceResult(msgspec.Struct, frozen=True):
    """How a race went. `place` and `leaders` are null for an asker who may not see that day's board yet.

    The fields from `day` on are null but for a daily, and `rank` also if the time does not count.
    """

    name: str
    seconds: float
    blasts: int
    place: RacePlace | None
    leaders: list[Record] | None
    day: str | None = None
    rank: int | None = None
    players: int | None = None
    streak: int | None = None
    spread: Spread | None = None


class Champion(msgspec.Struct, frozen=True, order=True):
    """A district's fastest player."""

    district: int
    heart: Cell
    name: str
    seconds: float
