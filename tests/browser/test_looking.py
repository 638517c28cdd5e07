import math
import re

import numpy as np
import pytest
from playwright.sync_api import expect

from harness.browser import fragment, pixels_of
from harness.colours import is_desert, is_dug, is_sea
from harness.server import SAHARA
from terrasweep.codes import FLAGGED, HIDDEN, WATER

CHUKOTKA = (0, 1466)
"""Where a coast crosses the date line."""
_ZOOM_THROUGH = """async (fragments) => {
    const { prototype } = CanvasRenderingContext2D, { putImageData } = prototype, map = document.getElementById("map");
    const shares = [];
    prototype.putImageData = function (...given) {
        if (this.canvas.width === map.width) shares[0] += (given[5] * given[6]) / (map.width * map.height);
        putImageData.apply(this, given);
    };
    for (const fragment of fragments) {
        shares.unshift(0);
        location.hash = fragment;
        await new Promise((resume) => addEventListener("hashchange", resume, { once: true }));
        await new Promise(requestAnimationFrame);
    }
    prototype.putImageData = putImageData;
    return [shares, map.toDataURL()];
}"""
"""Goes to one view a frame. Gives the share of the screen that each composed of cells, and the last one's picture."""


def test_the_wheel_multiplies_the_zoom_around_the_cursor(look):
    game = look(5, *SAHARA)
    game.page.mouse.move(800, 200)
    game.page.mouse.wheel(0, -300)
    zoom = 5 * math.exp(300 * 0.0016)
    x, y = SAHARA[0] + 0.5 + 300 / 5 - 300 / zoom, SAHARA[1] + 0.5 - 120 / 5 + 120 / zoom
    assert game.camera() == pytest.approx((zoom, x, y), abs=0.01)
    game.page.mouse.move(802, 202)
    expect(game.page.locator("#place")).to_have_text("23.34°N 10.86°E (cell 13300, 4645)")


@pytest.mark.parametrize(("first", "last"), [(6, 21.3), (30, 9.1), (20, 17)])
def test_a_zoom_composes_few_cells_a_frame_and_shows_them_in_place_and_ends_sharp(look, first, last):
    x, y = CHUKOTKA[0] + 30, CHUKOTKA[1]
    game = look(1, x, y)
    fresh = look(last, x, y).picture()
    look(first, x + 5, y).picture()
    steps = round(abs(math.log(last / first)) / 0.04)
    views = zip(np.geomspace(first, last, steps + 1), np.linspace(x + 5, x, steps + 1), strict=True)
    shares, under_way = game.page.evaluate(_ZOOM_THROUGH, [fragment(zoom, at, y) for zoom, at in views][1:])
    assert 0 < max(shares) < 0.5
    assert (is_sea(pixels_of(under_way)) == is_sea(fresh)).mean() > 0.97
    assert 0.1 < is_sea(fresh).mean() < 0.9
    np.testing.assert_array_equal(game.picture(), fresh)


def test_a_drag_and_the_arrows_pan_over_the_date_line_and_dig_nothing(look):
    game = look(20, 2, 1600)
    mouse = game.page.mouse
    mouse.move(400, 300)
    mouse.down()
    mouse.move(600, 340, steps=5)
    mouse.up()
    assert game.camera() == pytest.approx((20, 25080.5, 1598.5), abs=0.01)
    for key in ("ArrowRight", "ArrowRight", "ArrowDown"):
        game.page.keyboard.press(key)
    assert game.camera() == pytest.approx((20, 0.5, 1602.5), abs=0.01)
    assert game.planet.summary()["version"] == 0


@pytest.mark.parametrize(("zoom", "motion"), [(0.1, "no-preference"), (5, "no-preference"), (0.1, "reduce")])
def test_a_click_from_afar_flies_in_and_digs_nothing_even_if_it_is_double(look, zoom, motion):
    game = look(zoom, *SAHARA, motion)
    game.page.mouse.dblclick(500, 320, delay=30)
    expect(game.page.locator("#map")).to_have_attribute("data-lod", "close")
    assert game.camera() == pytest.approx((26, SAHARA[0] + 0.5, SAHARA[1] + 0.5), abs=0.01)
    assert game.planet.summary()["version"] == 0


def test_open_water_says_where_to_go(look):
    expect(look(20, 12544, 6272).page.locator("#hint")).to_contain_text("Open water")


