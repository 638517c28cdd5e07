"""What nodes tell each other. None of it is stored, and all of it may be lost."""

from typing import Final, NamedTuple, Self, TypeAlias

import msgspec
import numpy as np

from terrasweep.game.areas import AreaProgress
from terrasweep.game.crews.state import CrewChanges
from terrasweep.game.districts import DistrictMarks
from terrasweep.grid import Cell
from terrasweep.protocol.crews import Extent
from terrasweep.protocol.live import Mark
from terrasweep.protocol.play import Answer, Op, Standing
from terrasweep.storage.blobs import pack_blocks, unpack_blocks
from terrasweep.storage.changes import Change
from terrasweep.storage.journal import Step
from terrasweep.world.state import Progress, Tally

FORMAT: Final = 3
"""The version of these messages. It is a part of every subject, so that nodes never hear what they cannot read."""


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
    areas: tuple[bytes, bytes]
    districts: DistrictMarks
    standings: dict[str, Standing]
    marks: list[Mark]
    crews: CrewChanges

    @classmethod
    def of(cls, change: Change) -> Self:
        serial, version, (step,), progress, is_flooding, (revealed, cleared), *_ = change
        blocks, areas = pack_blocks(step.blocks), (revealed.astype("<i8").tobytes(), cleared.tobytes())
        rest = change.districts, change.standings, change.marks, change.crews
        return cls(serial, version, blocks, progress.tally, progress.first_dig, is_flooding, areas, *rest)

    def to_change(self) -> Change:
        steps, progress = [Step(self.version, unpack_blocks(self.blocks))], Progress(self.tally, self.first_dig)
        areas = AreaProgress(np.frombuffer(self.areas[0], "<i8"), np.frombuffer(self.areas[1], bool))
        rest = self.districts, self.standings, self.marks, self.crews
        return Change(self.serial, self.version, steps, progress, self.is_flooding, areas, *rest)


class Beat(_Message, frozen=True):
    """A heartbeat, sent every second by a world's owner and by each node that has players there."""

    serial: int | None
    """The owner's latest commit, as the loss of the last news leaves no gap to notice."""
    players: list[str]
    crews_payer: str | None = None
    """The address of a player who has the planet open on this node, while its crews have work."""


class Arrival(_Message, frozen=True):
    """A node has opened the world, and asks who is there."""


class Cursors(_Message, frozen=True):
    marks: list[Mark]


class GuestsChanged(_Message, frozen=True):
    """A guest has joined the planet or gone, and the save says who."""


class Vacancy(_Message, frozen=True):
    """The owner has given the world up."""


OfWorld: TypeAlias = News | Beat | Arrival | Cursors | GuestsChanged | Vacancy


def topic_of(world_id: str) -> str:
    return f"world.{world_id}"


class SentMove(NamedTuple):
    """A move on its way to the world's owner."""

    player_id: str
    name: str
    op: Op
    x: int
    y: int
    id: str
    address: str = ""
    """The address that pays for it."""
    is_only_repeat: bool = False
    first: bool = False
    goal: Extent | None = None


class SentMoves(msgspec.Struct, frozen=True):
    world_id: str
    moves: list[SentMove]


class Refusal(NamedTuple):
    is_by_the_rules: bool
    sentence: str
    seconds: int | None


Result: TypeAlias = Answer | Refusal | bool | None
"""What became of a sent move. False if it was only to be a repeat, and is not. None if the node is not the owner."""


class Results(msgspec.Struct, frozen=True):
    serial: int
    moves: list[Result]


Spending: TypeAlias = dict[str, dict[str, float]]
"""What a node's clients have used of their limits: by rate, and then by player or address."""

encode = msgspec.msgpack.Encoder().encode
