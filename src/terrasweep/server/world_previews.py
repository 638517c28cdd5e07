"""The previews of links to a planet, to the shared Earth, or to a place on either."""

import asyncio
import re
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from functools import partial
from typing import Final, NamedTuple

import numpy as np
from starlette.requests import Request

from terrasweep.codes import HIDDEN, WATER
from terrasweep.errors import BadInputError
from terrasweep.grid import Cell, Grid
from terrasweep.previews.framing import CAPTION_TOP, CLOSE_ZOOM, WIDTH, Caption, Frame, Progress, Scenery
from terrasweep.protocol.districts import DistrictRow
from terrasweep.protocol.worlds import EARTH, CountryRow
from terrasweep.runtime.room import Room
from terrasweep.server.geography import pack_of
from terrasweep.server.previews import Preview, counted, draw_map, joined
from terrasweep.server.queries import read_slowly
from terrasweep.server.services import charge_read, services_of
from terrasweep.storage.seasons import open_season
from terrasweep.storage.territory import colours_of
from terrasweep.world.districts import NO_DISTRICT, DistrictMap
from terrasweep.world.land import LandMask

_VIEW: Final = re.compile("/".join([r"(-?[0-9]{1,3}(?:\.[0-9]{1,20})?)"] * 3))
_CLEARED: Final = "cleared"
_LAST_LATITUDE: Final = 89.999
_NUMBERS_FROM_ZOOM: Final = 8
_DISTRICT_FROM_ZOOM: Final = 2
_WIDEST_PLACE: Final = 1 / 3
"""A view of more than this share of the planet's width is of no one place."""


class _Place(NamedTuple):
    """A district, which may lie in a country of another name, or else a country."""

    name: str
    country: str = ""
    district: int = NO_DISTRICT

    def __str__(self) -> str:
        return joined(self.name, self.country, by=", ")


class _Host(NamedTuple):
    """A world, as a preview speaks of it."""

    name: str
    headline: str
    call: str
    motto: str
    season: str = ""


def scenery_of(request: Request, room: Room | None = None) -> Scenery:
    """A world's map, or else the one that is served."""
    if room:
        return Scenery(room.land, room.district_map, pack_of(request, room, "relief"), pack_of(request, room, "labels"))
    planets, pack = services_of(request).planets, services_of(request).geography.pack
    relief, labels = pack(planets.mask_sha256, "relief"), pack(planets.mask_sha256, "labels")
    return Scenery(planets.land, planets.district_map, relief, labels)


async def find_world(request: Request, query: Mapping[str, str]) -> Preview:
    world_id, at = query.get("world"), query.get("at")
    async with _visit(request, world_id) as room:
        scenery = scenery_of(request, room)
        grid = scenery.land.grid
        centre, zoom = _read_view(at, grid) if at else (Cell(0, 0), 0)
        place = _place_at(scenery.districts, centre, zoom) if zoom else None
        if not place and len(scenery.districts):  # The open sea makes no picture.
            zoom = 0
        if room and place:
            charge_read(request, 1)
            news = await _news_of_place(room, place)
        else:
            news = _news_of_world(room) if room else ""
        is_invitation = "invited" in query and bool(room and room.planet.owner_id)
        title, description, caption = _words(_host_of(world_id, room, scenery.land), place, news, is_invitation)
        version = room.summary.version if room else 0

    async def draw() -> bytes:
        district = place.district if place else NO_DISTRICT
        async with _visit(request, world_id) as room:
            frame, progress = await _look(request, room, scenery, centre, zoom, district)
        return await draw_map(caption, scenery, frame, progress, district)

    # The version is there so that a chat, which keeps pictures by their address, fetches a later one anew.
    parts = {"world": world_id, "at": at, "invited": int(is_invitation), "v": version}
    return Preview(title, description, {name: part for name, part in parts.items() if part}, draw, is_invitation)


@asynccontextmanager
async def _visit(request: Request, world_id: str | None) -> AsyncIterator[Room | None]:
    """Gives None for no world, and where a visit would start a season, as a preview stores nothing."""
    services = services_of(request)

    def has_season() -> bool:
        with services.database.reading() as connection:
            return open_season(connection, services.planets.mask_sha256) is not None

    if world_id and (not world_id.startswith(EARTH) or services.rooms.season_id or await asyncio.to_thread(has_season)):
        async with services.rooms.visit(world_id, lambda: charge_read(request)) as room:
            yield room
    else:
        yield None


