import re

import numpy as np
import pytest
from playwright.sync_api import expect

from harness.browser import fragment, share_of
from harness.colours import is_gold
from harness.masks import write_mask
from harness.server import SAHARA, Server
from terrasweep.codes import FLAGGED, HIDDEN
from terrasweep.grid import Cell
from tests.browser.scenes import ALPS, MALTA, cells_showing, get, is_mine

AROUND_MALTA = (MALTA[0] - 25, MALTA[1] - 17, 40, 30)
CLIPPERTON = (4932, 5554)
LUXEMBOURG = (12969, 2801)
POLAND = (13900, 2620)
BORDER = bytes.fromhex("4a2340")
PRINTED_BORDER = bytes.fromhex("6d3e5f")
GOLD = bytes.fromhex("ffd23e")
PLAINS_DENSITY = 0.13


def safe_cells_left_in_malta(planet):
    return [cell for cell in cells_showing(HIDDEN, planet.cells, *AROUND_MALTA) if not is_mine(*cell, PLAINS_DENSITY)]


def middle(picture, side):
    height, width, _ = picture.shape
    return picture[(height - side) // 2 : (height + side) // 2, (width - side) // 2 : (width + side) // 2]


def test_malta_is_found_cleared_and_celebrated_through_the_page(visit):
    game = visit("/?seed=7", viewport={"width": 1280, "height": 900})
    page, planet = game.page, game.planet
    page.click("#open-countries")
    page.locator("[data-country=MLT] .fly").click()
    expect(page.locator("#map")).to_have_attribute("data-lod", "close")
    expect(page.locator("#goal-percent")).to_have_text("0%")
    game.camera()
    game.look_at(16, *MALTA)
    left, banner = [MALTA], page.locator("#celebration")
    while left:
        if game.steady(banner.is_visible):  # For a district, and it may cover the next cell.
            assert banner.get_attribute("data-size") != "country"
            banner.dispatch_event("click")
        game.click(*left[0])
        game.until(lambda cell=left[0]: planet.cells(*cell, 1, 1) != HIDDEN)
        left = safe_cells_left_in_malta(planet)

    expect(page.locator("#celebration-name")).to_have_text("Malta")
    expect(page.locator("#speech")).to_contain_text("Cleared: Malta")
    expect(page.locator("#goal-percent")).to_have_text("100%")
    assert [row["id"] for row in get(planet, "countries") if row["cleared"]] == ["MLT"]
    assert planet.summary()["exploded"] == 0
    page.click("#open-countries")
    expect(page.locator("#countries-cleared")).to_have_text("1 of 253 cleared")
    expect(page.locator("[data-country=MLT] .percent")).to_have_text("100%")

    page.reload()
    expect(page.locator("#goal .names")).to_contain_text("Malta")
    expect(page.locator("#celebration")).to_be_hidden()
    for zoom in (16, 4, 0.1):
        game.look_at(zoom, *MALTA)
        assert is_gold(middle(game.picture(), 60)).sum() > 20, zoom
    page.click("#go-on")
    expect(page.locator("#goal .names")).not_to_contain_text("Malta")


def test_what_is_left_is_marked_at_every_zoom_until_it_opens(visit):
    game = visit("/?seed=7" + fragment(20, *SAHARA))
    page, planet = game.page, game.own_planet
    planet.move("reveal", *MALTA)
    last = safe_cells_left_in_malta(planet)[0]
    planet.move("flag", *last)
    for cell in safe_cells_left_in_malta(planet):
        planet.move("reveal", *cell)
    assert planet.cells(*last, 1, 1) == FLAGGED
    page.click("#open-countries")
    expect(page.locator("#country-list .name").first).to_have_text("Malta")
    expect(page.locator("[data-country=MLT] .percent")).to_have_text("99%")
    page.get_by_label("Show what is left of Malta").click()
    expect(page.locator("#toast")).to_contain_text("Malta: 1 to go")
    assert game.camera()[1:] == pytest.approx(last, abs=8)
    for zoom in (26, 4, 0.1):
        game.look_at(zoom, *last)
        assert share_of(middle(game.picture(), 30), GOLD) > 0.01
    expect(page.locator("#go-on")).to_have_accessible_name("Hide the marks")
    planet.move("flag", *last)
    planet.move("reveal", *last)
    expect(page.locator("#celebration")).to_be_visible()
    expect(page.locator("#go-on")).not_to_have_accessible_name("Hide the marks")


def test_countries_cleared_together_get_one_celebration(visit):
    game = visit("/?seed=7&density=0").wait_for_cells()
    for row in game.planet.client.get(f"/page/worlds/{game.planet.id}/atlas").json():
        if row["id"] in ("BRB", "CUW", "DMA", "LCA", "SGP"):
            game.own_planet.move("reveal", *row["heart"])
    expect(game.page.locator("#celebration-name")).to_have_text(re.compile(r"and \d more"))
    expect(game.page.locator("#speech p", has_text="Cleared")).to_have_count(1)


def test_a_country_cleared_while_the_page_was_offline_is_celebrated_when_it_is_back(visit):
    game = visit("/?seed=7&density=0" + fragment(20, *SAHARA)).wait_for_cells()
    planet = game.own_planet
    expect(game.page.locator("#goal")).to_contain_text("0 of 253")
    game.page.context.set_offline(True)
    expect(game.page.locator("#connection")).to_be_visible()
    planet.move("reveal", *CLIPPERTON)
    game.page.context.set_offline(False)
    expect(game.page.locator("#celebration-name")).to_have_text("Clipperton I.")


def test_a_move_just_over_the_border_keeps_the_goal_and_one_far_beyond_it_does_not(visit, earth):
    x, y = LUXEMBOURG
    while earth.atlas.region_at(Cell(x, y)) >> 4 == earth.atlas.region_at(Cell(*LUXEMBOURG)) >> 4:
        x += 1
    game = visit("/?seed=7" + fragment(16, x, y)).wait_for_cells()
    for flags, (step, goal) in enumerate([(-2, "Luxembourg"), (2, "Luxembourg"), (22, "Germany")], 1):
        game.click(x + step, y, button="right")
        expect(game.page.locator("#flags")).to_have_text(str(flags))
        expect(game.page.locator("#goal")).to_contain_text(goal)


@pytest.mark.parametrize("zoom", [0.5, 4, 20])
def test_mountains_are_greyer_than_plains_and_have_their_name_at_every_zoom(look, zoom):
    def colourfulness(game):
        return np.median(np.ptp(middle(game.picture(), 40), axis=2))

    plains = colourfulness(look(zoom, *POLAND))
    game = look(zoom, *ALPS)
    assert colourfulness(game) < 0.6 * plains
    game.page.mouse.move(500, 320)
    expect(game.page.locator("#region")).to_have_text(re.compile("(Italy|Switzerland|Austria) · Mountains"))
    game.look_at(zoom, 12544, 6272)
    expect(game.page.locator("#region")).to_have_text("Water")


def test_borders_show_from_close_up_and_from_the_middle(look):
    game = look(12, *LUXEMBOURG)
    picture = game.picture()
    assert share_of(picture, BORDER) > 0.002
    assert share_of(middle(picture, 100), BORDER) < 0.002
    game.look_at(4, *LUXEMBOURG)
    game.until(lambda: share_of(game.picture(), PRINTED_BORDER) > 0.001)


def test_a_mask_without_layers_plays_as_plains(visit, tmp_path):
    land = np.zeros((256, 512), bool)
    land[100:160, 200:300] = True
    with Server(tmp_path / "data", "--land", write_mask(tmp_path / "land", land)) as server:
        game = visit("/?seed=7#20/-0.1/0.1", server).wait_for_cells()
        page = game.page
        expect(page.locator("#region")).to_have_text("Plains")
        expect(page.locator("#goal")).to_be_hidden()
        expect(page.locator("#recipe")).to_have_text("Seed 7 · 13% mines")
        for key in ("c", "n", "Enter"):
            page.keyboard.press(key)
        game.pause()
        page.keyboard.press("Enter")
        expect(page.locator("#revealed")).not_to_have_text("0")
