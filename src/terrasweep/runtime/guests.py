"""An open planet's guests, as the save last named them."""

import asyncio
from collections.abc import Callable

from terrasweep.storage.database import Database
from terrasweep.storage.friends import guests_of


class Guests:
    """`ids` is empty until the first `reread`. `on_change` is given those who have gone, whenever any come or go."""

    def __init__(self, database: Database, world_id: str, on_change: Callable[[frozenset[str]], None]) -> None:
        self.ids: frozenset[str] = frozenset()
        self._database = database
        self._world_id = world_id
        self._on_change = on_change
        self._reads_begun = self._read_in_force = 0

    async def reread(self) -> None:
        self._reads_begun = this_read = self._reads_begun + 1
        ids = await asyncio.to_thread(self._read)
        if this_read > self._read_in_force:  # A slow, earlier read must not let a removed guest back in.
            self._read_in_force, before, self.ids = this_read, self.ids, ids
            if ids != before:
                self._on_change(before - ids)

    def _read(self) -> frozenset[str]:
        with self._database.reading() as connection:
            return frozenset(guests_of(connection, self._world_id))
