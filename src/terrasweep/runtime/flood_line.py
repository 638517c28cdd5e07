"""The line in which private planets wait to spread a large flood, which takes some 20 MB while it runs."""

import asyncio
from collections import Counter
from typing import Final

from terrasweep.runtime.budget import FREE, Budget

LARGE_FLOOD_CELLS: Final = 250_000
"""A flood needs a place to go past this."""
_PLACES: Final = 6
_PLACES_AN_ADDRESS: Final = 2


class FloodLine:
    """Gives out the few places for large floods. A world waits by its id, so it need not stay in memory."""

    def __init__(self, for_strays: Budget = FREE) -> None:
        """`for_strays` pays for strays: floods that an earlier run or another node left, with no address saved."""
        self._for_strays = for_strays
        self.called: asyncio.Queue[str] = asyncio.Queue()
        """The worlds that have been given a place, for someone to open."""
        self._waiting: dict[str, Budget] = {}
        self._placed: dict[str, Budget] = {}

    def join(self, world_id: str, payer: Budget | None = None) -> None:
        """Puts a world in line. A stray's owner takes it over with their next move, and so skips the other strays."""
        earlier = self._waiting.get(world_id)
        if world_id not in self._placed and (earlier is None or (payer and earlier is self._for_strays)):
            self._waiting[world_id] = payer or self._for_strays
            self.fill_places()

    def leave(self, world_id: str) -> None:
        self._waiting.pop(world_id, None)
        if self._placed.pop(world_id, None):
            self.fill_places()

    def has_place(self, world_id: str) -> bool:
        return world_id in self._placed

    def payer_of(self, world_id: str) -> Budget:
        return self._placed.get(world_id) or self._waiting.get(world_id, FREE)

    def fill_places(self) -> None:
        """Gives each free place to the first in line among the addresses that hold the fewest."""
        while len(self._placed) < _PLACES:
            held = Counter(payer.address for payer in self._placed.values())
            claims = {world_id: held[payer.address] for world_id, payer in self._waiting.items() if payer.may_store}
            world_id = min(claims, key=claims.__getitem__, default=None)
            if world_id is None or claims[world_id] >= _PLACES_AN_ADDRESS:
                return
            self._placed[world_id] = self._waiting.pop(world_id)
            self.called.put_nowait(world_id)
