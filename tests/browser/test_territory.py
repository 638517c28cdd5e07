"""A district is taken for a team, and shows in its colour."""

import math

import pytest
from playwright.sync_api import expect

from harness.browser import PHONE, fragment
from harness.commands import output_of
from harness.homeland import WHOLE, Digger, homeland_server
from tests.browser.layout import assert_dialog_fits, assert_hud_fits, assert_labels_are_whole
from tests.browser.scenes import NOTE_CANVAS_TEXT, in_menu

WIDTH = WHOLE[2]
MARKUP = "<img src=x onerror=a()>"
_TAG_PIXELS = """() => {
    const map = document.getElementById("map");
    const pixels = new Uint32Array(map.getContext("2d").getImageData(0, 0, map.width, map.height).data.buffer);
    return pixels.filter((pixel) => pixel === 0xfff0faff).length;
}"""
_AT_THE_CENTRE = """() => {
    const canvas = document.getElementById("map");
    return [...canvas.getContext("2d").getImageData(canvas.width / 2 - 3, canvas.height / 2 - 3, 6, 6).data];
}"""


@pytest.fixture(scope="module")
def earth_server(tmp_path_factory):
    with homeland_server(tmp_path_factory.mktemp("territory"), has_districts=True) as running:
        yield running


def is_red(game):
    """Whether most of the map's middle is in the first team's colour. Gold and parchment are far greener than blue."""
    pixels = game.page.evaluate(_AT_THE_CENTRE)
    return sum(r > g + 40 and g < b + 25 for r, g, b in zip(pixels[::4], pixels[1::4], pixels[2::4], strict=True)) > 18


def test_a_friend_joins_by_a_link_and_takes_a_district_for_the_team(visit, earth_server, ground):
    where = "--data-dir", earth_server.data_dir
    founder = visit("/?world=earth", earth_server, WIDTH, permissions=["clipboard-read", "clipboard-write"])
    in_menu(founder.page, "#open-teams").click()
    founder.page.fill("#join-code", "nonsense")
    founder.page.keyboard.press("Enter")
    expect(founder.page.locator("#join-note")).to_contain_text("no such team")
    founder.page.fill("#found-form input", MARKUP)
    founder.page.click("#found-form button")
    founder.pause()
    founder.page.click("#team-invite")
    expect(founder.page.locator("#leave-note")).to_contain_text("copied")
    link = founder.page.evaluate("navigator.clipboard.readText()").removeprefix(earth_server.url)

    friend = visit(None, earth_server, WIDTH, **PHONE)
    friend.page.add_init_script(NOTE_CANVAS_TEXT)
    page = friend.open(link).page
    expect(page.locator("#invited-form h4")).to_have_text(MARKUP)
    assert "team" not in page.url
    assert_dialog_fits(page)
    assert_labels_are_whole(page)
    page.tap("#invited-form button")
    expect(page.locator("#toast")).to_contain_text("You are in")

    own, (*most, last) = friend.own_planet, ground.safe_cells_of_islets()
    player = own.client.get("/api/players/me").json()
    for cell in (ground.take("zero"), *most):
        own.move("reveal", *cell)
    friend.look_at(24, *last)
    friend.wait_for_cells().camera()
    assert not is_red(friend)
    page.touchscreen.tap(*friend.point_of(*last))
    expect(page.locator("#toast")).to_contain_text(f"for \u2068{MARKUP}")
    assert_hud_fits(page)
    row = founder.page.locator("#team-list li")
    expect(row).to_have_text(f"1{MARKUP}0 people1 district")
    islet = [(round((each - 12) / 24) * 24 + 12) for each in last]
    for zoom, lod in ((12, "close"), (2.9, "overview"), (5, "mid")):
        friend.look_at(zoom, *islet)
        expect(page.locator("#map")).to_have_attribute("data-lod", lod)
        friend.until(lambda: is_red(friend))
    friend.until(lambda: f"{player['name']} · {MARKUP}" in page.evaluate("painted"))

    output_of("new-season", *where, *earth_server.arguments)
    founder.page.wait_for_selector("#new-season")
    founder.page.click("#open-leaders")
    founder.pause()  # The tab opens under the button.
    founder.page.click("#show-seasons")
    founder.page.click("[aria-label='Timelapse of season 1']")
    expect(founder.page.locator("#ending-title")).to_have_text("Season 1")
    expect(founder.page.locator("#ending-route")).to_contain_text(f"Won by \u2068{MARKUP}")

    friend.open(f"/?world=earth-1{fragment(5, *islet, WIDTH)}").until(lambda: is_red(friend))
    friend.until(lambda: page.evaluate(_TAG_PIXELS) > 500)
    output_of("delete-player", player["id"], *where)
    friend.until(lambda: not is_red(friend) and page.evaluate(_TAG_PIXELS) == 0)


def test_a_newcomer_who_joins_the_others_lands_in_an_undug_district_beside_them(visit, server):
    ada = Digger(server)
    x, y = ada.get("places", q="Cochabamba")[0]["cell"]
    ada.move("land", x, y)
    game = visit("/?world=earth", reduced_motion="reduce", **PHONE)
    with game.page.expect_response("**/undug?*") as offer:
        game.page.click("#welcome-join")
    assert math.dist(offer.value.json()["heart"], (x, y)) < 200
    expect(game.page.locator("#goal-name")).to_have_text(offer.value.json()["name"])
    game.until(lambda: game.own_planet.me()["landed"])