def _read_view(text: str, grid: Grid) -> tuple[Cell, float]:
    """Returns the middle cell and the zoom, which is 0 for a view of most of the map, or off it."""
    if not (match := _VIEW.fullmatch(text)):
        raise BadInputError("The query must give at as a zoom, a latitude and a longitude, such as 16/41.9/12.5.")
    zoom, latitude, longitude = map(float, match.groups())
    centre = grid.cell_at(longitude, min(max(latitude, -_LAST_LATITUDE), _LAST_LATITUDE))
    return (centre, zoom) if centre and zoom * grid.width * _WIDEST_PLACE >= WIDTH else (Cell(0, 0), 0)


def _place_at(districts: DistrictMap, centre: Cell, zoom: float) -> _Place | None:
    """The district in the middle, or off a coast the nearest in view. From afar, its country."""
    if not len(districts):
        return None
    if not (number := districts.number_at(centre)):
        distances = districts.land.grid.distance_squared(centre, *districts.hearts[1:].T.astype(np.int64))
        if distances.min() > (CAPTION_TOP / 2 / min(zoom, _NUMBERS_FROM_ZOOM / 2)) ** 2:
            return None
        number = 1 + int(distances.argmin())
    country = districts.land.atlas.countries.get(districts.countries.item(number))
    if zoom >= _DISTRICT_FROM_ZOOM:
        name = districts.name_of(number)
        return _Place(name, country.name if country and country.name != name else "", number)
    return _Place(country.name) if country else None


def _host_of(world_id: str | None, room: Room | None, land: LandMask) -> _Host:
    motto, shared = "Minesweeper on the whole Earth", "The shared Earth"
    if land.is_own:
        motto, shared = joined(f"Minesweeper on {land.title or 'a map of its own'}", land.credit), "The shared map"
    if room and room.planet.owner_id:
        return _Host("A Terrasweep planet", "Watch this planet", "Watch it live, or start your own.", motto)
    if world_id:
        season = f"Season {room.planet.season}" if room else ""
        return _Host(shared, shared, "Everyone digs the same planet.", motto, season)
    return _Host("Terrasweep", "Find your home town", "Find your home town, and start digging.", motto)


def _words(host: _Host, place: _Place | None, news: str, is_invitation: bool) -> tuple[str, str, Caption]:
    """Returns the title, the description and the caption. They name no player, as watchers are shown none."""
    description = joined(news and f"{news.capitalize()}.", host.call, f"{host.motto}.", by=" ")
    if is_invitation:
        if news == _CLEARED:  # Nothing is left to dig there.
            place, news = None, ""
        caption = Caption("Come and dig!", joined(str(place or "A planet for friends"), news))
        return f"Come and dig {place or 'this planet'} with me", f"An invitation to {host.motto}.", caption
    if place:
        detail = joined(place.country, host.season, news) or host.motto
        return f"{place} · {host.name}", description, Caption(place.name, detail)
    if news:
        return joined(host.name, host.season, news), description, Caption(host.headline, joined(host.season, news))
    return f"{host.name}: {host.motto}", description, Caption(host.headline, host.motto)


def _news_of_world(room: Room) -> str:
    revealed = room.summary.revealed
    return f"{counted(revealed, 'cell')} dug" if revealed else "untouched"


async def _news_of_place(room: Room, place: _Place) -> str:
    row: DistrictRow | CountryRow
    if place.district:
        row = await room.read(lambda game: game.district_table.row(place.district))
    else:
        row = next(each for each in room.countries() if each.name == place.name)
    if row.cleared or not row.revealed:
        return _CLEARED if row.cleared else "untouched"
    return f"{min(max(100 * row.revealed // (row.safe_cells or row.expected_safe_cells or 1), 1), 99)}% dug"


async def _look(
    request: Request, room: Room | None, scenery: Scenery, centre: Cell, zoom: float, district: int
) -> tuple[Frame, Progress]:
    """Chooses the frame, and reads what is dug there. It draws back from a close view with nothing dug."""
    grid, codes = scenery.land.grid, None
    frame = Frame.around(grid, centre, zoom) if zoom else Frame.holding(grid, scenery.land.box)
    if zoom >= _NUMBERS_FROM_ZOOM:
        close = Frame.around(grid, centre, CLOSE_ZOOM)
        seen = await room.read(lambda game: game.board.view(*close.cells)) if room else None
        if seen is not None and not np.isin(seen, (HIDDEN, WATER)).all():
            frame, codes = close, seen
        elif district:
            frame = Frame.holding(grid, scenery.districts.district(district).box)
        else:
            frame = Frame.around(grid, centre, _NUMBERS_FROM_ZOOM)
    if not room:
        return frame, Progress({})
    tiles, teams = {}, b""
    for tile, _ in frame.tiles(frame.level):
        tiles[tile] = (await services_of(request).tiles.get(room, tile, "progress", lambda: None)).body
    if room.rules.has_territory:
        teams = await read_slowly(request, partial(colours_of, world_id=room.planet.id))
    return frame, Progress(tiles, codes, teams)
