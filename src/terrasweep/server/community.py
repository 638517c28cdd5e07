"""Routes for the shared world's seasons, leaders and activity."""

from contextlib import suppress
from typing import Final, cast, get_args

from sqlalchemy import Connection
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from terrasweep.errors import BadInputError, NotFoundError, StorageError
from terrasweep.protocol.worlds import Activity, Clearing, Period, Sighting
from terrasweep.runtime.room import Room
from terrasweep.server.bodies import JsonResponse, optional_parameter
from terrasweep.server.identity import identify, required
from terrasweep.server.queries import is_crowded, read_slowly
from terrasweep.server.services import services_of
from terrasweep.server.visits import visit
from terrasweep.storage.activity import latest_clearings, latest_sightings
from terrasweep.storage.scores import ALL_COUNTRIES, Leaderboard, leaders, rank_of
from terrasweep.storage.seasons import all_seasons

_MOST_LEADERS: Final = 100


async def _ranked_room(request: Request) -> Room:
    async with visit(request) as room:
        if not room.rules.ranks_players:
            raise NotFoundError("Only the shared world has leaders and activity. A seeded planet ranks nowhere.")
        return room


async def _board_asked_for(request: Request) -> Leaderboard:
    period, country_id = optional_parameter(request, "period", "season"), optional_parameter(request, "country", None)
    if period not in get_args(Period):
        raise BadInputError("The period must be season or today.")
    room = await _ranked_room(request)
    country = ALL_COUNTRIES if country_id is None else room.land.atlas.number_of(country_id)
    return Leaderboard(room.planet.id, cast(Period, period), country)


async def _seasons(request: Request) -> Response:
    services = services_of(request)
    if (current := services.rooms.season_id) is None:
        with suppress(StorageError):  # If none can start, the past ones are still there to list.
            current = await services.rooms.find_season()
    return JsonResponse(await read_slowly(request, all_seasons, ("seasons", current)))


async def _leaderboard(request: Request) -> Response:
    board = await _board_asked_for(request)
    return JsonResponse(await read_slowly(request, lambda connection: leaders(connection, board, _MOST_LEADERS), board))


async def _rank(request: Request) -> Response:
    player, board = required(await identify(request)), await _board_asked_for(request)
    return JsonResponse(await read_slowly(request, lambda connection: rank_of(connection, board, player.id)))


async def _activity(request: Request) -> Response:
    room = await _ranked_room(request)
    world_id, countries, online = room.planet.id, room.land.atlas.countries, room.audience.online

    def query(connection: Connection) -> tuple[list[Sighting], list[Clearing]]:
        cleared = [
            Clearing(countries[number].id, countries[number].name, cleared_at, leader, leader_id)
            for number, cleared_at, leader, leader_id in latest_clearings(connection, world_id)
        ]
        return latest_sightings(connection, world_id), cleared

    key = ("activity", world_id, room.cleared_count) if is_crowded(room) else None
    return JsonResponse(Activity(online, *await read_slowly(request, query, key)))


ROUTES = [
    Route("/api/worlds/{world}/leaderboard", _leaderboard),
    Route("/api/worlds/{world}/rank", _rank),
    Route("/api/worlds/{world}/activity", _activity),
    Route("/api/seasons", _seasons),
]
