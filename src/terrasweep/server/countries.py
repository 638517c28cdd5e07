"""Routes for countries. Those under `/page` are private to the page."""

import asyncio
from functools import partial
from typing import Final

from starlette.middleware import Middleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from terrasweep.game.leftovers import leftovers_in
from terrasweep.grid import Cell, Grid
from terrasweep.protocol.page import Outline
from terrasweep.server.bodies import JsonResponse, whole_parameter
from terrasweep.server.services import charge_read, visit

_MOST_LEFTOVERS: Final = 200


def _cell_in_query(request: Request, grid: Grid) -> Cell:
    return grid.cell(whole_parameter(request, "x"), whole_parameter(request, "y"))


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
    cell = _cell_in_query(request, land.grid)
    return JsonResponse({"region": land.atlas.region_at(cell) if land.plane.has(cell) else None})


async def _leftovers(request: Request) -> Response:
    async with visit(request) as room:
        grid, atlas = room.grid, room.land.atlas
        near, number = _cell_in_query(request, grid), atlas.number_of(request.path_params["country"])
        charge_read(request)
        cells: list[Cell] = []
        # A chunk at a time, so that moves go on while a large country is searched.
        for gap, chunk in sorted((grid.gap_squared(near, chunk), chunk) for chunk in atlas.countries[number].chunks):
            if len(cells) > _MOST_LEFTOVERS and grid.distance_squared(near, *cells[_MOST_LEFTOVERS]) <= gap:
                break
            look = partial(leftovers_in, number=number, chunk=chunk, near=near, most=_MOST_LEFTOVERS + 1)
            cells = sorted(cells + await room.search(look), key=lambda cell: grid.distance_squared(near, *cell))
    return JsonResponse({"cells": cells[:_MOST_LEFTOVERS], "more": len(cells) > _MOST_LEFTOVERS})


_GZIP: Final = [Middleware(GZipMiddleware, compresslevel=3)]

ROUTES = [
    Route("/api/worlds/{world}/countries", _progress, middleware=_GZIP),
    Route("/page/worlds/{world}/atlas", _atlas, middleware=_GZIP),
    Route("/page/worlds/{world}/land-box", _land_box),
    Route("/page/worlds/{world}/place", _place),
    Route("/page/worlds/{world}/leftovers/{country}", _leftovers),
]
