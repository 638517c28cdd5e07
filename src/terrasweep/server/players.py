"""Routes for players."""

import asyncio

import msgspec
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from terrasweep.game.names import choose_name
from terrasweep.server.bodies import JsonResponse, decode, read_body
from terrasweep.server.identity import cookie_token, identify, refuse_other_sites, set_cookie
from terrasweep.server.services import services_of
from terrasweep.storage.players import create_player


class _NewPlayer(msgspec.Struct, forbid_unknown_fields=True):
    name: str | None = None


_NEW_PLAYER = msgspec.json.Decoder(_NewPlayer)


async def _create(request: Request) -> Response:
    name = choose_name(decode(await read_body(request), _NEW_PLAYER).name)
    refuse_other_sites(request)  # The new cookie would replace the one that holds the visitor's planets.
    player, token = await asyncio.to_thread(create_player, services_of(request).database, name)
    response = JsonResponse({"id": player.id, "name": player.name, "token": token}, 201)
    set_cookie(request, response, token)
    return response


async def _visitor(request: Request) -> Response:
    """Private to the page: who is visiting, if anyone, and their planets."""
    player = await identify(request)
    planets = await asyncio.to_thread(services_of(request).planets.owned_by, player.id) if player else []
    response = JsonResponse({"player": player, "planets": planets})
    if player and (token := cookie_token(request)):
        set_cookie(request, response, token)
    return response


ROUTES = [Route("/api/players", _create, methods=["POST"]), Route("/page/visitor", _visitor)]
