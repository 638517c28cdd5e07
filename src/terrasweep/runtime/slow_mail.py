"""Spares a large crowd most of its writes. A system call costs more than the move that it tells of."""

from collections.abc import Collection, Iterator
from typing import Final

from terrasweep.runtime.rounds import Rounds
from terrasweep.runtime.viewer import Viewer

MOST_VIEWERS_SENT_AT_ONCE: Final = 500
_SENDS_A_SECOND: Final = 500


class SlowMail:
    """Holds news of other players until it can go with a viewer's next answer, or their turn comes."""

    def __init__(self, viewers: Collection[Viewer]) -> None:
        self._viewers = viewers
        self._waiting: dict[Viewer, None] = {}
        self.rounds = Rounds(self._round, _SENDS_A_SECOND, 0)

    def post(self, viewer: Viewer, message: str | bytes) -> None:
        if len(self._viewers) <= MOST_VIEWERS_SENT_AT_ONCE:
            viewer.post(message)
        elif viewer.hold(message):
            self._waiting.pop(viewer, None)
            self._waiting[viewer] = None
            self.rounds.ask()

    def _round(self) -> Iterator[None]:
        """Those who have waited longest go first."""
        for viewer in list(self._waiting):
            del self._waiting[viewer]
            if viewer.send():
                yield
