"""Saves each day's board, and reads how races stand. No read here costs more as players come."""

import zlib
from collections.abc import Sequence
from itertools import count, takewhile
from typing import Any, Final

import msgspec
import numpy as np
from sqlalchemy import Connection, Row, insert, select, text

from terrasweep import clock
from terrasweep.classic.game import Game
from terrasweep.classic.layout import SEED_BYTES
from terrasweep.classic.races import Course, Race, daily_ladder, date_of, weekday_of
from terrasweep.errors import NotFoundError, RefusedError
from terrasweep.grid import Cell
from terrasweep.protocol.classic import RacePlace, Record
from terrasweep.protocol.races import Daily, RaceResult, Spread
from terrasweep.storage.database import Database
from terrasweep.storage.games import add_game, is_open_to, load_game, shown_name, unpacking
from terrasweep.storage.records import SLOWEST_SECOND, best_on_ladder
from terrasweep.storage.schema import dailies, daily_times, games, players

_DAY_SECONDS: Final = 24 * 3600
_DAYS_BEFORE_A_REPEAT: Final = 365
_RESUMED_WITHIN_SECONDS: Final = 3600
"""How long after its last move yesterday's game is still offered in place of today's."""
_BARS: Final = 20
_BAR_SECONDS: Final = (5, 10, 15, 30, 60, 120, 180)
_LAND, _MINE = 1, 2
_FASTEST: Final = """
    WITH given (ladder) AS (VALUES {ladders})
    SELECT ladder, name, ms FROM given
    JOIN records ON mode = ladder AND {kind} AND player_id = (
        SELECT player_id FROM records WHERE mode = ladder AND {kind} AND is_hidden = false
        ORDER BY ms, started_at LIMIT 1
    )
    JOIN players ON players.id = player_id
"""
_KIND: Final = "width = 0 AND height = 0 AND mines = 0 AND no_guess = true"


class RaceStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def course_of(self, day: int) -> Course | None:
        with self._database.reading() as connection:
            return _course_of(connection, day)

    def recent_places(self, day: int) -> list[int]:
        query = select(dailies.c.place).where(dailies.c.day >= day - _DAYS_BEFORE_A_REPEAT)
        with self._database.reading() as connection, unpacking("daily place"):
            return [msgspec.json.decode(place, type=RacePlace).district for place in connection.scalars(query)]

    def settle(self, day: int, course: Course) -> Course:
        """Makes a course the day's, unless another node was first, and returns the one that holds."""
        height, width = course.shape.shape
        cells = (_LAND * course.shape + _MINE * course.mines).astype(np.uint8)
        row = {"day": day, "place": msgspec.json.encode(course.race.place).decode()}
        row |= {"width": width, "height": height, "first_x": course.opening.x, "first_y": course.opening.y}
        with self._database.writing("dailies") as connection:
            if earlier := _course_of(connection, day):
                return earlier
            connection.execute(insert(dailies), row | {"cells": zlib.compress(course.seed + cells.tobytes())})
        return course

    def try_of(self, player_id: str, day: int) -> Game | None:
        with self._database.reading() as connection:
            return _try_of(connection, player_id, day)

    def begin(self, player_id: str, course: Course) -> Game:
        """Starts a player's clock on a course. For a day that they have tried, it returns that game."""
        self._database.check_room()
        with self._database.writing(f"races of {player_id}") as connection:
            if course.race.day is not None and (tried := _try_of(connection, player_id, course.race.day)):
                return tried
            add_game(connection, game := Game.on_course(player_id, course, clock.moment()))
        return game

    def daily(self, player_id: str | None) -> Daily:
        day, seconds = divmod(int(clock.now()), _DAY_SECONDS)
        with self._database.reading() as connection:
            finishers = sum(_times_of(connection, day).values())
            streak, game_id = (0, None) if player_id is None else _standing(connection, player_id, day)
        return Daily(date_of(day), weekday_of(day) + 1, _DAY_SECONDS - seconds, finishers, streak, game_id)

    def result(self, game_id: str, viewer_id: str | None) -> RaceResult:
        with self._database.reading() as connection:
            game = load_game(connection, game_id)
            if game.race is None:
                raise NotFoundError("That game is no race.")
            if game.result is None:
                raise RefusedError("This race is not over, so it has no result yet.")
            name, is_banned = connection.execute(
                select(*players.c["name", "is_banned"]).where(players.c.id == game.player_id)
            ).one()
            leaders, day = best_on_ladder(connection, game.race.ladder), game.race.day
            told = (game.race.place, leaders) if is_open_to(connection, game, viewer_id) else (None, None)
            result = RaceResult(shown_name(name, is_banned), game.counted_ms / 1000, game.board.blasts, *told)
            if day is None:
                return result
            times, streak = _times_of(connection, day), _streak(connection, game.player_id, day)
        # Past the top ten, those who finish in the same second share a rank.
        second = min(game.counted_ms // 1000, SLOWEST_SECOND)
        listed = (place for place, leader in enumerate(leaders, 1) if leader.game == game.id)
        faster = sum(finishers for each, finishers in times.items() if each < second)
        rank = next(listed, max(faster, len(leaders)) + 1) if game.result.scored and not is_banned else None
        return msgspec.structs.replace(
            result, day=date_of(day), rank=rank, players=sum(times.values()), streak=streak, spread=_spread(times)
        )

    def leaders(self, ladder: str) -> list[Record]:
        with self._database.reading() as connection:
            return best_on_ladder(connection, ladder)

    def fastest(self, ladders: Sequence[str]) -> dict[str, tuple[str, float]]:
        """Returns the best name and seconds on each of the ladders that has any."""
        if not ladders:
            return {}
        given = {f"ladder{place}": ladder for place, ladder in enumerate(ladders)}
        query = text(_FASTEST.format(ladders=", ".join(f"(:{name})" for name in given), kind=_KIND))
        with self._database.reading() as connection:
            return {ladder: (name, ms / 1000) for ladder, name, ms in connection.execute(query, given)}


def course_in(row: Row[Any]) -> Course:
    board = zlib.decompress(row.cells)  # The seed is in the stream, so that its checksum covers that too.
    cells = np.frombuffer(board[SEED_BYTES:], np.uint8).reshape(row.height, row.width)
    race = Race(daily_ladder(row.day), msgspec.json.decode(row.place, type=RacePlace), row.day)
    return Course(race, board[:SEED_BYTES], cells & _LAND > 0, cells & _MINE > 0, Cell(row.first_x, row.first_y))


def _course_of(connection: Connection, day: int) -> Course | None:
    row = connection.execute(select(dailies).where(dailies.c.day == day)).first()
    with unpacking(f"daily place of {date_of(day)}"):
        return course_in(row) if row else None


def _try_of(connection: Connection, player_id: str, day: int) -> Game | None:
    game_id = connection.scalar(select(games.c.id).where(games.c.player_id == player_id, games.c.day == day))
    return load_game(connection, game_id) if game_id else None


def _standing(connection: Connection, player_id: str, day: int) -> tuple[int, str | None]:
    """Returns a player's streak, which lasts until today is missed, and the game that they would come back to."""
    moved_at = games.c.started_at + games.c.ms / 1000
    is_under_way = games.c.bbbv.is_(None) & (moved_at > clock.now() - _RESUMED_WITHIN_SECONDS)
    query = select(games.c.id).where(games.c.player_id == player_id, games.c.day >= day - 1)
    game_id = connection.scalar(query.where((games.c.day == day) | is_under_way).order_by(games.c.day.desc()))
    return _streak(connection, player_id, day) or _streak(connection, player_id, day - 1), game_id


def _streak(connection: Connection, player_id: str, day: int) -> int:
    """Counts the days in a row, up to this one, whose places a player has cleared."""
    query = select(games.c.day).where(games.c.player_id == player_id, games.c.day <= day, games.c.bbbv.is_not(None))
    cleared = set(connection.scalars(query))
    return sum(1 for _ in takewhile(cleared.__contains__, count(day, -1)))


def _times_of(connection: Connection, day: int) -> dict[int, int]:
    """Returns how many players finished in each whole second."""
    rows = connection.execute(select(*daily_times.c["second", "players"]).where(daily_times.c.day == day))
    return {second: finishers for second, finishers in rows if finishers}


def _spread(times: dict[int, int]) -> Spread:
    """Sums times into bars, which are wide enough that at most a tenth of the players fall past them."""
    everyone = sum(times.values())

    def holds_most(step: int) -> bool:
        return 10 * sum(finishers for second, finishers in times.items() if second >= step * _BARS) <= everyone

    step, counts = next(filter(holds_most, _BAR_SECONDS), _BAR_SECONDS[-1]), [0] * _BARS
    for second, finishers in times.items():
        counts[min(second // step, _BARS - 1)] += finishers
    return Spread(step, counts)
