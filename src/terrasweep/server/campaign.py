"""The page's route for a world's campaign: the order in which its districts fell, and its figures."""

import math
from functools import partial
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from terrasweep.errors import NotFoundError
from terrasweep.game.game import Game
from terrasweep.protocol.campaign import Campaign, ClearedCountry, CrewFigures
from terrasweep.server.bodies import GZIP, JsonResponse
from terrasweep.server.services import charge_read, services_of
from terrasweep.server.visits import visit
from terrasweep.storage.planets import PlanetStore
from terrasweep.storage.territory import best_teams
from terrasweep.storage.world_rows import world_row
from terrasweep.world.districts import DistrictMap

_DAY_SECONDS: Final = 24 * 3600


class _Present(NamedTuple):
    """What the campaign needs of the game in memory."""

    cleared: NDArray[np.intp]
    crews: CrewFigures | None
    finished_at: float | None


def _present_of(game: Game) -> _Present:
    state = game.crews.state
    figures = CrewFigures(state.level, state.opened, state.untied) if game.crews.exist else None
    return _Present(game.districts.cleared.nonzero()[0], figures, state.finished_at)


def _cleared_countries(districts: DistrictMap, order: NDArray[np.intp]) -> list[ClearedCountry]:
    turns = np.full(len(districts) + 1, len(order))  # A district that is left comes after them all.
    turns[order] = np.arange(len(order))
    countries = districts.land.atlas.countries
    last_turns = np.full(max(countries, default=0) + 1, -1)
    np.maximum.at(last_turns, districts.countries[1:], turns[1:])
    rows = (ClearedCountry(country.id, last_turns.item(number)) for number, country in countries.items())
    return sorted((row for row in rows if 0 <= row.turn < len(order)), key=lambda row: row.turn)


def _read_campaign(store: PlanetStore, world_id: str, districts: DistrictMap, present: _Present) -> Campaign:
    with store.database.reading() as connection:
        world, best = world_row(connection, world_id), best_teams(connection, world_id, 1)
    saved = np.array(store.clearing_order(world_id), np.intp)
    # The save may be a commit ahead. It lacks what was dug before the world had districts, until the next move.
    order = np.concatenate((present.cleared[~np.isin(present.cleared, saved)], saved[np.isin(saved, present.cleared)]))
    first, last = (districts.name_of(order[turn]) if len(order) else None for turn in (0, -1))
    days = max(math.ceil(((present.finished_at or world.played_at) - world.created_at) / _DAY_SECONDS), 1)
    countries, best_team = _cleared_countries(districts, order), best[0].name if best else None
    return Campaign(order.tolist(), first, last, countries, days, present.crews, best_team)


async def _campaign(request: Request) -> Response:
    services = services_of(request)
    async with visit(request) as room:
        world_id, districts = room.planet.id, room.district_map
        if not len(districts):
            raise NotFoundError("This world's map has no districts.")
        charge_read(request)
        present = await room.read(_present_of)
    read = partial(_read_campaign, services.planets, world_id, districts, present)
    # All who watch the last district fall ask at once, and share one reading.
    return JsonResponse(await services.recent_reads.get(("campaign", world_id, len(present.cleared)), read))


ROUTES = [Route("/page/worlds/{world}/campaign", _campaign, middleware=GZIP)]
