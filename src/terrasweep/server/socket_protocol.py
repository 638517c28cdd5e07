"""Reads and writes live sockets without going through ASGI, by extending private parts of uvicorn.

Through ASGI each message costs a task's wake-up and system calls of its own, which is a third of a crowd's work.
"""

import asyncio
import re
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
from terrasweep.server.frames import are_whole_messages, frame, split_short_text

_EXTENSION: Final = "terrasweep.protocol"
_MOST_TAKEN_A_READ: Final = 4
"""The rest of a burst takes turns with other sockets."""
_PINGS_A_SECOND, _PINGS_BURST = 10, 100
_CURSOR: Final = re.compile(r'"type"\s*:\s*"cursor"')
_QUESTION: Final = b"heard?"
HEARD: Final = "terrasweep.heard"
"""A key of the ASGI event that follows all that a client sent before `ask_if_heard` reached it."""
_READ_SECONDS: Final = 0.00002
"""What a read costs before it gets here."""


class SocketProtocol(WebSocketsSansIOProtocol):
    """uvicorn's protocol, which also hands itself to the route, charges for reading, and hangs up on many pings."""

    payer: Budget = FREE
    take_text: Callable[[str], bool] | None = None
    """Is offered a short message that none waits before. One that it declines goes through ASGI."""
    _is_between_messages: bool | None = None
    """Whether the next read surely starts a message. It is None until the handshake's request has been read."""
    _is_asking = False
    _pings_owed = _last_ping = 0.0

    def data_received(self, data: bytes) -> None:
        if not self.payer.is_metered:
            return self._read(data)
        start = time.thread_time()
        self._read(data)
        self.payer.charge(time.thread_time() - start + _READ_SECONDS)
        if self.payer.is_in_debt and not (self.read_paused or self.transport.is_closing()):
            self.transport.pause_reading()
            self.payer.admit(self._read_on)
        return None

    def _read(self, data: bytes) -> None:
        if self._is_between_messages:
            if not (data := self._offer_messages(data)):
                return
            self._is_between_messages = are_whole_messages(data)
        elif self._is_between_messages is None:
            self._is_between_messages = data.find(b"\r\n\r\n") == len(data) - 4
        super().data_received(data)

    def _offer_messages(self, data: bytes) -> bytes:
        """Offers the first messages to the route, which costs a quarter of parsing them in full. Returns the rest."""
        for _ in range(_MOST_TAKEN_A_READ):
            if not (data and self.take_text and self.queue.empty() and (split := split_short_text(data))):
                break
            text, rest = split
            if len(text) > self.config.ws_max_size or not (self._is_spared(text) or self.take_text(text)):
                break
            data = rest
        return data

    def _is_spared(self, text: str) -> bool:
        """Cursors are the first thing to go, and never wait in a queue."""
        return self.payer.is_metered and not self.payer.has_spare and bool(_CURSOR.search(text))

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
        if not (event.fin and self._is_spared(str(event.data, "latin-1"))):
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


class SocketWriter:
    """Writes all of a viewer's waiting messages in one system call."""

    def __init__(self, scope: Mapping[str, Any], viewer: Viewer, take_text: Callable[[str], bool]) -> None:
        """Starts to write the viewer's messages. The socket must have been accepted."""
        self._protocol = protocol_of(scope)
        self._transport = self._protocol.transport
        self._viewer = viewer
        self._loop = asyncio.get_running_loop()
        self.last_sent = self._loop.time()
        self._protocol.take_text, viewer.on_mail = take_text, partial(self._loop.call_soon, self.flush)
        self.flush()

    def close(self) -> None:
        self._protocol.take_text = self._viewer.on_mail = None
        self._viewer.take_mail(0)

    def flush(self) -> None:
        if self._transport.is_closing() or not self._viewer.on_mail:
            return
        if mail := self._viewer.take_mail(self._transport.get_write_buffer_size()):
            self._transport.write(b"".join(map(frame, mail)))
            self.last_sent = self._loop.time()
