"""Routes for digging a planet together: its invitation, joining by it, and its people."""

import asyncio

import msgspec
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from terrasweep.protocol.friends import Join
from terrasweep.runtime import budget
from terrasweep.server.bodies import JsonResponse, decode, read_body
from terrasweep.server.identity import identify, required
from terrasweep.server.limits import address_of
from terrasweep.server.services import charge_read, open_world, services_of
from terrasweep.storage.friends import invite, join, people_of, remove_guest, withdraw_invitation

_STORED_BYTES_A_GUEST = 512

_JOIN = msgspec.json.Decoder(Join)


async def _invites(request: Request) -> Response:
    player, services = required(await identify(request)), services_of(request)
    whose = services.database, request.path_params["world"], player.id
    if request.method == "DELETE":
        charge_read(request)
        await asyncio.to_thread(withdraw_invitation, *whose)
        return Response(status_code=204)
    services.limiter.saves.spend(address_of(request))
    return JsonResponse(await asyncio.to_thread(invite, *whose), 201)


async def _join(request: Request) -> Response:
    body, services, world_id = await read_body(request), services_of(request), request.path_params["world"]
    player, code = required(await identify(request)), decode(body, _JOIN).code
    services.limiter.saves.spend(address_of(request))
    quota = services.limiter.limits.planets_a_player
    await asyncio.to_thread(join, services.database, world_id, player.id, code, quota)
    budget.CURRENT.get().charge_stored(_STORED_BYTES_A_GUEST)
    await services.rooms.note_change_of_guests(world_id)
    async with services.rooms.visit(world_id) as room:
        return JsonResponse(room.summary)


async def _people(request: Request) -> Response:
    player = required(await identify(request))
    charge_read(request, 1)
    saved = await asyncio.to_thread(people_of, services_of(request).database, request.path_params["world"], player.id)
    async with open_world(request) as room:
        is_online, places = room.audience.is_online, room.audience.places
    people = [
        msgspec.structs.replace(each, is_online=is_online(each.id), cell=places.get(each.id)) for each in saved.people
    ]
    return JsonResponse(msgspec.structs.replace(saved, people=people))


async def _remove(request: Request) -> Response:
    player, services = required(await identify(request)), services_of(request)
    world_id, guest_id = request.path_params["world"], request.path_params["player"]
    charge_read(request)
    guest_id = player.id if guest_id == "me" else guest_id
    await asyncio.to_thread(remove_guest, services.database, world_id, guest_id, player.id)
    await services.rooms.note_change_of_guests(world_id)
    return Response(status_code=204)


ROUTES = [
    Route("/api/worlds/{world}/invites", _invites, methods=["POST", "DELETE"]),
    Route("/api/worlds/{world}/join", _join, methods=["POST"]),
    Route("/api/worlds/{world}/people", _people),
    Route("/api/worlds/{world}/people/{player}", _remove, methods=["DELETE"]),
]
