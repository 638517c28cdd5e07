"""One socket's place in a world."""

import asyncio
from collections import deque
from typing import Final

from terrasweep.grid import ChunkKey
from terrasweep.protocol.players import Player
from terrasweep.runtime import metrics

OUTBOX_BYTES: Final = 4 << 20
_BOOKKEEPING_BYTES: Final = 64


class Viewer:
    """A bounded outbox. A reader that falls too far behind is dropped, and so slows nobody."""

    def __init__(self, player: Player | None = None) -> None:
        self.player = player
        """None for one who can only watch."""
        self.player_id = player.id if player else None
        self.chunks: frozenset[ChunkKey] = frozenset()
        self.dropped = asyncio.Event()
        self._outbox: deque[str | bytes] = deque()
        self._size = 0
        self._has_mail = asyncio.Event()

    def post(self, message: str | bytes) -> None:
        if self.dropped.is_set():
            return
        self._size += len(message) + _BOOKKEEPING_BYTES
        if self._size > OUTBOX_BYTES:
            metrics.STALLED_SOCKETS.inc()
            self.dropped.set()
        else:
            self._outbox.append(message)
            self._has_mail.set()

    async def next_message(self) -> str | bytes:
        while not self._outbox:
            self._has_mail.clear()
            await self._has_mail.wait()
        message = self._outbox.popleft()
        self._size -= len(message) + _BOOKKEEPING_BYTES
        return message
