"""Crews, which play the obvious moves on a player's own planet, and the knots where they are stuck."""

from typing import Literal, NamedTuple, TypeAlias

import msgspec

from terrasweep.grid import Cell

Extent: TypeAlias = Literal["district", "province", "country", "everything"]
"""How far crews go on from the district that they were sent to."""
Obstacle: TypeAlias = Literal["knots", "boats", "player"]
"""What idle crews wait for: the goal has knots, or else land across water, or else districts that are dug by hand."""


class CrewGoal(msgspec.Struct, frozen=True):
    """`name` is that of the district, province or country, and `cleared` counts its `districts`."""

    extent: Extent
    district: int
    name: str
    cleared: int
    districts: int


class Crew(NamedTuple):
    """A crew at work, and about where it last played."""

    district: int
    x: int
    y: int


class CrewReport(msgspec.Struct, frozen=True):
    """How a planet's crews stand. Their rank in the balance table follows from `level`."""

    count: int
    level: int
    goal: CrewGoal | None
    working: list[Crew]
    knots: int
    banked_seconds: int
    """The time away that they have yet to play."""
    waits_for: Obstacle | None = None


class DistrictKnots(NamedTuple):
    """All the knots of one district."""

    district: int
    cells: list[Cell]


class CrewPage(msgspec.Struct, frozen=True):
    """What the page starts from. Ticks keep it current."""

    crews: CrewReport
    knots: list[DistrictKnots]


class Knot(msgspec.Struct, frozen=True):
    cell: Cell
    district: int
