"""Routes for worlds: making one, playing on it and reading its cells."""

import asyncio
import math
import secrets
from typing import Final

import msgspec
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from terrasweep.errors import BadInputError
from terrasweep.grid import CHUNK
from terrasweep.protocol.play import Move
from terrasweep.protocol.worlds import NewWorld
from terrasweep.runtime import budget
from terrasweep.runtime.threads import MAKING
from terrasweep.server.bodies import JsonResponse, decode, read_body, whole_parameter
from terrasweep.server.identity import identify, in_order_of_arrival, required
from terrasweep.server.limits import address_of
from terrasweep.server.operator import carry_out
from terrasweep.server.services import charge_read, services_of
from terrasweep.server.visits import visit
from terrasweep.storage.deletions import delete_planet
from terrasweep.world.generators import SEEDS

_LONGEST_WINDOW_SIDE: Final = 1024
_STORED_BYTES_A_PLANET: Final = 4096

_NEW_WORLD = msgspec.json.Decoder(NewWorld)
_MOVE = msgspec.json.Decoder(Move)


async def _create(request: Request) -> Response:
    body = await read_body(request)
    player = required(await identify(request))
    wanted = decode(body, _NEW_WORLD)
    seed = secrets.randbelow(SEEDS) if wanted.seed is None else wanted.seed
    services = services_of(request)
    services.limiter.saves.spend(address_of(request))
    payer, quota = budget.CURRENT.get(), services.limiter.limits.planets_a_player
    payer.spend_stored(_STORED_BYTES_A_PLANET)
    async with payer.slow_work():
        world_id = await MAKING.run(services.planets.create, player.id, seed, wanted.density, quota)
        services.limiter.welcome_planet(player.id, address_of(request))
        async with services.rooms.visit(world_id) as room:
            return JsonResponse(room.summary, 201)


async def _delete(request: Request) -> Response:
    player, services = required(await identify(request)), services_of(request)
    charge_read(request)
    marked = await asyncio.to_thread(delete_planet, services.database, request.path_params["world"], player.id)
    await carry_out(services, marked)
    return Response(status_code=204)


async def _world(request: Request) -> Response:
    if request.method == "DELETE":
        return await _delete(request)
    async with visit(request) as room:
        return JsonResponse(room.summary)


async def _move(request: Request) -> Response:
    body, services = await read_body(request), services_of(request)
    async with in_order_of_arrival(request):
        player = required(await identify(request))
        refusal = services.limiter.spend_move(player.id, address_of(request))
        # Only the world can tell a repeat, so no limit refuses to load it.
        async with services.rooms.visit(request.path_params["world"], is_read=False) as room:
            await room.look_up(player.id)
            answer = room.play(player, decode(body, _MOVE), refusal)
    return JsonResponse(await answer)


async def _me(request: Request) -> Response:
    player = required(await identify(request))
    async with visit(request) as room:
        await room.look_up(player.id)
        return JsonResponse(await room.standing(player.id))


async def _cells(request: Request) -> Response:
    async with visit(request) as room:
        x, y, w, h = (whole_parameter(request, name) for name in "xywh")
        if max(w, h) > _LONGEST_WINDOW_SIDE:
            raise BadInputError(f"A window may be at most {_LONGEST_WINDOW_SIDE} cells wide and high, not {w}×{h}.")
        room.grid.cell(x, y)
        room.grid.check_window(y, w, h)
        charge_read(request, math.ceil(w * h / CHUNK**2))
        codes = await room.read(lambda game: game.board.view(x, y, w, h).tobytes())
    return Response(codes, media_type="application/octet-stream", headers={"Cache-Control": "no-store"})


ROUTES = [
    Route("/api/worlds/{world}/moves", _move, methods=["POST"]),
    Route("/api/worlds/{world}/cells", _cells),
    Route("/api/worlds/{world}/me", _me),
    Route("/api/worlds/{world}", _world, methods=["GET", "DELETE"]),
    Route("/api/worlds", _create, methods=["POST"]),
]
