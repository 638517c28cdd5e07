"""The previews of links to the daily place, to a district's race, and to a result in either."""

from collections.abc import Mapping
from datetime import date
from functools import partial
from typing import Final

import numpy as np
from starlette.requests import Request

from terrasweep.previews import sketches
from terrasweep.previews.framing import Caption, Frame, Progress
from terrasweep.protocol.classic import RacePlace
from terrasweep.protocol.races import RaceResult
from terrasweep.server.bodies import whole_parameter
from terrasweep.server.previews import Preview, counted, draw_board, draw_map, joined
from terrasweep.server.services import charge_read, services_of
from terrasweep.server.world_previews import scenery_of

_RACE: Final = "Minesweeper on a board in its shape, which needs no guess."


async def find_daily(request: Request, query: Mapping[str, str]) -> Preview:
    if game_id := query.get("challenge"):
        return await of_result(request, game_id, {"challenge": game_id})
    caption = Caption("The daily place", "One board, one try. Where is it today?")
    description = "Everyone gets the same board, in the shape of a real place. It needs no guess, and you have one try."
    return Preview("The daily place · Terrasweep", description, {}, partial(draw_board, caption, sketches.RIDDLE))


async def find_race(request: Request, query: Mapping[str, str]) -> Preview:
    if game_id := query.get("challenge"):
        return await of_result(request, game_id, {"challenge": game_id})
    if "district" in query:
        return await _of_district(request, whole_parameter(request, "district"))
    draw = partial(draw_board, Caption("Race your town", "A board in its shape, and no guess"), sketches.CLASSIC)
    return Preview("Race your town · Terrasweep", _RACE, {}, draw)


async def of_result(request: Request, game_id: str, query: Mapping[str, str]) -> Preview:
    """A daily's never has its place or its board, even once the day is over."""
    services = services_of(request)
    charge_read(request)
    result = await services.races.result(game_id)
    time, blasts = _time(result.seconds), counted(result.blasts, "blast") if result.blasts else "no blast"
    if result.day:
        return _of_daily(result, date.fromisoformat(result.day), blasts, query)
    place = _name_of(result.place) if result.place else "a district"

    async def draw() -> bytes:
        cells = (await services.games.shown(game_id)).cells
        return await draw_board(Caption(f"Beat {time}", joined(place, blasts)), np.array(cells, np.uint8))

    description = f"With {blasts}. Can you beat that, on a new board in the same shape?"
    return Preview(f"{result.name} cleared {place} in {time}", description, query, draw)


def _of_daily(result: RaceResult, day: date, blasts: str, query: Mapping[str, str]) -> Preview:
    time = _time(result.seconds)
    rank = f"No. {result.rank:,} of {result.players:,}" if result.rank and result.players else ""
    streak = f"{result.streak} days in a row" if result.streak and result.streak > 1 else ""
    caption = Caption(f"Beat {time}", joined(f"Daily place, {day.day} {day:%b}", rank or blasts))
    description = f"{joined(f'{day:%a} {day.day} {day:%b %Y}', blasts, rank, streak)}. Can you beat that?"
    draw = partial(draw_board, caption, sketches.RIDDLE)
    return Preview(f"{result.name} cleared the daily place in {time}", description, query, draw)


async def _of_district(request: Request, number: int) -> Preview:
    services = services_of(request)
    charge_read(request, 1)
    race, scenery = await services.races.district(number), scenery_of(request)
    record = next((f"{each.name} holds the record, with {_time(each.seconds)}." for each in race.leaders), "")
    best = next((f"time to beat {_time(each.seconds)}" for each in race.leaders), "set the first time")
    frame = Frame.holding(scenery.land.grid, scenery.districts.district(number).box)
    caption = Caption(f"Race {race.place.name}", joined(race.place.country or "", best))
    description = joined(_RACE, record, by=" ")
    draw = partial(draw_map, caption, scenery, frame, Progress({}), number)
    return Preview(f"Race {_name_of(race.place)}", description, {"district": number}, draw)


def _name_of(place: RacePlace) -> str:
    return joined(*dict.fromkeys((place.name, place.country or "")), by=", ")


def _time(seconds: float) -> str:
    minutes, tenths = divmod(round(1000 * seconds) // 100, 600)
    return f"{minutes}:{tenths / 10:04.1f}"
