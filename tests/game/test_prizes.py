from collections import Counter

import pytest

from harness.tables import Table
from terrasweep import codes
from terrasweep.balance import BALANCE

CHESTS = range(0, 480, 8)


def chests(**player):
    return Table.drawn("C~~~~~~~" * len(CHESTS), **player)


def test_a_flood_uncovers_a_chest_and_goes_on_through_it():
    table = Table.drawn("..c..")
    answer = table.play("reveal", 0, 0)
    assert (answer.result, answer.prize) == ("revealed", None)
    assert table.board.view(0, 0, 5, 1).tolist() == [[0, 0, codes.CHEST, 0, 0]]


def test_a_dig_on_a_hidden_chest_only_uncovers_it():
    table = Table.drawn("..c..")
    assert [table.play("reveal", 2, 0).result for _ in range(3)] == ["revealed", "chest", "nothing"]
    assert table.board.tally.revealed == 5


def test_each_chest_gives_a_kit_a_hit_point_or_xp_once():
    prizes = Counter()
    for x in CHESTS:
        table = chests(hp=1)
        answer = table.play("reveal", x, 0)
        expected = {"kit": (4, 1, 0), "hp": (3, 2, 0), "xp": (3, 1, BALANCE.chest_xp)}[answer.prize]
        assert (answer.result, table.code(x, 0)) == ("chest", 0)
        assert (answer.player.kits, answer.player.hp, answer.player.xp) == expected
        for op in ("reveal", "flag", "chord", "defuse", "reveal"):
            again = table.play(op, x, 0)
            assert (again.result, again.player) == ("nothing", answer.player)
        assert vars(table.board.tally) == {"revealed": len(CHESTS), "flagged": 0, "defused": 0, "exploded": 0}
        prizes[answer.prize] += 1
    assert prizes.keys() == {"kit", "hp", "xp"}


def test_a_player_in_full_health_gets_xp_for_a_hit_point():
    table = chests()
    prizes = Counter(table.play("reveal", x, 0).prize for x in CHESTS)
    assert prizes.keys() == {"kit", "xp"}
    assert (table.me.hp, table.me.kits, table.me.xp) == (3, 3 + prizes["kit"], prizes["xp"] * BALANCE.chest_xp)


@pytest.mark.parametrize("x", [1, 2], ids=["on the chest", "beside it"])
def test_a_chord_takes_a_chest_for_a_zero_and_leaves_it_shut(x):
    table = Table.drawn(".Co.")
    assert table.play("chord", x, 0).result == "revealed"
    assert (table.code(1, 0), table.board.tally.revealed) == (codes.CHEST, 3)
