"""Routes for who holds what in a season. Those under `/page` are private to the page."""

import gzip
import re
from typing import Final

from sqlalchemy import Connection
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from terrasweep.errors import BadInputError, NotFoundError
from terrasweep.runtime.room import Room
from terrasweep.server.bodies import JsonResponse, cell_in_query, optional_parameter
from terrasweep.server.etags import etag_of, is_held, revalidating
from terrasweep.server.queries import is_crowded, read_quickly, read_slowly
from terrasweep.server.services import charge_read
from terrasweep.server.visits import visit
from terrasweep.storage.territory import best_teams, colours_of, holdings_among

_MOST_TEAMS: Final = 100
_MOST_HOLDERS: Final = 100
_NUMBERS: Final = re.compile(rf"[0-9]{{1,5}}(,[0-9]{{1,5}}){{,{_MOST_HOLDERS - 1}}}")


async def _season(request: Request) -> Room:
    async with visit(request) as room:
        if not room.rules.has_territory:
            raise NotFoundError("Only the shared world has teams and territory.")
        return room


async def _teams(request: Request) -> Response:
    room = await _season(request)
    world_id = room.planet.id
    key = ("teams", world_id) if is_crowded(room) else None
    return JsonResponse(await read_slowly(request, lambda each: best_teams(each, world_id, _MOST_TEAMS), key))


async def _colours(request: Request) -> Response:
    """Every page asks again whenever a district falls or a name changes, so an unchanged answer is not sent."""
    room = await _season(request)

    def query(connection: Connection) -> bytes:
        return gzip.compress(
            colours_of(connection, room.planet.id).ljust(len(room.district_map) + 1, b"\0"), 1, mtime=0
        )

    # All who see one district fall share a reading. A crowd shares one whatever has fallen since, and asks again.
    fallen = None if is_crowded(room) else await room.read(lambda game: game.districts.cleared_count)
    body = await read_slowly(request, query, ("colours", room.planet.id, fallen))
    headers = revalidating(etag := etag_of(body))
    if is_held(request, etag):
        return Response(status_code=304, headers=headers)
    return Response(body, headers=headers | {"Content-Encoding": "gzip"}, media_type="application/octet-stream")


async def _holders(request: Request) -> Response:
    world_id, listed = (await _season(request)).planet.id, optional_parameter(request, "districts", None) or ""
    if not _NUMBERS.fullmatch(listed):
        raise BadInputError(f"The query must give districts: up to {_MOST_HOLDERS} ids, with commas between.")
    numbers = set(map(int, listed.split(",")))
    return JsonResponse(await read_quickly(request, lambda connection: holdings_among(connection, world_id, numbers)))


async def _undug(request: Request) -> Response:
    """The nearest district to a cell that nobody has dug in, or null."""
    async with visit(request) as room:
        cell = cell_in_query(request, room.grid)
        charge_read(request, 1)
        found = await room.read(lambda game: game.district_table.undug_near([cell]))
    return JsonResponse(found[0] if found else None)


ROUTES = [
    Route("/api/worlds/{world}/teams", _teams),
    Route("/page/worlds/{world}/colours", _colours),
    Route("/page/worlds/{world}/holders", _holders),
    Route("/page/worlds/{world}/undug", _undug),
]
