"""The text messages of the live socket."""

from typing import NamedTuple, TypeAlias

import msgspec

from terrasweep.grid import ChunkKey
from terrasweep.protocol.crews import CrewReport, DistrictKnots
from terrasweep.protocol.districts import ClearedDistrict
from terrasweep.protocol.play import Answer, Move, Standing
from terrasweep.protocol.worlds import CountryRow, Summary


class MoveMessage(Move, frozen=True, tag="move"):
    pass


class Watch(msgspec.Struct, frozen=True, forbid_unknown_fields=True, tag="watch"):
    chunks: list[ChunkKey]


class Cursor(msgspec.Struct, frozen=True, forbid_unknown_fields=True, tag="cursor"):
    x: int
    y: int


class _Down(msgspec.Struct, frozen=True, tag=str.lower):
    pass


class Hello(_Down, frozen=True, omit_defaults=True):
    world: Summary
    can_play: bool
    player: Standing | None
    now: float
    online: int
    player_id: str | None
    name: str | None = None
    """The player's, where others see it."""
    is_guest: bool = False


class Tick(_Down, frozen=True, omit_defaults=True):
    """What has changed in a world. `changed` are tiles of `level`, which is 0 unless there would be too many."""

    world: Summary
    changed: list[ChunkKey]
    level: int
    countries: list[CountryRow]
    online: int
    names_changed: bool = False
    """A player was renamed, banned, let back in or deleted, or a guest came or went, so lists are out of date."""
    districts: list[ClearedDistrict] = []
    """Those that have just been cleared."""
    crews: CrewReport | None = None
    knots: list[DistrictKnots] = []
    """Those of each district whose knots have changed."""


class Watching(_Down, frozen=True):
    """The x, y and version of each chunk that a `watch` added."""

    chunks: list[tuple[int, int, int]]


class Mark(NamedTuple):
    """Another player at a cell. `what` is `cursor`, or the result of their move."""

    player_id: str
    name: str
    x: int
    y: int
    what: str


class Crowd(_Down, frozen=True):
    marks: list[Mark]


class PlayerChanged(_Down, frozen=True, tag="player"):
    player: Standing


class Renamed(_Down, frozen=True):
    """The socket's own player has a new name."""

    name: str


class Answered(Answer, frozen=True, kw_only=True, tag="answer"):
    id: str | None


class Refused(_Down, frozen=True, tag="error"):
    id: str | None
    status: int
    error: str
    retry_after: int | None


class Heartbeat(_Down, frozen=True):
    """Shows that a silent socket is alive, as a page cannot see the protocol's own pings."""


Up: TypeAlias = MoveMessage | Watch | Cursor

_encode = msgspec.json.Encoder().encode


def as_text(message: msgspec.Struct) -> str:
    return _encode(message).decode()
