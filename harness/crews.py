"""Small maps with districts, and games and saves on them whose player has crews already."""

import math

import numpy as np

from harness.atlases import land_with_atlas
from harness.districts import square_districts
from harness.tables import PLAYER, Table, seeded_mines
from terrasweep.balance import BALANCE
from terrasweep.game.areas import Areas
from terrasweep.game.player import PlayerState, xp_for_level
from terrasweep.grid import Cell
from terrasweep.protocol.play import Move
from terrasweep.world.board import Board
from terrasweep.world.state import Progress, Tally

SIDE = 32
"""Of the districts of `crew_land`."""
WEST, EAST, ISLAND = Cell(80, 80), Cell(208, 80), Cell(300, 80)
"""A cell of each of its countries, and of an island of the second."""
ISLETS = [Cell(16 + SIDE * i, 208) for i in range(15)]
"""Districts of one cell, which `earn_crews` clears."""


def crew_land():
    """A planet 512 wide, with a mainland of two countries of six districts each, an island, and `ISLETS`."""
    countries = np.zeros((256, 512), int)
    countries[64:128, 64:160], countries[64:128, 160:256], countries[70:90, 290:314] = 1, 2, 2
    for x, y in ISLETS:
        countries[y, x] = 3
    return land_with_atlas(countries > 0, countries)


def level_with(*abilities, crews=1):
    """The first level whose rank has these abilities, and so many crews."""
    return next(rank.level for rank in BALANCE.crews.ranks if rank.crews >= crews and {*abilities} <= {*rank.abilities})


def earn_crews(play, count=1):
    """Clears `ISLETS` by `play(op, x, y)`, which may be a server's. Each earns a crew, if the player's level allows."""
    for islet in ISLETS[:count]:
        play("reveal", *islet)


def veteran(level):
    """A player of that level, with health that no test can use up."""
    return PlayerState(xp=xp_for_level(level), hp=10**6)


def crew_table(level=1, crews=1, seed=7, density=0.16, district_map=None):
    """A `Table` whose player has crews. A map of your own needs `ISLETS` as districts."""
    district_map = district_map or square_districts(crew_land(), SIDE)
    land, player = district_map.land, veteran(level)
    board = Board.restore(land, seeded_mines(land, seed, density), Progress(Tally()), [], [])
    table = Table.of_board(board, Areas.recount(board), district_map=district_map, xp=player.xp, hp=player.hp)
    earn_crews(table.play, crews)
    return table


def dispatch(table, cell, goal=None):
    return table.game.play(PLAYER, Move("dispatch", *cell, goal=goal), table.now)


def work(table, seconds):
    """Lets time pass for floods and crews. More than ten seconds at once are time away."""
    table.settle()
    table.now += seconds
    table.game.crews.work(table.now, math.inf)


def work_until_idle(table):
    while table.game.crews.is_busy:
        work(table, 9)
