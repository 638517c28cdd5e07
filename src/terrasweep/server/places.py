"""Routes that find a place: by its name, or for a first visit by the browser's time zone."""

import asyncio
import threading
from functools import cache
from typing import Final
from weakref import WeakKeyDictionary

import msgspec
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from terrasweep.errors import BadInputError
from terrasweep.protocol.places import LONGEST_QUERY, Place
from terrasweep.runtime.room import Room
from terrasweep.server.bodies import JsonResponse, optional_parameter
from terrasweep.server.geography import pack_of
from terrasweep.server.services import charge_read
from terrasweep.server.visits import visit
from terrasweep.world.atlas import Atlas
from terrasweep.world.packs import Pack
from terrasweep.world.placefile import ANY_ZONE, HOMES, PlaceTables, unpack_xz
from terrasweep.world.places import PlaceIndex

_GREENWICH: Final = "Europe/London"
"""Stands in for UTC, and for any zone that has no town."""

_indexes: Final[WeakKeyDictionary[Pack | Atlas, PlaceIndex]] = WeakKeyDictionary()
_loading: Final = threading.Lock()


def _load(source: Pack | Atlas) -> PlaceIndex:
    """Earth's index takes a quarter of a second and 16 MB, so it waits for the first search, and is loaded once."""
    with _loading:
        if source not in _indexes:
            tables = PlaceTables.decode(source.read) if isinstance(source, Pack) else PlaceTables.of_countries(source)
            _indexes[source] = PlaceIndex(tables)
        return _indexes[source]


@cache
def _homes_in(pack: Pack) -> dict[str, list[Place]]:
    return msgspec.json.decode(unpack_xz(pack.read, HOMES), type=dict[str, list[Place]])


async def _search(request: Request) -> Response:
    async with visit(request) as room:
        source = pack_of(request, room, "places") or room.land.atlas
    if (query := optional_parameter(request, "q", None)) is None:
        raise BadInputError("The query must give q, the name to look for.")
    if len(query) > LONGEST_QUERY:
        raise BadInputError(f"A name to look for may have at most {LONGEST_QUERY} characters, not {len(query):,}.")
    charge_read(request, 1)
    index = _indexes.get(source) or await asyncio.to_thread(_load, source)
    return JsonResponse(index.search(query))


async def _undug_near(room: Room, towns: list[Place]) -> list[Place]:
    """Puts an undug district nearby in the place of each town whose own is begun."""
    found = await room.read(lambda game: game.district_table.undug_near(town.cell for town in towns))
    places = []
    for town, district in zip(towns, (room.district_map.district(each.id) for each in found), strict=False):
        is_own = district.number == room.district_map.number_at(town.cell)
        places.append(
            town if is_own else Place(district.name, "town", district.country, district.heart, district.province)
        )
    return places


async def _homes(request: Request) -> Response:
    """The towns to suggest, but for those whose district is cleared. Among rivals, each is a district with no dig."""
    async with visit(request) as room:
        zone, pack = optional_parameter(request, "zone", None), pack_of(request, room, "places")
        districts = room.district_map
        charge_read(request, 1)
        homes = _homes_in(pack) if pack else {}
        towns = homes.get(zone or "") or homes.get(ANY_ZONE) or homes.get(_GREENWICH, [])
        if room.rules.has_territory and (undug := await _undug_near(room, towns)):
            towns = undug
        elif len(districts):
            numbers = [districts.number_at(town.cell) for town in towns]
            are_cleared = await room.read(lambda game: game.districts.cleared[numbers])
            towns = [town for town, is_cleared in zip(towns, are_cleared, strict=True) if not is_cleared]
    return JsonResponse(towns)


ROUTES = [
    Route("/api/worlds/{world}/places", _search),
    Route("/page/worlds/{world}/homes", _homes),
]
