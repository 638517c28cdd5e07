"""Routes for players. Nobody signs up: a player is a token, and a code carries it to another device."""

import asyncio

import msgspec
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from terrasweep.game.names import choose_name
from terrasweep.protocol.page import Handover, Visitor
from terrasweep.protocol.players import Claim, NewName, NewPlayer, Player, SignedIn
from terrasweep.runtime import budget
from terrasweep.server.bodies import JsonResponse, decode, read_body
from terrasweep.server.identity import clear_cookie, cookie_token, identify, refuse_other_sites, required, set_cookie
from terrasweep.server.limits import address_of
from terrasweep.server.operator import carry_out
from terrasweep.server.services import services_of
from terrasweep.storage.careers import career_of
from terrasweep.storage.deletions import delete_player
from terrasweep.storage.friends import planets_joined_by
from terrasweep.storage.players import (
    claim_transfer,
    create_player,
    is_known,
    player_of_code,
    rename_self,
    start_transfer,
)

_STORED_BYTES_A_SIGN_IN = 1024

_NEW_PLAYER = msgspec.json.Decoder(NewPlayer)
_NEW_NAME = msgspec.json.Decoder(NewName)
_CLAIM = msgspec.json.Decoder(Claim)


def _allow_sign_in(request: Request) -> None:
    refuse_other_sites(request)  # The new cookie would replace the one that holds the visitor's planets.
    services_of(request).limiter.players.spend(address_of(request))
    budget.CURRENT.get().charge_stored(_STORED_BYTES_A_SIGN_IN)


def _signed_in(request: Request, player: SignedIn) -> Response:
    response = JsonResponse(player, 201)
    set_cookie(request, response, player.token)
    return response


async def _create(request: Request) -> Response:
    name = choose_name(decode(await read_body(request), _NEW_PLAYER).name)
    _allow_sign_in(request)
    services = services_of(request)
    player = await asyncio.to_thread(create_player, services.database, name)
    services.limiter.welcome(player.id, address_of(request))
    return _signed_in(request, player)


async def _claim(request: Request) -> Response:
    code = decode(await read_body(request), _CLAIM).code
    _allow_sign_in(request)
    return _signed_in(request, await asyncio.to_thread(claim_transfer, services_of(request).database, code))


async def _handover(request: Request) -> Response:
    """Tells the page what a code would do, and leaves it unused. A wrong one counts as a try at a code."""
    code, services = decode(await read_body(request), _CLAIM).code, services_of(request)
    refuse_other_sites(request)
    services.limiter.players.spend(address_of(request))
    visitor, mask = await identify(request), services.planets.mask_sha256

    def read() -> Handover:
        with services.database.reading() as connection:
            arriving = career_of(connection, player_of_code(connection, code), mask)
            return Handover(arriving, career_of(connection, visitor, mask) if visitor else None)

    handover = await asyncio.to_thread(read)
    services.limiter.players.charge(address_of(request), -1)
    return JsonResponse(handover)


async def _me(request: Request) -> Response:
    body, services = await read_body(request), services_of(request)
    player = required(await identify(request))
    if request.method == "DELETE":
        return await _delete(request, player)
    if request.method == "PATCH":
        player = Player(player.id, choose_name(decode(body, _NEW_NAME).name))
        services.limiter.saves.spend(address_of(request))
        await asyncio.to_thread(rename_self, services.database, player.id, player.name)
    return JsonResponse(player)


async def _delete(request: Request, player: Player) -> Response:
    services, response = services_of(request), Response(status_code=204)
    await carry_out(services, await asyncio.to_thread(delete_player, services.database, player.id))
    # A bearer token can name another player than the cookie does, and the cookie is that one's only key.
    if (token := cookie_token(request)) and not await asyncio.to_thread(is_known, services.database, token):
        clear_cookie(request, response)
    return response


async def _transfer(request: Request) -> Response:
    player, services = required(await identify(request)), services_of(request)
    services.limiter.saves.spend(address_of(request))
    return JsonResponse(await asyncio.to_thread(start_transfer, services.database, player.id), 201)


async def _visitor(request: Request) -> Response:
    """Tells the page who is visiting, if anyone, and their own planets, and those where they are a guest."""
    player, store = await identify(request), services_of(request).planets

    def read(player_id: str) -> Visitor:
        return Visitor(player, store.owned_by(player_id), planets_joined_by(store.database, player_id))

    response = JsonResponse(await asyncio.to_thread(read, player.id) if player else Visitor(None, [], []))
    if player and (token := cookie_token(request)):
        set_cookie(request, response, token)
    return response


ROUTES = [
    Route("/api/players", _create, methods=["POST"]),
    Route("/api/players/me", _me, methods=["GET", "PATCH", "DELETE"]),
    Route("/api/players/me/transfer", _transfer, methods=["POST"]),
    Route("/api/players/claim", _claim, methods=["POST"]),
    Route("/page/visitor", _visitor),
    Route("/page/handover", _handover, methods=["POST"]),
]
