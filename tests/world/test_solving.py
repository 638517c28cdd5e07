"""`World.solve` and the runs under it, against a twin that counts and sees only codes."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.atlases import land_with_atlas, patchwork
from harness.islands import SEAMS, Scene, assert_same, budgets, island, pair, pick, scenes
from harness.masks import cells_of, mask_of, words_of
from harness.reference import solving
from harness.reference.rules import DEFUSED, EXPLODED, FLAGGED, HIDDEN
from harness.server import SAHARA
from harness.tables import Table, seeded_mines
from terrasweep import TerrasweepError, World
from terrasweep.grid import Cell, ChunkKey, Grid
from terrasweep.world.board import Board
from terrasweep.world.districtfile import DistrictFile
from terrasweep.world.maskfile import MaskFile, earth_folder
from terrasweep.world.solve import Solve
from terrasweep.world.state import Progress, Tally

DENSITIES = (0, 0.08, 0.13, 0.16, 0.2, 0.25, 0.3, 0.7)


def solve_twin(twin, pairs, allowed=None):
    # A confined run starts no flood, so there the twin opens one cell at a time.
    dig = twin.dig if allowed is None else lambda *cell: twin.opened.add(cell)
    solving.solve(twin.code, twin.around, twin.land, dig, twin.flag, pairs, allowed)


def meddle(world, twin, rng, digs=4):
    """Sets right and wrong flags, and digs anywhere, which leaves craters and waiting floods."""
    for _ in range(rng.choice([0, 5, 200])):
        cell = pick(rng, twin.land)
        if world.flag(*cell) != "nothing":
            twin.flag(*cell)
    for _ in range(digs):
        cell = pick(rng, twin.land)
        (twin.reveal if world.reveal(*cell) == "chest" else twin.dig)(*cell)


def play_out(board, run, budget):
    """Ends a run, and holds every step to its budget."""
    while not run.is_over:
        before = board.tally.revealed - run.opened
        played = board.solve(run, budget)
        assert played == budget or (played < budget and run.is_over)
        assert board.tally.revealed - run.opened == before


def within(cells):
    down, across = (side // 256 for side in cells.shape)
    chunks = cells.reshape(down, 256, across, 256)
    return [(ChunkKey(x, y), words_of(chunks[y, :, x])) for y in range(down) for x in range(across)]


def whole(board):
    return board.view(0, 0, board.land.width, board.land.height)


def served(land, density, *digs):
    board = Board.restore(land, seeded_mines(land, 7, density), Progress(Tally()), [], [])
    for cell in digs:
        board.reveal(Cell(*cell))
    while board.floods:
        board.advance(board.floods[0], 10**6)
    return board


@pytest.fixture(scope="module")
def continent():
    """Land all the way round and from pole to pole, with countries and terrains."""
    rng = np.random.default_rng(3)
    regions = patchwork(rng, (256, 512), 5, [60])
    return land_with_atlas(rng.random((256, 512)) < 0.97, regions, regions)


@pytest.mark.parametrize(
    ("density", "pairs", "cells"),
    [
        (None, False, (36_259_025, 5_804_352)),
        (0.13, False, (37_142_905, 5_540_642)),
        (None, True, (36_765_399, 5_959_100)),
    ],
)
def test_the_reference_planet_ends_at_its_figures(earth, density, pairs, cells):
    world = World(earth, 7, density)
    world.reveal(*SAHARA)
    assert world.solve(pairs=pairs) == cells[0] - 1
    assert (world._board.tally, world.flooding) == (Tally(*cells), False)
    assert world.solve(pairs=pairs) == 0


@pytest.mark.parametrize("seam", SEAMS)
@settings(max_examples=12)
@given(st.data(), st.lists(st.booleans(), min_size=1, max_size=3))
def test_solving_between_any_moves_gives_the_twins_cells(seam, data, turns):
    world, twin, rng = data.draw(scenes(DENSITIES, [SEAMS[seam]])).start()
    for pairs in turns:
        meddle(world, twin, rng)
        before, craters = world.revealed, twin.opened & twin.mines
        solve_twin(twin, pairs)
        assert world.solve(pairs=pairs) == twin.revealed - before
        assert world._board.tally == Tally(twin.revealed, len(twin.flags), 0, len(craters))
    assert_same(world, twin)


@pytest.mark.parametrize("seam", SEAMS)
@settings(max_examples=12)
@given(st.data(), budgets, st.booleans(), st.sampled_from([None, 1, 0.8]))
def test_any_budget_and_any_confines_give_the_twins_cells(seam, data, budget, pairs, allowed_share):
    world, twin, rng = data.draw(scenes(DENSITIES, [SEAMS[seam]])).start()
    meddle(world, twin, rng, digs=8)
    world.step(10**6)
    confines = allowed = None
    if allowed_share:
        cells = island(*pick(rng, twin.land), radius=10)
        cells[cells] = rng.random(cells.sum()) < allowed_share
        confines, allowed = within(cells), {(x, y) for x, y in twin.land if cells[y, x]}
    play_out(world._board, Solve(Grid(twin.width), pairs=pairs, within=confines), budget)
    solve_twin(twin, pairs, allowed)
    assert_same(world, twin)


@pytest.mark.parametrize("width", [512, 1024, 1536])
@pytest.mark.parametrize("pairs", [False, True])
def test_the_date_line_is_crossed_both_ways_however_the_squares_fit_the_width(width, pairs):
    for start in (30, width - 30):
        cells = island(0, 60, radius=40, width=width)
        cells[:48] = cells[72:] = False
        world, twin = pair(cells, seed=5, density=0.13)
        world.reveal(start, 60)
        twin.reveal(start, 60)
        world.solve(pairs=pairs)
        solve_twin(twin, pairs)
        assert twin.revealed > 1200
        assert_same(world, twin)


def test_pairs_go_on_where_single_numbers_are_stuck():
    gains = []
    for seed in range(10):
        world, twin, rng = Scene(SEAMS["chunk corner"], 1, seed, 0.2).start()
        world.reveal(*pick(rng, twin.land))
        world.solve()
        gains.append(world.solve(pairs=True))
    assert sum(gain > 0 for gain in gains) >= 5


@pytest.mark.parametrize("pairs", [False, True])
def test_flagging_every_mine_or_every_cell_proves_nothing_more(continent, pairs):
    plain, right, everywhere = boards = [served(continent, 0.2, (100, 100)) for _ in range(3)]
    for chunk in continent.plane.chunks():
        right.marked.set_chunk(chunk, right.mines.chunk(chunk))
        everywhere.marked.set_chunk(chunk, continent.plane.chunk(chunk) & ~everywhere.opened.chunk(chunk))
    for board in boards:
        play_out(board, Solve(continent.grid, pairs=pairs), 10**6)
    seen = whole(plain)
    assert min((seen == HIDDEN).sum(), (seen <= 8).sum()) > 100
    np.testing.assert_array_equal(whole(everywhere), np.where(seen == HIDDEN, FLAGGED, seen))
    np.testing.assert_array_equal(whole(right) <= 8, seen <= 8)


@pytest.mark.parametrize(("mine", "code"), [("X", EXPLODED), ("D", DEFUSED), ("F", FLAGGED)])
def test_a_crater_or_a_defused_mine_is_known_and_a_flag_is_not(mine, code):
    board = Table.drawn(f"{mine}o.", at=(5, 5)).board
    play_out(board, Solve(board.land.grid, pairs=True), 10)
    assert board.view(5, 5, 3, 1).tolist() == [[code, 1, HIDDEN if mine == "F" else 0]]


def test_a_run_waits_for_floods_and_takes_in_what_was_played_meanwhile(continent):
    board, at_once = served(continent, 0.16), served(continent, 0.16, (100, 100))
    run = Solve(continent.grid)
    board.reveal(Cell(100, 100))
    assert (board.solve(run, 100), run.is_over) == (0, False)
    board.advance(board.floods[0], 10**6)
    assert board.solve(run, 100) == 100
    for each in (board, at_once):
        each.flag(Cell(101, 230))
        for x in range(0, 512, 7):
            each.reveal(Cell(x, 200))
        while each.floods:
            each.advance(each.floods[0], 10**6)
    play_out(board, run, 777)
    play_out(at_once, Solve(continent.grid), 10**30)
    np.testing.assert_array_equal(whole(board), whole(at_once))


@pytest.mark.parametrize("budget", [3, 200])
def test_a_small_budget_spreads_as_a_round_wave(budget):
    land = mask_of(np.ones((256, 512), bool))
    board = served(land, 0)
    board.reveal(Cell(250, 130))
    board.floods.clear()
    run = Solve(land.grid)
    for _ in range(6000 // budget):
        board.solve(run, budget)
    rows, columns = np.nonzero(whole(board) != HIDDEN)
    reaches = [130 - rows.min(), rows.max() - 130, 250 - columns.min(), columns.max() - 250]
    assert max(reaches) <= 1.25 * min(reaches), reaches


def test_a_cramped_cache_of_mines_changes_nothing():
    land = mask_of(np.random.default_rng(1).random((768, 1536)) < 0.99)
    roomy, cramped = (served(land, 0.15, (256, 256)) for _ in range(2))
    cramped.mines._capacity = max(4, len(cramped.mines._cached))
    for board in (roomy, cramped):
        play_out(board, Solve(land.grid), 10**7)
    assert cramped.tally.revealed > 900_000
    np.testing.assert_array_equal(whole(cramped), whole(roomy))


@pytest.mark.parametrize("pairs", [False, True])
def test_a_run_goes_on_from_a_saved_board_with_no_queue(continent, pairs):
    board, at_once = (served(continent, 0.18, (100, 100)) for _ in range(2))
    play_out(at_once, Solve(continent.grid, pairs=pairs), 10**6)
    run, journal = Solve(continent.grid, pairs=pairs), []
    while not run.is_over:
        board.solve(run, 9001)
        journal.append(board.take_changes())
        board = Board.restore(
            continent, seeded_mines(continent, 7, 0.18, Cell(100, 100)), board.progress(), [], journal
        )
        if not run.is_over:
            run = Solve(continent.grid, pairs=pairs)
    assert len(journal) > 3
    assert board.tally == at_once.tally
    np.testing.assert_array_equal(whole(board), whole(at_once))


def test_a_served_board_keeps_track_of_a_run_and_can_take_it_back(continent):
    board = served(continent, 0.18, (100, 100))
    for x, y in np.argwhere(cells_of(continent).T)[::29].tolist():
        board.flag(Cell(x, y))
    follower = served(continent, 0.18)
    follower.follow(board.progress(), [board.take_changes()])
    board.take_dug(), board.take_opened()
    start, before = whole(board), board.progress()
    run = Solve(continent.grid, pairs=True)
    board.solve(run, 50_000)
    seen, changes = whole(board), board.take_changes()

    assert board.tally == replace(before.tally, revealed=before.tally.revealed + run.opened, flagged=(seen == 10).sum())
    assert set(changes.keys.tolist()) == {Cell(x, y).block_key for y, x in np.argwhere(seen != start).tolist()}
    follower.follow(board.progress(), [changes])
    np.testing.assert_array_equal(whole(follower), seen)
    opened = (seen != start) & (seen != FLAGGED)
    assert (start[opened] == FLAGGED).any()
    dug = {}
    for key, cells in board.take_dug().tolist():
        assert cells
        dug[key] = dug.get(key, 0) + cells
    for y, x in np.argwhere(opened).tolist():
        dug[Cell(x, y).block_key] -= Cell(x, y).bit
    assert not any(dug.values())
    regions = np.hstack([continent.atlas.regions_in(ChunkKey(x, 0)) for x in range(2)])
    assert board.take_opened() == dict(zip(*np.unique(regions[opened], return_counts=True), strict=True))

    board.undo(before)
    assert board.tally == before.tally
    np.testing.assert_array_equal(whole(board), start)


def test_a_run_forgets_what_it_proved_from_numbers_that_were_taken_back(continent):
    board, untouched = (served(continent, 0.22, (100, 100)) for _ in range(2))
    board.take_changes()
    before, run = board.progress(), Solve(continent.grid, pairs=True)
    for y, x in np.argwhere(cells_of(continent) & ~board.mines.window(continent.box))[::5].tolist()[:8000]:
        board.reveal(Cell(x, y))
    board.floods.clear()
    play_out(board, run, 10**6)
    board.take_changes()
    board.undo(before)
    board.solve(run, 10**6)
    play_out(untouched, Solve(continent.grid, pairs=True), 10**6)
    np.testing.assert_array_equal(whole(board), whole(untouched))


def test_a_run_in_one_of_earths_districts_plays_it_and_nothing_else(earth):
    districts = DistrictFile.read(earth_folder()).decode(MaskFile.read(earth_folder()).info, earth)
    number = districts.number_at(Cell(*SAHARA))
    board = served(earth, None, SAHARA)
    board.take_changes()
    cells = [(key, districts.select(key, earth.plane.chunk(key), number)) for key in districts.chunks_of(number)]
    before = {key: board.opened.chunk(key).copy() for key in board.opened.chunks()}
    run = Solve(earth.grid, pairs=True, within=cells)
    play_out(board, run, 100)
    played = districts.new_totals()
    for key in board.opened.chunks():
        districts.count(key, (board.opened.chunk(key) | board.marked.chunk(key)) ^ before.get(key, 0), played)
    assert played.nonzero()[0].tolist() == [number]
    assert played[number] > districts.land_cells[number] / 2


def test_an_untouched_planet_has_nothing_to_solve_and_keeps_its_safe_first_dig():
    world, _ = pair(island(256, 256), seed=1, density=0.7)
    world.flag(250, 250)
    assert world.solve(pairs=True) == 0
    assert world.reveal(256, 256) == "revealed"


@pytest.mark.parametrize("pairs", ["no", None, 2])
def test_pairs_is_true_or_false(pairs):
    world, _ = pair(island(256, 256), seed=1, density=0.1)
    with pytest.raises(TerrasweepError, match="True or False"):
        world.solve(pairs=pairs)
