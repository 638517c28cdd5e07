"""Holds an instant game's log against its board and the server's clock."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Final

from terrasweep.classic.board import Board
from terrasweep.classic.field import Mines
from terrasweep.classic.rules import RULES, cell_on
from terrasweep.errors import BadInputError, TooLargeError
from terrasweep.grid import Cell
from terrasweep.protocol.classic import Log, Setup

_CLOCK_SLACK_SECONDS: Final = 2
"""The first click and the log each take a time to arrive that the server cannot know."""


def check_times(log: Log, server_seconds: float) -> None:
    """`server_seconds` passed between the arrivals of the first cell and the log."""
    if len(log.actions) > RULES.most_actions:
        raise TooLargeError(f"A log may have at most {RULES.most_actions} actions.")
    times = [0, *(action.ms for action in log.actions)]
    if any(later < earlier for earlier, later in pairwise(times)):
        raise BadInputError("The log's times run backwards.")
    if not server_seconds - _CLOCK_SLACK_SECONDS <= times[-1] / 1000 <= server_seconds + _CLOCK_SLACK_SECONDS:
        raise BadInputError(
            f"The log's time of {times[-1] / 1000:.1f} s disagrees with the server's {server_seconds:.1f} s."
        )


def replay(log: Log, setup: Setup, first: Cell, mines: Mines) -> Iterator[Board | None]:
    """Yields None for each action, so that a long log can take turns, and then the board, if it ends as claimed."""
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
