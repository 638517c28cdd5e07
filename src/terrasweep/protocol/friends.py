"""A planet's invitation, and the people who dig it together."""

from typing import Final

import msgspec

from terrasweep.grid import Cell

MOST_PEOPLE: Final = 16
"""On one planet, with its owner."""


class Invitation(msgspec.Struct, frozen=True):
    """Whoever has the code may join the planet, until `expires_at`."""

    code: str
    expires_at: float


class Join(msgspec.Struct, forbid_unknown_fields=True):
    code: str


class Person(msgspec.Struct, frozen=True):
    """A planet's owner or one of its guests. `cell` is where they last played or pointed, if the server saw it."""

    id: str
    name: str
    is_owner: bool
    level: int
    xp: int
    is_online: bool = False
    cell: Cell | None = None


class People(msgspec.Struct, frozen=True):
    """Those who may dig a planet: its owner, and then its guests as they joined. Only the owner gets `invitation`."""

    people: list[Person]
    most: int
    invitation: Invitation | None
