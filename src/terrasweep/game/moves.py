"""A move is data, and one function applies it, whichever way it came."""

from typing import Annotated, Literal, TypeAlias, assert_never

import msgspec

from terrasweep.game.pacing import OPENS_AT_ONCE
from terrasweep.grid import Cell
from terrasweep.world.board import Board

MoveId: TypeAlias = Annotated[str, msgspec.Meta(min_length=1, max_length=64, pattern=r"\A[^\x00-\x1f]*\Z")]


class Move(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    op: Literal["reveal", "flag", "chord"]
    x: int
    y: int
    id: MoveId | None = None


class Answer(msgspec.Struct, frozen=True):
    result: str
    player: dict[str, int] = {}


def apply_move(board: Board, player_id: str, move: Move) -> Answer:
    """Plays a move whose cell is on the grid. A small opening is whole by the time this returns."""
    cell = Cell(move.x, move.y)
    floods_before = len(board.floods)
    match move.op:
        case "reveal":
            result = board.reveal(cell, player_id)
        case "flag":
            result = board.flag(cell)
        case "chord":
            result = board.chord(cell, player_id)
        case _:
            assert_never(move.op)
    for flood in board.floods[floods_before:]:
        board.advance(flood, OPENS_AT_ONCE)
    return Answer(result)
