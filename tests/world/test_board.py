"""What the public world hides: memory, the cache of mines, and saving."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.islands import pick, scenes
from harness.masks import mask_of
from harness.server import SAHARA
from harness.tables import seeded_mines
from terrasweep.grid import Cell
from terrasweep.world.board import Board
from terrasweep.world.generators import SeededGenerator
from terrasweep.world.mines import Minefield
from terrasweep.world.state import Progress, Tally


class CountingGenerator(SeededGenerator):
    chunks_laid = 0

    def lay_mines(self, *arguments):
        self.chunks_laid += 1
        return super().lay_mines(*arguments)


def settle(board):
    while board.floods:
        board.advance(board.floods[0], 10**6)


def whole(board):
    return board.view(0, 0, board.land.width, board.land.height)


def test_state_takes_memory_only_for_the_chunks_that_were_touched(earth):
    board = Board(earth, seeded_mines(earth, 7, 0.16))
    board.mines.count()
    board.view(12_000, 4000, 1024, 1024)
    board.flag(Cell(0, 0))
    board.flag(Cell(19_000, 2000))
    board.reveal(Cell(*SAHARA))
    settle(board)
    planes = (board.opened, board.marked, board.craters)
    assert [plane.chunks() for plane in planes] == [[Cell(*SAHARA).chunk], [Cell(19_000, 2000).chunk], []]
    assert sum(plane.slots.nbytes + plane.words.nbytes for plane in planes) < 200_000


def test_a_continents_flood_keeps_a_bounded_cache_of_mines(earth):
    board = Board(earth, seeded_mines(earth, 7, 0.05))
    board.reveal(Cell(*SAHARA))
    settle(board)
    slots, _ = board.mines.arrays
    assert (slots > 0).sum() <= 5 * earth.grid.chunks_across < len(board.opened.chunks())


@pytest.mark.parametrize("first_dig", [Cell(256, 256), Cell(0, 512)])
def test_mines_and_the_safe_zone_come_back_the_same_after_eviction(first_dig):
    land = mask_of(np.random.default_rng(1).random((768, 1536)) < 0.999)
    generators = [CountingGenerator(land, 7, [0.07] * 5) for _ in range(2)]
    roomy, cramped = (Board(land, Minefield(land, generator)) for generator in generators)
    cramped.mines._capacity = 4
    for board in (roomy, cramped):
        board.reveal(first_dig)
        settle(board)
    np.testing.assert_array_equal(whole(cramped), whole(roomy))
    assert generators[0].chunks_laid == 18 < generators[1].chunks_laid / 2
    assert cramped.mines.count() == roomy.mines.count() < Minefield(land, generators[0]).count()


@settings(max_examples=50)
@given(scenes((0, 0.03, 0.08, 0.3)), st.lists(st.integers(1, 80), min_size=1, max_size=10), st.integers(0, 10))
def test_a_board_restored_in_mid_flood_goes_on_as_the_original_does(scene, steps, snapshot_at):
    world, twin, rng = scene.start()
    land = world._board.land
    original = Board.restore(land, seeded_mines(land, scene.seed, scene.density), Progress(Tally()), [], [])
    chunks, journal, on_and_off = [], [], Cell(*pick(rng, twin.land))
    for turn, budget in enumerate(steps):
        original.flag(Cell(*pick(rng, twin.land)))
        original.flag(on_and_off)
        original.reveal(Cell(*pick(rng, twin.mines if turn % 2 and twin.mines else twin.land)))
        if original.floods:
            original.floods[-1].player_id, original.floods[-1].is_blind = f"player {turn}", turn % 3 == 0
            original.advance(original.floods[-1], budget)
        journal.append(original.take_changes())
        if turn == snapshot_at:
            touched = {*original.opened.chunks(), *original.marked.chunks()}
            chunks, journal = [(chunk, original.chunk_state(chunk)) for chunk in touched], []

    mines = seeded_mines(land, scene.seed, scene.density, original.progress().first_dig)
    restored = Board.restore(land, mines, original.progress(), chunks, journal)
    floods = [
        [(flood.player_id, flood.is_blind, flood.opened) for flood in board.floods] for board in (restored, original)
    ]
    assert floods[0] == floods[1]
    for _ in ("as saved", "when the floods have ended"):
        np.testing.assert_array_equal(whole(restored), whole(original))
        np.testing.assert_array_equal(list(restored.craters.bands()), list(original.craters.bands()))
        assert (restored.tally, restored.mines.count()) == (original.tally, original.mines.count())
        settle(restored)
        settle(original)


def test_changes_name_each_changed_block_once_as_it_is_now(earth):
    board = Board.restore(earth, seeded_mines(earth, 7, 0.16), Progress(Tally()), [], [])
    cell = Cell(*SAHARA)
    for _ in range(3):
        board.flag(cell)
    assert [part.tolist() for part in board.take_changes()] == [[cell.block_key], [0], [cell.bit]]
    board.reveal(cell)
    assert len(board.take_changes().keys) == 0
    board.flag(cell)
    assert [part.tolist() for part in board.take_changes()] == [[cell.block_key], [0], [0]]
