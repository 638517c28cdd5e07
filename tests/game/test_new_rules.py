"""A new set of rules is one value: each rule works by itself, on mines that are not secret."""

from dataclasses import replace

from harness.tables import FAR_AWAY, Table
from terrasweep.game.rules import PRIVATE


def table_with(drawing, first_dig=FAR_AWAY, **rules):
    return Table.drawn(drawing, first_dig=first_dig, rules=replace(PRIVATE, **rules))


def test_flags_can_be_judged_on_a_private_planet():
    table = table_with("*.*.", judges_flags=True)
    assert [table.play("flag", x).result for x in (0, 0, 1)] == ["flagged", "nothing", "wrong_flag"]
    assert table.me.hp == 2


def test_a_judged_flag_fixes_the_mines_so_that_no_first_dig_clears_one_under_it():
    table = table_with("*....**", first_dig=None, judges_flags=True)
    assert [table.play("flag", x).result for x in (0, 5)] == ["wrong_flag", "flagged"]
    assert table.board.mines.first_dig == (0, 0)


def test_newcomers_can_be_landed_with_kits_of_their_own_number():
    answer = table_with("*..*.", lands_newcomers=True, starting_kits=7).play("reveal", 0, player="newcomer")
    assert (answer.result, answer.player.landed, answer.player.kits) == ("revealed", True, 7)


def test_skills_can_unlock_at_other_levels():
    table = table_with("*.", skill_levels={**PRIVATE.skill_levels, "shield": 1})
    assert table.play("shield").result == "shielded"
