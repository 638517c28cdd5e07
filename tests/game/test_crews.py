"""Earning crews, their orders, their time, and what they leave to the player."""

import math

import numpy as np
import pytest

from harness.atlases import land_with_atlas
from harness.crews import (
    EAST,
    ISLAND,
    ISLETS,
    SIDE,
    WEST,
    crew_land,
    crew_table,
    dispatch,
    level_with,
    work,
    work_until_idle,
)
from harness.districts import districts_of, numbers_of, square_districts
from harness.masks import mask_of
from harness.tables import PLAYER, Table, letters_of
from terrasweep.balance import BALANCE
from terrasweep.codes import FLAGGED, HIDDEN
from terrasweep.errors import RefusedError
from terrasweep.game.areas import Areas
from terrasweep.game.crews.bank import AWAY_SECONDS, LEAD_IN_SECONDS, WAVE_SECONDS
from terrasweep.game.crews.state import CrewChanges, CrewState
from terrasweep.game.districts import Districts
from terrasweep.game.game import Game
from terrasweep.game.player import PlayerState, xp_for_level
from terrasweep.game.rewards import country_xp
from terrasweep.game.rules import PRIVATE, SHARED
from terrasweep.grid import Cell, Rect

MAP = square_districts(crew_land(), SIDE)
NUMBERS = numbers_of(MAP)
SPEED = BALANCE.crews.rank_at(1).cells_a_second


def table_with(level=1, crews=1, **options):
    return crew_table(level, crews, district_map=MAP, **options)


def played(table):
    return table.board.tally.revealed + table.board.tally.flagged


def cleared(table):
    return set(table.game.districts.cleared.nonzero()[0].tolist()) - set(map(MAP.number_at, ISLETS))


def report(table):
    return table.game.crews.report(table.now)


def drawn(drawing, level=1, make_land=mask_of):
    """A drawing that is one district, with a cleared islet far off that has earned a crew."""
    letters = np.pad(letters_of(drawing), ((0, 20), (0, 0)), constant_values="~")
    letters[-1, 0] = "o"
    board = Table.drawn(letters, make_land=make_land).board
    numbers = np.ones((256, 512), int)
    numbers[len(letters) - 1] = 2
    district_map = districts_of(board.land, numbers)
    return Table.of_board(board, Areas.recount(board), district_map=district_map, xp=xp_for_level(level))


def sent_to(drawing, level=1, **options):
    table = drawn(drawing, level, **options)
    dispatch(table, Cell(0, 0))
    work_until_idle(table)
    return table


COIN_TOSS = "oo. oo*"
ONE_TWO_ONE = "ooooo ooooo .*.*."
"""One number proves nothing here, and two do."""


def test_the_move_that_clears_the_first_district_earns_the_first_crew():
    table = table_with(crews=0)
    with pytest.raises(RefusedError, match="no crew yet"):
        dispatch(table, WEST)
    assert table.play("land", *WEST).player.crews == 0
    is_left = (MAP.number_at(WEST) == NUMBERS) & ~table.board.mines.window(Rect(0, 0, 512, 256))
    counts = [table.play("reveal", x, y).player.crews for y, x in np.argwhere(is_left) if table.code(x, y) == HIDDEN]
    assert counts == [0] * (len(counts) - 1) + [1]
    assert dispatch(table, EAST).result == "dispatched"


def test_crews_are_as_many_as_both_the_rank_and_the_cleared_districts_allow():
    table = table_with(level_with(crews=3), crews=0)
    most = BALANCE.crews.rank_at(table.me.level).crews
    assert [table.play("reveal", *islet).player.crews for islet in ISLETS[: most + 1]] == [*range(1, most + 1), most]


def test_a_planet_from_an_older_save_has_its_crews_at_once():
    board = table_with(crews=5).board
    level = level_with(crews=3)
    players = {PLAYER: PlayerState(xp=xp_for_level(level))}
    game = Game(PRIVATE, board, Areas.recount(board), Districts(board, MAP, {}), players)
    assert game.standing(PLAYER, 0).crews == BALANCE.crews.rank_at(level).crews
    assert not game.crews.take_changes()


