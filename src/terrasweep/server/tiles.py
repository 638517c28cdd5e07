"""Routes for tiles."""

from typing import Final

from starlette.convertors import IntegerConvertor, register_url_convertor
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from terrasweep.errors import NotFoundError
from terrasweep.grid import TileKey
from terrasweep.runtime.tiles import Encoding
from terrasweep.server.services import services_of

_MEDIA_TYPES: Final = {"png": "image/png", "close": "application/octet-stream"}


class _TileIndex(IntegerConvertor):
    regex = "[0-9]{1,6}"  # Python refuses to parse a number with thousands of digits.


register_url_convertor("tile_index", _TileIndex())


async def _overview(request: Request) -> Response:
    if request.path_params["level"] == 0:
        raise NotFoundError("Overview levels start at 1.")
    return await _tile(request, request.path_params["level"], "png")


async def _mid(request: Request) -> Response:
    return await _tile(request, 0, "png")


async def _close(request: Request) -> Response:
    return await _tile(request, 0, "close")


async def _tile(request: Request, level: int, encoding: Encoding) -> Response:
    services, path = services_of(request), request.path_params
    async with services.rooms.visit(path["world"]) as room:
        tile = await services.tiles.get(room.ledger, TileKey(level, path["x"], path["y"]), encoding)
    headers = {"ETag": tile.etag, "Cache-Control": "no-cache"}
    held = request.headers.get("if-none-match")
    if held is not None and (tile.etag in held or held == "*"):
        return Response(status_code=304, headers=headers)
    return Response(tile.body, headers=headers, media_type=_MEDIA_TYPES[encoding])


ROUTES = [
    Route("/tiles/{world}/overview/{level:tile_index}/{x:tile_index}/{y:tile_index}.png", _overview),
    Route("/tiles/{world}/mid/{x:tile_index}/{y:tile_index}.png", _mid),
    Route("/tiles/{world}/close/{x:tile_index}/{y:tile_index}.bin", _close),
]
