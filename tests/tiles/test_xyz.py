import io
from itertools import product
from unittest import mock

import numpy as np
import pytest
from PIL import Image

from harness.atlases import land_with_atlas, patchwork
from harness.looks import MID
from harness.reference.mercator import cells_under, pixel_over, tile_over
from harness.reference.rules import CHEST, DEFUSED, EXPLODED, FLAGGED, HIDDEN, WATER
from harness.tables import seeded_mines
from terrasweep.grid import MAX_WIDTH, Cell, Grid
from terrasweep.kernels.paint import CLEARED
from terrasweep.regions import TERRAINS
from terrasweep.tiles import mercator
from terrasweep.tiles.glyphs import GLYPHS
from terrasweep.tiles.mercator import XyzTile
from terrasweep.tiles.xyz import xyz_png
from terrasweep.world.board import Board

WIDTH, LAST_ZOOM, CLEARED_COUNTRY = 1536, 8, 2


class Scene:
    """A dug board whose cells are never a whole number of pixels wide."""

    def __init__(self):
        rng, shape = np.random.default_rng(1), (WIDTH // 2, WIDTH)
        is_land = rng.random(shape) < 0.9
        countries, self.terrains = patchwork(rng, shape, 4, [170]), patchwork(rng, shape, TERRAINS, [99])
        land, self.countries = land_with_atlas(is_land, countries, self.terrains), countries * is_land
        self.board = board = Board(land, seeded_mines(land, 7, 0.08))
        for number, (x, y) in enumerate(rng.integers(shape[::-1], size=(3000, 2)).tolist()):
            is_defusable = board.mines.is_fixed and board.is_hidden(Cell(x, y)) and board.mines.has(Cell(x, y))
            (board.flag, board.reveal, board.defuse if is_defusable else board.reveal)[number % 3](Cell(x, y))
        for flood in board.floods[::2]:
            board.advance(flood, 3000)
        self.codes = board.view(0, 0, *shape[::-1])

    def picture(self, *tile):
        with Image.open(io.BytesIO(xyz_png(self.board, np.arange(4) == CLEARED_COUNTRY, XyzTile(*tile)))) as image:
            return np.asarray(image.convert("RGBA"))

    def around(self, z, x, y, reach):
        """The pixels within `reach` of a cell's middle, from however many tiles."""
        left, top = (pixel - reach for pixel in pixel_over(WIDTH, z, x, y))
        four = np.block([[[self.picture(z, left // 256 + i, top // 256 + j)] for i in (0, 1)] for j in (0, 1)])
        return four[top % 256 :, left % 256 :][: 2 * reach + 1, : 2 * reach + 1]


@pytest.fixture(scope="module")
def scene():
    return Scene()


def some_tiles(z):
    """Those in the corners, and a few more."""
    return [(z, x, y) for x, y in {*product((0, 2**z - 1), repeat=2), *product((2**z // 3, 2**z // 2), repeat=2)}]


@pytest.mark.parametrize("z", range(LAST_ZOOM + 1))
def test_a_pixel_is_opaque_exactly_when_the_cell_under_its_centre_is_land(scene, z):
    for tile in some_tiles(z):
        columns, rows = cells_under(WIDTH, *tile)
        assert np.array_equal(scene.picture(*tile)[..., 3], (scene.codes[np.ix_(rows, columns)] != WATER) * 255)


@pytest.mark.parametrize(("z", "shows_numbers"), [(0, False), (2, False), (3, True), (4, True)])
def test_a_pixel_has_the_colour_of_that_cell_with_borders_a_pixel_wide(scene, z, shows_numbers):
    seen = set()
    for _, x, y in some_tiles(z):
        columns, rows = cells_under(WIDTH, z, x, y)
        west, north = cells_under(WIDTH, z, (x - 1) % 2**z, y - 1)
        codes, terrains, countries = (
            each[np.ix_(rows, columns)] for each in (scene.codes, scene.terrains, scene.countries)
        )
        beside = scene.countries[np.ix_(rows, west[-1:] + columns[:-1])]
        above = scene.countries[np.ix_(north[-1:] + rows[:-1], columns)]
        on_border = np.any([(other != countries) & (other * countries > 0) for other in (beside, above)], axis=0)
        shown = codes if shows_numbers else np.where(np.isin(codes, (HIDDEN, FLAGGED, EXPLODED)), codes, 0)
        expected = MID[np.where(countries == CLEARED_COUNTRY, CLEARED, terrains), on_border * 1, shown + 1]
        assert np.array_equal(scene.picture(z, x, y)[codes != WATER, :3], expected[codes != WATER])
        seen |= {*np.unique(codes).tolist(), *(["border"] if on_border.any() else [])}
    assert seen >= {0, 1, 2, HIDDEN, FLAGGED, EXPLODED, "border"}


def test_a_far_tile_never_looks_at_the_mines(scene):
    expected = scene.picture(0, 0, 0)
    with mock.patch.object(scene.board, "mines", None):
        assert np.array_equal(scene.picture(0, 0, 0), expected)


@pytest.mark.parametrize(("z", "dot"), [(6, 1), (7, 2), (8, 4)])
@pytest.mark.parametrize("first_row", [60, 380])
def test_a_near_cell_has_its_glyph_in_square_dots_at_any_latitude(scene, z, dot, first_row):
    for code in (1, 2, 3, FLAGGED, DEFUSED, EXPLODED, CHEST):
        y, x = np.argwhere(scene.codes[first_row:, 9:-9] == code)[0].tolist()
        pixels = scene.around(z, x + 9, y + first_row, 9 * dot // 2)[: 9 * dot, : 9 * dot][dot:-dot, dot:-dot]
        glyph = GLYPHS[code, 1:-1, 1:-1].repeat(dot, 0).repeat(dot, 1)
        assert np.array_equal((pixels == pixels[glyph][0]).all(axis=2), glyph)


@pytest.mark.parametrize("z", range(5, LAST_ZOOM + 1))
def test_near_cells_that_are_alike_are_told_apart(scene, z):
    tile = tile_over(WIDTH, z, 600, 400)
    (columns, rows), picture = cells_under(WIDTH, *tile), scene.picture(*tile)
    for cells, pixels in [(columns, picture), (rows, picture.swapaxes(0, 1))]:
        starts = np.diff(cells).nonzero()[0] + 1
        before, after = pixels[:, starts - 1], pixels[:, starts]
        assert (before != after).any(axis=2)[after[..., 3] > 0].mean() > 0.7


@pytest.mark.parametrize(("width", "last"), [(512, 6), (1536, 8), (25_088, 12), (MAX_WIDTH, 15)])
def test_a_few_of_the_grids_tiles_hold_all_that_a_tile_shows(width, last):
    grid, rng = Grid(width), np.random.default_rng(1)
    assert mercator.last_zoom(grid) == last
    for z in range(last + 1):
        for tile in [*some_tiles(z), *((z, x, y) for x, y in rng.integers(2**z, size=(9, 2)).tolist())]:
            under, (columns, rows) = mercator.tiles_under(grid, XyzTile(*tile)), cells_under(width, *tile)
            side = 256 << under[0].level
            assert set(product({x // side for x in columns}, {y // side for y in rows})) <= {key[1:] for key in under}
            assert len(under) <= 9
            assert mercator.across(grid, XyzTile(*tile)).cells[1:].tolist() == columns
            assert mercator.down(grid, XyzTile(*tile)).cells[1:].tolist() == rows