def test_the_shared_rules_have_no_crews():
    board = table_with(crews=2).board
    table = Table.of_board(board, Areas.recount(board), SHARED, MAP)
    with pytest.raises(RefusedError, match="no crews"):
        dispatch(table, WEST)
    assert table.play("land", *WEST).player.crews == 0
    assert table.play("recall").result == "nothing"
    assert not table.game.districts.take_changes()
    assert not table.game.crews.take_changes()


@pytest.mark.parametrize(
    ("goal", "name", "districts"),
    [("district", "District 1", 1), ("province", "Province 1-2", 3), (None, "Country 1", 6)],
)
def test_crews_clear_their_goal_and_no_more(goal, name, districts):
    table = table_with(density=0.08)
    dispatch(table, WEST, goal)
    work_until_idle(table)
    done = report(table)
    assert (done.goal.name, done.goal.cleared, done.goal.districts) == (name, districts, districts)
    assert (len(cleared(table)), done.working, done.waits_for) == (districts, [], None)


def test_a_dispatch_to_water_does_nothing_and_one_with_no_goal_keeps_the_last():
    table = table_with()
    assert dispatch(table, Cell(0, 0), "everything").result == "nothing"
    assert report(table).goal is None
    dispatch(table, WEST, "province")
    dispatch(table, EAST)
    assert report(table).goal.extent == "province"


def test_the_rim_costs_a_neighbour_no_star_and_a_player_can_dig_on_from_it():
    table = table_with(density=0.08)
    dispatch(table, WEST, "district")
    work_until_idle(table)
    own, rows = MAP.number_at(WEST), table.game.district_table
    neighbour = MAP.number_at(Cell(WEST.x + SIDE, WEST.y))
    assert rows.row(own).stars == ["cleared", "no_blast"]
    assert rows.row(neighbour).revealed
    assert "by_hand" in rows.page(neighbour).in_reach
    codes = table.board.view(0, 0, 512, 256)
    y, x = np.argwhere((codes[:, :-1] == 0) & (codes[:, 1:] == HIDDEN))[0]
    assert table.play("chord", x, y).result == "revealed"
    assert table.code(x + 1, y) != HIDDEN


def test_idle_crews_join_in_and_a_busy_one_is_turned_round():
    table = table_with(level_with(crews=2), crews=2)
    dispatch(table, WEST)
    work(table, 1)
    before = [crew.district for crew in report(table).working]
    assert len(set(before)) == 2
    dispatch(table, EAST)
    after = [crew.district for crew in report(table).working]
    assert MAP.number_at(EAST) in after
    assert len(set(before) & set(after)) == 1


def test_a_recall_stops_all_work_and_stores_up_no_time():
    table = table_with()
    dispatch(table, WEST)
    work(table, 5)
    assert table.play("recall").result == "recalled"
    before = played(table)
    work(table, 1000)
    assert (played(table), report(table).goal, table.game.crews.is_busy) == (before, None, False)
    dispatch(table, WEST)
    work(table, 2)
    assert played(table) == before + 2 * SPEED


def test_only_boats_or_a_dispatch_take_a_crew_to_an_island():
    table, island = table_with(density=0.08), MAP.number_at(ISLAND)
    dispatch(table, EAST)
    work_until_idle(table)
    assert (table.game.districts.revealed[island], report(table).waits_for) == (0, "boats")
    assert MAP.number_at(dispatch(table, ISLAND).cell) == island
    sailors = table_with(level_with("boats"), density=0.08)
    dispatch(sailors, EAST)
    work_until_idle(sailors)
    assert island in cleared(sailors)


def test_crews_keep_out_of_a_district_that_is_dug_by_hand_until_they_are_sent_there():
    table, mine = table_with(density=0.1), Cell(WEST.x + SIDE, WEST.y)
    dispatch(table, WEST)
    work(table, 1)  # So the crew's rim is drawn before the player comes.
    table.play("land", *mine)
    table.settle()
    is_mine = MAP.number_at(mine) == NUMBERS
    before = table.board.view(0, 0, 512, 256)[is_mine]
    work_until_idle(table)
    assert (table.board.view(0, 0, 512, 256)[is_mine] == before).all()
    dispatch(table, mine)
    work_until_idle(table)
    assert MAP.number_at(mine) in cleared(table)


