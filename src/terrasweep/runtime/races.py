"""Begins races and reads their results. Their moves are those of any ranked game."""

import secrets

import numpy as np

from terrasweep.classic.game import Game
from terrasweep.classic.layout import SEED_BYTES
from terrasweep.classic.races import Course, check_has_places, district_ladder, place_of, plan_daily, plan_race
from terrasweep.grid import Cell, Rect
from terrasweep.protocol.races import Champion, Daily, DistrictRace, RaceResult
from terrasweep.runtime.classic import in_turns, spend_on_a_game
from terrasweep.runtime.rates import Allowance
from terrasweep.runtime.threads import CLASSIC, RANKING
from terrasweep.storage.database import Database
from terrasweep.storage.races import RaceStore
from terrasweep.storage.scores import today
from terrasweep.world.districts import DistrictMap


class Races:
    def __init__(self, database: Database, districts: DistrictMap) -> None:
        self._store = RaceStore(database)
        self._districts = districts

    async def daily(self, player_id: str | None) -> Daily:
        check_has_places(self._districts)
        return await RANKING.run(self._store.daily, player_id)

    async def todays_try(self, player_id: str) -> Game | None:
        return await CLASSIC.run(self._store.try_of, player_id, today())

    async def begin_daily(self, player_id: str, allowance: Allowance) -> Game:
        """Begins a player's try at today's place. The day's first player waits for its board to be made."""
        day = today()
        if (course := await CLASSIC.run(self._store.course_of, day)) is None:
            used = await CLASSIC.run(self._store.recent_places, day)
            planned = await in_turns(plan_daily(self._districts, day, secrets.token_bytes(SEED_BYTES), used), allowance)
            course = await CLASSIC.run(self._store.settle, day, planned)
        return await self._begin(player_id, course)

    async def begin_race(self, player_id: str, district: int, allowance: Allowance) -> Game:
        course = await in_turns(plan_race(self._districts, district, secrets.token_bytes(SEED_BYTES)), allowance)
        return await self._begin(player_id, course)

    async def result(self, game_id: str, viewer_id: str | None = None) -> RaceResult:
        return await RANKING.run(self._store.result, game_id, viewer_id)

    async def district(self, number: int) -> DistrictRace:
        place = place_of(self._districts, number)
        return DistrictRace(place, await RANKING.run(self._store.leaders, district_ladder(self._districts, number)))

    def champions(self, box: Rect) -> list[Champion]:
        """Lists the fastest player of each district whose heart is in the box. It reads the database."""
        districts = self._districts
        corners = districts.hearts[1:] - (box.x, box.y)
        inside = np.flatnonzero(((corners >= 0) & (corners < (box.w, box.h))).all(axis=1)) + 1
        numbers = {district_ladder(districts, number): number for number in inside.tolist()}
        return sorted(
            Champion(numbers[ladder], Cell(*districts.hearts[numbers[ladder]].tolist()), *best)
            for ladder, best in self._store.fastest(list(numbers)).items()
        )

    async def _begin(self, player_id: str, course: Course) -> Game:
        spend_on_a_game(course.shape.size)
        return await CLASSIC.run(self._store.begin, player_id, course)
