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

from terrasweep.errors import NotFoundError, UnavailableError
from terrasweep.runtime.classic import ClassicGames
from terrasweep.runtime.compiling import kernels_loaded
from terrasweep.runtime.metering import MeteredPool
from terrasweep.runtime.races import Races
from terrasweep.runtime.recent import RecentReads
from terrasweep.runtime.tiles import TileService
from terrasweep.server import (
    campaign,
    classic,
    classic_socket,
    community,
    countries,
    crews,
    districts,
    failures,
    friends,
    garbage,
    geography,
    live,
    openapi,
    operator,
    page,
    places,
    players,
    races,
    teams,
    territory,
    tilejson,
    tiles,
    worlds,
)
from terrasweep.server.backends import Backend
from terrasweep.server.bodies import JsonResponse
from terrasweep.server.cors import OpenToMapClients
from terrasweep.server.limits import Limiter
from terrasweep.server.services import Services, services_of
from terrasweep.server.sharing import ShareTheProcessor
from terrasweep.settings import Limits
from terrasweep.storage.games import GameStore
from terrasweep.storage.masks import Masks
from terrasweep.storage.planets import PlanetStore
from terrasweep.storage.players import latest_revision
from terrasweep.world.geography import Geography


async def _health(request: Request) -> Response:
    services = services_of(request)
    await kernels_loaded()
    if services.database.trouble:
        raise UnavailableError(services.database.trouble)
    services.rooms.check_health()
    return JsonResponse({"status": "ok"})


async def _no_such_socket(_socket: WebSocket) -> None:
    raise NotFoundError("There is no socket at this address.")


async def _metrics(_request: Request) -> Response:
    return Response(generate_latest(), media_type=CONTENT_TYPE_LATEST)


def create_app(backend: Backend, masks: Masks, scenery: Geography, limits: Limits) -> Starlette:
    @asynccontextmanager
    async def lifespan(_app: Starlette) -> AsyncIterator[dict[str, Services]]:
        asyncio.get_running_loop().set_default_executor(MeteredPool())
        database, limiter = backend.database, Limiter(limits)
        with database.reading() as connection:
            revision = latest_revision(connection)
        planets = PlanetStore(database, masks)
        rooms = await backend.start_rooms(planets, limiter)
        games = ClassicGames(GameStore(database)), Races(database, planets.district_map)
        services = Services(database, planets, rooms, *games, TileService(), RecentReads(), limiter, scenery)
        chores = [rooms.keep_house(), operator.follow_changes(services, revision), garbage.keep_collecting()]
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
        *geography.ROUTES,
        *countries.ROUTES,
        *districts.ROUTES,
        *campaign.ROUTES,
        *crews.ROUTES,
        *friends.ROUTES,
        *places.ROUTES,
        *live.ROUTES,
        *classic.ROUTES,
        *races.ROUTES,
        *classic_socket.ROUTES,
        WebSocketRoute("/{path:path}", _no_such_socket),
        *players.ROUTES,
        *community.ROUTES,
        *teams.ROUTES,
        *territory.ROUTES,
        *tilejson.ROUTES,
        *openapi.ROUTES,
        Route("/metrics", _metrics),
        Route("/healthz", _health),
        *page.ROUTES,
    ]
    middleware = [Middleware(OpenToMapClients), Middleware(ShareTheProcessor)]
    return Starlette(routes=routes, middleware=middleware, exception_handlers=failures.HANDLERS, lifespan=lifespan)
