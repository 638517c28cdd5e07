"""Routes for countries. Those under `/page` are private to the page."""

import asyncio

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from terrasweep.protocol.page import Outline
from terrasweep.server.bodies import GZIP, JsonResponse, cell_in_query
from terrasweep.server.leftovers import leftovers_response
from terrasweep.server.visits import visit


async def _progress(request: Request) -> Response:
    async with visit(request) as room:
        return JsonResponse(room.countries())


async def _atlas(request: Request) -> Response:
    async with visit(request) as room:
        countries = room.land.atlas.countries.values()
    return JsonResponse([Outline(each.id, each.pieces, each.box, each.heart) for each in countries])


async def _land_box(request: Request) -> Response:
    async with visit(request) as room:
        land = room.land
    return JsonResponse(await asyncio.to_thread(lambda: land.box))


async def _place(request: Request) -> Response:
    async with visit(request) as room:
        land = room.land
    cell = cell_in_query(request, land.grid)
    return JsonResponse({"region": land.atlas.region_at(cell) if land.plane.has(cell) else None})


async def _leftovers(request: Request) -> Response:
    async with visit(request) as room:
        number = room.land.atlas.number_of(request.path_params["country"])
        chunks = room.land.atlas.countries[number].chunks
        return await leftovers_response(request, room, chunks, lambda game, chunk: game.areas.unopened(number, chunk))


ROUTES = [
    Route("/api/worlds/{world}/countries", _progress, middleware=GZIP),
    Route("/page/worlds/{world}/atlas", _atlas, middleware=GZIP),
    Route("/page/worlds/{world}/land-box", _land_box),
    Route("/page/worlds/{world}/place", _place),
    Route("/page/worlds/{world}/leftovers/{country}", _leftovers),
]
