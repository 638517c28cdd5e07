"""How the ground looks: the relief, dug land and cleared land, from one painter to the next."""

from itertools import combinations

import numpy as np
import pytest

from harness.atlases import land_with_atlas, write_land
from harness.browser import fragment, share_of
from harness.colours import is_desert, is_dug, is_forest, is_gold, is_sea
from harness.server import SAHARA, Server
from harness.tables import seeded_mines
from terrasweep.codes import HIDDEN
from terrasweep.grid import Cell, ChunkKey
from terrasweep.regions import TERRAIN_BITS, TERRAINS
from terrasweep.tiles import palette

SMALL = {"viewport": {"width": 600, "height": 500}}
CONGO, ANTARCTICA, BORNHOLM = (14100, 6250), (16000, 11900), (13583, 2429)


def middle(picture, side):
    y, x = (np.array(picture.shape[:2]) - side) // 2
    return picture[y : y + side, x : x + side]


def usual_colour(picture):
    return np.median(picture.reshape(-1, 3), axis=0)


def safe_cells_left(planet, mines, left, top, width, height):
    hidden = np.argwhere(planet.cells(left, top, width, height) == HIDDEN).tolist()
    return [cell for y, x in hidden if not mines.has(cell := Cell(left + x, top + y))]


def test_the_look_holds_from_one_painter_to_the_next(look):
    for place, looks_right in ((CONGO, is_forest), ((12200, 4700), is_desert), ((10000, 4500), is_sea)):
        colours = []
        for zoom, painter in ((2.9, "overview"), (3, "mid"), (7.9, "mid"), (8, "close")):
            game = look(zoom, *place)
            colours.append(usual_colour(middle(game.picture(), round(30 * zoom))))
            assert game.page.get_attribute("#map", "data-lod") == painter
        assert looks_right(colours).all()
        assert np.abs(np.diff(colours, axis=0)).max() < 16


def test_terrains_differ_from_close_up_wherever_they_meet(look, earth):
    """This chunk of the Karakoram has three, on much the same relief."""
    chunk = ChunkKey(69, 14)
    terrains = earth.atlas.regions_in(chunk) & TERRAIN_BITS
    windows = [terrains[y : y + 30, x : x + 40] for y in range(0, 226, 10) for x in range(0, 216, 10)]
    best = int(np.argmax([np.sort(np.bincount(each.ravel(), minlength=TERRAINS))[-3] for each in windows]))
    left, top = chunk.x * 256 + best % 22 * 10, chunk.y * 256 + best // 22 * 10
    picture = look(16, left + 20, top + 15).picture()
    cells = picture[np.ix_(320 + 16 * np.arange(-15, 15) - 5, 500 + 16 * np.arange(-20, 20) - 5)]
    colours = [usual_colour(cells[windows[best] == terrain]) for terrain in np.unique(windows[best])]
    assert len(colours) >= 3
    assert min(np.linalg.norm(a - b) for a, b in combinations(colours, 2)) > 25


@pytest.mark.parametrize("place", [SAHARA, ANTARCTICA])
def test_one_dig_shows_on_sand_and_ice_at_every_zoom(visit, server, place):
    planet = server.planet(seed=7, density=0.2)
    game = visit(f"/?world={planet.id}{fragment(0.05, *place)}", **SMALL)
    before = middle(game.picture(), 8).astype(int)
    planet.move("reveal", *place)
    assert planet.settled()["revealed"] < 200
    assert (np.abs(middle(game.picture(), 8) - before).max(axis=2) > 30).sum() >= 8
    for zoom in (0.25, 2, 5):
        game.look_at(zoom, *place)
        assert is_dug(middle(game.picture(), 8)).any(), zoom


@pytest.mark.parametrize("zoom", [4, 16])
def test_a_districts_last_dig_turns_all_of_it_gold(visit, server, earth, zoom):
    planet = server.planet(seed=7)
    planet.move("reveal", *SAHARA)
    last, *others = safe_cells_left(planet, seeded_mines(earth, 7, None), BORNHOLM[0] - 25, BORNHOLM[1] - 15, 50, 30)
    planet.move("flag", *last)  # So that no flood opens it.
    for cell in others:
        planet.move("reveal", *cell)
    game = visit(f"/?world={planet.id}{fragment(zoom, *np.add(BORNHOLM, 0.02))}", reduced_motion="reduce", **SMALL)
    assert is_gold(game.picture()).sum() < 5 * zoom**2
    planet.move("flag", *last)
    planet.move("reveal", *last)
    gold = is_gold(game.picture())
    assert gold.sum() > 200 * zoom**2
    game.page.reload()
    np.testing.assert_array_equal(is_gold(game.picture()), gold)
    game.page.evaluate("import('/page/kit/paint/themes.js').then(it => it.chooseTheme('dark'))")
    red, green, blue = np.median(game.picture()[gold], axis=0)
    assert red > green > 120 > 80 > blue, "it is dimmer in the dark, but not brown"
    game.look_at(0.03, *BORNHOLM)
    assert is_gold(middle(game.picture(), 30)).sum() > 60, "its medal"


def test_the_dark_theme_dims_every_zoom_and_the_day_comes_back(visit):
    game = visit("/" + fragment(0.5, *CONGO), **SMALL)

    def choose(theme):
        game.page.evaluate("name => import('/page/kit/paint/themes.js').then(it => it.chooseTheme(name))", theme)
        return game.picture()

    for zoom in (0.5, 4, 16):
        game.look_at(zoom, *CONGO)
        by_day = game.picture()
        assert usual_colour(choose("dark")).sum() < 0.7 * usual_colour(by_day).sum()
        np.testing.assert_array_equal(usual_colour(choose("classic")), usual_colour(by_day))


def test_a_page_whose_relief_has_gone_from_the_server_shows_terrains(visit):
    game = visit(None, **SMALL)
    game.page.route("**/geo/**.webp", lambda route: route.fulfill(status=404, json={"error": "No such file."}))
    game.open("/" + fragment(0.5, 12200, 4700))
    for zoom in (0.5, 4):
        game.look_at(zoom, 12200, 4700)
        assert share_of(middle(game.picture(), 100), palette.DESERT) > 0.7


def test_a_map_with_no_relief_has_terrain_colours_and_the_same_gold(visit, tmp_path):
    countries, terrains = np.zeros((2, 512, 1024), np.uint8)
    countries[200:300, 400:500], countries[200:300, 520:620], terrains[:, 520:] = 1, 2, 3
    land = land_with_atlas(countries > 0, countries, terrains)
    with Server(tmp_path / "data", "--land", write_land(tmp_path / "land", land)) as server:
        planet = server.planet(seed=7, density=0.01)
        planet.move("reveal", 450, 250)
        planet.settled()
        for cell in safe_cells_left(planet, seeded_mines(land, 7, 0.01), 400, 200, 100, 100):
            planet.move("reveal", *cell)
        assert planet.countries()[min(planet.countries())]["cleared"]
        game = visit(f"/?world={planet.id}", server, 1024, **SMALL)
        for zoom in (1, 4, 16):
            game.look_at(zoom, 450, 250)
            assert is_gold(middle(game.picture(), 80)).mean() > 0.5, zoom
            game.look_at(zoom, 570, 250)
            assert share_of(middle(game.picture(), 80), palette.MOUNTAINS) > 0.5, zoom
