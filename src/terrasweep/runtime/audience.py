"""The sockets that watch one world."""

import asyncio
import time
from collections import deque
from collections.abc import Mapping
from typing import Final

from terrasweep.game.player import PlayerState
from terrasweep.grid import ChunkKey
from terrasweep.runtime.messages import Player, Tick

OUTBOX_BYTES: Final = 4 << 20


class Viewer:
    """One socket's bounded outbox. A reader that falls too far behind is dropped, and so slows nobody."""

    def __init__(self, player_id: str | None = None) -> None:
        self.player_id = player_id
        self.chunks: frozenset[ChunkKey] = frozenset()
        self.dropped = asyncio.Event()
        self._outbox: deque[str | bytes] = deque()
        self._size = 0
        self._has_mail = asyncio.Event()

    def post(self, message: str | bytes) -> None:
        self._size += len(message)
        if self._size > OUTBOX_BYTES:
            self.dropped.set()
        if not self.dropped.is_set():
            self._outbox.append(message)
            self._has_mail.set()

    async def next_message(self) -> str | bytes:
        while not self._outbox:
            self._has_mail.clear()
            await self._has_mail.wait()
        message = self._outbox.popleft()
        self._size -= len(message)
        return message


class Audience:
    def __init__(self) -> None:
        self.viewers: set[Viewer] = set()

    def watched(self, chunks: list[ChunkKey]) -> set[ChunkKey]:
        """Those of `chunks` that someone wants patches of."""
        return {chunk for viewer in self.viewers for chunk in viewer.chunks.intersection(chunks)}

    def announce(self, tick: Tick, patches: Mapping[ChunkKey, bytes]) -> None:
        """Patches go first, so a viewer who then hears that a chunk changed knows whether it missed one."""
        if not self.viewers:
            return
        text = tick.encode()
        for viewer in self.viewers:
            for chunk in viewer.chunks.intersection(patches):
                viewer.post(patches[chunk])
            viewer.post(text)

    def tell_players(self, changed: Mapping[str, PlayerState]) -> None:
        for viewer in self.viewers:
            if viewer.player_id and viewer.player_id in changed:
                viewer.post(Player(changed[viewer.player_id].standing(time.time())).encode())

    def drop_all(self) -> None:
        for viewer in self.viewers:
            viewer.dropped.set()
