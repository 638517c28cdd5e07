"""The live socket: moves up, changes down."""

import asyncio
import time
from contextlib import suppress
from typing import Annotated, Final

import msgspec
from starlette.routing import WebSocketRoute
from starlette.status import WS_1013_TRY_AGAIN_LATER
from starlette.websockets import WebSocket, WebSocketDisconnect

from terrasweep.errors import BadInputError, TerrasweepError
from terrasweep.game.moves import Move, MoveId
from terrasweep.grid import ChunkKey, TileKey
from terrasweep.runtime.audience import Viewer
from terrasweep.runtime.messages import Heartbeat, Hello, Refused, encode_answer
from terrasweep.runtime.room import Room
from terrasweep.server.bodies import decode
from terrasweep.server.failures import sentence_of, status_of
from terrasweep.server.identity import identify, required
from terrasweep.server.services import services_of
from terrasweep.storage.players import Player

MOST_WATCHED_CHUNKS: Final = 64
_HEARTBEAT_SECONDS: Final = 15.0
_GOODBYE_SECONDS: Final = 1.0


class _MoveMessage(Move, frozen=True, tag="move"):
    pass


class _WatchMessage(msgspec.Struct, frozen=True, forbid_unknown_fields=True, tag="watch"):
    chunks: Annotated[list[ChunkKey], msgspec.Meta(max_length=MOST_WATCHED_CHUNKS)]


_MESSAGE: msgspec.json.Decoder[_MoveMessage | _WatchMessage] = msgspec.json.Decoder(_MoveMessage | _WatchMessage)


class _AnyMessage(msgspec.Struct):
    id: MoveId | None = None


_ANY_MESSAGE = msgspec.json.Decoder(_AnyMessage)


def _id_in(text: str | None) -> str | None:
    """Lets a client tell which move was refused, even one that did not parse as a move."""
    with suppress(BadInputError):
        return decode(text or "", _ANY_MESSAGE).id
    return None


async def _live(socket: WebSocket) -> None:
    # An error before `accept` refuses the handshake with the same answer as an HTTP route gives.
    player = await identify(socket)
    async with services_of(socket).rooms.visit(socket.path_params["world"]) as room:
        await socket.accept()
        await _Connection(socket, room, player).run()


class _Connection:
    def __init__(self, socket: WebSocket, room: Room, player: Player | None) -> None:
        self._socket = socket
        self._room = room
        self._player = player
        self._viewer = Viewer(player.id if player else None)

    async def run(self) -> None:
        ledger, player = self._room.ledger, self._player
        standing = ledger.standing(player.id) if player and self._room.may_play(player.id) else None
        self._viewer.post(Hello(ledger.summary, standing is not None, standing, time.time()).encode())
        self._room.audience.viewers.add(self._viewer)
        tasks = [asyncio.create_task(work) for work in (self._receive(), self._send(), self._viewer.dropped.wait())]
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            self._room.audience.viewers.discard(self._viewer)
            for task in tasks:
                task.cancel()
        for task in done:
            task.result()
        if self._viewer.dropped.is_set():
            with suppress(TimeoutError, WebSocketDisconnect, RuntimeError):
                async with asyncio.timeout(_GOODBYE_SECONDS):
                    await self._socket.close(WS_1013_TRY_AGAIN_LATER, "This connection fell behind.")

    async def _send(self) -> None:
        # Starlette raises RuntimeError for a send that finds the socket already closed.
        with suppress(WebSocketDisconnect, RuntimeError):
            while True:
                try:
                    async with asyncio.timeout(_HEARTBEAT_SECONDS):
                        message = await self._viewer.next_message()
                except TimeoutError:
                    message = Heartbeat().encode()
                if isinstance(message, str):
                    await self._socket.send_text(message)
                else:
                    await self._socket.send_bytes(message)

    async def _receive(self) -> None:
        """One message at a time, so moves keep their order and a fast sender waits for the disk."""
        while (event := await self._socket.receive())["type"] == "websocket.receive":
            text = event.get("text")
            try:
                if text is None:
                    raise BadInputError("Messages must be JSON text, not binary.")
                message = decode(text, _MESSAGE)
                if isinstance(message, _WatchMessage):
                    self._watch(message.chunks)
                else:
                    answer = await self._room.play(required(self._player).id, message)
                    self._viewer.post(encode_answer(message.id, answer))
            except TerrasweepError as error:
                self._viewer.post(Refused(_id_in(text), status_of(error), sentence_of(error)).encode())
            await asyncio.sleep(0)  # Messages that have already arrived would otherwise hold the loop.

    def _watch(self, chunks: list[ChunkKey]) -> None:
        for chunk in chunks:
            if not self._room.ledger.grid.has_tile(TileKey(0, *chunk)):
                raise BadInputError(f"The chunk ({chunk.x}, {chunk.y}) is off the grid.")
        self._viewer.chunks = frozenset(chunks)


ROUTES = [WebSocketRoute("/api/worlds/{world}/live", _live)]
