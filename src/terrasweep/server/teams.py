"""Routes that found, join and leave a team."""

import asyncio
from typing import Final

import msgspec
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from terrasweep.game.names import choose_name
from terrasweep.protocol.players import Claim, NewName
from terrasweep.runtime import budget
from terrasweep.server.bodies import JsonResponse, decode, read_body
from terrasweep.server.identity import identify, required
from terrasweep.server.limits import address_of
from terrasweep.server.queries import read_quickly
from terrasweep.server.services import services_of
from terrasweep.storage.teams import found_team, join_team, leave_team, membership_of, team_called

_STORED_BYTES_A_TEAM: Final = 512

_NEW_NAME: Final = msgspec.json.Decoder(NewName)
_CLAIM: Final = msgspec.json.Decoder(Claim)


async def _admit(request: Request) -> str:
    """Returns the id of the player who asks for a change, and counts it against their address."""
    player = required(await identify(request))
    services_of(request).limiter.saves.spend(address_of(request))
    return player.id


async def _found(request: Request) -> Response:
    name, player_id = choose_name(decode(await read_body(request), _NEW_NAME).name), await _admit(request)
    budget.CURRENT.get().charge_stored(_STORED_BYTES_A_TEAM)
    return JsonResponse(await asyncio.to_thread(found_team, services_of(request).database, player_id, name), 201)


async def _join(request: Request) -> Response:
    code, player_id = decode(await read_body(request), _CLAIM).code, await _admit(request)
    database, team_id = services_of(request).database, request.path_params["team"]
    return JsonResponse(await asyncio.to_thread(join_team, database, player_id, team_id, code))


async def _team(request: Request) -> Response:
    team_id = request.path_params["team"]
    return JsonResponse(await read_quickly(request, lambda connection: team_called(connection, team_id)))


async def _own_team(request: Request) -> Response:
    if request.method == "DELETE":
        await asyncio.to_thread(leave_team, services_of(request).database, await _admit(request))
        return Response(status_code=204)
    player = required(await identify(request))
    return JsonResponse(await read_quickly(request, lambda connection: membership_of(connection, player.id)))


ROUTES = [
    Route("/api/teams", _found, methods=["POST"]),
    Route("/api/teams/{team}", _team),
    Route("/api/teams/{team}/join", _join, methods=["POST"]),
    Route("/api/players/me/team", _own_team, methods=["GET", "DELETE"]),
]
