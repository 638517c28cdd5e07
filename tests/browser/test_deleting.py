"""Deleting a planet or a player, and what the other tabs and devices then say."""

import pytest
from playwright.sync_api import expect

from harness.browser import PHONE, fragment
from harness.homeland import WHOLE, Ground
from harness.saves import query
from terrasweep.codes import FLAGGED
from tests.browser.classic import Classic
from tests.browser.layout import assert_dialog_fits
from tests.browser.scenes import in_menu

WIDTH = WHOLE[2]
PLACE = (100, 100)
VIEW = fragment(24, *PLACE, WIDTH)


def stored(page):
    return page.evaluate("[...Object.keys(localStorage), ...Object.keys(sessionStorage)].join()")


def expect_farewell(page, title):
    expect(page.locator("#failure-title")).to_have_text(title)
    expect(page.locator("#way-out")).to_be_visible()


def bin_of(page, planet):
    return page.locator("#planet-list li", has_text=planet).get_by_label("Delete this planet")


def count_players(server):
    return query(server.data_dir, "SELECT count(*) FROM players")[0][0]


def on_another_device(visit, game):
    other = visit(None, game.server, WIDTH)
    other.page.context.add_cookies(game.page.context.cookies())
    return other


def test_a_planet_is_deleted_only_when_confirmed_and_its_watcher_is_told(visit, homeland):
    game = visit("/?seed=1" + VIEW, homeland, WIDTH).wait_for_cells()
    page, first = game.page, game.planet
    game.click(*PLACE)
    expect(page.locator("#last-move")).to_be_visible()
    watcher = visit(None, homeland, WIDTH)
    watcher.page.clock.install()
    watcher.open(f"/?world={first.id}")
    second = game.open("/?seed=2").planet
    question, delete = page.get_by_role("alertdialog"), page.get_by_role("button", name="Delete", exact=True)

    in_menu(page, "#new-planet").click()
    for key in ("Enter", "Escape"):
        bin_of(page, "Seed 1").click()
        expect(question).to_contain_text("Seed 1")
        page.keyboard.press(key)
        expect(question).to_have_count(0)
    page.route(f"**{first.path}", lambda route: route.fulfill(status=503, json={"error": "<b>Not now."}), times=1)
    bin_of(page, "Seed 1").click()
    delete.click()
    expect(question).to_contain_text("<b>Not now.")
    assert first.summary()["revealed"] > 0
    assert first.id in stored(page)

    delete.click()
    expect(page.locator("#planet-list li")).to_have_count(1)
    assert first.client.get(first.path).status_code == 404
    assert first.id not in stored(page)
    expect_farewell(watcher.page, "This planet is gone")
    asked = watcher.steady(lambda: len(watcher.requests))
    watcher.page.clock.run_for(60_000)
    assert watcher.steady(lambda: len(watcher.requests)) == asked

    bin_of(page, "Seed 2").click()
    delete.click()
    expect_farewell(page, "This planet is gone")
    assert f"/{second.id}" not in stored(page)
    page.click("#way-out")
    game.wait_for_cells()
    assert game.planet.id not in (first.id, second.id)


def test_a_404_from_a_proxy_does_not_pass_for_a_deleted_planet(visit, homeland):
    game, sockets = visit(None, homeland, WIDTH), []
    game.page.route_web_socket("**/live", lambda socket: (sockets.append(socket), socket.connect_to_server()))
    game.open("/").wait_for_cells()
    game.page.route(f"**{game.planet.path}", lambda route: route.fulfill(status=404, body="No backend"), times=1)
    with game.page.expect_response(f"**{game.planet.path}"):
        sockets[0].close()
    game.until(lambda: len(sockets) == 2)
    game.click(*PLACE)
    expect(game.page.locator("#map")).to_have_attribute("data-lod", "close")


def test_a_deleted_player_leaves_only_their_digging_and_no_tab_makes_another(visit, homeland):
    game = visit("/?world=earth" + VIEW, homeland, WIDTH, **PHONE).wait_for_cells()
    page, earth, mine = game.page, game.own_planet, Ground().take("mine")
    earth.move("flag", *mine)
    tab = page.context.new_page()
    tab.goto(homeland.url + "/classic")
    tab.click("#modes [value=ranked]")
    tab.wait_for_selector("#board[data-ready]")
    device = on_another_device(visit, game).open("/?world=earth").wait_for_cells()
    players = count_players(homeland)
    assert stored(page)

    page.bring_to_front()
    in_menu(page, "#open-profile").tap()
    page.tap("#delete-player")
    expect(page.get_by_role("alertdialog")).to_contain_text("StaysYour digging on the shared Earth")
    expect(page.get_by_role("button", name="Keep")).to_be_focused()
    assert_dialog_fits(page)
    held = []
    page.route("**/api/players/me", lambda route: held.append(route), times=1)
    page.get_by_role("button", name="Delete", exact=True).tap()
    game.until(lambda: held)
    answer = held[0].fetch()  # The page hears of it from its socket first.
    expect_farewell(device.page, "Your player is gone")
    game.steady(lambda: len(game.requests), held="/api/players/me")
    held[0].fulfill(response=answer)
    for each in (page, tab):
        expect_farewell(each, "Your player is deleted")
    assert (stored(page), stored(tab), count_players(homeland)) == ("", "", players - 1)
    assert earth.client.get("/api/players/me").status_code == 401

    page.tap("#way-out")
    game.wait_for_cells()
    assert game.open("/?world=earth").planet.cells(*mine, 1, 1) == FLAGGED


@pytest.mark.parametrize("mode", ["instant", "ranked"])
def test_classic_deletes_its_player_and_another_device_hears_of_it_at_its_next_click(visit, homeland, mode):
    here = Classic(visit(None, homeland, WIDTH)).open()
    there = Classic(on_another_device(visit, here.game)).open()
    there.page.click(f"#modes [value={mode}]")
    there.ready()
    players = count_players(homeland)
    here.page.click("#open-profile")
    here.page.click("#delete-player")
    here.page.get_by_role("button", name="Delete", exact=True).click()
    expect_farewell(here.page, "Your player is deleted")
    there.click(4, 4)
    expect_farewell(there.page, "Your player is gone")
    assert count_players(homeland) == players - 1
    there.page.click("#way-out")
    there.ready()
