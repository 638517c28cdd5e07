"""Spares a large crowd most of its writes. A system call costs more than the move that it tells of."""

import time
from collections.abc import Collection, Iterator
from typing import Final

from terrasweep.runtime.rounds import Rounds
from terrasweep.runtime.viewer import Viewer

MOST_VIEWERS_SENT_AT_ONCE: Final = 500
_SENDS_A_SECOND: Final = 2000
_REST_SECONDS: Final = 0.2
_NEXT_MOVE_SECONDS: Final = 1.5
"""How long a player's mail waits for their next move, from their last."""


class SlowMail:
    """Holds news of other players until it can go with a viewer's next answer, or their turn comes."""

    def __init__(self, viewers: Collection[Viewer]) -> None:
        self._viewers = viewers
        self._waiting: dict[Viewer, None] = {}
        self.rounds = Rounds(self._round, _SENDS_A_SECOND, _REST_SECONDS)

    def post(self, viewer: Viewer, message: str | bytes) -> None:
        if len(self._viewers) <= MOST_VIEWERS_SENT_AT_ONCE:
            viewer.post(message)
        elif viewer.hold(message) and not viewer.is_moving:
            self._waiting.pop(viewer, None)
            self._waiting[viewer] = None
            self.rounds.ask()

    def _round(self) -> Iterator[None]:
        """Those who have waited longest go first."""
        resting_since = time.monotonic() - _NEXT_MOVE_SECONDS
        for viewer in [each for each in self._waiting if each.moved_at < resting_since]:
            del self._waiting[viewer]
            if viewer.send():
                yield
        if self._waiting:
            self.rounds.ask()
