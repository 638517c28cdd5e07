"""Crews as a player meets them: the first one, its knots, and the work that they bank."""

import math

import pytest
from playwright.sync_api import expect

from harness.atlases import write_land
from harness.browser import PHONE, fragment, share_of
from harness.crews import EAST, ISLETS, WEST, crew_land
from harness.districts import square_districts, write_districts
from harness.server import Server
from harness.tables import seeded_mines
from harness.veterans import VETERAN, start_at_level, stay_away
from terrasweep.codes import HIDDEN
from terrasweep.grid import Cell
from tests.browser.layout import assert_dialog_fits, assert_hud_fits, assert_labels_are_whole
from tests.browser.scenes import cells_showing, get

WIDTH, DENSITY = 512, 0.2
PINK = (240, 38, 140)


@pytest.fixture(scope="module")
def land():
    return crew_land()


@pytest.fixture(scope="module")
def server(tmp_path_factory, land):
    folder = tmp_path_factory.mktemp("crews")
    files = write_districts(write_land(folder / "land", land), square_districts(land, 16))
    with Server(folder / "data", "--land", files) as running:
        yield running


def test_a_player_earns_a_crew_sends_it_unties_a_knot_and_comes_back_to_banked_work(visit, server, land):
    game = visit(None, width=WIDTH)
    page = game.page
    page.request.post(f"{server.url}/api/players", data={})
    world_id = page.request.post(f"{server.url}/api/worlds", data={"seed": 7, "density": DENSITY}).json()["id"]
    start_at_level(server, world_id, VETERAN.level)
    planet = game.open(f"/?world={world_id}" + fragment(24, *ISLETS[0], WIDTH)).wait_for_cells().own_planet
    assert not game.steady(lambda: any("crews/parts.js" in url for url in game.requests))

    game.click(*ISLETS[0])
    expect(page.locator("#crews-doing")).to_have_text("1 crew ready")
    expect(page.locator("#first-crew")).to_be_visible()
    for rival in ("#go-on", "#send-crews"):
        expect(page.locator(rival)).to_have_css("background-color", "rgba(0, 0, 0, 0)")
    page.click("#send-first-crew")
    expect(page.locator("#crews-doing")).to_have_text(f"{min(VETERAN.crews, len(ISLETS))} crews done")  # One an islet.

    game.look_at(4, *WEST)
    game.camera()
    page.keyboard.press("s")
    page.click("#order-list [data-extent=province]")
    expect(page.locator("#crews-doing")).to_have_text("Only knots are left")
    knots = [Cell(*knot["cell"]) for knot in get(planet, f"knots?x={WEST.x}&y={WEST.y}")]
    expect(page.locator("#knot-count")).to_have_text(str(len(knots)))
    for zoom in (2, 4, 24):
        game.look_at(zoom, *knots[0])
        assert share_of(game.picture(), PINK) > 0, zoom

    page.keyboard.press("k")
    _, x, y = game.camera()
    knot = Cell(int(x), int(y))
    assert knot in knots[1:], "the one in view is skipped"
    mines, xp = seeded_mines(land, 7, DENSITY), planet.me()["xp"]
    near = [Cell(*cell) for cell in cells_showing(HIDDEN, planet.cells, knot.x - 2, knot.y - 2, 5, 5)]
    for cell in sorted((cell for cell in near if not mines.has(cell)), key=lambda cell: math.dist(cell, knot)):
        game.click(*cell)
        if game.steady(lambda: "Untied" in page.text_content("#speech")):
            break
    else:
        pytest.fail("the knot is still tied")
    assert planet.me()["xp"] > xp

    page.goto("about:blank")
    planet.move("dispatch", *EAST, goal="everything")
    server.kill()
    stay_away(server, world_id, 3600)
    server.start()
    before = planet.client.get(planet.path, headers={"Authorization": ""}).json()["revealed"]
    page.set_viewport_size(PHONE["viewport"])
    game.open(f"/?world={world_id}")
    expect(page.locator("#banked")).to_have_text("1 h of banked work")
    expect(page.locator("#banked-gains")).to_contain_text("knots", timeout=60_000)
    opened = planet.summary()["revealed"] - before
    expect(page.locator("#banked-gains")).to_contain_text(f"{opened:,} cells")
    assert opened > 3000
    assert_hud_fits(page)
    assert_labels_are_whole(page)
    page.click("#send-crews")
    assert_dialog_fits(page)
