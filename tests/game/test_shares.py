"""Each cell of a season is credited to whoever opened it, and newcomers are offered ground that nobody has dug."""

from collections import Counter

import numpy as np
import pytest

from harness.atlases import land_with_atlas
from harness.districts import districts_of, numbers_of, square_districts
from harness.tables import FAR_AWAY, Table, seeded_mines
from terrasweep.codes import CHEST, MAX_NUMBER
from terrasweep.game.areas import Areas
from terrasweep.game.rules import PRIVATE, SHARED
from terrasweep.grid import Cell
from terrasweep.world.board import Board
from terrasweep.world.state import Progress, Tally

WIDTH, HEIGHT = 90, 60


@pytest.fixture(scope="module")
def land():
    is_land = np.zeros((256, 512), bool)
    is_land[:HEIGHT, :WIDTH] = True
    return land_with_atlas(is_land, is_land.astype(int), np.zeros(is_land.shape, int))


def table_on(districts, density, rules=SHARED):
    mines = seeded_mines(districts.land, 7, density, FAR_AWAY)
    board = Board.restore(districts.land, mines, Progress(Tally()), [], [])
    return Table.of_board(board, Areas.recount(board), rules, districts)


def open_cells(table):
    codes = table.board.view(0, 0, WIDTH, HEIGHT)
    return (codes <= MAX_NUMBER) | (codes == CHEST)


@pytest.mark.parametrize("density", [0.03, 0.12, 0.3])
def test_the_shares_are_the_cells_that_each_players_moves_and_floods_opened(land, density):
    districts, random = square_districts(land, 13), np.random.default_rng(1)
    table, numbers = table_on(districts, density), numbers_of(districts)[:HEIGHT, :WIDTH]
    game, expected, taken, cleared, owners = table.game, Counter(), Counter(), [], {}
    for turn in range(400):
        player, before = random.choice(["ada", "bob", "eve"]).item(), open_cells(table)
        table.now += 100
        if table.board.floods and turn % 2:
            player = owners[table.board.floods[0]]
            game.advance(table.board.floods[0], 40)
        else:
            op = random.choice(["reveal", "reveal", "flag", "chord", "land", "drop"]).item() if turn else "land"
            table.play(op, *random.integers((WIDTH, HEIGHT)), player=player)
            owners = dict.fromkeys(table.board.floods, player) | owners
        expected.update((number, player) for number in numbers[open_cells(table) & ~before].tolist())
        if turn % 7 == 0:  # A commit has several players' moves.
            changes = game.districts.take_territory(game.districts.take_changes())
            taken.update(changes.shares)
            cleared += changes.cleared
            assert +taken == expected
    assert len({player for _, player in expected}) == 3
    assert sorted(cleared) == game.districts.cleared.nonzero()[0].tolist()
    assert game.districts.revealed.sum() == taken.total() == table.board.tally.revealed


def test_a_landings_long_flood_is_its_players_and_pays_nothing(land):
    table = table_on(square_districts(land, 100), 0)
    table.play("land", 5, 5)
    assert table.board.floods
    table.settle(100)
    districts = table.game.districts
    assert districts.take_territory(districts.take_changes())[:2] == ({(1, "ada"): WIDTH * HEIGHT}, {1: 0})
    assert table.state.xp == 0


def test_a_newcomer_is_offered_the_nearest_undug_districts_with_a_liking_for_towns(land):
    strips = np.broadcast_to(1 + np.arange(512) // 15, (256, 512))
    districts = districts_of(land, strips, populations={1: 9, 2: 9, 4: 9})
    table, home = table_on(districts, 0.4), Cell(22, 30)

    def offers(count):
        table.game.districts.book()
        return [each.id for each in table.game.district_table.undug_near([home] * count)]

    assert offers(1) == [2]
    table.play("land", *home)
    assert offers(9) == [1, 4, 3, 5, 6]
    for x in range(7, WIDTH, 15):
        table.play("land", x, 30)
    assert offers(1) == []


@pytest.mark.parametrize(("rules", "expected"), [(PRIVATE, 2), (SHARED, 3)])
def test_among_rivals_the_next_district_is_rather_an_undug_one(land, rules, expected):
    table = table_on(districts_of(land, np.broadcast_to(1 + np.arange(512) // 15, (256, 512))), 0.4, rules)
    table.play("land", 22, 30)
    table.game.districts.book()
    assert table.game.district_table.page(1).next.id == expected
