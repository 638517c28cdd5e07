import numpy as np
import pytest

from harness.masks import mask_of
from harness.tables import Table
from terrasweep import codes
from terrasweep.balance import BALANCE
from terrasweep.errors import RefusedError
from terrasweep.regions import PLAINS


@pytest.mark.parametrize("mine", "*F")
def test_a_kit_defuses_a_hidden_or_flagged_mine_for_xp(mine):
    table = Table.drawn(f"{mine}o.")
    answer = table.play("defuse", 0, 0)
    assert (answer.result, answer.forced, answer.player.kits, answer.player.hp) == ("defused", False, 2, 3)
    assert table.state.xp == BALANCE.defuse_cells * BALANCE.terrains[PLAINS].pay > 0
    assert table.board.view(0, 0, 3, 1).tolist() == [[codes.DEFUSED, 1, codes.HIDDEN]]
    assert vars(table.board.tally) == {"revealed": 1, "flagged": 0, "defused": 1, "exploded": 0}


@pytest.mark.parametrize("safe", ".f")
def test_a_kit_opens_a_hidden_or_flagged_safe_cell_and_its_flood(safe):
    table = Table.drawn(f"{safe}..*")
    answer = table.play("defuse", 0, 0)
    assert (answer.result, answer.player.kits) == ("revealed", 2)
    assert table.board.view(0, 0, 4, 1).tolist() == [[0, 0, 1, codes.HIDDEN]]
    assert vars(table.board.tally) == {"revealed": 3, "flagged": 0, "defused": 0, "exploded": 0}


@pytest.mark.parametrize("letter", "~oCDX")
def test_no_kit_is_spent_on_water_or_an_open_cell(letter):
    table = Table.drawn(f"{letter}.")
    before = table.everything()
    assert table.play("defuse", 0, 0).result == "nothing"
    assert table.everything() == before


def test_the_fourth_defuse_is_refused_and_changes_nothing():
    table = Table.drawn("***F")
    assert [table.play("defuse", x, 0).player.kits for x in range(3)] == [2, 1, 0]
    before = table.everything()
    with pytest.raises(RefusedError, match="no kit") as refusal:
        table.play("defuse", 3, 0)
    assert (table.everything(), refusal.value.seconds) == (before, None)


def test_a_defused_mine_counts_for_a_chord_and_never_explodes():
    table = Table.drawn("*o.")
    table.play("defuse", 0, 0)
    assert [table.play(op, 0, 0).result for op in ("reveal", "flag")] == ["nothing", "nothing"]
    assert table.play("chord", 1, 0).result == "revealed"


def test_a_defuse_can_be_the_first_dig_and_a_refused_one_is_not():
    land = mask_of(np.ones((256, 512), bool))
    table, kitless = Table.seeded(land, density=1), Table.seeded(land, density=1, kits=0)
    assert table.play("defuse", 50, 50).result == "revealed"
    assert (table.board.mines.first_dig, table.board.tally.revealed) == ((50, 50), 25)
    with pytest.raises(RefusedError):
        kitless.play("defuse", 50, 50)
    assert kitless.board.mines.first_dig is None
