"""Progress tiles, held against marks that are worked out a cell at a time from what players see."""

import zlib
from collections import defaultdict

import numpy as np
import pytest

from harness.atlases import land_with_atlas, patchwork
from harness.districts import districts_of, squares_of
from harness.tables import seeded_mines
from terrasweep.codes import DEFUSED, EXPLODED, FLAGGED, HIDDEN, WATER
from terrasweep.grid import Cell, TileKey
from terrasweep.kernels.progress import DUG, GILDED, LAST_DETAILED_LEVEL, PARTLY_DUG, PARTS, TONES
from terrasweep.tiles.progress import encode_marks, marks_of
from terrasweep.world.board import Board

WIDTH, TOP_LEVEL = 4608, 5
LEFT, TOP, SIDE = 400, 150, 240
WINDOW = np.s_[TOP : TOP + SIDE, LEFT : LEFT + SIDE]


@pytest.fixture(scope="module")
def scene():
    """What paints a tile of a dug board, and the window's codes, district numbers and cleared cells."""
    rng, shape = np.random.default_rng(3), (SIDE, SIDE)
    is_land, countries = np.zeros((2, WIDTH // 2, WIDTH), np.uint8)
    is_land[WINDOW] = patchwork(rng, shape, 6, [40, 1]) > 0
    countries[WINDOW] = is_land[WINDOW] * (1 + (np.arange(SIDE) > 220))
    land = land_with_atlas(is_land > 0, countries)
    numbers = squares_of(land, 13)
    districts, board = districts_of(land, numbers), Board(land, seeded_mines(land, 7, 0.11))
    for n, (x, y) in enumerate(rng.integers((LEFT, TOP), (LEFT + SIDE, TOP + SIDE), (400, 2)).tolist()):
        if n % 2 and board.mines.has(Cell(x, y)) and board.view(x, y, 1, 1) == HIDDEN:
            board.defuse(Cell(x, y))
        (board.reveal if n % 9 else board.flag)(Cell(x, y))
    while board.floods:
        board.advance(board.floods[0], 10**6)
    cleared_countries, cleared_districts = np.array([False, False, True]), rng.random(len(districts) + 1) < 0.05

    def paint(tile):
        return marks_of(board, cleared_countries, districts, cleared_districts, tile)

    is_cleared = cleared_countries[countries[WINDOW]] | cleared_districts[numbers[WINDOW]]
    return paint, board.view(LEFT, TOP, SIDE, SIDE), numbers[WINDOW], is_cleared


def naive_mark(level, cells):
    """`cells` has the code, the district and whether it is cleared for each land cell of a pixel, row by row."""
    if gilded := [number for _, number, is_cleared in cells if is_cleared]:
        return GILDED + (gilded[0] % TONES if level <= LAST_DETAILED_LEVEL else 0)
    codes = [code for code, _, _ in cells]
    if level == 0 and codes[0] in (FLAGGED, EXPLODED):
        return codes[0]
    worked = len(codes) - codes.count(HIDDEN)
    return HIDDEN if worked == 0 else DUG if worked == len(codes) else PARTLY_DUG + worked * PARTS // len(codes)


@pytest.mark.parametrize("level", range(TOP_LEVEL + 1))
def test_a_pixel_follows_from_what_players_see_of_its_cells(scene, level):
    paint, codes, numbers, is_cleared = scene
    assert {0, 1, HIDDEN, FLAGGED, DEFUSED, EXPLODED} <= set(codes[~is_cleared].tolist())
    by_pixel = defaultdict(list)
    for y, x in np.argwhere(codes != WATER).tolist():
        by_pixel[LEFT + x >> level, TOP + y >> level].append((codes[y, x], numbers[y, x], is_cleared[y, x]))
    expected = defaultdict(lambda: np.full((256, 256), HIDDEN))
    for (x, y), cells in by_pixel.items():
        expected[TileKey(level, x // 256, y // 256)][y % 256, x % 256] = naive_mark(level, cells)
    for tile, marks in expected.items():
        np.testing.assert_array_equal(paint(tile), marks)
        assert zlib.decompress(encode_marks(paint(tile))) == marks.astype(np.uint8).tobytes()
