"""Districts' counts against a recount, their stars, and the move `land`."""

import numpy as np
import pytest

from harness.countries import WINDOW, Archipelago
from harness.districts import districts_of, numbers_of, square_districts
from harness.tables import Table, seeded_mines
from terrasweep.codes import CHEST, EXPLODED, HIDDEN
from terrasweep.game.areas import Areas
from terrasweep.game.districts import Districts
from terrasweep.game.rules import PRIVATE
from terrasweep.world.board import Board
from terrasweep.world.state import Progress, Tally

ALL_STARS = ["cleared", "by_hand", "no_blast"]


def in_strips(drawing, strips, **options):
    """A drawn table, whose districts are strips of columns. `strips` has a digit for each column."""
    drawn = Table.drawn(drawing, **options)
    numbers = np.zeros((256, 512), int)
    numbers[:, : len(strips)] = list(map(int, strips))
    board, rules = drawn.board, drawn.game.rules
    return Table.of_board(board, drawn.game.areas, rules, districts_of(board.land, numbers), **vars_of(drawn.state))


def vars_of(state):
    return {name: getattr(state, name) for name in state.__struct_fields__}


def row(table, number):
    table.settle()
    table.game.districts.book()
    return table.game.district_table.row(number)


@pytest.mark.parametrize("density", [None, 0.04, 0.4, 0.85])
@pytest.mark.parametrize("seed", range(3))
def test_counts_equal_a_recount_after_random_play(seed, density):
    islands, rng = Archipelago(seed), np.random.default_rng(seed)
    district_map = square_districts(islands.land, 5)
    board = Board.restore(islands.land, seeded_mines(islands.land, seed, density), Progress(Tally()), [], [])
    table = Table.of_board(board, Areas.recount(board), PRIVATE, district_map, hp=10**6, kits=10**6, xp=1e9)
    districts = table.game.districts
    numbers = np.roll(numbers_of(district_map), -WINDOW.x, axis=1)[WINDOW.y :][: WINDOW.h, : WINDOW.w]

    def by_district(cells):
        return np.bincount(numbers[cells & (numbers > 0)], minlength=len(district_map) + 1)

    for move in islands.random_moves(rng, 150):
        was_cleared, table.now = districts.cleared.copy(), table.now + 1000
        table.play("land" if rng.random() < 0.2 else move.op, move.x, move.y)
        for flood in list(board.floods):
            table.game.advance(flood, 10)
        districts.book()
        codes, mines = board.view(*WINDOW), board.mines.window(WINDOW)
        revealed, safe = by_district((codes <= 8) | (codes == CHEST)), by_district(~mines)
        is_dealt_with = (by_district(codes == HIDDEN) == 0) & board.mines.is_fixed
        cleared = np.where(safe > 0, revealed == safe, is_dealt_with | was_cleared)
        cleared[0] = False
        np.testing.assert_array_equal([districts.revealed, districts.cleared], [revealed, cleared])
        number = int(numbers.max() * rng.random()) + 1
        assert districts.safe_cells(number) == safe[number]

    assert districts.cleared.any()
    by_country = np.bincount(district_map.countries, districts.revealed)
    np.testing.assert_array_equal(by_country, table.game.areas.counts().revealed)
    reloaded = Districts(board, district_map, districts.all_marks())
    assert (reloaded.revealed.tolist(), reloaded.all_marks()) == (districts.revealed.tolist(), districts.all_marks())
    for number in np.flatnonzero(by_district(codes == EXPLODED) * ~cleared).tolist():
        assert "no_blast" not in table.game.district_table.page(number).in_reach


def test_a_district_cleared_by_hand_with_no_blast_has_three_stars_for_good():
    table = in_strips("o.*~*.", "111222")
    assert row(table, 1).stars == []
    table.play("reveal", 1, 0)
    assert (row(table, 1).cleared, row(table, 1).stars) == (True, ALL_STARS)
    assert table.play("reveal", 2, 0).result == "exploded"
    assert row(table, 1).stars == ALL_STARS


