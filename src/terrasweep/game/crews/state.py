"""What is saved of a planet's crews. The districts' marks and the board tell the rest."""

from typing import Final

import msgspec

from terrasweep.grid import Cell
from terrasweep.protocol.crews import Extent


class Post(msgspec.Struct, frozen=True, array_like=True):
    """A district that a crew is working."""

    district: int
    cell: Cell
    """About where it last played."""
    untier: str | None = None
    """The player whose move let the work go on. If it clears a country, the prize is theirs."""


class CrewState(msgspec.Struct, frozen=True):
    level: int = 1
    """The highest that a player has reached on the planet."""
    extent: Extent = "country"
    aim: Cell | None = None
    """Where the crews were last sent, or None if they have no orders."""
    worked_until: float | None = None
    """The time that they have played up to, or None while they have nothing to do."""
    posts: tuple[Post, ...] = ()
    opened: int = 0
    """The safe cells that crews have opened."""
    untied: int = 0
    """The knots that players have untied."""
    finished_at: float | None = None
    """When the planet's last district was cleared, by anyone."""


class CrewChanges(msgspec.Struct, frozen=True):
    """What one commit changed or, when a world loads, all that there is."""

    state: CrewState | None = None
    """None if it has not changed."""
    knots: dict[int, list[Cell]] = {}
    """The whole new list of each district whose knots changed. An empty one has none left."""

    def __bool__(self) -> bool:
        return self.state is not None or bool(self.knots)


NO_CREW_CHANGES: Final = CrewChanges()
