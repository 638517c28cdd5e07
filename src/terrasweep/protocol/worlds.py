"""Worlds, their countries, and who leads on the shared one."""

from typing import Annotated, Final, Literal, TypeAlias

import msgspec

from terrasweep.grid import Cell, Placement

EARTH: Final = "earth"
"""The id of the shared world's current season."""

Period: TypeAlias = Literal["season", "today"]


class NewWorld(msgspec.Struct, forbid_unknown_fields=True):
    seed: Annotated[int, msgspec.Meta(ge=0, lt=2**32)] | None = None
    density: Annotated[float, msgspec.Meta(ge=0, le=0.9)] | None = None


class Summary(msgspec.Struct, frozen=True, omit_defaults=True):
    """A world. The shared one has a season and no seed, and its `mines` is only what is to be expected."""

    id: str
    width: int
    height: int
    land_cells: int
    seed: int | None
    density: float | None
    season: int | None
    version: int
    mines: int
    revealed: int
    flagged: int
    defused: int
    exploded: int
    flooding: bool
    placement: Placement | None = None
    """Only for a grid that is fitted to its land."""


class CountryRow(msgspec.Struct, frozen=True, omit_defaults=True):
    """A country's progress. A seeded planet gives `safe_cells`, and the shared world `expected_safe_cells`."""

    id: str
    name: str
    land_cells: int
    revealed: int
    cleared: bool
    safe_cells: int | None = None
    expected_safe_cells: int | None = None


class Season(msgspec.Struct, frozen=True):
    id: str
    season: int
    started_at: float
    ended_at: float | None
    revealed: int


class Leader(msgspec.Struct, frozen=True):
    id: str
    name: str
    xp: int


class Rank(msgspec.Struct, frozen=True):
    """A player's place among the `players` of one leaderboard. It takes 1 XP to have one."""

    rank: int | None
    xp: int
    players: int


class Clearing(msgspec.Struct, frozen=True):
    """A cleared country, with the player who had earned the most there when it was cleared."""

    id: str
    name: str
    cleared_at: float
    leader: str | None
    leader_id: str | None


class Sighting(msgspec.Struct, frozen=True):
    """A player's latest move."""

    cell: Cell
    name: str
    played_at: float
    player_id: str


class Activity(msgspec.Struct, frozen=True):
    """Who is online, where players last moved and which countries were cleared, each list with the latest first."""

    online: int
    places: list[Sighting]
    cleared: list[Clearing]
