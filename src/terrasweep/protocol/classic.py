"""Classic games, their moves and their records."""

from typing import Annotated, Final, Literal, NamedTuple, TypeAlias

import msgspec

from terrasweep.grid import Cell
from terrasweep.protocol.play import MoveId

LEAST_SIDE: Final = 4
MOST_SIDE: Final = 100

Mode: TypeAlias = Literal["ranked", "instant"]
Status: TypeAlias = Literal["ready", "playing", "won", "lost"]
GameOp: TypeAlias = Literal["reveal", "flag", "chord"]
_Side: TypeAlias = Annotated[int, msgspec.Meta(extra_json_schema={"minimum": LEAST_SIDE, "maximum": MOST_SIDE})]


class Setup(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A classic board's size and options. Mines run from 1 to the number of cells less 9."""

    width: _Side
    height: _Side
    mines: int
    no_guess: bool = False
    win_by_flags: bool = False


class GameMove(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    op: GameOp
    x: int
    y: int
    id: MoveId | None = None


class Action(NamedTuple):
    op: GameOp
    x: int
    y: int
    ms: Annotated[int, msgspec.Meta(le=2**53)]
    """The time since the first reveal."""


class RacePlace(msgspec.Struct, frozen=True):
    """The district whose shape a race has. `cell`, `lat` and `lon` are its town's, or else well inside it."""

    district: int
    name: str
    province: str | None
    country: str | None
    cell: Cell
    lat: float
    lon: float


class RaceTerms(msgspec.Struct, frozen=True):
    """What makes a game a race. Only a daily has a `day`, and its `place` is null until the game is over."""

    day: str | None
    place: RacePlace | None
    opening: Cell
    blasts: int


class ClassicGame(msgspec.Struct, frozen=True, omit_defaults=True):
    """A classic game. `elapsed` is there while it is played, and the fields after that once it is over."""

    id: str
    mode: Mode
    width: int
    height: int
    mines: int
    no_guess: bool
    win_by_flags: bool
    status: Status
    cells: list[list[int]]
    race: RaceTerms | None = None
    elapsed: float | None = None
    mine_cells: list[Cell] | None = None
    bbbv: int | None = None
    clicks: int | None = None
    seconds: float | None = None
    scored: bool | None = None


class GameChanged(msgspec.Struct, frozen=True, tag="game"):
    id: str | None
    game: ClassicGame


class Record(msgspec.Struct, frozen=True):
    """A player's best win on one kind of board."""

    name: str
    seconds: float
    game: str
    player_id: str
    bbbv: int
    clicks: int


class Ticket(msgspec.Struct, frozen=True):
    id: str
    seed: str


class FirstCell(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    x: int
    y: int


class Log(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    status: Literal["won", "lost"]
    actions: list[Action]


class Replay(msgspec.Struct, frozen=True):
    game: ClassicGame
    name: str
    actions: list[Action]
