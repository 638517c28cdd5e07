"""Routes for what never changes about a map. Each address holds a hash of its content, so it can be kept for good."""

from pathlib import PurePosixPath
from typing import Final

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from terrasweep.errors import NotFoundError
from terrasweep.protocol.page import GeographyAddresses
from terrasweep.server.bodies import JsonResponse
from terrasweep.server.services import services_of, visit

_FOR_GOOD: Final = {"Cache-Control": "public, max-age=31536000, immutable", "X-Content-Type-Options": "nosniff"}
_MEDIA_TYPES: Final = {".jpg": "image/jpeg", ".json": "application/json", ".png": "image/png", ".webp": "image/webp"}
_BYTES: Final = "application/octet-stream"


async def _addresses(request: Request) -> Response:
    async with visit(request) as room:
        geography, mask = services_of(request).geography, room.planet.land_key.mask_sha256
    relief, labels = (geography.address_of(mask, name) for name in ("relief", "labels"))
    return JsonResponse(GeographyAddresses(relief, labels, None, geography.pack(mask, "places") is not None))


async def _entry(request: Request) -> Response:
    entry = request.path_params["entry"]
    try:
        content = services_of(request).geography.by_tag[request.path_params["tag"]].read(entry)
    except KeyError:
        raise NotFoundError("This map has no such file.") from None
    encoding = {"Content-Encoding": "gzip"} if entry.endswith(".gz") else {}
    media_type = _MEDIA_TYPES.get(PurePosixPath(entry.removesuffix(".gz")).suffix, _BYTES)
    return Response(content, headers=_FOR_GOOD | encoding, media_type=media_type)


ROUTES = [
    Route("/geo/{tag}/{entry:path}", _entry),
    Route("/page/worlds/{world}/geography", _addresses),
]
