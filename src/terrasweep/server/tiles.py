"""Routes for tiles."""

from typing import Final

from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from terrasweep.errors import NotFoundError
from terrasweep.grid import TileKey
from terrasweep.runtime.tiles import Encoding
from terrasweep.server.limits import address_of
from terrasweep.server.services import open_world, services_of
from terrasweep.server.tile_paths import TILE_INDEX, XY
from terrasweep.tiles.mercator import XyzTile

_PNG, _BYTES = b"image/png", b"application/octet-stream"
_MEDIA_TYPES: Final = {"png": _PNG, "xyz": _PNG, "close": _BYTES, "progress": _BYTES}


class _TileEndpoint:
    """Serves tiles as plain ASGI. A cached tile is so little work that a request and a response object would show."""

    def __init__(self, encoding: Encoding) -> None:
        self._encoding = encoding

    async def __call__(self, scope: Scope, _receive: Receive, send: Send) -> None:
        services, path = services_of(scope), scope["path_params"]
        if self._encoding == "png" and path.get("level") == 0:
            raise NotFoundError("Overview levels start at 1.")
        x, y = path["x"], path["y"]
        key = XyzTile(path["z"], x, y) if self._encoding == "xyz" else TileKey(path.get("level", 0), x, y)

        def charge() -> None:
            services.limiter.tiles.spend(address_of(scope))

        room = services.rooms.glance_at(path["world"])
        if not (tile := room and services.tiles.get_at_once(room, key, self._encoding, charge)):
            async with open_world(scope) as room:
                tile = await services.tiles.get(room, key, self._encoding, charge)
        etag = tile.etag.encode()
        headers = [(b"etag", etag), (b"cache-control", b"no-cache")]
        if any(name == b"if-none-match" and (etag in held or held == b"*") for name, held in scope["headers"]):
            status, body = 304, b""
        else:
            status, body = 200, tile.body
            headers += (b"content-type", _MEDIA_TYPES[self._encoding]), (b"content-length", b"%d" % len(body))
        await send({"type": "http.response.start", "status": status, "headers": headers})
        await send({"type": "http.response.body", "body": body})


def _route(path: str, encoding: Encoding) -> Route:
    return Route(f"/tiles/{{world}}/{path}", _TileEndpoint(encoding), methods=["GET"])


ROUTES = [
    _route(f"overview/{{level:{TILE_INDEX}}}/{XY}.png", "png"),
    _route(f"mid/{XY}.png", "png"),
    _route(f"close/{XY}.bin", "close"),
    Route(f"/xyz/{{world}}/{{z:{TILE_INDEX}}}/{XY}.png", _TileEndpoint("xyz"), methods=["GET"]),
    Route(
        f"/page/worlds/{{world}}/progress/{{level:{TILE_INDEX}}}/{XY}.bin", _TileEndpoint("progress"), methods=["GET"]
    ),
]
