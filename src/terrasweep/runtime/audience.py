"""The sockets that watch one world."""

import time
from collections.abc import Iterable, Mapping

from terrasweep.game.player import PlayerState
from terrasweep.runtime.nearby import Nearby
from terrasweep.runtime.ticker import Ticker
from terrasweep.runtime.viewer import Viewer


class Audience:
    def __init__(self) -> None:
        self.viewers: set[Viewer] = set()
        self._by_player: dict[str, set[Viewer]] = {}
        self.nearby = Nearby()
        self.ticker = Ticker(self.viewers, self._by_player.__len__)

    @property
    def online(self) -> int:
        """Players, however many sockets each has."""
        return len(self._by_player)

    def join(self, viewer: Viewer) -> None:
        self.viewers.add(viewer)
        if viewer.player_id:
            self._by_player.setdefault(viewer.player_id, set()).add(viewer)

    def leave(self, viewer: Viewer) -> None:
        self.viewers.remove(viewer)
        self.nearby.watch(viewer, frozenset())
        if viewer.player_id:
            self._by_player[viewer.player_id].remove(viewer)
            if not self._by_player[viewer.player_id]:
                del self._by_player[viewer.player_id]

    def viewers_of(self, player_id: str) -> Iterable[Viewer]:
        return self._by_player.get(player_id, ())

    def tell_players(self, changed: Mapping[str, PlayerState]) -> None:
        now = time.time()
        for player_id, state in changed.items():
            for viewer in self.viewers_of(player_id):
                viewer.tell(state.standing(now))

    def drop_all(self) -> None:
        for viewer in self.viewers:
            viewer.dropped.set()

    def close(self) -> None:
        self.nearby.rounds.cancel()
        self.ticker.rounds.cancel()
