"""What the server tells clients about a world, over HTTP and the socket."""

import msgspec

from terrasweep.game.countries import CountryRow
from terrasweep.game.moves import Answer
from terrasweep.game.player import Standing
from terrasweep.grid import ChunkKey


class Summary(msgspec.Struct, frozen=True):
    id: str
    width: int
    height: int
    land_cells: int
    seed: int
    density: float | None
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
    player: Standing | None
    now: float


class Tick(Message, frozen=True):
    world: Summary
    changed: list[ChunkKey]
    countries: list[CountryRow]


class Player(Message, frozen=True):
    player: Standing


class Heartbeat(Message, frozen=True):
    """Sent in a silence, as a page cannot see the protocol's own pings."""


def encode_answer(move_id: str | None, answer: Answer) -> str:
    return msgspec.json.encode({"type": "answer", "id": move_id, **msgspec.to_builtins(answer)}).decode()


class Refused(Message, frozen=True, tag="error"):
    id: str | None
    status: int
    error: str
