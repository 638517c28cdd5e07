"""The live socket: moves up, changes down."""

import asyncio
import logging
from contextlib import closing, suppress
from functools import partial
from typing import Final

import msgspec
from starlette.routing import WebSocketRoute
from starlette.status import WS_1013_TRY_AGAIN_LATER
from starlette.websockets import WebSocket, WebSocketDisconnect

from terrasweep import clock
from terrasweep.errors import BadInputError, TerrasweepError
from terrasweep.protocol.live import Answered, Cursor, Heartbeat, Hello, MoveMessage, Up, Watch, as_text
from terrasweep.protocol.play import Answer, Standing
from terrasweep.protocol.players import Player
from terrasweep.runtime import budget, metrics
from terrasweep.runtime.metering import metered
from terrasweep.runtime.room import Room
from terrasweep.runtime.viewer import Viewer
from terrasweep.server.hold import Hold
from terrasweep.server.identity import identify, required
from terrasweep.server.limits import address_of
from terrasweep.server.messages import id_in, pause_after, read_message, refusal_of
from terrasweep.server.services import services_of
from terrasweep.server.socket_protocol import HEARD, SocketWriter, protocol_of
from terrasweep.server.visits import visit

_log = logging.getLogger("terrasweep")

_HEARTBEAT_SECONDS: Final = 15.0
_GOODBYE_SECONDS: Final = 1.0
_CURSORS_ABOVE: Final = 0.5
"""The share of a socket's burst that is kept for other messages."""

MESSAGE: msgspec.json.Decoder[Up] = msgspec.json.Decoder(Up)


async def _live(socket: WebSocket) -> None:
    # An error before `accept` refuses the handshake with the same answer as an HTTP route gives.
    with services_of(socket).limiter.socket(address_of(socket)):
        player = await identify(socket)
        async with visit(socket) as room:
            if player and room.planet.owner_id:
                await room.guests.reread()
            await _Connection(socket, room, player).run()


