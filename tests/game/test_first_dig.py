"""The safe first dig: what uses it up, and a move that counts on it."""

import pytest

from harness.tables import PLAYER, Table
from terrasweep.errors import RefusedError
from terrasweep.protocol.play import Move

ROW = "..." + "." * 70 + "*"
MINE = (73, 0)


def dig_as_first(table, cell, player=PLAYER):
    return table.game.play(player, Move("reveal", *cell, first=True), table.now)


@pytest.mark.parametrize("op", ["reveal", "defuse", "drop"])
def test_a_dig_that_counts_on_being_first_is_refused_once_the_mines_are_fixed(op):
    table = Table.drawn(ROW, first_dig=None)
    table.play(op, 0, 0)
    before = table.everything()
    with pytest.raises(RefusedError, match="first dig was already used"):
        dig_as_first(table, MINE)
    assert table.everything() == before


def test_it_is_played_after_moves_that_leave_the_mines_open():
    table = Table.drawn(ROW, first_dig=None)
    table.play("flag", 0, 0)
    assert [table.play(op, 300, 200).result for op in ("reveal", "drop")] == ["nothing"] * 2
    assert dig_as_first(table, MINE).result == "revealed"


def test_on_the_shared_earth_each_player_has_one():
    table = Table.drawn("*.*.*.*.*", shared=True)
    assert [dig_as_first(table, (0, 0), player).result for player in ("bob", "eve")] == ["revealed"] * 2
    with pytest.raises(RefusedError, match="first dig was already used"):
        dig_as_first(table, (0, 0), "bob")


def test_a_first_drop_that_reaches_only_mines_still_opens_ground():
    table = Table.drawn("~" * 20 + "*", first_dig=None)
    answer = table.play("drop", 0, 0)
    assert (answer.result, answer.cell) == ("revealed", (20, 0))
