import numpy as np
import pytest
from playwright.sync_api import expect

from harness.browser import fragment
from harness.masks import write_mask
from harness.server import SAHARA, Server
from terrasweep.codes import EXPLODED
from tests.browser.scenes import AT_SAHARA, CLASSIC, WINDOW, chordable, dig, in_menu


def flag_for_a_chord(game, twin):
    number, mines = chordable(twin)
    flags = game.planet.summary()["flagged"] + len(mines)
    for mine in mines:
        game.click(*mine, button="right")
        twin.flag(*mine)
    expect(game.page.locator("#flags")).to_have_text(str(flags))
    assert twin.chord(*number) == "revealed"
    twin.step(10**6)
    return number, flags


def test_a_player_zooms_in_digs_flags_chords_and_finds_it_all_after_a_reload(visit, twin):
    game = visit(CLASSIC)
    page, canvas = game.page, game.page.locator("#map")
    watcher = visit(f"/?world={game.planet.id}{fragment(20, *SAHARA)}")
    expect(page.locator("#welcome")).to_be_visible()
    assert game.camera() == pytest.approx((1000 / 25088, 12544, 6272), rel=1e-5)

    for notches, lod in ((-1400, "overview"), (-1500, "mid"), (-1000, "close")):
        page.mouse.move(*game.point_of(*SAHARA))
        page.mouse.wheel(0, notches)
        game.camera()
        expect(canvas).to_have_attribute("data-lod", lod)
    dig(game)
    number, flags = flag_for_a_chord(game, twin)
    game.click(*number)
    expect(page.locator("#revealed")).to_have_text(str(twin.revealed))
    expect(page.locator("#mines-left")).to_have_text(f"{16_526_630 - flags:,}")
    np.testing.assert_array_equal(game.planet.cells(*WINDOW), twin.view(*WINDOW))

    game.look_at(20, *SAHARA)
    world_id, camera, picture = game.planet.id, game.camera(), game.picture()
    page.reload()
    expect(canvas).to_have_attribute("data-world", world_id)
    expect(page.locator("#flags")).to_have_text(str(flags))
    assert game.camera() == camera
    np.testing.assert_array_equal(game.picture(), picture)
    np.testing.assert_array_equal(watcher.picture(), picture)


def test_the_middle_button_or_both_chord(visit, twin):
    game = visit(AT_SAHARA)
    dig(game)
    for buttons in (["middle"], ["left", "right"], ["right", "left"]):
        number, flags = flag_for_a_chord(game, twin)
        game.page.mouse.move(*game.point_of(*number))
        for action in (game.page.mouse.down, game.page.mouse.up):
            for button in buttons:
                action(button=button)
        expect(game.page.locator("#revealed")).to_have_text(str(twin.revealed))
        assert game.planet.summary()["flagged"] == flags, buttons


def test_a_mine_leaves_a_crater_and_play_goes_on(visit, twin):
    game = visit(AT_SAHARA)
    dig(game)
    mine = chordable(twin)[1][0]
    game.click(*mine)
    expect(game.page.locator("#toast")).to_contain_text("crater")
    expect(game.page.locator("#mines-left")).to_have_text("16,526,629")
    assert game.planet.cells(*mine, 1, 1) == EXPLODED


def test_a_watcher_cannot_dig(visit, server):
    watcher = visit(f"/?world={server.planet().id}{fragment(20, *SAHARA)}")
    expect(watcher.page.locator("#hint")).to_contain_text("watching")
    expect(watcher.page.locator("#tools")).to_be_hidden()
    watcher.click(*SAHARA)
    expect(watcher.page.locator("#toast")).to_contain_text("another player")
    assert watcher.planet.summary()["version"] == 0


