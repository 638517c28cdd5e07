"""Routes for worlds: making one, playing on it and reading its cells."""

import asyncio
import re
import secrets
from typing import Annotated, Final

import msgspec
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from terrasweep.errors import BadInputError
from terrasweep.game.moves import Move
from terrasweep.server.bodies import JsonResponse, decode, read_body
from terrasweep.server.identity import identify, required
from terrasweep.server.services import services_of
from terrasweep.world.generators import DEFAULT_DENSITY, SEEDS

_HIGHEST_DENSITY: Final = 0.9
_LONGEST_WINDOW_SIDE: Final = 1024


class _NewWorld(msgspec.Struct, forbid_unknown_fields=True):
    seed: Annotated[int, msgspec.Meta(ge=0, lt=SEEDS)] | None = None
    density: Annotated[float, msgspec.Meta(ge=0, le=_HIGHEST_DENSITY)] | None = None


_NEW_WORLD = msgspec.json.Decoder(_NewWorld)
_MOVE = msgspec.json.Decoder(Move)


async def _create(request: Request) -> Response:
    body = await read_body(request)
    player = required(await identify(request))
    wanted = decode(body, _NEW_WORLD)
    seed = secrets.randbelow(SEEDS) if wanted.seed is None else wanted.seed
    density = DEFAULT_DENSITY if wanted.density is None else wanted.density
    services = services_of(request)
    world_id = await asyncio.to_thread(services.planets.create, player.id, seed, density)
    async with services.rooms.visit(world_id) as room:
        return JsonResponse(room.ledger.summary, 201)


async def _summary(request: Request) -> Response:
    async with services_of(request).rooms.visit(request.path_params["world"]) as room:
        return JsonResponse(room.ledger.summary)


async def _move(request: Request) -> Response:
    body = await read_body(request)
    player = required(await identify(request))
    async with services_of(request).rooms.visit(request.path_params["world"]) as room:
        return JsonResponse(await room.play(player.id, decode(body, _MOVE)))


async def _cells(request: Request) -> Response:
    async with services_of(request).rooms.visit(request.path_params["world"]) as room:
        x, y, w, h = (_whole_parameter(request, name) for name in "xywh")
        if max(w, h) > _LONGEST_WINDOW_SIDE:
            raise BadInputError(f"A window may be at most {_LONGEST_WINDOW_SIDE} cells wide and high, not {w}×{h}.")
        room.ledger.grid.cell(x, y)
        room.ledger.grid.check_window(y, w, h)
        codes = await room.ledger.read(lambda board: board.view(x, y, w, h).tobytes())
    return Response(codes, media_type="application/octet-stream", headers={"Cache-Control": "no-store"})


def _whole_parameter(request: Request, name: str) -> int:
    values = request.query_params.getlist(name)
    if len(values) != 1 or not re.fullmatch(r"-?[0-9]{1,9}", values[0]):
        raise BadInputError(f"The query must give {name} once, as a whole number of at most nine digits.")
    return int(values[0])


ROUTES = [
    Route("/api/worlds/{world}/moves", _move, methods=["POST"]),
    Route("/api/worlds/{world}/cells", _cells),
    Route("/api/worlds/{world}", _summary),
    Route("/api/worlds", _create, methods=["POST"]),
]
