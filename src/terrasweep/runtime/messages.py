"""What the server tells clients about a world, over HTTP and the socket."""

import msgspec

from terrasweep.grid import ChunkKey


class Summary(msgspec.Struct, frozen=True):
    id: str
    width: int
    height: int
    land_cells: int
    seed: int
    density: float
    version: int
    mines: int
    revealed: int
    flagged: int
    defused: int
    exploded: int
    flooding: bool


class Message(msgspec.Struct, frozen=True, tag=str.lower):
    def encode(self) -> str:
        return msgspec.json.encode(self).decode()


class Hello(Message, frozen=True):
    world: Summary
    can_play: bool


class Tick(Message, frozen=True):
    world: Summary
    changed: list[ChunkKey]


class Heartbeat(Message, frozen=True):
    """Sent in a silence, as a page cannot see the protocol's own pings."""


class Answered(Message, frozen=True, tag="answer"):
    id: str | None
    result: str
    player: dict[str, int]


class Refused(Message, frozen=True, tag="error"):
    id: str | None
    status: int
    error: str
