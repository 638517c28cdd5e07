"""What nodes tell each other. None of it is stored, and all of it may be lost."""

from typing import Final, NamedTuple, TypeAlias

import msgspec

from terrasweep.grid import Cell
from terrasweep.protocol.live import Mark
from terrasweep.protocol.play import Answer, Op, Standing
from terrasweep.world.state import Tally

FORMAT: Final = 2
"""A part of every subject, so that nodes never hear what they cannot read."""


class _Message(msgspec.Struct, frozen=True, tag=True):
    pass


class News(_Message, frozen=True):
    """One commit. It says nothing of the mines, which each node lays for itself."""

    serial: int
    version: int
    blocks: bytes
    tally: Tally
    first_dig: Cell | None
    is_flooding: bool
    revealed: bytes
    cleared: bytes
    standings: dict[str, Standing]
    marks: list[Mark]


class Beat(_Message, frozen=True):
    """Every second, from a world's owner and from each node that has players there."""

    serial: int | None
    """The owner's latest commit, as the loss of the last news leaves no gap to notice."""
    players: list[str]


class Arrival(_Message, frozen=True):
    """A node has opened the world, and would know who is there."""


class Cursors(_Message, frozen=True):
    marks: list[Mark]


class Vacancy(_Message, frozen=True):
    """The owner has given the world up."""


OfWorld: TypeAlias = News | Beat | Arrival | Cursors | Vacancy


class Errand(NamedTuple):
    player_id: str
    name: str
    op: Op
    x: int
    y: int
    id: str
    address: str = ""
    """Who pays for it."""
    is_only_repeat: bool = False


class Errands(msgspec.Struct, frozen=True):
    world_id: str
    moves: list[Errand]


class Refusal(NamedTuple):
    is_by_the_rules: bool
    sentence: str
    seconds: int | None


Fate: TypeAlias = Answer | Refusal | bool | None
"""False for a move that was to be a repeat, and is not. None from a node that is no longer the owner."""


class Fates(msgspec.Struct, frozen=True):
    serial: int
    moves: list[Fate]


Spending: TypeAlias = dict[str, dict[str, float]]
"""By rate, and then by player or address."""

encode = msgspec.msgpack.Encoder().encode
