"""Checks an instant game's log against its board and the server's clock."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Final

from terrasweep.classic.board import Board
from terrasweep.classic.field import Mines
from terrasweep.classic.rules import RULES, cell_on
from terrasweep.errors import BadInputError, TooLargeError
from terrasweep.grid import Cell
from terrasweep.protocol.classic import Action, Log, Replay, Setup

_CLOCK_SLACK_MS: Final = 2000
"""How far a log's time may differ from the server's, which cannot know how long messages took to arrive."""


def claimed_ms(log: Log) -> int:
    return log.actions[-1].ms if log.actions else 0


def counted_ms(log: Log, server_ms: int) -> int:
    """Checks a log's times. Returns its own, or if it came late the server's, from the first cell to the log."""
    if len(log.actions) > RULES.most_actions:
        raise TooLargeError(f"A log may have at most {RULES.most_actions} actions.")
    if any(later < earlier for earlier, later in pairwise([0, *(action.ms for action in log.actions)])):
        raise BadInputError("The log's times run backwards.")
    if (ms := claimed_ms(log)) > server_ms + _CLOCK_SLACK_MS:
        raise BadInputError(f"The log claims {ms / 1000:.1f} s, and only {server_ms / 1000:.1f} s have passed.")
    return server_ms if server_ms > ms + _CLOCK_SLACK_MS else ms


def ending_at(log: Log, ms: int) -> list[Action]:
    """Returns the log's actions with the last put off until `ms`, so that a replay lasts as long as it counted."""
    return [*log.actions[:-1], *(last._replace(ms=max(last.ms, ms)) for last in log.actions[-1:])]


def is_log_of(log: Log, saved: Replay) -> bool:
    return log.status == saved.game.status and ending_at(log, saved.actions[-1].ms) == saved.actions


def replay(log: Log, setup: Setup, first: Cell, mines: Mines) -> Iterator[Board | None]:
    """Plays a log, and yields the board if it ends as claimed. Each action yields None, so it can take turns."""
    board = Board(setup)
    for op, x, y, ms in log.actions:
        cell = cell_on(setup, x, y)
        if board.is_over:
            raise BadInputError("The log goes on after the end of its game.")
        if board.needs_mines(op, cell):
            if cell != first or ms != 0:
                raise BadInputError("The log's first reveal must be at 0 ms, on the cell that was reported.")
            board.lay(mines)
        board.play(op, cell)
        yield None
    if board.status != log.status:
        raise BadInputError(f"The log does not {'win' if log.status == 'won' else 'lose'} its game.")
    yield board
