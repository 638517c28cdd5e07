"""A transfer code: the question before it, the page after it, and the browser's other tabs."""

import pytest
from playwright.sync_api import expect

from harness.browser import PHONE, Game, fragment
from harness.homeland import FLAG_XP, SEA, WHOLE, Digger
from harness.server import Planet
from tests.browser.classic import Classic
from tests.browser.layout import assert_dialog_fits
from tests.browser.scenes import in_menu

WIDTH = WHOLE[2]
AT_SEA = "/?world=earth" + fragment(24, *SEA, WIDTH)


def code_of(player):
    return player.client.post("/api/players/me/transfer").raise_for_status().json()["code"]


def new_planet(player):
    return Planet(player.client, player.client.post("/api/worlds", json={"seed": 7}).raise_for_status().json()["id"])


def enter(page, code):
    page.fill("#claim-code", code)
    page.keyboard.press("Enter")


def expect_arrival(game, world_id, sentence, cell):
    expect(game.page.locator("#toast")).to_have_text(sentence)
    assert game.planet.id == world_id
    expect(game.page.locator("#map")).to_have_attribute("data-lod", "close")
    assert game.camera()[1:] == pytest.approx([half + 0.5 for half in cell], abs=0.01)


def test_a_newcomer_is_told_who_they_are_now_and_lands_on_that_players_digging(visit, homeland, ground):
    ada, mine = Digger(homeland, "<b>Ada"), ground.take("mine")
    ada.move("flag", *mine)
    new_planet(ada)
    game = visit("/", homeland, WIDTH).wait_for_cells()
    in_menu(game.page, "#new-planet").click()
    game.page.click("#planets-profile")
    enter(game.page, code_of(ada))
    expect_arrival(game, "earth", f"You now play as \u2068<b>Ada\u2069, with {FLAG_XP} XP.", mine)

    game.page.reload()
    in_menu(game.wait_for_cells().page, "#open-profile").click()
    assert game.page.text_content("#toast") == ""
    code = code_of(ada)
    enter(game.page, code)
    expect(game.page.locator("#claim-note")).to_contain_text("You already play as")
    assert homeland.client().post("/api/players/claim", json={"code": code}).status_code == 201


def test_a_player_with_progress_is_replaced_only_when_they_agree_and_then_in_every_tab(visit, homeland, ground):
    ada, cell = Digger(homeland, "Ada"), (100, 100)
    dug = new_planet(ada)
    dug.move("reveal", *cell)
    xp = dug.settled() and dug.me()["xp"]
    new_planet(ada)
    game = visit(AT_SEA, homeland, WIDTH, **PHONE).wait_for_cells()
    page, bob = game.page, game.own_planet
    bob.move("flag", *ground.take("mine"))
    tabs = [Game(page.context.new_page(), homeland, WIDTH) for _ in range(3)]
    tabs[0].open("/")
    tabs[1].open(AT_SEA)
    Classic(tabs[2]).open()
    page.bring_to_front()
    page.evaluate("localStorage.setItem('terrasweep/1/last-move/earth-1', '{\"x\":1,\"y\":1}')")
    name, code, question = page.text_content("#own-name"), code_of(ada), page.get_by_role("alertdialog")

    in_menu(page, "#open-profile").tap()
    enter(page, code)
    expect(question).to_contain_text(f"{name}\u2069, with {FLAG_XP} XP, unless")
    expect(question).to_contain_text("You will play as \u2068Ada")
    assert_dialog_fits(page)
    expect(page.get_by_role("button", name="Keep")).to_be_focused()
    page.keyboard.press("Escape")
    expect(question).to_have_count(0)
    assert game.own_planet.me() == bob.me()

    enter(page, code)
    page.get_by_role("button", name="Replace").tap()
    expect_arrival(game, dug.id, f"You now play as \u2068Ada\u2069, with {xp:,} XP and 1 planet.", cell)
    for tab in tabs:
        expect(tab.page.locator("#failure-title")).to_have_text("Your player has changed")
        assert tab.problems == []
    assert "last-move/earth-1" not in page.evaluate("Object.keys(localStorage).join()")
    tabs[2].page.click("#way-out")
    expect(tabs[2].page.locator("#own-name")).to_have_text("Ada")


def test_a_player_of_classic_alone_lands_there(visit, homeland):
    ada = Digger(homeland, "Ada")
    board = ada.client.post("/api/games", json={"width": 9, "height": 9, "mines": 10}).json()
    cells = ((x, y) for x in range(9) for y in range(9))
    while board["status"] not in ("won", "lost"):
        x, y = next(cells)
        board = ada.client.post(f"/api/games/{board['id']}/moves", json={"op": "reveal", "x": x, "y": y}).json()
    page = visit(AT_SEA, homeland, WIDTH).page
    in_menu(page, "#open-profile").click()
    enter(page, code_of(ada))
    expect(page.locator("#toast")).to_contain_text("with 1 classic game.")
    expect(page).to_have_url(f"{homeland.url}/classic")


def test_a_win_that_is_not_yet_sent_is_progress(visit, homeland):
    page = visit(AT_SEA, homeland, WIDTH).page
    page.evaluate("""localStorage.setItem("terrasweep/1/classic/unsent", '[{"id": "a"}]')""")
    in_menu(page, "#open-profile").click()
    enter(page, code_of(Digger(homeland, "Ada")))
    expect(page.get_by_role("alertdialog")).to_contain_text("with 1 classic game, unless")
