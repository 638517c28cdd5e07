"""A campaign on a player's own planet in simulated time: its clock, its evenings, and a record of what happened."""

import math
from collections import Counter
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from harness.bots import HOUR
from harness.districts import earths_districts
from terrasweep import LandMask
from terrasweep.balance import BALANCE
from terrasweep.game.areas import AreaCounts, Areas
from terrasweep.game.districts import Districts
from terrasweep.game.game import Game
from terrasweep.game.rules import PRIVATE
from terrasweep.protocol.play import Answer, Move
from terrasweep.world.board import Board
from terrasweep.world.districts import DistrictMap
from terrasweep.world.generators import SeededGenerator, densities_for
from terrasweep.world.mines import Minefield
from terrasweep.world.state import Progress, Tally

EVENING = 2 * HOUR
_DAY = 24 * HOUR
_HALF_HOUR = HOUR // 2
_PLAYER = "bot"


class TimeIsUpError(Exception):
    pass


@dataclass
class Span:
    """What was done in some time of play, and how the planet stood at its end."""

    decisions: Counter[str] = field(default_factory=Counter)
    seconds: Counter[str] = field(default_factory=Counter)
    events: Counter[str] = field(default_factory=Counter)
    gains: list[str] = field(default_factory=list)
    """New skills, crews, speeds and abilities. A level that brings none of them is no gain."""
    level: int = 1
    crews: int = 0
    knots: int = 0
    revealed: int = 0


class Campaign:
    """`now` is the server's clock, and `played` counts only the seconds of play."""

    def __init__(self, districts: DistrictMap, seed: int, most_seconds: float) -> None:
        land = districts.land
        mines = Minefield(land, SeededGenerator(land, seed, densities_for(land, None)))
        board = Board.restore(land, mines, Progress(Tally()), [], [])
        areas = Areas(board, AreaCounts.untouched(mines.by_country()))
        self.game = Game(PRIVATE, board, areas, Districts(board, districts, {}), {})
        self.now, self.played = float(_DAY), 0
        self.player = self.game.standing(_PLAYER, self.now)
        self.half_hours = [Span()]
        self.first_crew_at: int | None = None
        self.cleared_at: dict[int, int] = {}
        """The second of play at which each district was cleared, in that order."""
        self.most_seconds = most_seconds
        self._owned = self._possessions()

    @classmethod
    def on_earth(cls, seed: int, most_seconds: float) -> Self:
        return cls(earths_districts(LandMask.earth()), seed, most_seconds)

    @property
    def is_won(self) -> bool:
        return len(self.cleared_at) == len(self.game.districts.map)

    def seconds_to_clear(self, country: int) -> int | None:
        numbers = np.flatnonzero(self.game.districts.map.countries == country).tolist()
        return max(map(self.cleared_at.__getitem__, numbers)) if self.cleared_at.keys() >= set(numbers) else None

    def can_use(self, skill: str) -> bool:
        return self.player.level >= BALANCE.skills[skill].level and self.player.ready_at.get(skill, 0) <= self.now

    def play(self, move: Move, decision: str) -> Answer:
        """Plays a move, which takes a second, and counts it as a `decision` of that kind."""
        answer = self.game.play(_PLAYER, move, self.now)
        record = self.half_hours[-1]
        record.decisions[decision] += 1
        record.events.update({move.op: 1, "blasts": answer.result == "exploded"})
        self.spend(1, "moves")
        if self.player.down_until:
            self.spend(math.ceil(self.player.down_until - self.now), "down")
        return answer

    def spend(self, seconds: int, activity: str) -> None:
        """Lets the crews work for some seconds of play. After an evening's last, the planet is closed for the day."""
        before, self.played = self.played, self.played + seconds
        self.half_hours[-1].seconds[activity] += seconds
        self._run_until(self.now + seconds)
        if self.is_won:
            return
        if self.played >= self.most_seconds:
            raise TimeIsUpError
        if self.played // _HALF_HOUR > before // _HALF_HOUR:
            self.half_hours.append(Span())
        if self.played // EVENING > before // EVENING:
            self._run_until(self.now + _DAY - EVENING)

    def _run_until(self, now: float) -> None:
        """Does what the server does between two moves, all but saving."""
        game, self.now = self.game, now
        while game.board.floods:
            game.advance(game.board.floods[0], 1_000_000)
        game.crews.work(now, math.inf)
        game.board.take_changes()
        for number in game.districts.take_changes():
            if game.districts.cleared[number]:
                self.cleared_at.setdefault(number, self.played)
        game.crews.take_changes()
        game.roster.take_changed()
        self.player = game.standing(_PLAYER, now)
        self._take_stock()

    def _take_stock(self) -> None:
        record, owned = self.half_hours[-1], self._possessions()
        record.gains += [each for each in owned if each not in self._owned]
        record.level, record.crews, self._owned = self.player.level, self.player.crews, owned
        record.knots, record.revealed = self.game.crews.knots.total, self.game.board.tally.revealed
        if self.first_crew_at is None and self.player.crews:
            self.first_crew_at = self.played

    def _possessions(self) -> list[str]:
        level, crews = self.player.level, self.player.crews
        skills, rank = (
            [name for name, skill in BALANCE.skills.items() if skill.level <= level],
            BALANCE.crews.rank_at(level),
        )
        return [*skills, f"crew {crews}", f"{rank.cells_a_second} cells a second", *rank.abilities] if crews else skills
