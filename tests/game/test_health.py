import pytest

from harness.tables import START, Table
from terrasweep import codes
from terrasweep.balance import BALANCE
from terrasweep.errors import RefusedError

PROVEN_MINES = "****** oooooo ~~~~~~ ..*..."


def blast(table, *columns):
    return [table.play("reveal", x, 0) for x in columns]


def test_a_new_player_has_three_hit_points_three_kits_and_level_one():
    me = Table.drawn(".").me
    assert (me.hp, me.kits, me.xp, me.level, me.shielded, me.down_until, me.ready_at) == (3, 3, 0, 1, False, None, {})


def test_a_blast_costs_a_hit_point_leaves_a_crater_and_pays_nothing():
    table = Table.drawn(PROVEN_MINES)
    (answer,) = blast(table, 2)
    assert (answer.result, answer.cells, answer.player.hp, answer.player.xp) == ("exploded", [(2, 0)], 2, 0)
    assert table.code(2, 0) == codes.EXPLODED
    assert table.play("reveal", 2, 0).player.hp == 2


def test_the_third_blast_puts_the_player_down_for_thirty_seconds():
    players = [answer.player for answer in blast(Table.drawn(PROVEN_MINES), 0, 1, 2)]
    assert [(player.hp, player.down_until) for player in players] == [(2, None), (1, None), (0, START + 30)]


@pytest.mark.parametrize("op", ["reveal", "flag", "chord", "defuse", *BALANCE.skills])
def test_a_player_who_is_down_is_told_the_time_left_and_changes_nothing(op):
    table = Table.drawn(PROVEN_MINES, xp=1e9)
    blast(table, 0, 1, 2)
    before = table.everything()
    for waited, left in [(0, 30), (12.5, 18), (29.999, 1)]:
        table.now = START + waited
        with pytest.raises(RefusedError, match=f"down.* {left} s") as refusal:
            table.play(op, 0, 3)
        assert (refusal.value.seconds, table.me.hp) == (left, 0)
    assert table.everything() == before


def test_a_player_returns_with_full_health_and_has_lost_nothing():
    table = Table.drawn(PROVEN_MINES, xp=77, kits=2)
    blast(table, 0, 1, 2)
    table.now += 30
    assert (table.me.hp, table.me.down_until, table.me.xp, table.me.kits) == (3, None, 77, 2)
    assert (table.board.tally.revealed, table.board.tally.exploded) == (6, 3)
    assert [answer.player.hp for answer in blast(table, 3, 4, 5)] == [2, 1, 0]


@pytest.mark.parametrize(("hp", "shielded", "left"), [(3, False, 1), (3, True, 2), (1, False, 0)])
def test_a_chord_costs_a_hit_point_for_each_mine_it_hits(hp, shielded, left):
    table = Table.drawn("*.* fof", hp=hp, shielded=shielded)
    answer = table.play("chord", 1, 1)
    assert (answer.result, answer.cells, answer.player.hp) == ("exploded", [(0, 0), (2, 0)], left)
    table.now += 30
    assert table.me.hp == (left or 3)
