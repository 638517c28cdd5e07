"""Moves and their answers."""

from typing import Annotated, Final, Literal, TypeAlias

import msgspec

from terrasweep.grid import Cell
from terrasweep.protocol.crews import Extent

MoveId: TypeAlias = Annotated[str, msgspec.Meta(min_length=1, max_length=64, pattern=r"^[^\x00-\x1f]*(?![\s\S])")]
SkillName: TypeAlias = Literal["drop", "pulse", "insight", "sweep", "shield"]
Op: TypeAlias = Literal["reveal", "flag", "chord", "defuse", "land", "dispatch", "recall", SkillName]


class Move(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    op: Op
    x: int
    y: int
    id: MoveId | None = None
    first: bool = False
    """The sender counts on the safe first dig, so the move is refused if that has been used."""
    goal: Extent | None = None
    """For `dispatch`: how far the crews go on."""


class Standing(msgspec.Struct, frozen=True, gc=False):
    """A player on one world. Times are the server's, in seconds since 1970."""

    hp: int
    xp: int
    level: int
    kits: int
    level_xp: int
    next_level_xp: int
    shielded: bool
    down_until: float | None
    ready_at: dict[str, float]
    landed: bool = True
    crews: int = 0


class Outcome(msgspec.Struct, frozen=True, omit_defaults=True):
    result: str
    cell: Cell | None = None
    cells: list[Cell] | None = None
    mines: list[Cell] | None = None
    proof: list[Cell] | None = None
    prize: str | None = None
    forced: bool = False
    shielded: bool = False


class Answer(Outcome, frozen=True, kw_only=True):
    """What a move did. Each result has only some of the other fields."""

    player: Standing


NOTHING: Final = Outcome("nothing")
