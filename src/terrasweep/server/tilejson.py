"""The route that describes a world's Web Mercator tiles."""

import asyncio
import html
import math
from typing import Final

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from terrasweep.grid import Grid
from terrasweep.protocol.tilejson import TileJson
from terrasweep.server.bodies import JsonResponse
from terrasweep.server.origin import origin_of
from terrasweep.server.visits import visit
from terrasweep.tiles.mercator import LAST_LATITUDE, SIDE, cell_pixels, last_zoom
from terrasweep.world.land import LandMask

_NATURAL_EARTH: Final = 'Made with <a href="https://www.naturalearthdata.com/">Natural Earth</a>'


def _in_mercator(latitude: float) -> float:
    return min(max(latitude, -LAST_LATITUDE), LAST_LATITUDE)


def _bounds(grid: Grid) -> tuple[float, ...]:
    """TileJSON's bounds may not cross the date line, so those of a grid that does go all the way round."""
    box = grid.placement
    west, east = (box.west, box.east) if box.east <= 180 else (-180, 180)
    return west, _in_mercator(box.south), east, _in_mercator(box.north)


def _centre(land: LandMask) -> tuple[float, float, int]:
    box, grid = land.box, land.grid
    longitude, latitude = grid.to_degrees(box.x + box.w / 2, box.y + box.h / 2)
    zoom = math.floor(math.log2(SIDE / (max(box.w, box.h) * cell_pixels(grid, 0))))
    return longitude, _in_mercator(latitude), min(max(zoom, 0), last_zoom(grid))


def _attribution(land: LandMask) -> str:
    """Clients take it for HTML. Countries come only from Natural Earth."""
    has_countries = land.atlas.countries and not land.atlas.has_regions
    credits = ["Terrasweep", html.escape(land.credit), _NATURAL_EARTH if has_countries else ""]
    return " | ".join(filter(None, credits))


async def _describe(request: Request) -> Response:
    async with visit(request) as room:
        land = room.land
    world_id = request.path_params["world"]
    return JsonResponse(
        TileJson(
            tilejson="3.0.0",
            name=land.title or f"Terrasweep {world_id}",
            attribution=_attribution(land),
            scheme="xyz",
            tiles=[f"{origin_of(request)}/xyz/{world_id}/{{z}}/{{x}}/{{y}}.png"],
            minzoom=0,
            maxzoom=last_zoom(land.grid),
            bounds=_bounds(land.grid),
            center=await asyncio.to_thread(_centre, land),
        )
    )


ROUTES = [Route("/xyz/{world}/tilejson.json", _describe)]
