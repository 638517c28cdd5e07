"""Terrain, borders and cleared countries in PNG tiles."""

from itertools import product

import numpy as np
import pytest

from harness.atlases import land_with_atlas, patchwork
from harness.looks import MID, OVERVIEW, indexes_of, png
from harness.reference.geography import borders
from harness.reference.overview import land_in, naive_overview
from harness.reference.rules import CHEST, DEFUSED, HIDDEN, WATER
from harness.tables import seeded_mines
from terrasweep.grid import Cell, TileKey
from terrasweep.kernels.paint import CLEARED, FIRST_DUG, SEA, SHADES
from terrasweep.regions import TERRAINS
from terrasweep.tiles import palette
from terrasweep.world.board import Board

CLEARED_COUNTRIES = [2, 5]
WIDTH, TOP_LEVEL = 16_896, 7
LEFT, TOP, SIDE = 384, 128, 384


@pytest.fixture(scope="module")
def scene():
    """A dug board on a planet of seven levels, and each land cell's x, y, code, terrain and border."""
    rng, shape = np.random.default_rng(1), (SIDE, SIDE)
    is_land = patchwork(rng, shape, 6, [40, 1]) > 0
    countries, terrains = patchwork(rng, shape, 7, [150, 45]) * is_land, patchwork(rng, shape, TERRAINS, [100, 21])
    countries[:, :140] = terrains[:, :140] = 1  # So that even the largest pixels are not all on a border.
    countries = np.unique(countries, return_inverse=True)[1]  # Numbers close up where a country has no cell.

    def on_planet(window):
        planet = np.zeros((WIDTH // 2, WIDTH), np.uint8)
        planet[TOP : TOP + SIDE, LEFT : LEFT + SIDE] = window
        return planet

    land = land_with_atlas(*map(on_planet, (is_land, countries, terrains)))
    board = Board(land, seeded_mines(land, 7, 0.11))
    for n, (x, y) in enumerate(rng.integers((LEFT, TOP), (LEFT + SIDE, TOP + SIDE), (600, 2)).tolist()):
        cell = Cell(x, y)
        if n % 2 and board.mines.has(cell) and board.view(x, y, 1, 1) == HIDDEN:
            board.defuse(cell)
        (board.reveal if n % 9 else board.flag)(cell)
    while board.floods:
        board.advance(board.floods[0], 10**6)
    cells = land_in(board.view(LEFT, TOP, SIDE, SIDE), LEFT, TOP)
    grounds = np.where(np.isin(countries, CLEARED_COUNTRIES), CLEARED, terrains)
    return board, cells, grounds[is_land], borders(countries * is_land)[is_land]


def tiles_of(cells, level):
    """Each tile, which of the cells it shows, and their pixels' rows and columns."""
    xs, ys = cells[:2] >> level
    for x, y in product(np.unique(xs // 256).tolist(), np.unique(ys // 256).tolist()):
        inside = (xs // 256 == x) & (ys // 256 == y)
        yield TileKey(level, x, y), inside, (ys[inside] % 256, xs[inside] % 256)


def test_a_mid_pixel_has_the_colour_of_its_cells_code_terrain_and_border(scene):
    board, cells, terrains, on_border = scene
    assert {0, 1, HIDDEN, DEFUSED, CHEST} <= set(cells[2].tolist()) - {WATER}
    for tile, inside, pixels in tiles_of(cells, 0):
        picture = png(board, tile, CLEARED_COUNTRIES)
        expected = MID[terrains[inside], on_border[inside].astype(int), cells[2, inside] + 1]
        np.testing.assert_array_equal(picture[pixels][:, :3], expected)
        assert picture[pixels][:, 3].all()
        assert np.count_nonzero(picture[..., 3]) == inside.sum()


@pytest.mark.parametrize("level", range(1, TOP_LEVEL + 1))
def test_an_overview_pixel_has_a_terrain_of_its_cells_and_a_border_if_any_has(scene, level):
    board, cells, terrains, on_border = scene
    met = set()
    for tile, inside, pixels in tiles_of(cells, level):
        has_terrain, has_border = np.zeros((256, 256, CLEARED + 1), bool), np.zeros((256, 256), int)
        has_terrain[*pixels, terrains[inside]] = True
        np.maximum.at(has_border, pixels, on_border[inside])
        shades = naive_overview(cells, *tile).astype(int)
        indexes = indexes_of(board, tile, CLEARED_COUNTRIES)
        shown = indexes // SHADES // 2
        assert has_terrain[*pixels, shown[pixels]].all()
        np.testing.assert_array_equal(indexes, (shown * 2 + has_border) * SHADES + shades)
        picture, is_land = png(board, tile, CLEARED_COUNTRIES), shades != SEA
        np.testing.assert_array_equal(picture[is_land, :3], OVERVIEW[shown, has_border, shades][is_land])
        np.testing.assert_array_equal(picture[..., 3], is_land * 255)
        met |= set(has_border[pixels].tolist())
    assert met == {0, 1}


def test_each_terrain_a_cleared_country_and_their_borders_have_colours_of_their_own():
    for turfs in (OVERVIEW[:, :, FIRST_DUG - 1], MID[:, :, HIDDEN + 1]):
        assert list(map(bytes, turfs[:, 0])) == [*palette.TERRAINS, palette.CLEARED]
        assert len(set(map(bytes, turfs.reshape(-1, 3)))) == 2 * (TERRAINS + 1)
    # A cleared country is all dug, so it must differ from other dug ground.
    for dug in (OVERVIEW[:, :, FIRST_DUG + 5], MID[:, :, 1]):
        assert len(set(map(bytes, dug.reshape(-1, 3)))) == 2 * (TERRAINS + 1)
