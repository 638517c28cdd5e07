"""Races that tests play straight on a database, at times of their own choosing."""

import numpy as np
from sqlalchemy import text

from terrasweep import clock
from terrasweep.classic.races import Course, Race, daily_ladder
from terrasweep.grid import Cell
from terrasweep.protocol.classic import GameMove, RacePlace
from terrasweep.storage.games import GameStore
from terrasweep.storage.races import RaceStore

PLACE = RacePlace(7, "Strip", None, None, Cell(0, 0), 0, 0)
MINE, LAST_SAFE = (3, 0), (4, 0)


def strip(day=None, seed=0):
    """A course that one click wins. With no day, it counts for the ladder "strip"."""
    shape, mines = np.zeros((2, 4, 5), bool)
    shape[0], mines[MINE[::-1]] = True, True
    race = Race("strip" if day is None else daily_ladder(day), PLACE, day)
    return Course(race, bytes([seed]) * 32, shape, mines, Cell(0, 0))


def play(database, game, cell, seconds):
    """Opens a cell so long after the game began."""
    time, counter, counter_id = game.started
    now = clock.Moment(time + seconds, counter + seconds, counter_id)
    return GameStore(database).play(game.id, game.player_id, GameMove("reveal", *cell), now, None)


def crowd_the_day(database, day):
    """Gives each classic record a twin on a day's ladder."""
    twins = """
        INSERT INTO records (mode, width, height, mines, no_guess, player_id, ms, game_id, started_at, is_hidden)
        SELECT :ladder, 0, 0, 0, true, player_id, ms, game_id, started_at, is_hidden FROM records
    """
    counts = "INSERT INTO daily_times SELECT :day, ms / 1000, count(*) FROM records WHERE mode = :ladder GROUP BY 2"
    with database.writing() as connection:
        for statement in (twins, counts):
            connection.execute(text(statement), {"ladder": daily_ladder(day), "day": day})


def run(database, player_id, seconds, day=None):
    """Returns the id of a race that is won in that time."""
    return play(database, RaceStore(database).begin(player_id, strip(day)), LAST_SAFE, seconds).id
