"""Where players have lately moved, so that others can find them."""

import time
from collections import OrderedDict
from itertools import takewhile
from typing import Final

from terrasweep.grid import Cell
from terrasweep.protocol.worlds import Sighting

_MOST: Final = 100
_KEPT_SECONDS: Final = 3600


class Sightings:
    def __init__(self) -> None:
        self._by_player: OrderedDict[str, Sighting] = OrderedDict()

    def add(self, player_id: str, name: str, cell: Cell) -> None:
        """Each player has one, so that nobody can crowd the others out."""
        self._by_player[player_id] = Sighting(cell, name, time.time())
        self._by_player.move_to_end(player_id)
        if len(self._by_player) > _MOST:
            self._by_player.popitem(last=False)

    def forget(self, player_id: str) -> None:
        self._by_player.pop(player_id, None)

    def latest(self) -> list[Sighting]:
        oldest = time.time() - _KEPT_SECONDS
        return list(takewhile(lambda sighting: sighting.played_at > oldest, reversed(self._by_player.values())))