def test_new_planets_take_a_seed_and_a_density_and_earlier_ones_stay_reachable(visit):
    game = visit("/")
    page, first = game.page, game.planet.id
    assert game.open("/").planet.id == first
    in_menu(page, "#new-planet").click()
    expect(page.get_by_role("button", name="By terrain", pressed=True)).to_be_visible()
    page.get_by_label("Seed").fill("<b>")
    page.click("#create-planet")
    expect(page.locator("#planet-problem")).to_contain_text("whole number")
    page.get_by_label("Seed").fill("0")
    page.get_by_label("Density").fill("0,2")
    page.click("#create-planet")
    expect(page.locator("#recipe")).to_have_text("Seed 0 · 20% mines")
    second = game.planet.id
    in_menu(page, "#new-planet").click()
    page.locator("#planet-list a", has_text="mines by terrain").click()
    expect(page.locator("#map")).to_have_attribute("data-world", first)
    assert game.open("/?seed=0&density=0.2").planet.id == second


def test_a_bad_address_says_why(visit, server):
    page = visit(None).page
    for query, cause in [("world=nope", "no world"), ("seed=-1", "seed"), ("density=2", "density")]:
        page.goto(f"{server.url}/?{query}")
        expect(page.locator("#failure")).to_contain_text(cause)
        expect(page.get_by_role("link", name="Go to my planet")).to_be_visible()
        expect(page.locator("#failure")).to_be_visible()


def test_a_lost_connection_shows_heals_and_catches_up_and_a_planet_that_is_gone_says_so(visit, tmp_path):
    cell, width = (100, 100), 512
    with Server(tmp_path / "first", "--land", write_mask(tmp_path / "land", np.ones((256, width), bool))) as server:
        game = visit(CLASSIC + fragment(20, *cell, width), server, width).wait_for_cells()
        watcher = visit(f"/?world={game.planet.id}{fragment(20, *cell, width)}", server, width)
        before = watcher.picture()
        server.kill()
        expect(game.page.locator("#connection")).to_contain_text("Connection lost")
        watcher.page.context.set_offline(True)
        game.click(*cell)
        server.start()
        expect(game.page.locator("#revealed")).not_to_have_text("0")
        expect(game.page.locator("#connection")).to_be_hidden()
        np.testing.assert_array_equal(watcher.picture(), before)
        watcher.page.context.set_offline(False)
        expect(watcher.page.locator("#revealed")).to_have_text(str(game.planet.settled()["revealed"]))
        np.testing.assert_array_equal(watcher.picture(), game.picture())

        server.stop()
        server.data_dir = tmp_path / "second"
        server.start()
        expect(game.page.locator("#failure-title")).to_have_text("Your player is gone")
        expect(watcher.page.locator("#failure-title")).to_have_text("This planet is gone")


def test_tabs_opened_together_on_a_first_visit_share_one_player_and_planet(visit, server):
    context = visit(None).page.context
    tabs = [context.new_page() for _ in range(3)]
    for tab in tabs:
        tab.goto(server.url, wait_until="commit")
    assert len({tab.wait_for_selector("#map[data-world]").get_attribute("data-world") for tab in tabs}) == 1


def test_a_reload_keeps_the_latest_view_and_the_moves_that_had_no_answer(visit):
    game = visit(None)
    sockets = []
    game.page.route_web_socket(
        "**/live", lambda socket: socket.connect_to_server() if sockets else sockets.append(socket)
    )
    game.open(AT_SAHARA).click(*SAHARA)
    game.page.evaluate("""() => {
        for (let press = 0; press < 3; press++) dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight" }));
        location.reload();
    }""")
    expect(game.page.locator("#revealed")).to_have_text("109")
    assert game.camera() == pytest.approx((20, SAHARA[0] + 12.5, SAHARA[1] + 0.5), abs=0.01)


def test_a_returning_player_flies_back_to_their_digging(visit):
    game = visit(AT_SAHARA)
    expect(game.page.locator("#last-move")).to_be_hidden()
    dig(game)
    game.open("/").page.click("#last-move")
    assert game.camera() == pytest.approx((26, SAHARA[0] + 0.5, SAHARA[1] + 0.5), abs=0.01)
