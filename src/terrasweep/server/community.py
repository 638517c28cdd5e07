"""Routes for the shared world's seasons, leaders and activity."""

import asyncio
from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import partial
from typing import Final, TypeVar, cast, get_args

from sqlalchemy import Connection
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from terrasweep.errors import BadInputError, NotFoundError, StorageError
from terrasweep.protocol.worlds import Activity, Clearing, Period, Sighting
from terrasweep.runtime.room import Room
from terrasweep.runtime.threads import RANKING
from terrasweep.server.bodies import JsonResponse, optional_parameter
from terrasweep.server.identity import identify, required
from terrasweep.server.services import charge_read, services_of
from terrasweep.server.visits import visit
from terrasweep.storage.activity import latest_clearings, latest_sightings
from terrasweep.storage.database import Database
from terrasweep.storage.scores import ALL_COUNTRIES, Leaderboard, leaders, rank_of
from terrasweep.storage.seasons import all_seasons

T = TypeVar("T")

_MOST_LEADERS: Final = 100
_CROWD: Final = 20
"""With fewer people there, each is told how things stand at that moment."""


def _run(database: Database, query: Callable[[Connection], T]) -> T:
    with database.reading() as connection:
        return query(connection)


async def read_quickly(request: Request, query: Callable[[Connection], T]) -> T:
    """Runs a query that looks up a few rows."""
    charge_read(request, 1)
    return await asyncio.to_thread(_run, services_of(request).database, query)


async def read_slowly(request: Request, query: Callable[[Connection], T], key: Hashable = None) -> T:
    """Runs a slow query. All who give the same `key` within a moment share it, and only the first is charged."""
    services = services_of(request)
    read = partial(_run, services.database, query)
    if key not in services.recent_reads:
        charge_read(request)
    return await (services.recent_reads.get(key, read) if key else RANKING.run(read))


def is_crowded(room: Room) -> bool:
    return max(room.audience.online, len(room.audience.viewers)) >= _CROWD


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
