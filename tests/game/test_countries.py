from collections import Counter

import numpy as np
import pytest

from harness.atlases import land_with_atlas
from harness.countries import Archipelago
from harness.positions import codes_of, random_position
from harness.reference.solver import proven, spots_with
from harness.tables import FAR_AWAY, Table, letters_of
from terrasweep.game.areas import Areas, AreaTable
from terrasweep.game.leftovers import leftovers_in
from terrasweep.game.rewards import country_xp
from terrasweep.grid import Cell, ChunkKey


@pytest.mark.parametrize("density", [None, 0.04, 0.4])
def test_the_counts_equal_a_recount_all_through_random_play(density):
    met = Counter()
    for seed in range(4):
        islands, rng = Archipelago(seed), np.random.default_rng(seed)
        table = Table.seeded(islands.land, seed, density, xp=1e9, hp=1000, kits=1000)
        was_cleared = table.game.areas.cleared.copy()
        for move in islands.random_moves(rng, 120):
            table.now += 1000
            met[move.op, table.play(move.op, move.x, move.y).result] += 1
            for flood in list(table.board.floods):
                met["flood"] += 1
                table.game.advance(flood, int(rng.choice([1, 30, 500])))
            islands.assert_counted(table.game, was_cleared)
            was_cleared = table.game.areas.cleared.copy()
        met["cleared"] += was_cleared.sum()
        assert Areas.recount(table.board).counts().revealed.tolist() == table.game.areas.counts().revealed.tolist()
    assert met["cleared"] > 0
    assert met["flood"] > 0 or density != 0.04
    assert min(met["defuse", "defused"], met["defuse", "revealed"], met["sweep", "swept"], met["flag", "flagged"]) > 0


def table_of(drawing, owners, first_dig=FAR_AWAY, **player):
    """`owners` has the number of each cell's country."""
    countries, digits = np.zeros((256, 512), int), letters_of(owners).astype(int)
    countries[: len(digits), : digits.shape[1]] = digits
    return Table.drawn(
        drawing, first_dig=first_dig, make_land=lambda cells: land_with_atlas(cells, countries), **player
    )


def cleared(table):
    rows = AreaTable(table.board).rows(table.game.areas.counts(), table.board.land.atlas.countries)
    return [row.id for row in rows if row.cleared]


def prize(table, number):
    return country_xp(table.board.land.atlas.countries[number])


@pytest.mark.parametrize("op", ["reveal", "defuse", "drop"])
def test_a_country_is_cleared_and_paid_for_by_its_last_safe_cell_whatever_its_mines(op):
    table = table_of(".*.*.", "11112")
    first = table.play("reveal", 0, 0).player.xp
    assert cleared(table) == []
    table.play(op, 2, 0)
    assert cleared(table) == ["C1"]
    assert int(table.state.xp - prize(table, 1) - first) == first
    paid = table.state.xp
    assert [table.play(op, 1, 0).result for op in ("flag", "flag", "reveal")] == ["flagged", "unflagged", "exploded"]
    assert (cleared(table), table.state.xp) == (["C1"], paid)


def test_one_flood_can_clear_several_countries_and_land_of_none_is_never_cleared():
    table = table_of("......~.", "11220003")
    table.play("reveal", 0, 0)
    assert table.game.areas.cleared.tolist() == [False, True, True, False]
    assert table.state.xp > prize(table, 1) + prize(table, 2)


@pytest.mark.parametrize(
    ("drawing", "op", "result"),
    [
        ("*~~.", "flag", "flagged"),
        ("*~~.", "defuse", "defused"),
        ("*~~.", "reveal", "defused"),
        ("*o~.", "reveal", "exploded"),
    ],
)
def test_a_country_with_no_safe_cell_is_cleared_when_its_mines_are_dealt_with(drawing, op, result):
    table = table_of(drawing, "1222")
    table.play("chord", 9, 9)
    assert cleared(table) == []
    assert table.play(op, 0, 0).result == result
    assert cleared(table) == ["C1"]
    assert table.state.xp >= prize(table, 1)


def test_such_a_country_needs_every_mine_dealt_with_and_then_stays_cleared_and_pays_once():
    table = table_of("**", "11")
    states = [(table.play("flag", x, 0).player.xp, cleared(table)) for x in (0, 0, 1, 0, 0, 0)]
    assert states == [(0, [])] * 3 + [(prize(table, 1), ["C1"])] * 3


def test_a_flag_before_the_first_dig_clears_nothing_as_the_mine_may_yet_go():
    table = table_of("*.", "12", first_dig=None)
    table.play("flag", 0, 0)
    assert cleared(table) == []
    table.play("reveal", 1, 0)
    assert cleared(table) == ["C2"]
    table.play("flag", 0, 0)
    table.play("reveal", 0, 0)
    assert cleared(table) == ["C1", "C2"]


def test_leftovers_are_a_countrys_unopened_cells_less_the_proven_mines_nearest_first():
    def unopened(game, chunk):
        return game.areas.unopened(1, chunk)

    owners = " ".join(["111112222"] * 8)
    for seed in range(40):
        letters = random_position(seed)
        table, shown = table_of(letters, owners), codes_of(letters)
        expected = {(x, y) for y, x in spots_with(letters, *".*fF") - proven(shown)[1] if x < 5}
        cells = leftovers_in(table.game, unopened, ChunkKey(0, 0), Cell(3, 3), 100)
        assert sorted(cells) == sorted(expected), seed
        distances = [(x - 3) ** 2 + (y - 3) ** 2 for x, y in cells]
        assert distances == sorted(distances)
        assert leftovers_in(table.game, unopened, ChunkKey(0, 0), Cell(3, 3), 2) == cells[:2]
