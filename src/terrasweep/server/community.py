"""Routes for the shared world's seasons, leaders and activity."""

from collections.abc import Callable
from typing import Final, TypeVar, cast, get_args

from sqlalchemy import Connection
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from terrasweep.errors import BadInputError, NotFoundError
from terrasweep.protocol.worlds import EARTH, Activity, Clearing, Period
from terrasweep.runtime.room import Room
from terrasweep.server.bodies import JsonResponse, optional_parameter
from terrasweep.server.limits import SLOW_READ, address_of
from terrasweep.server.services import services_of, visit
from terrasweep.storage.scores import latest_clearings, leaders
from terrasweep.storage.seasons import all_seasons

T = TypeVar("T")

_MOST_LEADERS: Final = 100
_MOST_CLEARINGS: Final = 20


async def _shared_read(request: Request, key: tuple[object, ...], query: Callable[[Connection], T]) -> T:
    """All who ask the same within a moment share one query, and only its first asker is charged."""
    services = services_of(request)

    def read() -> T:
        with services.database.reading() as connection:
            return query(connection)

    if key not in services.recent_reads:
        services.limiter.cells.spend(address_of(request), SLOW_READ)
    return await services.recent_reads.get(key, read)


def _check_shared(room: Room) -> None:
    if room.ledger.planet.season is None:
        raise NotFoundError("Only the shared world has leaders and activity. A seeded planet ranks nowhere.")


async def _seasons(request: Request) -> Response:
    async with services_of(request).rooms.visit(EARTH) as room:
        return JsonResponse(await _shared_read(request, ("seasons", room.ledger.planet.id), all_seasons))


async def _leaderboard(request: Request) -> Response:
    period, country_id = optional_parameter(request, "period", "season"), optional_parameter(request, "country", None)
    if period not in get_args(Period):
        raise BadInputError("The period must be season or today.")
    async with visit(request) as room:
        _check_shared(room)
    country = None if country_id is None else room.ledger.land.atlas.number_of(country_id)
    question = room.ledger.planet.id, cast(Period, period), country
    return JsonResponse(await _shared_read(request, question, lambda db: leaders(db, *question, _MOST_LEADERS)))


async def _activity(request: Request) -> Response:
    async with visit(request) as room:
        _check_shared(room)
    world_id, countries = room.ledger.planet.id, room.ledger.land.atlas.countries
    key = "clearings", world_id, room.ledger.cleared_count
    rows = await _shared_read(request, key, lambda db: latest_clearings(db, world_id, _MOST_CLEARINGS))
    cleared = [Clearing(countries[number].id, countries[number].name, at, leader) for number, at, leader in rows]
    return JsonResponse(Activity(room.audience.online, room.audience.sightings.latest(), cleared))


ROUTES = [
    Route("/api/worlds/{world}/leaderboard", _leaderboard),
    Route("/api/worlds/{world}/activity", _activity),
    Route("/api/seasons", _seasons),
]
