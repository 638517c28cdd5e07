"""Routes for districts. Those under `/page` are private to the page."""

import zlib
from typing import Final

import msgspec
import numpy as np
from numpy.typing import NDArray
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from terrasweep.errors import NotFoundError
from terrasweep.protocol.districts import DistrictRow
from terrasweep.protocol.territory import Holder
from terrasweep.runtime.room import Room
from terrasweep.server.bodies import JsonResponse, cell_in_query, district_in_path
from terrasweep.server.etags import etag_of, is_held, revalidating
from terrasweep.server.leftovers import leftovers_response
from terrasweep.server.queries import read_quickly
from terrasweep.server.services import charge_read, services_of
from terrasweep.server.visits import visit
from terrasweep.storage.territory import holdings_among

_ROWS_AT_ONCE: Final = 1000
"""A finished Earth's cleared districts would take several MiB as Python objects, so they are encoded in parts."""


def _number_in_path(request: Request, room: Room) -> int:
    if not 1 <= (number := district_in_path(request)) <= len(room.district_map):
        raise NotFoundError("This world has no district with that id.")
    return number


def _number_in_query(request: Request, room: Room) -> int:
    cell = cell_in_query(request, room.grid)
    if not room.land.plane.has(cell):
        raise NotFoundError(f"The cell ({cell.x}, {cell.y}) is water, which lies in no district.")
    if not len(room.district_map):
        raise NotFoundError("This world's map has no districts.")
    return room.district_map.number_at(cell)


async def _with_holder(request: Request, room: Room, row: DistrictRow) -> DistrictRow:
    """Names are read from the save each time, so that a ban or a deletion takes them away at once."""
    if not (row.cleared and room.rules.has_territory):
        return row
    held = await read_quickly(request, lambda connection: holdings_among(connection, room.planet.id, [row.id]))
    return msgspec.structs.replace(row, holder=Holder(held[0].name, held[0].team)) if held else row


async def _row(request: Request) -> Response:
    async with visit(request) as room:
        number = (_number_in_path if "district" in request.path_params else _number_in_query)(request, room)
        charge_read(request, 1)
        row = await room.read(lambda game: game.district_table.row(number))
    return JsonResponse(await _with_holder(request, room, row))


async def _page(request: Request) -> Response:
    async with visit(request) as room:
        number = _number_in_path(request, room)
        charge_read(request, 1)
        page = await room.read(lambda game: game.district_table.page(number))
    return JsonResponse(msgspec.structs.replace(page, district=await _with_holder(request, room, page.district)))


def _gzipped_json(rows: NDArray[np.int32]) -> bytes:
    packer = zlib.compressobj(1, wbits=16 + zlib.MAX_WBITS)
    parts = [packer.compress(b"[")]
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        listed = msgspec.json.encode(rows[start : start + _ROWS_AT_ONCE].tolist())[1:-1]
        parts.append(packer.compress(b"," + listed if start else listed))
    return b"".join([*parts, packer.compress(b"]"), packer.flush()])


async def _cleared(request: Request) -> Response:
    """Every page asks whenever its socket opens. So an unchanged list is not sent again, and a long one is shared."""
    async with visit(request) as room:
        charge_read(request, 1)
        rows = await room.read(lambda game: game.district_table.cleared_rows())
    headers = revalidating(etag := etag_of(rows.tobytes()))
    if is_held(request, etag):
        return Response(status_code=304, headers=headers)
    if len(rows) <= _ROWS_AT_ONCE:
        body = _gzipped_json(rows)
    else:
        body = await services_of(request).recent_reads.get(("cleared", etag), lambda: _gzipped_json(rows))
    return Response(body, headers=headers | {"Content-Encoding": "gzip"}, media_type="application/json")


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
    Route("/page/worlds/{world}/cleared", _cleared),
]
