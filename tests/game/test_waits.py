"""Cooldowns and down times that were saved by a clock which has since been set back."""

import pytest

from harness.tables import START, Table
from terrasweep.errors import RefusedError

DAY = 86_400


def test_waits_from_a_day_ahead_are_over_and_do_not_come_round_again():
    table = Table.drawn("*.", xp=1e6, down_until=START + DAY + 30, ready_at={"pulse": START + DAY + 60})
    assert (table.me.hp, table.me.down_until, table.me.ready_at) == (3, None, {})
    assert table.play("flag").result == "flagged"
    table.now += DAY + 1
    assert table.play("pulse").result == "pulsed"


@pytest.mark.parametrize("wait", [{"down_until": START + 31}, {"ready_at": {"drop": START + 46}}])
def test_a_wait_from_a_node_that_is_a_second_ahead_still_holds(wait):
    with pytest.raises(RefusedError):
        Table.drawn("*.", **wait).play("drop")
