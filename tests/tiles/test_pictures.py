from itertools import product

import numpy as np
import pytest
from shapely import box

from harness.looks import MID, OVERVIEW, indexes_of, png
from harness.masks import mask_of
from harness.reference.overview import land_in, naive_overview
from harness.reference.rules import CHEST, EXPLODED, FLAGGED, HIDDEN, WATER
from harness.tables import seeded_mines
from terrasweep.grid import Cell, TileKey
from terrasweep.kernels.paint import CRATER, FIRST_DUG, FIRST_LAND, FLAG, SEA
from terrasweep.landbuild import rasterize
from terrasweep.regions import PLAINS, TERRAINS
from terrasweep.tiles import palette
from terrasweep.world.board import Board


def new_board(land, density):
    return Board(land, seeded_mines(land, 7, density))


def assert_shows(picture, indexes, colours, is_land):
    np.testing.assert_array_equal(picture[..., 3], np.where(is_land, 255, 0))
    expected = colours[indexes.astype(int)]
    np.testing.assert_array_equal(picture[is_land, :3], expected[is_land])


@pytest.fixture(scope="module")
def board():
    """Ten chunks by five, of every share of land, with floods that were left part of the way."""
    rng = np.random.default_rng(1)
    shares = rng.choice([0, 0.0002, 0.3, 0.6, 0.9, 1], (5, 10))
    shares[0, 0] = shares[-1, -1] = shares[2, 4] = 1
    shares[:2, 2:4] = 0
    board = new_board(mask_of(rng.random((1280, 2560)) < shares.repeat(256, 0).repeat(256, 1)), 0.06)
    for cell in (Cell(1100, 600), Cell(0, 0), Cell(2559, 1279)):
        board.reveal(cell)
    for x, y in rng.integers((2560, 1280), size=(300, 2)).tolist():
        (board.flag if x % 4 == 0 else board.reveal)(Cell(x, y))
    for flood in list(board.floods):
        board.advance(flood, 3000)
    return board


@pytest.fixture(scope="module")
def codes(board):
    return board.view(0, 0, 2560, 1280)


@pytest.mark.parametrize(("level", "across", "down"), [(1, 5, 3), (2, 3, 2), (3, 2, 1), (4, 1, 1)])
def test_every_overview_tile_is_what_the_cells_add_up_to(board, codes, level, across, down):
    cells, seen = land_in(codes), set()
    for x, y in product(range(across), range(down)):
        expected = naive_overview(cells, level, x, y)
        assert_shows(png(board, TileKey(level, x, y)), expected, OVERVIEW[PLAINS, 0], expected != SEA)
        seen.update(np.unique(expected).tolist())
    # One cell in four is already past the faintest shade of dug ground.
    assert seen == set(range(CRATER + 1)) - ({FIRST_DUG} if level == 1 else set())


@pytest.fixture(scope="module")
def wide_planet():
    """A board of ten levels, and its land: islands inside and across the edges of tiles, and one lone cell."""
    width = 131_584
    windows = [
        (0, 0, 1100, 700),
        (65_300, 32_600, 500, 400),
        (width - 600, width // 2 - 300, 600, 300),
        (9001, 9, 1, 1),
    ]
    size = 360 / width
    islands = [box(x * size - 180, 90 - (y + h) * size, (x + w) * size - 180, 90 - y * size) for x, y, w, h in windows]
    board = new_board(rasterize(islands, [], width), 0.03)
    board.reveal(Cell(700, 500))
    board.advance(board.floods[0], 200_000)
    board.flag(Cell(65_536, 32_768))
    board.reveal(next(filter(board.mines.has, (Cell(width - n, width // 2 - 1) for n in range(1, 600)))))
    cells = np.hstack([land_in(board.view(*window), *window[:2]) for window in windows])
    assert cells.shape[1] == board.land.land_cells
    return board, cells


@pytest.mark.parametrize("level", range(5, 11))
def test_overview_pixels_as_large_as_chunks_and_larger_add_up_too(wide_planet, level):
    board, cells = wide_planet
    for x, y in set(zip(*(cells[:2, ::50] >> 8 + level).tolist(), strict=True)) | {(9001 >> 8 + level, 0)}:
        np.testing.assert_array_equal(indexes_of(board, TileKey(level, x, y)), naive_overview(cells, level, x, y))


def test_one_cell_shows_in_an_overview_as_land_then_as_a_flag_then_as_dug():
    cells = np.zeros((256, 512), bool)
    cells[101, 301] = True
    board, cell, pixels = new_board(mask_of(cells), 0), Cell(301, 101), []
    for move in (board.chord, board.flag, board.flag, board.reveal):
        move(cell)
        pixels.append(indexes_of(board, TileKey(1, 0, 0))[50, 150])
    assert pixels == [FIRST_LAND, FLAG, FIRST_LAND, FLAG - 1]
    assert np.argwhere(png(board, TileKey(1, 0, 0))[..., 3]).tolist() == [[50, 150]]


def test_a_mid_tile_has_a_pixel_for_each_cell_and_clear_water(board, codes):
    assert {0, 1, HIDDEN, FLAGGED, EXPLODED, WATER} <= set(np.unique(codes))
    for x, y in product(range(10), range(5)):
        cells = codes[y * 256 :, x * 256 :][:256, :256]
        assert_shows(png(board, TileKey(0, x, y)), cells + 1, MID[PLAINS, 0], cells != WATER)


@pytest.mark.parametrize("terrain", range(TERRAINS))
def test_land_dug_ground_flags_and_craters_each_have_a_colour_of_their_own(terrain):
    overview, by_code = list(map(bytes, OVERVIEW[terrain, 0, : CRATER + 1])), list(map(bytes, MID[terrain, 0, 1:]))
    assert len(set(overview)) == CRATER + 1
    assert overview[FIRST_DUG - 1] == by_code[HIDDEN] == palette.TERRAINS[terrain]
    assert overview[FLAG] == by_code[FLAGGED] == palette.FLAG
    assert overview[CRATER] == by_code[EXPLODED] == palette.CRATER
    assert len(set(by_code[HIDDEN:]) - set(by_code[:HIDDEN])) == CHEST + 1 - HIDDEN


@pytest.mark.parametrize("level", [0, 1])
def test_a_tile_gives_away_no_hidden_mine(level):
    land = mask_of(np.ones((256, 512), bool))
    empty, mined = (png(new_board(land, density), TileKey(level, 0, 0)) for density in (0, 0.5))
    np.testing.assert_array_equal(empty, mined)
