import numpy as np
import pytest

from harness.islands import SEAMS, assert_same, finish, island, pair
from harness.masks import mask_of
from harness.reference.rules import EXPLODED, FLAGGED, HIDDEN, WATER, mine_roll
from harness.server import SAHARA
from terrasweep import TerrasweepError, World


@pytest.fixture
def minefield():
    """An island of 784 cells around (100, 100), every one a mine until the first dig."""
    return World(mask_of(island(100, 100)), seed=1, density=1)


@pytest.mark.parametrize(
    ("density", "mines", "revealed"),
    [(0, 0, 42_771_411), (0.05, 5_163_357, 39_445_909), (0.09, 9_293_878, 8_478_239), (0.16, 16_526_630, 109)],
)
def test_digging_the_sahara_gives_the_reference_values(earth, density, mines, revealed):
    world = World(earth, seed=7, density=density)
    assert world.reveal(*SAHARA) == "revealed"
    finish(world, 100_000)
    assert (world.count_mines(), world.revealed) == (mines, revealed)


@pytest.mark.parametrize("counts_first", [True, False])
@pytest.mark.parametrize("seam", SEAMS)
def test_the_first_dig_clears_five_by_five_cells_less_those_past_a_pole(seam, counts_first):
    cells = island(*SEAMS[seam])
    world = World(mask_of(cells), seed=1, density=1)
    if counts_first:
        assert world.count_mines() == cells.sum()
    assert world.reveal(*SEAMS[seam]) == "revealed"
    finish(world)
    safe = 15 if "pole" in seam else 25
    assert (world.revealed, world.count_mines()) == (safe, cells.sum() - safe)


def test_moves_that_look_at_no_mine_are_not_the_first_dig(minefield):
    assert minefield.reveal(85, 100) == "nothing"
    assert minefield.flag(90, 90) == "flagged"
    assert minefield.reveal(90, 90) == "nothing"
    assert minefield.chord(95, 95) == "nothing"
    assert minefield.count_mines() == 784
    assert minefield.reveal(105, 105) == "revealed"
    assert minefield.count_mines() == 784 - 25


def test_the_second_dig_is_not_safe_and_a_blast_reveals_nothing(minefield):
    minefield.reveal(100, 100)
    finish(minefield)
    assert minefield.reveal(103, 100) == "exploded"
    assert (minefield.revealed, minefield.count_mines(), minefield.flooding) == (25, 784 - 25, False)
    assert minefield.view(100, 100, 5, 1).tolist() == [[0, 0, 3, EXPLODED, HIDDEN]]


def test_a_cell_among_eight_mines_shows_eight():
    world, twin = pair(island(100, 100), seed=1, density=0.8)
    twin.reveal(88, 88)
    world.reveal(88, 88)
    x, y = min(cell for cell in twin.land - twin.mines if twin.number(*cell) == 8)
    world.reveal(x, y)
    assert world.view(x, y, 1, 1) == 8


def test_a_roll_equal_to_the_threshold_is_not_a_mine():
    cells = np.zeros((256, 512), bool)
    cells[9, 5] = True
    counts = [World(mask_of(cells), 7, (mine_roll(7, 5, 9) + more) / 2**32).count_mines() for more in (0, 0.5, 1)]
    assert counts == [0, 0, 1]


def test_a_chord_on_a_zero_floods_past_a_flag_that_was_taken_away():
    cells = np.zeros((256, 512), bool)
    cells[10, 10:15] = True
    world = World(mask_of(cells), seed=1, density=0)
    world.flag(12, 10)
    world.reveal(10, 10)
    finish(world)
    assert world.chord(11, 10) == "nothing"
    assert world.view(10, 10, 6, 1).tolist() == [[0, 0, FLAGGED, HIDDEN, HIDDEN, WATER]]
    world.flag(12, 10)
    assert (world.flooding, world.revealed) == (False, 2)
    assert world.chord(11, 10) == "revealed"
    finish(world)
    assert world.revealed == 5


def test_the_poles_do_not_touch():
    world, twin = pair(island(256, 0) | island(256, 511), seed=2, density=0.05)
    world.reveal(256, 0)
    twin.reveal(256, 0)
    finish(world)
    assert_same(world, twin)
    assert world.view(256, 511, 1, 1) == HIDDEN


def test_a_step_with_no_budget_or_no_flood_opens_nothing(minefield):
    assert minefield.step(1000) == 0
    minefield.reveal(100, 100)
    assert (minefield.step(0), minefield.flooding) == (0, True)


def test_worlds_on_one_mask_share_no_state():
    mask = mask_of(np.ones((256, 512), bool))
    played, other = World(mask, 1, 1), World(mask, 1, 1)
    played.flag(300, 5)
    played.reveal(5, 5)
    finish(played)
    assert (other.view(0, 0, 512, 256) == HIDDEN).all()
    assert other.count_mines() == 512 * 256


def test_a_folders_name_is_refused_as_land():
    with pytest.raises(TerrasweepError, match=r"must be a LandMask, .* not str"):
        World("data", 7)


@pytest.mark.parametrize("seed", [-1, 2**32, 1.5, 7.0, True, "7", None])
def test_a_seed_that_is_not_a_32_bit_integer_is_refused(earth, seed):
    with pytest.raises(TerrasweepError, match="The seed must be"):
        World(earth, seed, 0.1)


@pytest.mark.parametrize("density", [-0.01, 1.01, float("nan"), float("inf"), True, "0.1"])
def test_a_density_that_is_not_a_share_is_refused(earth, density):
    with pytest.raises(TerrasweepError, match="The density must be"):
        World(earth, 7, density)


@pytest.mark.parametrize("op", ["reveal", "flag", "chord"])
def test_a_move_off_the_grid_or_between_cells_is_refused_and_changes_nothing(minefield, op):
    for x, y in [(-1, 100), (1024, 100), (1124, 100), (100, -1), (100, 512), (2**70, 0), (100.0, 100), (100, True)]:
        with pytest.raises(TerrasweepError, match=r"off the 1024×512 grid|whole number"):
            getattr(minefield, op)(x, y)
    assert set(np.unique(minefield.view(0, 0, 1024, 512))) == {HIDDEN, WATER}
    assert minefield.count_mines() == 784


@pytest.mark.parametrize("window", [(0, -1, 1, 1), (0, 511, 1, 2), (0, 0, 0, 1), (0, 0, 1, -1), (0.5, 0, 1, 1)])
def test_a_window_that_is_empty_or_past_a_pole_is_refused(minefield, window):
    with pytest.raises(TerrasweepError, match=r"off the grid|at least one cell|whole number"):
        minefield.view(*window)


@pytest.mark.parametrize("budget", [-1, 1.5, True, None])
def test_a_bad_budget_is_refused(minefield, budget):
    with pytest.raises(TerrasweepError, match="The budget must"):
        minefield.step(budget)
