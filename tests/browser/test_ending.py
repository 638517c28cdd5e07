"""The end of the game, on a map that three digs clear."""

import base64
import io

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from harness.archipelago import DISTRICTS, EAST, MAINLAND, NAMES, WEST, WIDTH, archipelago_server, clear
from harness.browser import PHONE, fragment
from tests.browser.layout import assert_hud_fits

SHARE_SHEET = """
    navigator.canShare = () => true;
    navigator.share = async ({ files: [file] }) => {
        window.shared = [file.name, (await createImageBitmap(file)).width];
    };
"""


@pytest.fixture(scope="module")
def archipelago(tmp_path_factory):
    with archipelago_server(tmp_path_factory.mktemp("archipelago")) as running:
        yield running


def gold_and_green_in(picture):
    red, green, blue = np.asarray(picture.convert("RGB"), int)[:420].transpose(2, 0, 1)
    return ((red > 190) & (red > blue + 80)).sum(), ((green > red + 30) & (green > blue + 30)).sum()


def map_of(game):
    address = game.steady(lambda: game.page.evaluate("document.querySelector('#ending canvas').toDataURL()"))
    return Image.open(io.BytesIO(base64.b64decode(address.partition(",")[2])))


def figures_of(page):
    rows = page.locator("#ending-figures div").all()
    return {row.locator("dt").text_content(): row.locator("dd").text_content() for row in rows}


def test_the_last_dig_plays_the_ending_once_and_its_picture_can_be_saved(visit, archipelago):
    game = visit("/?seed=7&density=0" + fragment(24, *WEST, WIDTH), archipelago, WIDTH).wait_for_cells()
    page = game.page
    clear(game.own_planet, EAST, MAINLAND)
    expect(page.locator("#open-ending")).to_have_text("The story so far")
    assert not any("ending/dialog.js" in url for url in game.requests)
    expect(page.locator("#celebration[data-size=country] #first-crew")).to_be_visible()
    assert_hud_fits(page)

    game.click(*WEST)
    expect(page.locator("#ending-skip")).to_be_focused()
    expect(page.locator("#ending-count")).not_to_have_text("0")
    page.keyboard.press("Enter")
    expect(page.locator("#ending-title")).to_have_text("Planet cleared!")
    expect(page.locator("#ending-card")).to_be_focused()
    expect(page.locator("#ending-route")).to_have_text(f"From {NAMES[2]} to {NAMES[1]}")
    expected = {"day": "1", "districts": f"{DISTRICTS:,}", "stars": f"{3 * DISTRICTS:,}", "cells by hand": "5,984"}
    assert figures_of(page).items() >= expected.items()
    expect(page.locator("#ending-share")).to_be_hidden()
    with page.expect_download() as saving:
        page.click("#ending-save")
    with Image.open(saving.value.path()) as poster:
        assert (saving.value.suggested_filename, poster.size) == ("terrasweep-seed-7.png", (1200, 630))
        gold, green = gold_and_green_in(poster)
    assert (gold > 5984, green) == (True, 0)

    page.click("#ending-replay")
    expect(page.locator("#ending-card")).to_be_hidden()
    page.keyboard.press("Escape")
    expect(page.locator("#ending")).to_have_count(0)
    page.clock.install()
    page.reload()
    expect(page.locator("#open-ending")).to_have_text("Watch the ending")
    game.requests.clear()
    page.clock.run_for(5000)
    assert not game.steady(lambda: any("ending/dialog.js" in url for url in game.requests))


def test_a_watcher_who_wants_no_motion_gets_the_story_so_far_as_a_card_and_shares_it(visit, archipelago):
    planet = archipelago.planet(seed=8, density=0)
    clear(planet, WEST, MAINLAND)
    game = visit(None, archipelago, WIDTH, reduced_motion="reduce", **PHONE)
    page = game.page
    page.add_init_script(SHARE_SHEET)
    game.open(f"/?world={planet.id}")
    page.tap("#open-menu")
    page.tap("#open-ending")
    expect(page.locator("#ending-card")).to_be_in_viewport(ratio=1)
    expect(page.locator("#ending-title")).to_have_text("The story so far")
    gold, green = gold_and_green_in(map_of(game))
    assert gold > 5 * green > 0, "the eastern island is still to clear"
    page.tap("#ending-share")
    game.until(lambda: page.evaluate("window.shared") == ["terrasweep-seed-8.png", 1200])
