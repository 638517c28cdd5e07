"""The ASGI application."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route, WebSocketRoute
from starlette.websockets import WebSocket

from terrasweep.errors import NotFoundError
from terrasweep.runtime.rooms import Rooms
from terrasweep.runtime.tiles import TileService
from terrasweep.server import countries, failures, live, page, players, tiles, worlds
from terrasweep.server.bodies import JsonResponse
from terrasweep.server.services import Services
from terrasweep.storage.database import Database
from terrasweep.storage.masks import Masks
from terrasweep.storage.planets import PlanetStore


async def _health(_request: Request) -> Response:
    return JsonResponse({"status": "ok"})


async def _no_such_socket(_socket: WebSocket) -> None:
    raise NotFoundError("There is no socket at this address.")


def create_app(database: Database, masks: Masks) -> Starlette:
    @asynccontextmanager
    async def lifespan(_app: Starlette) -> AsyncIterator[dict[str, Services]]:
        planets = PlanetStore(database, masks)
        rooms = Rooms(planets)
        housekeeping = asyncio.create_task(rooms.keep_house())
        try:
            yield {"services": Services(database, planets, rooms, TileService())}
        finally:
            housekeeping.cancel()
            await rooms.close()

    # Routes are tried in order, so the busiest come first.
    routes = [
        *tiles.ROUTES,
        *worlds.ROUTES,
        *countries.ROUTES,
        *live.ROUTES,
        WebSocketRoute("/{path:path}", _no_such_socket),
        *players.ROUTES,
        Route("/healthz", _health),
        *page.ROUTES,
    ]
    return Starlette(routes=routes, exception_handlers=failures.HANDLERS, lifespan=lifespan)
