import pytest

from harness.server import SAHARA
from harness.tables import Table
from terrasweep.game.pacing import flood_budget
from terrasweep.runtime.floods import TICK_SECONDS


def dig_sahara(earth, density):
    table = Table.seeded(earth, 7, density)
    table.play("reveal", *SAHARA)
    return table.board


@pytest.mark.parametrize("tick", [TICK_SECONDS, 0.1])
@pytest.mark.parametrize(("density", "revealed"), [(0, 42_771_411), (0.05, 39_445_909), (0.09, 8_478_239)])
def test_a_continent_takes_one_to_ten_seconds(earth, density, revealed, tick):
    board, seconds = dig_sahara(earth, density), 0
    while board.floods:
        board.advance(board.floods[0], flood_budget(board.floods[0].opened, earth.land_cells, tick))
        seconds += tick
    assert board.tally.revealed == revealed
    assert 1 <= seconds <= 10


def test_a_small_opening_takes_no_tick(earth):
    board = dig_sahara(earth, 0.16)
    assert (board.tally.revealed, board.floods) == (109, [])


def test_a_move_opens_only_the_start_of_a_continent(earth):
    board = dig_sahara(earth, 0.05)
    assert board.floods
    assert board.tally.revealed < 1000


def test_a_stall_is_not_made_up_for_in_one_leap():
    assert flood_budget(10**7, 10**8, 60) == flood_budget(10**7, 10**8, 1) < 2 * 10**6


def test_a_flood_always_gets_on():
    assert flood_budget(0, 1, 1e-6) >= 1


def test_a_small_mask_floods_as_fast_as_earth_and_a_larger_one_faster():
    assert flood_budget(100_000, 131_072, 0.1) == flood_budget(100_000, 10**8, 0.1)
    assert flood_budget(10**8, 10**9, 0.1) > 9 * flood_budget(10**8, 10**8, 0.1)
