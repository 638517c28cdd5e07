"""Keeps a socket's later moves from overtaking one that was refused for now, and that its sender will send again."""

import time
from collections.abc import Callable
from typing import Final

from terrasweep.errors import TerrasweepError
from terrasweep.runtime.order import is_to_be_resent
from terrasweep.server.failures import seconds_to_wait

_LONGEST_SECONDS: Final = 10


class Hold:
    """Repeats a refusal to each move that was sent before its sender heard of it, or is ahead of one that is owed.

    A refused move with an id is owed until it comes again or its wait is over, so a sender is free to give it up.
    """

    def __init__(self, ask_if_heard: Callable[[], None]) -> None:
        """`ask_if_heard` leads to a call of `note_heard`, after every message that has been sent so far."""
        self._ask_if_heard = ask_if_heard
        self._refusal: TerrasweepError | None = None
        self._has_heard = True
        self._owed: dict[str, None] = {}
        """The ids of the moves that are owed, in the order in which they first came."""
        self._owed_until = 0.0

    def refusal_of(self, move_id: str | None) -> TerrasweepError | None:
        if not self._refusal:
            return None
        if self._owed and time.monotonic() > self._owed_until:
            self._owed.clear()
        may_pass = self._has_heard and move_id == next(iter(self._owed), move_id)
        return None if may_pass else self._refusal

    def note_outcome(self, move_id: str | None, outcome: object) -> None:
        """Notes how a move ended. Call it before the sender is told."""
        if not (isinstance(outcome, TerrasweepError) and is_to_be_resent(outcome)):
            self._owed.pop(move_id or "", None)
            return
        if outcome is not self._refusal:
            self._refusal = outcome
            self._owed_until = time.monotonic() + min(seconds_to_wait(outcome) or 0, _LONGEST_SECONDS)
            if self._has_heard:
                self._has_heard = False
                self._ask_if_heard()
        if move_id:
            self._owed[move_id] = None

    def note_heard(self) -> None:
        self._has_heard = True
