import re

import numpy as np
import pytest
from playwright.sync_api import expect

from harness.browser import fragment, share_of
from harness.server import SAHARA
from terrasweep.balance import BALANCE
from terrasweep.codes import CHEST, DEFUSED, HIDDEN, WATER
from terrasweep.tiles import palette
from tests.browser.scenes import AT_SAHARA, cells_showing, dig, get, hidden_near_the_dig, reach_level

MADAGASCAR = (15550, 7100, 512, 1024)
SAFE_TICK = bytes.fromhex("3df08a")


def expect_health(game, words):
    expect(game.page.locator("#hearts")).to_have_attribute("aria-label", words)


def test_blasts_put_the_player_down_until_the_countdown_ends(visit, twin):
    game = visit(None)
    page = game.page
    page.clock.install()
    dig(game.open(AT_SAHARA))
    mines, safe = hidden_near_the_dig(twin)
    for lost, mine in enumerate(mines[:3], 1):
        game.click(*mine)
        expect_health(game, f"{3 - lost} of 3 hit points")
    expect(page.locator("#down")).to_have_text(re.compile(r"You are down. Back in \d+ s"))
    game.click(*safe[0])
    expect(page.locator("#toast")).to_contain_text("You are down")
    assert game.planet.cells(*safe[0], 1, 1) == HIDDEN
    page.clock.fast_forward(BALANCE.down_seconds * 1000)
    expect(page.locator("#down")).to_be_hidden()
    expect_health(game, "3 of 3 hit points")


def test_a_forced_guess_costs_nothing_and_the_page_says_why(visit):
    game = visit(None)
    game.page.clock.install()
    planet = game.open("/?seed=7&density=0.9").own_planet
    planet.move("reveal", *SAHARA)
    all_mine = {row["id"] for row in get(planet, "countries") if row["safe_cells"] == 0 and row["land_cells"] == 1}
    hearts = [
        row["heart"] for row in planet.client.get(f"/page/worlds/{planet.id}/atlas").json() if row["id"] in all_mine
    ]
    islet = next((x, y) for x, y in hearts if (planet.cells(x - 1, y - 1, 3, 3) == WATER).sum() == 8)
    game.look_at(20, *islet)
    game.wait_for_cells().click(*islet)
    expect(game.page.locator("#toast")).to_contain_text("has no safe cell to land on")
    game.page.clock.fast_forward(2000)
    game.pause()
    game.click(*islet)
    expect(game.page.locator("#toast")).to_contain_text("A forced guess is free")
    expect(game.page.locator("#goal-percent")).to_have_text("100%")
    expect_health(game, "3 of 3 hit points")
    assert planet.cells(*islet, 1, 1) == DEFUSED


def test_kits_defuse_by_button_and_by_key_until_they_run_out(visit, twin):
    game = visit(AT_SAHARA)
    page, toast = game.page, game.page.locator("#toast")
    dig(game)
    mines, safe = hidden_near_the_dig(twin)
    page.click("#tool-defuse")
    expect(page.locator("#hint")).to_contain_text("a cell to defuse")
    game.click(*mines[0])
    expect(toast).to_contain_text("Your kit defused it")
    for cell, words in ((safe[0], "was safe"), (mines[1], "defused it"), (mines[2], "no kit")):
        page.mouse.move(*game.point_of(*cell))
        page.keyboard.press("d")
        expect(toast).to_contain_text(words)
        expect(page.locator("#tool-defuse .badge")).to_have_text(str(get(game.own_planet, "me")["kits"]))
    assert [game.planet.cells(*mine, 1, 1) for mine in mines[:3]] == [DEFUSED, DEFUSED, HIDDEN]


def test_a_chest_shows_and_opens(visit):
    game = visit("/?seed=7&density=0", reduced_motion="reduce")
    planet = game.own_planet
    planet.move("reveal", MADAGASCAR[0] + 256, MADAGASCAR[1] + 512)
    planet.settled()
    chest = cells_showing(CHEST, planet.cells, *MADAGASCAR)[0]
    game.look_at(26, *chest)
    before = game.picture()
    game.click(*chest)
    expect(game.page.locator("#toast")).to_contain_text("The chest held")
    rows, columns = np.nonzero((game.picture() != before).any(axis=2)[290:350, 470:530])  # Its outline has come too.
    assert (rows.mean(), columns.mean()) == pytest.approx((30, 30), abs=3)


def test_drop_is_aimed_from_afar_and_cools_down_through_a_reload(visit):
    game = visit("/?seed=7&density=0.16" + fragment(0.5, *SAHARA)).wait_for_cells()
    page = game.page
    page.click("#tool-pulse")
    expect(page.locator("#toast")).to_have_text(f"Pulse unlocks at level {BALANCE.skills['pulse'].level}.")
    page.click("#tool-drop")
    page.mouse.click(500, 320)
    expect(page.locator("#revealed")).to_have_text("109")
    expect(page.locator("#map")).to_have_attribute("data-lod", "close")
    page.reload()
    expect(page.locator("#tool-drop")).to_have_attribute("aria-label", re.compile(r"Drop, ready in \d+ s"))


def test_levels_unlock_skills_whose_findings_show_on_the_map(visit, twin):
    game = visit(AT_SAHARA, reduced_motion="reduce")
    page, planet, toast = game.page, game.own_planet, game.page.locator("#toast")
    dig(game)
    reach_level(planet, BALANCE.skills["shield"].level)
    expect(page.locator("#level-up")).to_contain_text("Unlocked: Shield")
    expect(page.locator("#xp")).to_contain_text(f"{get(planet, 'me')['xp']:,} /")

    def use(skill, cell):
        page.click(f"#tool-{skill}")
        game.click(*cell)

    use("insight", SAHARA)
    expect(toast).to_contain_text("ticked cell is safe")
    assert share_of(game.picture(), SAFE_TICK) > 0

    assert share_of(game.picture(), palette.FLAG) == 0
    use("pulse", SAHARA)
    expect(toast).to_have_text(re.compile(r"The pulse found \d+ mines."))
    assert share_of(game.picture(), palette.FLAG) > 0

    game.look_at(20, *SAHARA)
    page.click("#tool-shield")
    expect_health(game, "3 of 3 hit points, shielded")
    game.click(*hidden_near_the_dig(twin)[0][0])
    expect(toast).to_contain_text("Your shield took the blast")
    expect_health(game, "3 of 3 hit points")

    page.emulate_media(reduced_motion="no-preference")
    use("sweep", SAHARA)
    expect(toast).to_contain_text("The sweep played")
    expect(page.locator("#flags")).not_to_have_text("0")
    expect(page.locator("#tool-sweep")).to_have_attribute("data-state", "cooling")
