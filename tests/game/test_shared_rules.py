import numpy as np
import pytest

from harness.atlases import land_with_atlas
from harness.tables import Table
from terrasweep import codes
from terrasweep.errors import RefusedError
from terrasweep.game.player import xp_for_level

NEWCOMER = "bob"
LONG = "." * 70
"""Too many cells for a pocket, so that no guess beside them is free."""
PLAINS_XP, FLAG_XP = 2, 0.5


def shared(drawing, **player):
    return Table.drawn(drawing, shared=True, **player)


def test_a_newcomers_reveals_are_free_drops_until_one_opens_something():
    table = shared(f"**.*.*..*{LONG}")
    at_sea = table.play("reveal", 300, 200, NEWCOMER)
    assert (at_sea.result, at_sea.player.landed) == ("nothing", False)
    on_a_mine = table.play("reveal", 0, 0, NEWCOMER)
    assert (on_a_mine.result, on_a_mine.cell, table.code(0, 0)) == ("revealed", (10, 0), codes.HIDDEN)
    assert (on_a_mine.player.landed, on_a_mine.player.hp, on_a_mine.player.ready_at) == (True, 3, {})


def test_once_landed_a_player_has_no_safe_zone():
    table = shared(f"**{LONG} {'~' * 72} .{'~' * 71}")
    assert table.play("reveal", 0, 2, NEWCOMER).cell == (0, 2)
    answer = table.play("reveal", 0, 0, NEWCOMER)
    assert (answer.result, answer.player.hp, table.board.mines.count()) == ("exploded", 2, 2)


@pytest.mark.parametrize("gap", [70, 300], ids=["in the same chunk", "in another"])
def test_a_newcomer_with_only_mines_in_reach_lands_on_safe_ground_further_off(gap):
    answer = shared(f"***{'~' * gap}*.*").play("reveal", 1, 0, NEWCOMER)
    assert (answer.result, answer.cell) == ("revealed", (gap + 4, 0))
    assert (answer.player.hp, answer.player.landed, answer.player.ready_at) == (3, True, {})


def test_a_newcomer_on_a_planet_with_no_safe_cell_left_is_not_hurt():
    answer = shared("***").play("reveal", 1, 0, NEWCOMER)
    assert (answer.result, answer.player.hp, answer.player.landed) == ("nothing", 3, True)


def test_pulse_unlocks_later_than_on_a_planet_of_ones_own():
    xp = xp_for_level(5)
    assert Table.drawn("*.", xp=xp_for_level(2)).play("pulse").mines == [(0, 0)]
    assert shared("*.", xp=xp).play("pulse").mines == [(0, 0)]
    with pytest.raises(RefusedError, match="locked until level 5"):
        shared("*.", xp=xp - 1).play("pulse")


def test_a_newcomer_has_no_kit():
    table = shared("*.")
    with pytest.raises(RefusedError, match="no kit"):
        table.play("defuse", 0, 0, NEWCOMER)
    assert table.code(0, 0) == codes.HIDDEN


def test_a_flag_on_a_mine_pays_less_than_a_cell():
    table = shared("*.")
    answer = table.play("flag")
    assert (answer.result, table.state.xp, table.code(0, 0)) == ("flagged", FLAG_XP, codes.FLAGGED)


@pytest.mark.parametrize("op", ["flag", "defuse", "reveal", "chord"])
def test_a_flag_stays_for_good_and_a_move_on_it_costs_and_pays_nothing(op):
    table = shared("F.")
    before = table.everything()
    assert table.play(op).result == "nothing"
    assert table.everything() == before


@pytest.mark.parametrize("shielded", [False, True])
def test_a_wrong_flag_opens_its_cell_pays_nothing_and_takes_a_hit_point_shield_or_not(shielded):
    table = shared(".*", shielded=shielded)
    answer = table.play("flag")
    assert (answer.result, table.code(0, 0), table.board.tally.flagged) == ("wrong_flag", 1, 0)
    assert (answer.player.hp, answer.player.xp, answer.player.shielded) == (2, 0, shielded)


def test_three_wrong_flags_put_a_player_down():
    table = shared(".*.*.*")
    assert [table.play("flag", x).player.hp for x in (0, 2, 4)] == [2, 1, 0]
    with pytest.raises(RefusedError, match="down"):
        table.play("flag", 1)


@pytest.mark.parametrize("cell", [0, 1], ids=["a mine", "a safe cell"])
@pytest.mark.parametrize("second", ["reveal", "flag", "defuse"])
@pytest.mark.parametrize("first", ["reveal", "flag", "defuse"])
def test_the_second_move_on_a_cell_does_nothing_and_costs_nothing(first, second, cell):
    table = shared(f"*{LONG}")
    rival = table.game.roster["rival"]
    rival.landed, rival.kits = True, 1
    assert table.play(first, cell, 0, "rival").result != "nothing"
    before = table.everything()
    assert table.play(second, cell).result == "nothing"
    assert table.everything() == before


@pytest.mark.parametrize(("is_shared", "result"), [(True, "safe"), (False, "nothing")])
def test_a_proof_trusts_a_flag_only_on_the_shared_earth(is_shared, result):
    answer = Table.drawn("Fo.", shared=is_shared, xp=1e9).play("insight", 1)
    assert (answer.result, answer.cell) == (result, (2, 0) if is_shared else None)


def test_a_guess_is_not_forced_where_a_true_flag_settles_it():
    assert Table.drawn("Fo.*").play("reveal", 3).result == "defused"
    assert shared("Fo.*").play("reveal", 3).result == "exploded"


def test_a_sweeps_flags_pay_like_any_other():
    table = shared("o*", xp=1e6)
    assert table.play("sweep").result == "swept"
    assert (table.code(1, 0), table.state.xp) == (codes.FLAGGED, 1e6 + FLAG_XP)


@pytest.mark.parametrize(("drawing", "op", "xp"), [(".*", "reveal", PLAINS_XP), ("*", "flag", FLAG_XP)])
def test_a_countrys_last_cell_pays_only_as_a_cell(drawing, op, xp):
    table = shared(drawing, make_land=lambda cells: land_with_atlas(cells, cells.astype(np.int64)))
    table.play(op)
    assert table.state.xp == xp
    assert table.game.areas.cleared.tolist() == [False, True]


@pytest.mark.parametrize(("op", "result"), [("flag", "flagged"), ("defuse", "defused"), ("sweep", "swept")])
def test_a_mine_pays_only_until_its_country_is_cleared(op, result):
    def pay_in(drawing):
        table = shared(drawing, make_land=lambda cells: land_with_atlas(cells, cells.astype(np.int64)), xp=1e6)
        assert table.play(op, 1).result == result
        return table.state.xp - 1e6, len(table.game.roster.take_earnings())

    assert pay_in("o*~~o") == (0, 0)
    assert pay_in("o*~~.") > (0, 0)
