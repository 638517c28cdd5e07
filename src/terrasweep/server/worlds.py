"""Routes for worlds: making one, playing on it and reading its cells."""

import asyncio
import secrets
from typing import Annotated, Final

import msgspec
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from terrasweep.errors import BadInputError
from terrasweep.game.moves import Move
from terrasweep.server.bodies import JsonResponse, decode, read_body, whole_parameter
from terrasweep.server.identity import identify, required
from terrasweep.server.services import services_of
from terrasweep.world.generators import SEEDS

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
    services = services_of(request)
    world_id = await asyncio.to_thread(services.planets.create, player.id, seed, wanted.density)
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


async def _me(request: Request) -> Response:
    player = required(await identify(request))
    async with services_of(request).rooms.visit(request.path_params["world"]) as room:
        room.check_player(player.id)
        return JsonResponse(room.ledger.standing(player.id))


async def _cells(request: Request) -> Response:
    async with services_of(request).rooms.visit(request.path_params["world"]) as room:
        x, y, w, h = (whole_parameter(request, name) for name in "xywh")
        if max(w, h) > _LONGEST_WINDOW_SIDE:
            raise BadInputError(f"A window may be at most {_LONGEST_WINDOW_SIDE} cells wide and high, not {w}×{h}.")
        room.ledger.grid.cell(x, y)
        room.ledger.grid.check_window(y, w, h)
        codes = await room.ledger.read(lambda game: game.board.view(x, y, w, h).tobytes())
    return Response(codes, media_type="application/octet-stream", headers={"Cache-Control": "no-store"})


ROUTES = [
    Route("/api/worlds/{world}/moves", _move, methods=["POST"]),
    Route("/api/worlds/{world}/cells", _cells),
    Route("/api/worlds/{world}/me", _me),
    Route("/api/worlds/{world}", _summary),
    Route("/api/worlds", _create, methods=["POST"]),
]
