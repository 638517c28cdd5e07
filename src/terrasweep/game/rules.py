"""The rules of a world: what makes one kind of world play differently from another."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Final

from terrasweep.balance import BALANCE


@dataclass(frozen=True)
class Rules:
    """One kind of world. Who may dig there is for its room to say, and secrecy belongs to its mines."""

    starting_kits: int
    skill_levels: Mapping[str, int]
    """The level at which each skill unlocks."""
    lands_newcomers: bool
    """A player's first reveal is a free drop on safe ground."""
    judges_flags: bool
    """A flag on a mine pays and stays for good. On a safe cell it opens the cell, and costs a hit point."""
    pays_for_clearing: bool
    """Whoever clears an area gets a prize. Among strangers, that would go to whoever waited for the last cell."""
    gives_stars: bool
    """A cleared district earns stars for how it was cleared."""
    has_crews: bool
    """Cleared districts earn crews, which play the obvious moves."""
    has_territory: bool
    """A cleared district is held by whoever opened most of it, for their team."""
    ranks_players: bool
    """XP counts towards leaderboards, and the latest moves and clearings are saved for everyone to see."""
    shows_players: bool
    """Anyone who looks sees the players' names, cursors and moves. Elsewhere, only those who dig together do."""
    serves_a_crowd: bool
    """The server, and no address, pays for floods and storage. Floods never queue, and far tiles are painted seldom."""


PRIVATE: Final = Rules(
    starting_kits=BALANCE.starting_kits,
    skill_levels={name: skill.level for name, skill in BALANCE.skills.items()},
    lands_newcomers=False,
    judges_flags=False,
    pays_for_clearing=True,
    gives_stars=True,
    has_crews=True,
    has_territory=False,
    ranks_players=False,
    shows_players=False,
    serves_a_crowd=False,
)
"""A player's own planet, which they may dig with guests."""

SHARED: Final = Rules(
    starting_kits=BALANCE.shared_starting_kits,
    skill_levels={name: skill.shared_level for name, skill in BALANCE.skills.items()},
    lands_newcomers=True,
    judges_flags=True,
    pays_for_clearing=False,
    gives_stars=False,
    has_crews=False,
    has_territory=True,
    ranks_players=True,
    shows_players=True,
    serves_a_crowd=True,
)
"""A season of the shared Earth, where nobody starts with a blast or can spoil another's work."""
