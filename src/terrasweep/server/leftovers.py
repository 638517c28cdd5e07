"""Answers the page's question of what is left to settle in a country or a district."""

from collections.abc import Iterable
from functools import partial
from typing import Final

from starlette.requests import Request
from starlette.responses import Response

from terrasweep.game.leftovers import Unopened, leftovers_in
from terrasweep.grid import Cell, ChunkKey
from terrasweep.runtime.room import Room
from terrasweep.server.bodies import JsonResponse, cell_in_query
from terrasweep.server.services import charge_read

_MOST_LEFTOVERS: Final = 200


async def leftovers_response(request: Request, room: Room, chunks: Iterable[ChunkKey], unopened: Unopened) -> Response:
    grid = room.grid
    near = cell_in_query(request, grid)
    charge_read(request)
    cells: list[Cell] = []
    # A chunk at a time, so that moves go on while a large country is searched.
    for gap, chunk in sorted((grid.gap_squared(near, chunk), chunk) for chunk in chunks):
        if len(cells) > _MOST_LEFTOVERS and grid.distance_squared(near, *cells[_MOST_LEFTOVERS]) <= gap:
            break
        look = partial(leftovers_in, unopened=unopened, chunk=chunk, near=near, most=_MOST_LEFTOVERS + 1)
        cells = sorted(cells + await room.search(look), key=lambda cell: grid.distance_squared(near, *cell))
    return JsonResponse({"cells": cells[:_MOST_LEFTOVERS], "more": len(cells) > _MOST_LEFTOVERS})
