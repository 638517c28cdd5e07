"""Routes for crews and their knots. The one under `/page` is private to the page."""

from typing import Final

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from terrasweep import clock
from terrasweep.game.game import Game
from terrasweep.protocol.crews import CrewPage, DistrictKnots
from terrasweep.server.bodies import GZIP, JsonResponse, cell_in_query
from terrasweep.server.services import charge_read
from terrasweep.server.visits import visit

_MOST_KNOTS: Final = 50


async def _knots(request: Request) -> Response:
    async with visit(request) as room:
        cell = cell_in_query(request, room.grid)
        charge_read(request, 1)
        return JsonResponse(await room.read(lambda game: game.crews.knots_near(cell, _MOST_KNOTS)))


def _page_of(game: Game) -> CrewPage:
    knots = [DistrictKnots(number, list(cells)) for number, cells in game.crews.knots.items()]
    return CrewPage(game.crews.report(clock.now()), knots)


async def _page(request: Request) -> Response:
    async with visit(request) as room:
        charge_read(request, 1)
        return JsonResponse(await room.read(_page_of))


ROUTES = [
    Route("/api/worlds/{world}/knots", _knots),
    Route("/page/worlds/{world}/crews", _page, middleware=GZIP),
]