@pytest.mark.parametrize(("op", "result"), [("reveal", "exploded"), ("sweep", "swept")])
def test_a_move_that_is_saved_with_the_one_that_cleared_a_district_costs_it_no_star(op, result):
    table = in_strips("o.*", "111", xp=1e9)
    table.play("reveal", 1, 0)
    assert table.play(op, 2, 0).result == result
    assert row(table, 1).stars == ALL_STARS


def test_a_blast_costs_a_star_only_in_its_own_district():
    table = in_strips("o.**.o", "111222")
    assert table.play("reveal", 2, 0).result == "exploded"
    assert [table.game.district_table.page(number).in_reach for number in (1, 2)] == [["cleared", "by_hand"], ALL_STARS]
    table.play("reveal", 1, 0), table.play("reveal", 4, 0)
    assert [row(table, number).stars for number in (1, 2)] == [["cleared", "by_hand"], ALL_STARS]


def test_a_district_that_sweep_played_in_is_not_cleared_by_hand():
    table = in_strips("o.*~o.*", "1112222", xp=1e9)
    table.play("reveal", 5, 0)
    row(table, 2)
    assert table.play("sweep", 0, 0).result == "swept"
    assert [row(table, number).stars for number in (1, 2)] == [["cleared", "no_blast"], ALL_STARS]


def test_ground_that_was_dug_before_there_were_districts_is_counted_and_starred():
    table = in_strips("oo*~oX~o.~F~*", "1111222333445")
    rows = [row(table, number) for number in range(1, 6)]
    assert [each.revealed for each in rows] == [2, 1, 1, 0, 0]
    assert [each.stars for each in rows] == [ALL_STARS, ["cleared", "by_hand"], [], ALL_STARS, []]


def test_the_shared_earth_gives_no_stars_and_no_count_of_safe_cells():
    table = in_strips("o.*", "111", shared=True)
    table.play("reveal", 1, 0)
    cleared = row(table, 1)
    assert (cleared.cleared, cleared.stars, cleared.safe_cells) == (True, None, None)
    assert table.game.district_table.cleared()[0].stars == 0


def test_landing_opens_the_nearest_zero_of_its_own_district_and_only_once():
    table = in_strips("...*.*....", "1112222222")
    answer = table.play("land", 3, 0)
    assert (answer.result, answer.cell) == ("revealed", (7, 0))
    before = table.everything()
    assert table.play("land", 4, 0).result == "nothing"
    assert table.everything() == before


def test_landing_takes_a_number_where_there_is_no_zero_even_under_a_flag():
    table = in_strips("*f*...", "111222")
    assert table.play("land", 0, 0).cell == (1, 0)
    assert (table.code(1, 0), table.board.tally.flagged, table.state.hp) == (2, 0, 3)


@pytest.mark.parametrize("x", [0, 2, 3], ids=["all mines", "water", "already open"])
def test_landing_does_nothing_where_it_cannot_open_an_untouched_district(x):
    table = in_strips("**~.o*", "111222")
    before = table.everything()
    assert table.play("land", x, 0).result == "nothing"
    assert table.everything() == before


def test_landing_does_nothing_on_a_map_without_districts():
    assert Table.drawn("....").play("land", 0, 0).result == "nothing"


def test_a_first_landing_is_the_safe_first_dig():
    table = in_strips("*****", "11111", first_dig=None)
    assert table.play("land", 2, 0).cell == table.board.mines.first_dig == (2, 0)
    assert row(table, 1).safe_cells == row(table, 1).revealed == 5


def test_on_the_shared_earth_a_landing_replaces_the_free_drop_and_pays_nothing():
    table = in_strips("." * 60 + "*", "1" * 61, shared=True)
    table.play("land", 0, 0, player="newcomer")
    newcomer = table.game.roster["newcomer"]
    assert (newcomer.landed, newcomer.xp, row(table, 1).revealed) == (True, 0, 60)


def test_the_next_district_is_the_nearest_one_left():
    table = in_strips("o~o~.~~~~.", "1122334444")
    assert table.game.district_table.page(1).next.id == 3
    table.play("land", 4, 0), table.play("land", 9, 0)
    assert (row(table, 4).cleared, table.game.district_table.page(1).next) == (True, None)