def test_the_minimap_jumps(look):
    game = look(20, *SAHARA)
    game.page.click("#minimap", position={"x": 52, "y": 26})
    assert game.camera() == pytest.approx((20, 25088 / 4, 12544 / 4), abs=1)


@pytest.mark.parametrize(("zoom", "ratio"), [(3, 1), (5.5, 2), (12, 1), (17.3, 1.25)])
def test_each_cell_is_painted_where_it_is_after_a_flood_and_a_pan(visit, server, zoom, ratio):
    planet = server.planet(seed=7, density=0.1)
    off_the_half_pixel = np.add(CHUKOTKA, 0.02)  # Or a reload may round the other way.
    game = visit(f"/?world={planet.id}{fragment(zoom, *off_the_half_pixel)}", device_scale_factor=ratio)
    game.picture()
    left, top, columns, rows = 25088 - 20, CHUKOTKA[1] - 10, 40, 24
    land = np.argwhere(planet.cells(left, top, columns, rows) == HIDDEN)
    for op, (row, column) in (("flag", land[0]), ("reveal", land[len(land) // 2])):
        planet.move(op, (left + column) % 25088, top + row)
    assert planet.settled()["revealed"] > 25
    for key in ("ArrowLeft", "ArrowUp", "ArrowLeft", "ArrowRight", "ArrowDown", "ArrowRight"):
        game.page.keyboard.press(key)
        game.page.wait_for_timeout(40)
    picture = game.picture()
    assert picture.shape[:2] == (640 * ratio, 1000 * ratio)

    ys = (320 + (np.arange(rows) - 10) * zoom) * ratio
    xs = (500 + (np.arange(columns) - 20) * zoom) * ratio
    centres = picture[np.ix_(ys.astype(int), xs.astype(int))].astype(int)
    codes = planet.cells(left, top, columns, rows)
    assert is_sea(centres[codes == WATER]).all()
    assert is_dug(centres[codes == 0]).all()
    assert not (is_dug(centres) | is_sea(centres))[codes == HIDDEN].any()
    assert (codes == FLAGGED).sum() == 1
    game.page.reload()
    np.testing.assert_array_equal(game.picture(), picture)


@pytest.mark.parametrize("zoom", [0.04, 2, 3])
def test_a_flood_is_seen_to_spread(visit, server, zoom):
    planet = server.planet(seed=7, density=0.09)
    game = visit(f"/?world={planet.id}{fragment(zoom, *SAHARA)}")
    assert is_dug(game.picture()).mean() < 0.002
    game.page.evaluate("""() => {
        const small = new OffscreenCanvas(250, 160).getContext("2d");
        window.stages = new Set();
        setInterval(() => {
            small.drawImage(document.getElementById("map"), 0, 0, 250, 160);
            stages.add(small.getImageData(0, 0, 250, 160).data.reduce((sum, value) => sum + value));
        }, 40);
    }""")
    planet.move("reveal", *SAHARA)
    assert planet.settled()["revealed"] == 8_478_239
    assert is_dug(game.picture()).mean() > 0.01
    assert game.page.evaluate("stages.size") > 3


def test_land_shows_while_the_tiles_of_a_new_level_are_late(visit):
    game = visit("/")
    game.picture()
    game.page.route(re.compile("/(tiles|geo)/"), lambda route: route.abort())
    for zoom in (0.5, 2, 5, 20):
        game.look_at(zoom, *SAHARA)
        assert is_desert(game.picture()).mean() > 0.5, zoom


def test_the_map_appears_even_if_its_worker_fails_to_load_at_first(visit):
    game = visit(None)
    game.page.route("**/tile-worker.js", lambda route: route.abort(), times=1)
    game.open("/" + fragment(20, *SAHARA))
    game.until(lambda: is_desert(game.picture()).mean() > 0.5, seconds=1)
    assert sum(url.endswith("tile-worker.js") for url in game.requests) == 2


@pytest.mark.parametrize("zoom", [0.1, 20])
def test_an_idle_page_paints_nothing_and_fetches_nothing(visit, zoom):
    game = visit("/" + fragment(zoom, *SAHARA))
    game.own_planet.move("drop", *SAHARA)  # So that a cooldown counts down meanwhile.
    game.planet.settled()
    game.picture()
    game.steady(lambda: len(game.requests))
    game.count_frames()
    requests = len(game.requests)
    game.page.wait_for_timeout(2000)
    assert (game.page.evaluate("framesAsked"), len(game.requests)) == (0, requests)
    game.page.keyboard.press("ArrowLeft")
    assert game.page.evaluate("framesAsked") > 0
