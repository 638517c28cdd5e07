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


class Visitor(msgspec.Struct, frozen=True):
    player: Player | None
    planets: list[Listing]


class Outline(msgspec.Struct, frozen=True):
    """Where a country lies: the x, y, width and height of its largest piece, and a cell well inside that."""

    id: str
    pieces: int
    box: tuple[int, int, int, int]
    heart: Cell
