"""Where players have lately moved, so that others can find them."""

import time
from collections import OrderedDict
from itertools import takewhile
from typing import Final

from terrasweep.grid import Cell, ChunkKey
from terrasweep.protocol.worlds import Sighting

_MOST: Final = 100
_KEPT_SECONDS: Final = 3600


class Sightings:
    def __init__(self) -> None:
        self._by_chunk: OrderedDict[ChunkKey, tuple[str, Sighting]] = OrderedDict()

    def add(self, player_id: str, name: str, cell: Cell) -> None:
        chunk = cell.chunk
        self._by_chunk[chunk] = player_id, Sighting(cell, name, time.time())
        self._by_chunk.move_to_end(chunk)
        if len(self._by_chunk) > _MOST:
            self._by_chunk.popitem(last=False)

    def forget(self, player_id: str) -> None:
        self._by_chunk = OrderedDict((chunk, seen) for chunk, seen in self._by_chunk.items() if seen[0] != player_id)

    def latest(self) -> list[Sighting]:
        oldest = time.time() - _KEPT_SECONDS
        newest_first = (sighting for _, sighting in reversed(self._by_chunk.values()))
        return list(takewhile(lambda sighting: sighting.played_at > oldest, newest_first))
