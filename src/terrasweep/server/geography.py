"""Routes for what never changes about a map. Each address holds a hash of its content, so it can be kept for good."""

import asyncio
import gzip
from functools import lru_cache
from pathlib import PurePosixPath
from typing import Final

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from terrasweep.errors import NotFoundError
from terrasweep.grid import TileKey
from terrasweep.protocol.codec import encode_runs
from terrasweep.protocol.page import GeographyAddresses, OwnMap
from terrasweep.runtime.room import Room
from terrasweep.server.bodies import JsonResponse
from terrasweep.server.services import services_of
from terrasweep.server.tile_paths import TILE_INDEX, XY
from terrasweep.server.visits import visit
from terrasweep.tiles.districts import numbers_in_tile
from terrasweep.world.districts import DistrictMap
from terrasweep.world.geography import TAG_LENGTH, pack_address
from terrasweep.world.packs import Pack, PackName

_FOR_GOOD: Final = {"Cache-Control": "public, max-age=31536000, immutable", "X-Content-Type-Options": "nosniff"}
_MEDIA_TYPES: Final = {".jpg": "image/jpeg", ".json": "application/json", ".png": "image/png", ".webp": "image/webp"}
_DISTRICT_TILES: Final = [f"/geo/districts/{{tag}}/{tile}.bin" for tile in (XY, f"{{level:{TILE_INDEX}}}/{XY}")]
_NO_SUCH_FILE: Final = "This map has no such file."


def pack_of(request: Request, room: Room, name: PackName) -> Pack | None:
    """Labels and places are those of the served goals. A world that was saved with others has only the relief."""
    services = services_of(request)
    if name != "relief" and room.land.atlas.countries != services.planets.land.atlas.countries:
        return None
    return services.geography.pack(room.planet.land_key.mask_sha256, name)


async def _addresses(request: Request) -> Response:
    async with visit(request) as room:
        land = room.land
    relief, labels = (pack_address(pack_of(request, room, name)) for name in ("relief", "labels"))
    districts, has_towns = _address_of_districts(request, room), pack_of(request, room, "places") is not None
    own = OwnMap(land.title, land.credit, land.atlas.has_regions) if land.is_own else None
    return JsonResponse(GeographyAddresses(relief, labels, districts, len(room.district_map), has_towns, own))


def _address_of_districts(request: Request, room: Room) -> str | None:
    """Districts that are no longer the served ones are found through a world that was saved with them."""
    if not (sha256 := room.district_map.sha256):
        return None
    is_served = sha256 == services_of(request).planets.district_map.sha256
    return f"{'' if is_served else f'/page/worlds/{room.planet.id}'}/geo/districts/{sha256[:TAG_LENGTH]}/"


async def _entry(request: Request) -> Response:
    entry = request.path_params["entry"]
    try:
        return _for_good(entry, services_of(request).geography.by_tag[request.path_params["tag"]].read(entry))
    except KeyError:
        raise NotFoundError(_NO_SUCH_FILE) from None


async def _served_districts(request: Request) -> Response:
    return await _district_tile(request, services_of(request).planets.district_map)


async def _saved_districts(request: Request) -> Response:
    async with visit(request) as room:
        return await _district_tile(request, room.district_map)


async def _district_tile(request: Request, districts: DistrictMap) -> Response:
    path = request.path_params
    tile = TileKey(path.get("level", 0), path["x"], path["y"])
    if path["tag"] != (districts.sha256 or "")[:TAG_LENGTH] or not districts.land.grid.has_tile(tile):
        raise NotFoundError(_NO_SUCH_FILE)
    if tile.level == 0:  # It takes less time than the trip to a thread would.
        return _for_good("tile.gz", _encode_numbers(districts, tile))
    return _for_good("tile.gz", await asyncio.to_thread(_kept_numbers, districts, tile))


def _encode_numbers(districts: DistrictMap, tile: TileKey) -> bytes:
    return gzip.compress(encode_runs(numbers_in_tile(districts, tile)), compresslevel=3, mtime=0)


_kept_numbers: Final = lru_cache(maxsize=64)(_encode_numbers)
"""Everyone who looks at the teams' colours from afar needs the same few tiles."""


def _for_good(name: str, content: bytes) -> Response:
    encoding = {"Content-Encoding": "gzip"} if name.endswith(".gz") else {}
    media_type = _MEDIA_TYPES.get(PurePosixPath(name.removesuffix(".gz")).suffix, "application/octet-stream")
    return Response(content, headers=_FOR_GOOD | encoding, media_type=media_type)


ROUTES = [
    *(Route(path, _served_districts) for path in _DISTRICT_TILES),
    Route("/geo/{tag}/{entry:path}", _entry),
    Route("/page/worlds/{world}/geography", _addresses),
    *(Route("/page/worlds/{world}" + path, _saved_districts) for path in _DISTRICT_TILES),
]
