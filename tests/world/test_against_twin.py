import json
import subprocess
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.islands import SEAMS, Scene, assert_same, budgets, finish, pair, pick, random_moves, scenes
from harness.masks import write_mask
from harness.programs import node
from harness.reference.rules import HIDDEN
from terrasweep import LandMask, World
from terrasweep.world.board import LEAST_SURGE

FLOODING_DENSITIES = (0, 0.03, 0.08)


def play(world, twin, rng, budget):
    """Returns each op with each result that it had."""
    seen = set()
    for op, x, y in random_moves(twin, rng, turns=30):
        result = getattr(twin, op)(x, y)
        assert getattr(world, op)(x, y) == result, (op, x, y)
        finish(world, budget)
        assert world.revealed == twin.revealed, (op, x, y)
        seen.add((op, result))
    return seen


@pytest.mark.parametrize("seam", SEAMS)
@settings(max_examples=25)
@given(st.data(), budgets, st.booleans())
def test_any_moves_give_the_twins_results_and_cells(seam, data, budget, counts_first):
    world, twin, rng = data.draw(scenes(centres=[SEAMS[seam]])).start()
    if counts_first:
        assert world.count_mines() == len(twin.mines)
    play(world, twin, rng, budget)
    assert_same(world, twin)


def test_the_random_player_meets_every_result_of_every_move():
    seen = set().union(*(play(*Scene(SEAMS["date line"], 0.9, seed, 0.3).start(), budget=1) for seed in range(8)))
    digs = {(op, result) for op in ("reveal", "chord") for result in ("revealed", "exploded", "nothing")}
    assert seen == digs | {("flag", "flagged"), ("flag", "unflagged"), ("flag", "nothing")}


@settings(max_examples=50)
@given(scenes(FLOODING_DENSITIES), st.lists(st.integers(0, 80), min_size=2, max_size=12))
def test_reveals_in_mid_flood_end_as_if_each_had_waited(scene, steps):
    world, twin, rng = scene.start()
    for budget in steps:
        cell = pick(rng, twin.land)
        # The twin's floods are ahead, so it may already show a chest where the world has a hidden cell.
        (twin.reveal if world.reveal(*cell) == "chest" else twin.dig)(*cell)
        assert world.step(budget) <= budget + 256
    finish(world)
    assert_same(world, twin)


@settings(max_examples=50)
@given(scenes(FLOODING_DENSITIES), st.lists(st.integers(0, 40), min_size=1, max_size=12))
def test_flags_set_ahead_of_a_flood_stop_it_as_if_they_had_been_there_all_along(scene, steps):
    world, twin, rng = scene.start()
    start = pick(rng, twin.land)
    world.reveal(*start)
    for budget in steps:
        for cell in {*twin.around(*start)[: budget % 3], pick(rng, twin.land)} & twin.land - twin.flags:
            if world.flag(*cell) == "flagged":
                twin.flag(*cell)
        world.step(budget)
    twin.reveal(*start)
    finish(world)
    assert_same(world, twin)


@pytest.fixture(scope="module")
def dug_continent():
    """Land all the way round and from pole to pole, with one chunk that has no water."""
    cells = np.random.default_rng(3).random((256, 512)) < 0.8
    cells[:, :256] = True
    world, twin = pair(cells, seed=11, density=0.06)
    twin.reveal(100, 100)
    world.reveal(100, 100)
    finish(world)
    assert twin.revealed > 90_000
    return cells, world, twin.view(0, 0, 512, 256)


@pytest.mark.parametrize("budget", [1, 257, 10_000, LEAST_SURGE, 10**30])
def test_a_flood_round_the_planet_is_the_same_on_any_budget(dug_continent, tmp_path, budget):
    cells, _, expected = dug_continent
    world = World(LandMask.load(write_mask(tmp_path, cells)), seed=11, density=0.06)
    world.reveal(100, 100)
    assert (world.revealed, world.flooding) == (1, True)
    finish(world, budget)
    np.testing.assert_array_equal(world.view(0, 0, 512, 256), expected)


@given(x=st.integers(-2000, 2000), y=st.integers(0, 255), w=st.integers(1, 1100), h=st.integers(1, 256))
def test_a_view_is_any_window_of_the_planet_and_wraps(dug_continent, x, y, w, h):
    _, world, expected = dug_continent
    window = expected[y : y + h, np.arange(x, x + w) % 512]
    np.testing.assert_array_equal(world.view(x, y, w, len(window)), window, strict=True)


def test_writing_to_a_view_does_not_change_the_world(dug_continent):
    _, world, expected = dug_continent
    world.view(96, 96, 8, 8)[:] = HIDDEN
    np.testing.assert_array_equal(world.view(96, 96, 8, 8), expected[96:104, 96:104])


@pytest.mark.parametrize(("seed", "density", "x", "y"), [(7, 0.05, 0, 256), (2**32 - 1, 0.08, 1023, 1), (0, 0, 5, 511)])
def test_the_node_baseline_counts_the_same_mines_and_cells(tmp_path, seed, density, x, y):
    cells = np.random.default_rng(5).random((512, 1024)) < 0.9
    cells[y, x] = True
    world = World(LandMask.load(write_mask(tmp_path, cells)), seed, density)
    world.reveal(x, y)
    finish(world)
    script = Path(__file__).parents[2] / "benchmarks" / "peers" / "per_cell_engine.mjs"
    arguments = [script, tmp_path / "land.bin.gz", 1024, 512, seed, density, x, y]
    theirs = json.loads(subprocess.check_output([node(), *map(str, arguments)]))
    assert (world.count_mines(), world.revealed) == (theirs["mines"], theirs["revealed"])
    assert world.revealed > 100_000
