"""Reads and writes live sockets without going through ASGI, by extending private parts of uvicorn.

Through ASGI each message costs a task's wake-up and system calls of its own, which is a third of a crowd's work.
"""

import asyncio
import re
import struct
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any, Final, cast

from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.exceptions import InvalidState
from websockets.frames import Frame

from terrasweep.runtime.budget import FREE, Budget
from terrasweep.runtime.viewer import Viewer

_EXTENSION: Final = "terrasweep.protocol"
_WHOLE_TEXT, _WHOLE_BINARY = 0x81, 0x82
_PINGS_A_SECOND, _PINGS_BURST = 10, 100
_CURSOR: Final = re.compile(rb'"type"\s*:\s*"cursor"')
_QUESTION: Final = b"heard?"
HEARD: Final = "terrasweep.heard"
"""A key of the ASGI event that follows all that a client sent before `ask_if_heard` reached it."""
_READ_SECONDS: Final = 0.00002
"""What a read costs before it gets here."""


class SocketProtocol(WebSocketsSansIOProtocol):
    """uvicorn's protocol, which also hands itself to the route, charges for reading, and hangs up on many pings."""

    payer: Budget = FREE
    take_text: Callable[[bytes], bool] | None = None
    """Is offered a message that none waits before. One that it declines goes through ASGI."""
    _is_first_of_read = _is_asking = False
    _pings_owed = _last_ping = 0.0

    def data_received(self, data: bytes) -> None:
        self._is_first_of_read = True  # The rest of a burst takes turns with other sockets.
        if not self.payer.is_metered:
            return super().data_received(data)
        start = time.thread_time()
        super().data_received(data)
        self.payer.charge(time.thread_time() - start + _READ_SECONDS)
        if self.payer.is_in_debt and not (self.read_paused or self.transport.is_closing()):
            self.transport.pause_reading()
            self.payer.admit(self._read_on)
        return None

    def _read_on(self) -> None:
        if not (self.read_paused or self.transport.is_closing()):
            self.transport.resume_reading()

    def ask_if_heard(self) -> None:
        """Sends a ping, to learn when the client has heard all before it. Its pong comes in order with its messages."""
        with suppress(InvalidState):
            self.conn.send_ping(_QUESTION)
            if not self.transport.is_closing():
                self.transport.write(b"".join(self.conn.data_to_send()))
            self._is_asking = True

    def handle_pong(self, event: Frame) -> None:
        if self._is_asking and event.data == _QUESTION:
            self._is_asking = False
            self.queue.put_nowait(cast(Any, {"type": "websocket.receive", HEARD: True}))
        else:
            super().handle_pong(event)

    def handle_text(self, event: Frame) -> None:
        if event.fin and not self.payer.has_spare and _CURSOR.search(event.data):
            return  # Cursors are the first thing to go, and never wait in a queue.
        may_skip, self._is_first_of_read = self._is_first_of_read and event.fin and self.queue.empty(), False
        if not (may_skip and self.take_text and self.take_text(bytes(event.data))):
            super().handle_text(event)

    def send_receive_event_to_app(self) -> None:
        with suppress(InvalidState):  # uvicorn closes on broken text, even if the same read has closed already.
            super().send_receive_event_to_app()

    def handle_ping(self) -> None:
        now = self.loop.time()
        self._pings_owed = max(self._pings_owed - (now - self._last_ping) * _PINGS_A_SECOND, 0) + 1
        self._last_ping = now
        if self._pings_owed > _PINGS_BURST:
            self.transport.abort()
        else:
            super().handle_ping()

    async def run_asgi(self) -> None:
        self.scope["extensions"][_EXTENSION] = {"protocol": self}
        try:
            await super().run_asgi()
        finally:
            del self.scope["extensions"][_EXTENSION]

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        # Both hold `conn`, and such cycles would wait for a full collection.
        self.conn.parser.close()
        self.conn.parser_exc = None


def protocol_of(scope: Mapping[str, Any]) -> SocketProtocol:
    protocol: SocketProtocol = scope["extensions"][_EXTENSION]["protocol"]
    return protocol


def frame(message: str | bytes) -> bytes:
    """Frames a message as RFC 6455 has a server send it: in one piece, and unmasked."""
    kind, payload = (_WHOLE_TEXT, message.encode()) if isinstance(message, str) else (_WHOLE_BINARY, message)
    if len(payload) < 126:
        return struct.pack(">BB", kind, len(payload)) + payload
    if len(payload) < 1 << 16:
        return struct.pack(">BBH", kind, 126, len(payload)) + payload
    return struct.pack(">BBQ", kind, 127, len(payload)) + payload


class SocketWriter:
    """Writes all of a viewer's waiting messages in one system call."""

    def __init__(self, scope: Mapping[str, Any], viewer: Viewer, take_text: Callable[[bytes], bool]) -> None:
        """Starts to write the viewer's messages. The socket must have been accepted."""
        self._protocol = protocol_of(scope)
        self._transport = self._protocol.transport
        self._viewer = viewer
        self._loop = asyncio.get_running_loop()
        self.last_sent = self._loop.time()
        self._protocol.take_text, viewer.on_mail = take_text, partial(self._loop.call_soon, self._flush)
        self._flush()

    def close(self) -> None:
        self._protocol.take_text = self._viewer.on_mail = None
        self._viewer.take_mail(0)

    def _flush(self) -> None:
        if self._transport.is_closing():
            return
        if mail := self._viewer.take_mail(self._transport.get_write_buffer_size()):
            self._transport.write(b"".join(map(frame, mail)))
            self.last_sent = self._loop.time()