def test_a_district_that_crews_were_called_away_from_is_the_players_once_they_dig_there():
    table, is_mine = table_with(density=0.1), MAP.number_at(WEST) == NUMBERS
    dispatch(table, WEST)
    work(table, 2)
    table.play("recall")
    is_left = is_mine & (table.board.view(0, 0, 512, 256) == HIDDEN) & ~table.board.mines.window(Rect(0, 0, 512, 256))
    assert table.play("reveal", *np.argwhere(is_left)[0][::-1]).result == "revealed"
    table.settle()
    before = table.board.view(0, 0, 512, 256)[is_mine]
    dispatch(table, Cell(WEST.x + SIDE, WEST.y))
    work_until_idle(table)
    assert (table.board.view(0, 0, 512, 256)[is_mine] == before).all()
    assert report(table).goal.cleared >= 3


def test_a_dig_just_over_the_edge_of_ones_own_district_claims_no_other():
    table = table_with(density=0)
    for x, claimed in ((94, 1), (97, 1), (110, 2)):
        table.play("defuse", x, 80)
        table.board.floods.clear()
        assert table.game.districts.dug_by_hand().sum() == claimed


def test_crews_play_at_their_speed_in_steps_of_any_size():
    for steps in (1, 7, 90):
        table = table_with()
        dispatch(table, WEST)
        before = played(table)
        for _ in range(steps):
            work(table, 9 / steps)
        assert played(table) - before in (9 * SPEED - 1, 9 * SPEED)
        (crew,) = report(table).working
        assert table.code(crew.x, crew.y) != HIDDEN


def test_time_that_earns_no_cell_changes_nothing():
    table = table_with()
    dispatch(table, WEST)
    work(table, 1.01)
    table.game.crews.take_changes()
    work(table, 0.01)
    assert not table.game.crews.take_changes()


