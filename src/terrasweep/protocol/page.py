"""The answers of the routes under `/page`, which only our own page reads."""

import msgspec

from terrasweep.grid import Cell
from terrasweep.protocol.players import Player


class Listing(msgspec.Struct, frozen=True):
    """One of a player's planets."""

    id: str
    seed: int
    density: float | None
    revealed: int
    played_at: float


class Joined(msgspec.Struct, frozen=True):
    """A planet where a player is a guest. `owner` is a name, or null while that player is banned."""

    id: str
    owner: str | None
    revealed: int
    played_at: float


class Visitor(msgspec.Struct, frozen=True):
    player: Player | None
    planets: list[Listing]
    joined: list[Joined]


class Site(msgspec.Struct, frozen=True):
    """Where a player has dug. The cell is a planet's first dig, or their latest move in a season that still has it."""

    world: str
    season: int | None
    cell: Cell | None


class Career(msgspec.Struct, frozen=True):
    """What a player has: XP on all worlds together, planets with digging, and finished classic games."""

    player: Player
    xp: int
    planets: int
    games: int
    last_planet: Site | None
    last_season: Site | None


class Handover(msgspec.Struct, frozen=True):
    """What a transfer code would do: the player that it brings, and the one that it replaces."""

    arriving: Career
    leaving: Career | None


class Outline(msgspec.Struct, frozen=True):
    """Where a country lies: the x, y, width and height of its largest piece, and a cell well inside that."""

    id: str
    pieces: int
    box: tuple[int, int, int, int]
    heart: Cell


class OwnMap(msgspec.Struct, frozen=True):
    """What the page says of a map that it does not call Earth. The title and the credit may be empty."""

    title: str
    credit: str
    has_regions: bool


class GeographyAddresses(msgspec.Struct, frozen=True, omit_defaults=True):
    """Where a world's unchanging files are, if its map has them. An entry's name goes after each address."""

    relief: str | None
    labels: str | None
    districts: str | None
    district_count: int
    has_towns: bool
    own: OwnMap | None = None
