"""The ASGI application."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route, WebSocketRoute
from starlette.websockets import WebSocket

from terrasweep.errors import NotFoundError
from terrasweep.runtime.classic import ClassicGames
from terrasweep.runtime.recent import RecentReads
from terrasweep.runtime.rooms import Rooms
from terrasweep.runtime.tiles import TileService
from terrasweep.server import (
    community,
    countries,
    failures,
    game_socket,
    games,
    live,
    openapi,
    operator,
    page,
    players,
    tilejson,
    tiles,
    worlds,
)
from terrasweep.server.bodies import JsonResponse
from terrasweep.server.cors import OpenToMapClients
from terrasweep.server.limits import Limiter
from terrasweep.server.services import Services
from terrasweep.settings import Limits
from terrasweep.storage.database import Database
from terrasweep.storage.games import GameStore
from terrasweep.storage.masks import Masks
from terrasweep.storage.planets import PlanetStore


async def _health(_request: Request) -> Response:
    return JsonResponse({"status": "ok"})


async def _no_such_socket(_socket: WebSocket) -> None:
    raise NotFoundError("There is no socket at this address.")


async def _metrics(_request: Request) -> Response:
    return Response(generate_latest(), media_type=CONTENT_TYPE_LATEST)


def create_app(database: Database, masks: Masks, limits: Limits) -> Starlette:
    @asynccontextmanager
    async def lifespan(_app: Starlette) -> AsyncIterator[dict[str, Services]]:
        planets = PlanetStore(database, masks)
        rooms = Rooms(planets)
        classic = ClassicGames(GameStore(database))
        services = Services(database, planets, rooms, classic, TileService(), RecentReads(), Limiter(limits))
        chores = [rooms.keep_house(), operator.follow_changes(services, operator.current_revision(services))]
        tasks = [asyncio.create_task(chore) for chore in chores]
        try:
            yield {"services": services}
        finally:
            for task in tasks:
                task.cancel()
            await rooms.close()

    # Routes are tried in order, so the busiest come first.
    routes = [
        *tiles.ROUTES,
        *worlds.ROUTES,
        *countries.ROUTES,
        *live.ROUTES,
        *games.ROUTES,
        *game_socket.ROUTES,
        WebSocketRoute("/{path:path}", _no_such_socket),
        *players.ROUTES,
        *community.ROUTES,
        *tilejson.ROUTES,
        *openapi.ROUTES,
        Route("/metrics", _metrics),
        Route("/healthz", _health),
        *page.ROUTES,
    ]
    middleware = [Middleware(OpenToMapClients)]
    return Starlette(routes=routes, middleware=middleware, exception_handlers=failures.HANDLERS, lifespan=lifespan)