def test_time_away_is_capped_and_played_as_one_wave():
    cells = np.zeros((512, 1024), bool)
    cells[:190] = cells[ISLETS[0].y, ISLETS[0].x] = True
    table = crew_table(district_map=square_districts(mask_of(cells), SIDE), density=0.08)
    dispatch(table, WEST, "everything")
    before, bank = played(table), BALANCE.crews.bank_seconds
    table.now += 100 * bank
    assert report(table).banked_seconds == bank
    totals = []
    for _ in range(LEAD_IN_SECONDS + WAVE_SECONDS + 1):
        work(table, 1)
        totals.append(played(table) - before)
    assert totals[LEAD_IN_SECONDS] <= (AWAY_SECONDS + LEAD_IN_SECONDS) * SPEED
    assert totals[LEAD_IN_SECONDS + WAVE_SECONDS // 2] < totals[-1] / 2
    assert totals[-1] == pytest.approx((bank + LEAD_IN_SECONDS + WAVE_SECONDS) * SPEED, abs=2 * SPEED)
    assert report(table).banked_seconds == 0


def test_a_wave_takes_its_time_though_the_goal_needs_little_of_the_bank():
    table = table_with(density=0.08)
    dispatch(table, WEST)
    table.now += BALANCE.crews.bank_seconds
    seconds = 0
    while table.game.crews.is_busy:
        work(table, 1)
        seconds += 1
    assert 0.9 * WAVE_SECONDS <= seconds - LEAD_IN_SECONDS <= WAVE_SECONDS + 1
    assert report(table).goal.cleared == 6


def test_a_clock_that_is_set_back_stops_nothing():
    table = table_with()
    dispatch(table, WEST)
    work(table, -(10**5))
    before = played(table)
    work(table, 2)
    assert played(table) == before + 2 * SPEED


def test_work_that_its_deadline_cuts_short_goes_on_at_the_next_call():
    table = table_with()
    dispatch(table, WEST)
    before, crews = played(table), table.game.crews
    assert not crews.work(table.now + 9, deadline=0)
    assert crews.work(table.now + 9, math.inf)
    assert played(table) == before + 9 * SPEED


def test_a_knot_gives_no_hint_of_the_safe_cell():
    cells = [sent_to(drawing).game.crews.knots_near(Cell(0, 0), 5) for drawing in (COIN_TOSS, "oo* oo.")]
    assert cells[0] == cells[1]
    assert [knot.cell.x for knot in cells[0]] == [2]


def test_a_knot_moves_off_a_flag_and_stays():
    table = sent_to(COIN_TOSS)
    ((cell,),) = table.game.crews.knots.values()
    table.play("flag", *cell)
    assert table.game.crews.knots[1] == [cell]
    work_until_idle(table)
    assert table.game.crews.knots[1] == [Cell(2, 1 - cell.y)]
    assert table.game.crews.state.untied == 0


def test_pockets_take_a_coin_toss_and_leave_what_can_be_proven():
    level = level_with("pockets")
    assert "pairs" not in BALANCE.crews.rank_at(level).abilities
    for drawing in (COIN_TOSS, "oo* oo."):
        table = sent_to(drawing, level)
        assert (table.game.districts.cleared[1], table.board.tally.exploded) == (True, 0)
    assert report(sent_to(ONE_TWO_ONE, level)).waits_for == "knots"


def test_a_new_ability_reopens_old_knots():
    table = sent_to(ONE_TWO_ONE + " ~~~~~ ~~~~~ .~~~~")
    assert report(table).knots == 1
    table.game.roster[PLAYER].xp = xp_for_level(level_with("pairs"))
    table.play("flag", 0, 5)
    work_until_idle(table)
    assert (table.game.districts.cleared[1], report(table).knots) == (True, 0)


def test_only_crews_with_pairs_land_beyond_a_guess_that_is_too_wide_to_be_free():
    drawing = "oo" + "." * 80 + " oo*" + "." * 79
    assert report(sent_to(drawing, level_with("pockets"))).knots == 1
    assert sent_to(drawing, level_with("pairs")).game.districts.cleared[1]


def test_a_crew_steps_over_a_wall_of_mines_but_not_over_water():
    assert sent_to("o*...").game.districts.cleared[1]
    assert report(sent_to("o~...")).waits_for == "boats"
    assert sent_to("o~...~.~*", level_with("boats")).game.districts.cleared[1]


def test_crews_clear_a_district_that_is_all_mines():
    table = sent_to("*** ***")
    assert (table.game.districts.cleared[1], table.board.tally.exploded) == (True, 0)


def test_crews_lift_wrong_flags_and_leave_chests():
    table = sent_to("o.f.c..*")
    assert table.code(7, 0) == FLAGGED
    assert table.game.districts.cleared[1]
    assert table.play("reveal", 4, 0).result == "chest"


def test_untying_a_countrys_last_knot_pays_for_both_though_a_crew_opens_the_last_cell():
    def make_land(cells):
        return land_with_atlas(cells, cells * (np.arange(256) < 10)[:, None].astype(int))

    table = sent_to(ONE_TWO_ONE, make_land=make_land)
    assert table.state.xp == 0
    table.play("reveal", 2, 2)
    knot_xp = BALANCE.terrains[0].pay * (1 + BALANCE.crews.knot_cells)
    assert table.state.xp == knot_xp
    work_until_idle(table)
    assert table.state.xp == knot_xp + country_xp(table.game.areas.places[1])
    table.game.districts.take_changes()
    state = table.game.crews.take_changes().state
    assert (state.untied, state.opened, state.finished_at) == (1, 2, table.now)


def test_an_untied_knot_goes_on_while_the_crew_is_elsewhere():
    table = table_with(density=0.2)
    dispatch(table, WEST)
    work_until_idle(table)
    dispatch(table, ISLAND, "district")
    knot = table.game.crews.knots_near(WEST, 1)[0]
    table.play("defuse", *knot.cell)
    work(table, 2)
    assert [crew.district for crew in report(table).working] == [MAP.number_at(ISLAND)]
    assert knot.cell not in table.game.crews.knots.get(knot.district, [])


def test_knots_are_listed_nearest_first_across_the_date_line():
    knots = {1: [Cell(70, 70), Cell(90, 90)], 6: [Cell(250, 80)], MAP.number_at(ISLAND): [ISLAND]}
    board = table_with().board
    game = Game(PRIVATE, board, Areas.recount(board), Districts(board, MAP, {}), {}, CrewChanges(CrewState(), knots))
    game.crews.follow(CrewChanges(None, {1: [Cell(90, 90)]}))
    assert [knot.cell for knot in game.crews.knots_near(Cell(500, 80), 2)] == [Cell(90, 90), ISLAND]
