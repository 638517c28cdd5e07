"""Where players have lately moved, so that others can find them."""

import time
from collections import OrderedDict
from collections.abc import Iterable
from typing import Final

from terrasweep.grid import Cell
from terrasweep.protocol.live import Mark
from terrasweep.protocol.worlds import Sighting

_MOST: Final = 100
_KEPT_SECONDS: Final = 3600


class Sightings:
    def __init__(self) -> None:
        self._by_player: OrderedDict[str, tuple[Mark, float]] = OrderedDict()

    def add(self, marks: Iterable[Mark]) -> None:
        """Each player has one, so that nobody can crowd the others out."""
        now = time.time()
        for mark in marks:
            self._note(mark, now)

    def all(self) -> list[tuple[Mark, float]]:
        return list(self._by_player.values())

    def merge(self, theirs: Iterable[tuple[Mark, float]]) -> None:
        """With those of a node that has had the world open for longer."""
        in_order = sorted([*theirs, *self.all()], key=lambda seen: seen[1])
        self._by_player.clear()
        for mark, played_at in in_order:
            self._note(mark, played_at)

    def forget(self, player_id: str) -> None:
        self._by_player.pop(player_id, None)

    def latest(self) -> list[Sighting]:
        oldest = time.time() - _KEPT_SECONDS
        seen = reversed(self._by_player.values())
        return [Sighting(Cell(mark.x, mark.y), mark.name, played_at) for mark, played_at in seen if played_at > oldest]

    def _note(self, mark: Mark, played_at: float) -> None:
        self._by_player[mark.player_id] = mark, played_at
        self._by_player.move_to_end(mark.player_id)
        if len(self._by_player) > _MOST:
            self._by_player.popitem(last=False)
