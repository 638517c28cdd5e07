"""Writes a viewer's messages straight to its connection, all that are waiting in one system call.

Through ASGI each message costs a task's wake-up and a system call of its own, which was a third of a crowd's work.
"""

import asyncio
import struct
from collections.abc import Mapping
from typing import Any, Final

from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol

from terrasweep.runtime.viewer import Viewer

_TRANSPORT: Final = "terrasweep.transport"
_WHOLE_TEXT, _WHOLE_BINARY = 0x81, 0x82
_PINGS_A_SECOND, _PINGS_BURST = 10, 100


class SocketProtocol(WebSocketsSansIOProtocol):
    """uvicorn's own, which also hands the route its transport, and hangs up on a stream of pings."""

    _pings_owed = _last_ping = 0.0

    def handle_ping(self) -> None:
        now = self.loop.time()
        self._pings_owed = max(self._pings_owed - (now - self._last_ping) * _PINGS_A_SECOND, 0) + 1
        self._last_ping = now
        if self._pings_owed > _PINGS_BURST:
            self.transport.abort()
        else:
            super().handle_ping()

    async def run_asgi(self) -> None:
        self.scope["extensions"][_TRANSPORT] = {"transport": self.transport}
        await super().run_asgi()


def frame(message: str | bytes) -> bytes:
    """As RFC 6455 has a server send it: in one piece, and unmasked."""
    kind, payload = (_WHOLE_TEXT, message.encode()) if isinstance(message, str) else (_WHOLE_BINARY, message)
    if len(payload) < 126:
        return struct.pack(">BB", kind, len(payload)) + payload
    if len(payload) < 1 << 16:
        return struct.pack(">BBH", kind, 126, len(payload)) + payload
    return struct.pack(">BBQ", kind, 127, len(payload)) + payload


class Line:
    def __init__(self, scope: Mapping[str, Any], viewer: Viewer) -> None:
        """For a socket that has been accepted."""
        self._transport: asyncio.Transport = scope["extensions"][_TRANSPORT]["transport"]
        self._viewer = viewer
        self._loop = asyncio.get_running_loop()
        self.last_sent = self._loop.time()
        viewer.on_mail = self._flush_soon
        self._flush()

    def close(self) -> None:
        self._viewer.on_mail = None
        self._viewer.take_mail(0)

    def _flush_soon(self) -> None:
        # Two turns of the loop, as a move's answer is posted one turn after its patch.
        self._loop.call_soon(self._loop.call_soon, self._flush)

    def _flush(self) -> None:
        if self._transport.is_closing():
            return
        if mail := self._viewer.take_mail(self._transport.get_write_buffer_size()):
            self._transport.write(b"".join(map(frame, mail)))
            self.last_sent = self._loop.time()
