"""Routes for classic games. Those under /page are the instant game's, and private."""

from collections.abc import Coroutine
from typing import Final, TypeVar, cast, get_args

import msgspec
from starlette.requests import HTTPConnection, Request
from starlette.responses import Response
from starlette.routing import Route

from terrasweep.classic.game import Game
from terrasweep.classic.rules import RULES, check_setup
from terrasweep.errors import BadInputError
from terrasweep.grid import Cell
from terrasweep.protocol.classic import ClassicGame, FirstCell, GameMove, Log, Mode, Setup, Ticket
from terrasweep.protocol.players import Player
from terrasweep.runtime.rates import Allowance
from terrasweep.runtime.threads import RANKING
from terrasweep.server.bodies import (
    MOST_BODY_BYTES,
    JsonResponse,
    decode,
    optional_parameter,
    read_body,
    whole_parameter,
)
from terrasweep.server.identity import identify, in_order_of_arrival, required, viewer_of
from terrasweep.server.limits import address_of
from terrasweep.server.services import charge_read, services_of
from terrasweep.storage.records import best_records

T = TypeVar("T")

_MOST_LOG_BYTES: Final = 640 << 10

MOVE: Final = msgspec.json.Decoder(GameMove)
_SETUP: Final = msgspec.json.Decoder(Setup)
_FIRST_CELL: Final = msgspec.json.Decoder(FirstCell)
_LOG: Final = msgspec.json.Decoder(Log)


def play(
    connection: HTTPConnection, player: Player, move: GameMove, refusal: Exception | None = None
) -> Coroutine[None, None, ClassicGame]:
    services = services_of(connection)
    refusal = refusal or services.limiter.spend_move(player.id, address_of(connection))
    return services.games.play(connection.path_params["game"], player.id, move, allowance_of(connection), refusal)


def allowance_of(connection: HTTPConnection) -> Allowance:
    return Allowance(services_of(connection).limiter.solving, address_of(connection))


async def sent_by_player(
    request: Request, decoder: msgspec.json.Decoder[T], most_bytes: int = MOST_BODY_BYTES
) -> tuple[Player, T]:
    body = await read_body(request, most_bytes)
    player = required(await identify(request))
    services_of(request).limiter.traffic.spend(address_of(request), 1 + len(body) // 4096)
    return player, decode(body, decoder)


async def _create(request: Request, mode: Mode) -> Game:
    services, (player, setup) = services_of(request), await sent_by_player(request, _SETUP)
    services.limiter.games.spend(address_of(request))
    return await services.games.create(player.id, mode, setup)


async def _create_ranked(request: Request) -> Response:
    return JsonResponse((await _create(request, "ranked")).shown(), 201)


async def _create_instant(request: Request) -> Response:
    game = await _create(request, "instant")
    return JsonResponse(Ticket(game.id, game.seed.hex()), 201)


async def _game(request: Request) -> Response:
    services = services_of(request)
    services.limiter.traffic.spend(address_of(request))
    return JsonResponse(await services.games.shown(request.path_params["game"], await viewer_of(request)))


async def _move(request: Request) -> Response:
    body = await read_body(request)
    async with in_order_of_arrival(request):
        game = play(request, required(await identify(request)), decode(body, MOVE))
    return JsonResponse(await game)


async def _start(request: Request) -> Response:
    player, first = await sent_by_player(request, _FIRST_CELL)
    await services_of(request).games.start(request.path_params["game"], player.id, Cell(first.x, first.y))
    return JsonResponse({})


async def _log(request: Request) -> Response:
    games, (player, log) = services_of(request).games, await sent_by_player(request, _LOG, _MOST_LOG_BYTES)
    return JsonResponse(await games.take_log(request.path_params["game"], player.id, log, allowance_of(request)))


async def _replay(request: Request) -> Response:
    charge_read(request)
    return JsonResponse(await services_of(request).games.replay(request.path_params["game"], await viewer_of(request)))


async def _leaderboard(request: Request) -> Response:
    no_guess, mode = optional_parameter(request, "no_guess", "false"), optional_parameter(request, "mode", "ranked")
    if no_guess not in ("true", "false"):
        raise BadInputError("The query must give no_guess as true or false.")
    if mode not in get_args(Mode):
        raise BadInputError("The mode must be ranked or instant.")
    width, height, mines = (whole_parameter(request, name) for name in ("width", "height", "mines"))
    check_setup(setup := Setup(width, height, mines, no_guess == "true"))
    charge_read(request, 1)
    return JsonResponse(await RANKING.run(best_records, services_of(request).database, cast(Mode, mode), setup))


async def _rules(_request: Request) -> Response:
    return JsonResponse(RULES)


ROUTES = [
    Route("/api/games/{game}/moves", _move, methods=["POST"]),
    Route("/api/games/{game}", _game),
    Route("/api/games", _create_ranked, methods=["POST"]),
    Route("/api/leaderboard", _leaderboard),
    Route("/page/instant-games", _create_instant, methods=["POST"]),
    Route("/page/instant-games/{game}/start", _start, methods=["POST"]),
    Route("/page/instant-games/{game}/log", _log, methods=["POST"]),
    Route("/page/games/{game}/replay", _replay),
    Route("/page/classic-rules", _rules),
]
