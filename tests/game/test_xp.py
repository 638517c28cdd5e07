import math
from itertools import pairwise

import numpy as np
import pytest

from harness.atlases import land_with_atlas
from harness.server import SAHARA
from harness.tables import FAR_AWAY, Table
from terrasweep.balance import BALANCE
from terrasweep.game.player import PlayerState, xp_for_level
from terrasweep.grid import Cell
from terrasweep.regions import PLAINS, TERRAINS

PLAINS_PAY = BALANCE.terrains[PLAINS].pay
SAFE_CELLS_IN_A_CAREFUL_HOUR = 3600


def xp_of_flood(drawing, budget=10**6):
    table = Table.drawn(drawing, at=(10, 10))
    table.play("reveal", 11, 10)
    table.settle(budget)
    return table.state.xp


def field(first_letter, side):
    return first_letter + "." * (side - 1) + f" {'.' * side}" * (side - 1)


@pytest.fixture(scope="module")
def stripes():
    """Land with a stripe of each terrain, 50 cells wide."""
    terrains = np.tile(np.arange(512) // 50 % TERRAINS, (256, 1))
    return land_with_atlas(np.ones((256, 512), bool), np.ones_like(terrains), terrains)


def xp_for_one_number(table, terrain):
    mines = table.board.mines
    x, y = next(
        (x, y)
        for y in range(50)
        for x in range(terrain * 50, terrain * 50 + 49)
        if mines.has(Cell(x + 1, y)) and not mines.has(Cell(x, y))
    )
    before = table.state.xp
    assert table.play("reveal", x, y).result == "revealed"
    return table.state.xp - before


def test_a_safe_cell_pays_more_on_denser_terrain(stripes):
    table = Table.seeded(stripes, first_dig=FAR_AWAY)
    easiest_first = sorted(range(TERRAINS), key=lambda terrain: BALANCE.terrains[terrain].density)
    pays = [xp_for_one_number(table, terrain) for terrain in easiest_first]
    assert pays == pytest.approx([BALANCE.terrains[terrain].pay for terrain in easiest_first])
    assert all(0 < less < more for less, more in pairwise(pays))


def test_a_planet_of_one_density_pays_by_that_density_and_not_by_the_map(stripes):
    table = Table.seeded(stripes, density=0.13, first_dig=FAR_AWAY)
    assert [xp_for_one_number(table, terrain) for terrain in range(TERRAINS)] == pytest.approx([PLAINS_PAY] * TERRAINS)


def test_flags_and_moves_that_do_nothing_pay_nothing():
    table = Table.drawn("*o.~")
    for op, x in [("flag", 0), ("flag", 0), ("flag", 2), ("reveal", 2), ("reveal", 1), ("reveal", 3), ("chord", 2)]:
        table.play(op, x, 0)
    assert table.state.xp == 0


def test_a_small_flood_pays_in_full_and_a_larger_one_less_for_each_cell():
    assert xp_of_flood("o." + "." * BALANCE.fully_paid_flood_cells) == (1 + BALANCE.fully_paid_flood_cells) * PLAINS_PAY
    small, large = (xp_of_flood(field("o", side)) for side in (20, 200))
    assert small < large < 3 * small


def test_a_flood_pays_the_same_on_any_budget():
    assert xp_of_flood(field("o", 60), budget=1) == pytest.approx(xp_of_flood(field("o", 60)))


def test_a_blind_flood_pays_less_than_one_beside_an_open_cell():
    blind, flagged, informed = (xp_of_flood(field(letter, 60)) - PLAINS_PAY for letter in "~fo")
    assert blind == flagged == pytest.approx(informed * BALANCE.blind_flood_share, rel=0.01)
    assert blind < informed


@pytest.mark.parametrize(("density", "countries"), [(0, 30), (0.05, 0)])
def test_a_continents_flood_pays_far_less_than_a_careful_hour(earth, density, countries):
    table = Table.seeded(earth, density=density)
    table.play("reveal", *SAHARA)
    table.settle(10**5)
    assert table.board.tally.revealed > 39_000_000
    assert table.game.areas.cleared.sum() >= countries
    assert 0 < table.me.xp < SAFE_CELLS_IN_A_CAREFUL_HOUR * min(terrain.pay for terrain in BALANCE.terrains) / 4


def test_where_floods_join_all_countries_together_pay_less_than_a_careful_hour(earth):
    table = Table.seeded(earth, density=0)
    for country in earth.atlas.countries.values():
        table.play("reveal", *country.heart)
        table.settle(10**6)
    assert table.game.areas.cleared.sum() > 90
    assert table.me.xp < SAFE_CELLS_IN_A_CAREFUL_HOUR * min(terrain.pay for terrain in BALANCE.terrains)


def test_each_level_begins_at_its_xp_exactly():
    thresholds = [xp_for_level(level) for level in range(1, 301)]
    assert thresholds[:2] == [0, BALANCE.second_level_xp]
    for level, (start, end) in enumerate(pairwise(thresholds), 1):
        for xp in (start, (start + end) / 2, math.nextafter(end, 0)):
            me = PlayerState(xp=xp).standing(0)
            assert (me.level, me.level_xp, me.next_level_xp) == (level, start, end)
            assert start <= me.xp < end
