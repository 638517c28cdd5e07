"""Routes for the daily place and district races. A race is played through the routes of any classic game."""

from typing import Final

import msgspec
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from terrasweep.grid import Rect
from terrasweep.protocol.races import NewRace
from terrasweep.server.bodies import JsonResponse, district_in_path, read_body
from terrasweep.server.classic import allowance_of, sent_by_player
from terrasweep.server.identity import identify, required, viewer_of
from terrasweep.server.limits import address_of
from terrasweep.server.services import charge_read, services_of
from terrasweep.server.tile_paths import XY

CHAMPIONS_SIDE: Final = 512
"""The fastest players are listed in squares of so many cells."""

_NEW_RACE: Final = msgspec.json.Decoder(NewRace)


async def _daily(request: Request) -> Response:
    charge_read(request, 1)
    return JsonResponse(await services_of(request).races.daily(await viewer_of(request)))


async def _begin_daily(request: Request) -> Response:
    await read_body(request)
    services, player = services_of(request), required(await identify(request))
    services.limiter.traffic.spend(address_of(request))
    if (game := await services.races.todays_try(player.id)) is None:
        services.limiter.games.spend(address_of(request))
        game = await services.races.begin_daily(player.id, allowance_of(request))
    return JsonResponse(game.shown())


async def _begin_race(request: Request) -> Response:
    services, (player, wish) = services_of(request), await sent_by_player(request, _NEW_RACE)
    services.limiter.games.spend(address_of(request))
    return JsonResponse((await services.races.begin_race(player.id, wish.district, allowance_of(request))).shown(), 201)


async def _district(request: Request) -> Response:
    charge_read(request, 1)
    return JsonResponse(await services_of(request).races.district(district_in_path(request)))


async def _result(request: Request) -> Response:
    charge_read(request)
    return JsonResponse(await services_of(request).races.result(request.path_params["game"], await viewer_of(request)))


async def _champions(request: Request) -> Response:
    services, path = services_of(request), request.path_params
    box = Rect(path["x"] * CHAMPIONS_SIDE, path["y"] * CHAMPIONS_SIDE, CHAMPIONS_SIDE, CHAMPIONS_SIDE)
    if ("champions", box) not in services.recent_reads:
        charge_read(request, 1)
    return JsonResponse(await services.recent_reads.get(("champions", box), lambda: services.races.champions(box)))


ROUTES = [
    Route("/api/daily", _daily),
    Route("/api/daily", _begin_daily, methods=["POST"]),
    Route("/api/races", _begin_race, methods=["POST"]),
    Route("/api/races/{district}", _district),
    Route("/api/games/{game}/result", _result),
    Route(f"/page/champions/{XY}", _champions),
]
