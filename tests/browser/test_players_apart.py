"""Who is who on the shared Earth: namesakes, names in other scripts, a player's own rank and their skills."""

import pytest
from playwright.sync_api import expect

from harness.browser import PHONE, fragment
from harness.commands import output_of
from harness.homeland import ROCKS, SEA, WHOLE, Digger, Ground, homeland_server
from terrasweep.balance import BALANCE
from tests.browser.layout import assert_dialog_fits
from tests.browser.scenes import in_menu

WIDTH = WHOLE[2]
AT_SEA = "/?world=earth" + fragment(24, *SEA, WIDTH)
CODER = "Sam 👩\u200d💻"
PERSIAN = "مهدی\u200cپور 7"

_LEFT_EDGES = """(element, words) => words.map((word) => {
    const [text, range] = [element.firstChild, new Range()];
    range.setStart(text, text.data.indexOf(word));
    range.setEnd(text, text.data.indexOf(word) + word.length);
    return range.getBoundingClientRect().left;
})"""


def rename(page, name):
    page.fill("#name", name)
    page.keyboard.press("Enter")


def clear_a_rock(player, ground, rock):
    player.move("reveal", *ground.take("number"))
    player.move("reveal", *ROCKS[ground.safe_rocks()[rock]])


def test_a_namesake_is_someone_else(visit, homeland, ground):
    game = visit(AT_SEA, homeland, WIDTH).wait_for_cells()
    page, me = game.page, game.own_planet
    in_menu(page, "#open-profile").click()
    rename(page, CODER)
    expect(page.locator("#own-name")).to_have_text(CODER)
    page.keyboard.press("Escape")
    clear_a_rock(Digger(homeland, CODER), ground, 0)
    clear_a_rock(me, ground, 1)
    game.until(lambda: len(me.client.get(f"{me.path}/activity").json()["cleared"]) == 2)
    page.reload()
    game.wait_for_cells()

    page.click("#online")
    expect(page.locator("#clearing-list .detail")).to_have_text(["Cleared, led by you", f"Cleared, led by {CODER}"])
    expect(page.locator("#digger-list li")).to_contain_text([f"{CODER}You", CODER])
    expect(page.locator("#digger-list .you")).to_have_count(1)
    page.keyboard.press("Escape")
    page.keyboard.press("a")
    expect(page.locator("#toast")).to_contain_text("was digging here")
    assert game.camera()[1:] == pytest.approx([half + 0.5 for half in ROCKS[ground.safe_rocks()[0]]], abs=0.01)


def test_a_persian_name_leaves_its_sentence_in_order_and_an_operators_name_holds(visit, homeland):
    game = visit(AT_SEA, homeland, WIDTH).wait_for_cells()
    page, note = game.page, game.page.locator("#name-note")
    in_menu(page, "#open-profile").click()
    rename(page, PERSIAN)
    expect(note).to_contain_text(PERSIAN)
    edges = note.evaluate(_LEFT_EDGES, ["Others", "7", PERSIAN[0], "."])
    assert edges == sorted(edges)

    client = game.own_planet.client
    output_of("rename", client.get("/api/players/me").json()["id"], "Guest", "--data-dir", homeland.data_dir)
    refusal = client.patch("/api/players/me", json={"name": CODER})
    assert refusal.status_code == 403
    rename(page, CODER)
    expect(note).to_have_text(refusal.json()["error"])


def test_a_player_past_the_top_100_sees_their_own_rank(visit, tmp_path):
    ground = Ground()
    with homeland_server(tmp_path) as server:
        game = visit(AT_SEA, server, WIDTH, **PHONE).wait_for_cells()
        page, own_row = game.page, game.page.locator("#leader-list [aria-current]")
        for _ in range(101):
            rival = Digger(server)
            for _ in range(2):
                rival.move("flag", *ground.take("mine"))
        game.own_planet.move("flag", *ground.take("mine"))
        game.until(lambda: game.own_planet.client.get("/api/worlds/earth/rank").json()["rank"] == 102)
        page.tap("#open-leaders")
        expect(page.locator("#leaders-footnote")).to_contain_text("You are number 102 of 102.")
        expect(own_row).to_have_text(f"102{page.text_content('#own-name')}You{game.own_planet.me()['xp']} XP")
        expect(own_row).to_be_in_viewport()
        assert_dialog_fits(page)
        page.select_option("#leaders-country", label="Country 2")
        expect(page.locator("#leaders-footnote")).to_have_text("The best 100, by XP.")
        expect(own_row).to_have_count(0)


def test_pulse_is_said_to_unlock_at_the_level_of_the_world_in_view(visit, homeland):
    game, pulse = visit(None, homeland, WIDTH), BALANCE.skills["pulse"]
    page = game.page
    assert pulse.shared_level > pulse.level
    for address, level in [("/", pulse.level), (AT_SEA, pulse.shared_level)]:
        game.open(address).wait_for_cells()
        expect(page.locator("#tool-pulse .badge")).to_have_text(f"Lv {level}")
        expect(page.locator("#help-tools li", has_text="Pulse")).to_contain_text(f"Level {level} ")
        page.keyboard.press("2")
        expect(page.locator("#toast")).to_have_text(f"Pulse unlocks at level {level}.")

    me, ground = game.own_planet, Ground()
    while me.me()["level"] < pulse.level:
        me.move("reveal", *ground.take("number", 2))
    expect(page.locator("#level-up")).to_have_text(f"Level {pulse.level}!")
    expect(page.locator("#tool-pulse")).to_have_attribute("data-state", "locked")
