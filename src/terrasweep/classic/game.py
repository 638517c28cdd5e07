"""A classic game: whose it is, its clock, and what may be shown of it."""

import secrets
from dataclasses import dataclass
from typing import NamedTuple, Self

import msgspec
import numpy as np

from terrasweep.classic.board import Board
from terrasweep.classic.field import Mines, bbbv
from terrasweep.classic.layout import SEED_BYTES
from terrasweep.classic.rules import RULES, cell_on, check_setup, counts_as_record
from terrasweep.errors import NotYoursError, RefusedError
from terrasweep.grid import Cell
from terrasweep.protocol.classic import Action, ClassicGame, GameMove, Mode, Setup


class Result(NamedTuple):
    bbbv: int
    scored: bool


@dataclass
class Game:
    """The server learns an instant game's board only with its log."""

    id: str
    player_id: str
    mode: Mode
    seed: bytes
    board: Board
    started_at: float | None = None
    first: Cell | None = None
    clicks: int = 0
    ms: int = 0
    """The last action's."""
    last_move_id: str | None = None
    result: Result | None = None

    @classmethod
    def new(cls, player_id: str, mode: Mode, setup: Setup) -> Self:
        check_setup(setup)
        return cls(secrets.token_hex(16), player_id, mode, secrets.token_bytes(SEED_BYTES), Board(setup))

    def check_player(self, player_id: str, mode: Mode) -> None:
        if player_id != self.player_id:
            raise NotYoursError("This game belongs to another player, so you can only look at it.")
        if mode != self.mode:
            where = "on the server" if self.mode == "ranked" else "in the browser"
            raise RefusedError(f"This game is {self.mode}, so it is played {where}.")

    def start(self, first: Cell, now: float) -> None:
        if self.first:
            raise RefusedError("This game has already begun, and a seed is used once.")
        self.first, self.started_at = cell_on(self.board.setup, *first), now

    def needs_mines(self, move: GameMove) -> bool:
        return self.board.needs_mines(move.op, cell_on(self.board.setup, move.x, move.y))

    def play(self, move: GameMove, now: float, mines: Mines | None) -> Action:
        """A ranked move. `mines` are those for its cell, if it needs them."""
        if self.result:
            raise RefusedError("This game is over.")
        if self.clicks >= RULES.most_actions:
            raise RefusedError(f"A game may have at most {RULES.most_actions} moves.")
        if self.needs_mines(move):
            if mines is None:
                raise RefusedError("Another move changed the board first: try again.")
            self.start(Cell(move.x, move.y), now)
            self.board.lay(mines)
        self.board.play(move.op, Cell(move.x, move.y))
        self.clicks, self.ms, self.last_move_id = self.clicks + 1, self._ms_at(now), move.id
        self._judge()
        return Action(move.op, move.x, move.y, self.ms)

    def check_awaits_log(self) -> tuple[Cell, float]:
        """Returns the first cell, and when it was reported."""
        if self.result:
            raise RefusedError("This game already has its log, and a seed is used once.")
        if self.first is None or self.started_at is None:
            raise RefusedError("This game's first cell was never reported, so the server could not time it.")
        return self.first, self.started_at

    def end_as_logged(self, board: Board, actions: list[Action]) -> None:
        self.check_awaits_log()
        self.board, self.clicks, self.ms = board, len(actions), actions[-1].ms
        self._judge()

    def shown(self, now: float) -> ClassicGame:
        """The only way out for a game's state. Its mines show once it is over, and its seed never does."""
        board = self.board
        shown = ClassicGame(
            id=self.id,
            mode=self.mode,
            **msgspec.structs.asdict(board.setup),
            status=board.status if self.result else "playing" if self.first else "ready",
            cells=board.codes.tolist(),
            elapsed=self._ms_at(now) / 1000 if self.first and not self.result else None,
        )
        if self.result is None or board.mines is None:
            return shown
        mine_cells = [Cell(x, y) for y, x in np.argwhere(board.mines).tolist()]
        ending = {"mine_cells": mine_cells, "clicks": self.clicks, "seconds": self.ms / 1000}
        return msgspec.structs.replace(shown, **ending, **self.result._asdict())

    def _ms_at(self, now: float) -> int:
        """The clock never runs back, even if the machine's does."""
        return 0 if self.started_at is None else max(self.ms, round((now - self.started_at) * 1000))

    def _judge(self) -> None:
        if self.board.is_over and self.board.mines is not None:
            least_clicks = bbbv(self.board.mines)
            is_record = self.board.status == "won" and counts_as_record(self.board.setup, least_clicks)
            self.result = Result(least_clicks, is_record)
