"""A ranked game's socket. Each move gets one answer, in order, so a player need not wait between clicks."""

import asyncio
from contextlib import suppress
from typing import Final

from starlette.routing import WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect

from terrasweep.errors import TerrasweepError
from terrasweep.protocol.classic import GameChanged
from terrasweep.protocol.live import as_text
from terrasweep.protocol.players import Player
from terrasweep.runtime import budget
from terrasweep.server.classic import MOVE, play
from terrasweep.server.hold import Hold
from terrasweep.server.identity import identify, required
from terrasweep.server.limits import address_of
from terrasweep.server.messages import id_in, pause_after, read_message, refusal_of
from terrasweep.server.services import services_of
from terrasweep.server.socket_protocol import HEARD, protocol_of

_IDLE_SECONDS: Final = 300
_DEPOSIT_SECONDS: Final = 0.002


async def _live(socket: WebSocket) -> None:
    services = services_of(socket)
    with services.limiter.socket(address_of(socket)):
        player = required(await identify(socket))
        game = await services.games.load(socket.path_params["game"])
        game.check_player(player.id, "ranked")
        await socket.accept()
        with suppress(WebSocketDisconnect):
            await socket.send_text(as_text(GameChanged(None, game.shown())))
            await _answer_moves(socket, player)


async def _answer_moves(socket: WebSocket, player: Player) -> None:
    services = services_of(socket)
    messages, hold = services.limiter.socket_messages(), Hold(protocol_of(socket).ask_if_heard)
    while True:
        try:
            async with asyncio.timeout(_IDLE_SECONDS):
                event = await socket.receive()
        except TimeoutError:
            return await socket.close()
        if event["type"] != "websocket.receive":
            return None
        if player.id in services.newly_banned:
            return await socket.close()
        if HEARD in event:
            hold.note_heard()
            continue
        move, too_many = None, messages.try_to_spend("")
        try:
            async with budget.CURRENT.get().turn(_DEPOSIT_SECONDS):
                move = read_message(event.get("text"), MOVE)
                game = await play(socket, player, move, hold.refusal_of(move.id) or too_many)
            hold.note_outcome(move.id, game)
            await socket.send_text(as_text(GameChanged(move.id, game)))
        except TerrasweepError as error:
            if move:
                hold.note_outcome(move.id, error)
            await socket.send_text(as_text(refusal_of(socket, id_in(event.get("text")), error)))
            await asyncio.sleep(pause_after(too_many or error))


ROUTES = [WebSocketRoute("/api/games/{game}/live", _live)]