class _Connection:
    def __init__(self, socket: WebSocket, room: Room, player: Player | None) -> None:
        self._socket = socket
        self._room = room
        self._player = player
        self._viewer = Viewer(player if player and room.may_play(player.id) else None)
        self._limiter = services_of(socket).limiter
        self._address = address_of(socket)
        self._messages = self._limiter.socket_messages()
        self._payer = budget.CURRENT.get()
        self._hold = Hold(protocol_of(socket).ask_if_heard)
        self._writer: SocketWriter | None = None
        self._is_free = True
        """False while a message is being handled, so moves keep their order and a fast sender waits for the disk."""
        self._freed = asyncio.Event()
        self._has_backlog = False
        self._move_id: str | None = None

    async def run(self) -> None:
        room, viewer = self._room, self._viewer
        standing = await room.standing(viewer.player_id) if viewer.player_id else None
        room.join(viewer)
        if viewer.player_id and self._has_just_lost_the_right(viewer.player_id):
            viewer.dropped.set()
        metrics.SOCKETS.inc()
        viewer.greet(self._hello(standing))
        tasks: list[asyncio.Task[None]] = []
        try:
            await self._socket.accept()
            with closing(SocketWriter(self._socket, viewer, self._take_if_free)) as writer:
                self._writer = writer
                receiving = metered(self._receive(), self._payer.charge) if self._payer.is_metered else self._receive()
                tasks += map(asyncio.create_task, (receiving, self._beat_until_dropped(writer)))
                done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            room.leave(viewer)
            metrics.SOCKETS.dec()
            for task in tasks:
                task.cancel()
        for task in done:
            task.result()
        if viewer.dropped.is_set():
            with suppress(TimeoutError, WebSocketDisconnect, RuntimeError):
                async with asyncio.timeout(_GOODBYE_SECONDS):
                    await self._socket.close(WS_1013_TRY_AGAIN_LATER, "This connection is out of date.")

    def _has_just_lost_the_right(self, player_id: str) -> bool:
        return player_id in services_of(self._socket).newly_banned or not self._room.may_play(player_id)

    def _hello(self, standing: Standing | None) -> Hello:
        room, player = self._room, self._viewer.player
        hello = partial(Hello, room.summary, bool(standing), standing, clock.now(), room.audience.online)
        if player is None:
            return hello(None)
        name = player.name if room.has_company else None
        return hello(player.id, name, player.id in room.guests.ids)

    async def _beat_until_dropped(self, writer: SocketWriter) -> None:
        loop = asyncio.get_running_loop()
        while not self._viewer.dropped.is_set():
            if (seconds := writer.last_sent + _HEARTBEAT_SECONDS - loop.time()) <= 0:
                self._viewer.post(as_text(Heartbeat()))
                seconds = _HEARTBEAT_SECONDS
            with suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    await self._viewer.dropped.wait()

    async def _receive(self) -> None:
        while (event := await self._socket.receive())["type"] == "websocket.receive":
            self._has_backlog = True
            while not self._is_free:
                self._freed.clear()
                await self._freed.wait()
            if HEARD in event:
                self._hold.note_heard()
            elif self._payer.is_in_debt:
                async with self._payer.turn():
                    self._take(event.get("text"))
            else:
                self._take(event.get("text"))
            self._has_backlog = False
            await asyncio.sleep(0)  # Messages that have already arrived would let nobody else run.

    def _take_if_free(self, text: str) -> bool:
        if is_free := self._is_free and not self._has_backlog:
            self._take(text)
        return is_free

    def _free(self) -> None:
        self._is_free = True
        if self._has_backlog:
            self._freed.set()

    def _take(self, text: str | None) -> None:
        try:
            match message := self._read(text):
                case Cursor():
                    self._point(message)
                case Watch():
                    self._spend_message()
                    self._limiter.check_watched(len(message.chunks))
                    self._room.watch(self._viewer, message.chunks)
                case _:
                    self._move(message)
        except TerrasweepError as error:
            self._refuse(id_in(text), error)

    def _read(self, text: str | None) -> Up:
        try:
            return read_message(text, MESSAGE)
        except BadInputError:
            self._spend_message()
            raise

    def _spend_message(self) -> None:
        self._messages.spend("")
        self._limiter.traffic.spend(self._address)

    def _point(self, cursor: Cursor) -> None:
        """Shows others a cursor. It is dropped, with no word, long before it could use up what a move needs."""
        if self._messages.share_left("") > _CURSORS_ABOVE:
            self._messages.charge("", 1)
            self._room.point(self._sender(), self._room.grid.cell(cursor.x, cursor.y))

    def _move(self, move: MoveMessage) -> None:
        player = self._sender()
        refusal = (
            self._hold.refusal_of(move.id)
            or self._messages.try_to_spend("")
            or self._limiter.spend_move(player.id, self._address)
        )
        self._room.submit(player, move, self._answer, self._payer, refusal)
        self._move_id = move.id
        self._viewer.begin_move()
        self._is_free = False

    def _answer(self, answer: Answer | Exception) -> None:
        if not isinstance(answer, Answer | TerrasweepError):  # The socket takes nothing more, which keeps the order.
            _log.error("A move met a fault.", exc_info=answer)
            self._viewer.dropped.set()
            return
        self._free()
        self._hold.note_outcome(self._move_id, answer)
        if isinstance(answer, Answer):
            self._viewer.end_move(Answered(**msgspec.structs.asdict(answer), id=self._move_id))
        else:
            self._viewer.end_move(None)
            self._refuse(self._move_id, answer)
        if self._writer:
            self._writer.flush()

    def _refuse(self, move_id: str | None, error: TerrasweepError) -> None:
        self._viewer.post(as_text(refusal_of(self._socket, move_id, error)))
        if pause := pause_after(error):
            self._is_free = False
            asyncio.get_running_loop().call_later(pause, self._free)

    def _sender(self) -> Player:
        """The player behind this socket, by their latest name. The room refuses one who can only watch."""
        return self._viewer.player or required(self._player)


ROUTES = [WebSocketRoute("/api/worlds/{world}/live", _live)]
