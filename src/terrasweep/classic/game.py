"""A classic game: whose it is, its clock, and what may be shown of it."""

import secrets
from dataclasses import dataclass
from typing import Final, NamedTuple, Self

import msgspec
import numpy as np

from terrasweep import clock
from terrasweep.classic import logs
from terrasweep.classic.board import Board
from terrasweep.classic.field import Mines, bbbv
from terrasweep.classic.layout import SEED_BYTES
from terrasweep.classic.races import Course, Race, date_of
from terrasweep.classic.rules import RULES, cell_on, check_setup, counts_as_record
from terrasweep.clock import Moment
from terrasweep.errors import NotYoursError, RefusedError
from terrasweep.grid import Cell
from terrasweep.protocol.classic import Action, ClassicGame, GameMove, Log, Mode, RaceTerms, Setup

_NODES_MAY_DIFFER_MS: Final = 1000


class Result(NamedTuple):
    bbbv: int
    scored: bool


@dataclass
class Game:
    """One classic game, ranked or instant. The server learns an instant game's board only with its log."""

    id: str
    player_id: str
    mode: Mode
    seed: bytes
    board: Board
    started: Moment | None = None
    first: Cell | None = None
    clicks: int = 0
    ms: int = 0
    """The time of the last action, since the first reveal."""
    last_move_id: str | None = None
    result: Result | None = None
    is_mistimed: bool = False
    """Whether the game is unscored because only machines' clocks could time it, and one was seen to jump."""
    race: Race | None = None

    @classmethod
    def new(cls, player_id: str, mode: Mode, setup: Setup) -> Self:
        check_setup(setup)
        return cls(secrets.token_hex(16), player_id, mode, secrets.token_bytes(SEED_BYTES), Board(setup))

    @classmethod
    def on_course(cls, player_id: str, course: Course, now: Moment) -> Self:
        """Begins a race, whose clock runs from `now`."""
        game = cls(secrets.token_hex(16), player_id, "ranked", course.seed, course.opened(), race=course.race)
        game.start(course.opening, now)
        return game

    @property
    def counted_ms(self) -> int:
        """The time that counts, which in a race includes its blasts."""
        return self.ms + self._penalty_ms

    @property
    def _penalty_ms(self) -> int:
        return 1000 * RULES.blast_seconds * self.board.blasts if self.race else 0

    def check_player(self, player_id: str, mode: Mode) -> None:
        if player_id != self.player_id:
            raise NotYoursError("This game belongs to another player, so you can only look at it.")
        if mode != self.mode:
            where = "on the server" if self.mode == "ranked" else "in the browser"
            raise RefusedError(f"This game is {self.mode}, so it is played {where}.")

    def start(self, first: Cell, now: Moment) -> None:
        if self.first:
            raise RefusedError("This game has already begun, and a seed is used once.")
        self.first, self.started = cell_on(self.board.setup, *first), now

    def play(self, move: GameMove, now: Moment, mines: Mines | None) -> Action | None:
        """Plays a ranked move. The first reveal needs the `mines` for its cell, and without them returns None."""
        cell = cell_on(self.board.setup, move.x, move.y)
        if self.result:
            raise RefusedError("This game is over.")
        if self.clicks >= RULES.most_actions:
            raise RefusedError(f"A game may have at most {RULES.most_actions} moves.")
        if self.board.needs_mines(move.op, cell):
            if mines is None:
                return None
            self.start(cell, now)
            self.board.lay(mines)
        self.board.play(move.op, cell)
        self.clicks, self.last_move_id = self.clicks + 1, move.id
        self.ms = max(self.ms, self._read_clock(now, self.ms))  # Of racing moves, the later can be played first.
        self._score_if_over()
        return Action(move.op, move.x, move.y, self.ms)

    def reported_cell(self) -> Cell:
        if self.first is None:
            raise RefusedError("This game's first cell was never reported, so the server could not time it.")
        return self.first

    def time_log(self, log: Log, now: Moment) -> int:
        """Returns the ms that count for an instant game's log, which arrives `now`."""
        return logs.counted_ms(log, self._read_clock(now, logs.claimed_ms(log)))

    def end_as_logged(self, board: Board, log: Log, now: Moment) -> list[Action]:
        """Ends an instant game on the board that its log led to, and returns the actions for its replay."""
        self.board, self.clicks, self.ms = board, len(log.actions), self.time_log(log, now)
        self._score_if_over()
        return logs.ending_at(log, self.ms)

    def shown(self) -> ClassicGame:
        """Returns all that a client may see of the game. Its mines show once it is over, and its seed never does."""
        board = self.board
        shown = ClassicGame(
            id=self.id,
            mode=self.mode,
            **msgspec.structs.asdict(board.setup),
            status=board.status if self.result else "playing" if self.first else "ready",
            cells=board.codes.tolist(),
            race=self._race_terms(),
            elapsed=self._elapsed(),
        )
        if self.result is None or board.mines is None:
            return shown
        mine_cells = [Cell(x, y) for y, x in np.argwhere(board.mines).tolist()]
        ending = {"mine_cells": mine_cells, "clicks": self.clicks, "seconds": self.counted_ms / 1000}
        return msgspec.structs.replace(shown, **ending, **self.result._asdict())

    def _race_terms(self) -> RaceTerms | None:
        if self.race is None or self.first is None:
            return None
        day, place = self.race.day, self.race.place
        if day is None:
            return RaceTerms(None, place, self.first, self.board.blasts)
        return RaceTerms(date_of(day), place if self.result else None, self.first, self.board.blasts)

    def _elapsed(self) -> float | None:
        if self.started is None or self.result:
            return None
        return round(max(self.ms / 1000, clock.moment().seconds_since(self.started)) + self._penalty_ms / 1000, 3)

    def _read_clock(self, now: Moment, least_ms: int) -> int:
        """Returns the ms since the start, which should be `least_ms` or more. From here `now`'s counter times it."""
        if self.started is None:
            return 0
        seconds = now.seconds_since(self.started)
        is_behind = seconds <= 0 or 1000 * seconds < least_ms - _NODES_MAY_DIFFER_MS
        if is_behind and now.counter_id != self.started.counter_id:
            self.is_mistimed, seconds = True, least_ms / 1000
        self.started = Moment(now.time - seconds, now.counter - seconds, now.counter_id)
        return round(1000 * seconds)

    def _score_if_over(self) -> None:
        if self.board.is_over and self.board.mines is not None:
            least_clicks = bbbv(self.board.mines, self.board.water)
            may_count = self.race is not None or counts_as_record(self.board.setup, least_clicks)
            is_record = self.board.status == "won" and may_count
            self.result = Result(least_clicks, is_record and not self.is_mistimed)
