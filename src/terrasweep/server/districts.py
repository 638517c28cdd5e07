"""Routes for districts. Those under `/page` are private to the page."""

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from terrasweep.errors import NotFoundError
from terrasweep.runtime.room import Room
from terrasweep.server.bodies import GZIP, JsonResponse, cell_in_query
from terrasweep.server.leftovers import leftovers_response
from terrasweep.server.services import charge_read, visit


def _number_in_path(request: Request, room: Room) -> int:
    text = request.path_params["district"]
    if not (len(text) <= 5 and text.isascii() and text.isdigit() and 1 <= int(text) <= len(room.district_map)):
        raise NotFoundError("This world has no district with that id.")
    return int(text)


def _number_in_query(request: Request, room: Room) -> int:
    cell = cell_in_query(request, room.grid)
    if not room.land.plane.has(cell):
        raise NotFoundError(f"The cell ({cell.x}, {cell.y}) is water, which lies in no district.")
    if not len(room.district_map):
        raise NotFoundError("This world's map has no districts.")
    return room.district_map.number_at(cell)


async def _row(request: Request) -> Response:
    async with visit(request) as room:
        number = (_number_in_path if "district" in request.path_params else _number_in_query)(request, room)
        charge_read(request, 1)
        return JsonResponse(await room.read(lambda game: game.district_table.row(number)))


async def _page(request: Request) -> Response:
    async with visit(request) as room:
        number = _number_in_path(request, room)
        charge_read(request, 1)
        return JsonResponse(await room.read(lambda game: game.district_table.page(number)))


async def _cleared(request: Request) -> Response:
    async with visit(request) as room:
        charge_read(request, 1)
        return JsonResponse(await room.read(lambda game: game.district_table.cleared()))


async def _leftovers(request: Request) -> Response:
    async with visit(request) as room:
        number = _number_in_path(request, room)
        chunks = room.district_map.chunks_of(number)
        return await leftovers_response(
            request, room, chunks, lambda game, chunk: game.districts.unopened(number, chunk)
        )


ROUTES = [
    Route("/api/worlds/{world}/districts/at", _row),
    Route("/api/worlds/{world}/districts/{district}", _row),
    Route("/page/worlds/{world}/districts/{district}", _page),
    Route("/page/worlds/{world}/districts/{district}/leftovers", _leftovers),
    Route("/page/worlds/{world}/cleared", _cleared, middleware=GZIP),
]
