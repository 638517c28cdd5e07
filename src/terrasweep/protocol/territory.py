"""Teams, and who holds the shared Earth's districts."""

from typing import Final

import msgspec

COLOURS: Final = 12
"""How many colours teams take in turn. The page has what they look like, and a test holds the two together."""


class Team(msgspec.Struct, frozen=True):
    """`colour` is a number from 0 to 11."""

    id: str
    name: str
    colour: int
    members: int


class Membership(Team, frozen=True):
    """A team as its members see it. `districts_left` is how many more the player can take for it today."""

    code: str
    districts_left: int


class RankedTeam(Team, frozen=True):
    """A team with the `districts` that it holds in a season, and the `people` who live in them."""

    people: int
    districts: int


class Holder(msgspec.Struct, frozen=True):
    """Who holds a cleared district, and the name of the team that it counts for."""

    name: str
    team: str | None


class Holding(msgspec.Struct, frozen=True):
    """A district with its holder, for the page. `team` and `colour` are null if it counts for no team."""

    district: int
    player_id: str
    name: str
    team: str | None
    colour: int | None
