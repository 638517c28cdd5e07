"""Moves and their answers, as data, whichever way they travel."""

from typing import Annotated, Literal, TypeAlias

import msgspec

from terrasweep.game.player import Standing
from terrasweep.grid import Cell

MoveId: TypeAlias = Annotated[str, msgspec.Meta(min_length=1, max_length=64, pattern=r"\A[^\x00-\x1f]*\Z")]
SkillName: TypeAlias = Literal["drop", "pulse", "insight", "sweep", "shield"]


class Move(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    op: Literal["reveal", "flag", "chord", "defuse", SkillName]
    x: int
    y: int
    id: MoveId | None = None


class Outcome(msgspec.Struct, frozen=True, omit_defaults=True):
    """`docs/api.md` says which result has which of the other fields."""

    result: str
    cell: Cell | None = None
    cells: list[Cell] | None = None
    mines: list[Cell] | None = None
    proof: list[Cell] | None = None
    prize: str | None = None
    forced: bool = False
    shielded: bool = False


class Answer(Outcome, frozen=True, kw_only=True):
    player: Standing


NOTHING = Outcome("nothing")
