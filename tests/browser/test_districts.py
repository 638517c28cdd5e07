"""Districts as a player meets them, on the real Earth: landing, the goal, its stars, and the way to the next."""

import math
import re

import numpy as np
import pytest
from playwright.sync_api import expect

from harness.browser import PHONE, fragment, share_of
from harness.homeland import Digger
from harness.server import SAHARA, Server
from terrasweep.codes import HIDDEN
from terrasweep.grid import CHUNK
from tests.browser.hands import watch_moves
from tests.browser.layout import assert_hud_fits, assert_labels_are_whole
from tests.browser.scenes import get, is_mine

POTSDAM, BERLIN, WICHITA = (13454, 2620), (13478, 2611), (5760, 3645)
RATAK_CHAIN = [(24321, 5254), (24486, 5777)]
"""A province of two districts."""
WRANGEL_ISLAND = (33, 1308)
"""A district across the date line."""
DENSITY = 0.13
SEEDED = f"/?seed=7&density={DENSITY}"
STILL = {"reduced_motion": "reduce"}
WHITE = (255, 255, 255)


def district_at(planet, cell):
    return get(planet, "districts/at?x={}&y={}".format(*cell))


def cells_of(planet, cell):
    """All the cells of a cell's district, the nearest first."""
    number, cells = district_at(planet, cell)["id"], []
    address = planet.client.get(f"/page/worlds/{planet.id}/geography").json()["districts"]
    for x, y in planet.client.get(f"/page/worlds/{planet.id}/districts/{number}").json()["chunks"]:
        lengths, numbers = np.frombuffer(planet.client.get(f"{address}{x}/{y}.bin").content, "<u2").reshape(-1, 2).T
        rows, columns = np.divmod(np.flatnonzero(np.repeat(numbers, lengths.astype(int) + 1) == number), CHUNK)
        cells += zip((columns + x * CHUNK).tolist(), (rows + y * CHUNK).tolist(), strict=True)
    return sorted(cells, key=lambda each: math.dist(each, cell))


def hidden_among(planet, cells):
    (left, top), (right, bottom) = np.min(cells, axis=0), np.max(cells, axis=0)
    codes = planet.cells(left, top, right - left + 1, bottom - top + 1)
    return [(x, y) for x, y in cells if codes[y - top, x - left] == HIDDEN]


def dig_all_but_one(planet, cells):
    """Returns the safe cell that is left: the nearest one that no flood can open."""
    safe = [cell for cell in hidden_among(planet, cells) if not is_mine(*cell, DENSITY)]

    def around(x, y):
        return [(x + dx, y + dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1)]

    def is_zero(cell):
        return not any(is_mine(*near, DENSITY) for near in around(*cell))

    last = next(cell for cell in safe if not any(map(is_zero, around(*cell))))
    for cell in filter(is_zero, safe):
        planet.move("reveal", *cell)
    for cell in hidden_among(planet, safe):
        if cell != last:
            planet.move("reveal", *cell)
    return last


def expect_stars(page, where, *states):
    for star, state in zip(page.locator(f"{where} .star").all(), states, strict=True):
        expect(star).to_have_attribute("data-state", state)


@pytest.mark.parametrize("is_phone", [False, True], ids=["desktop", "phone"])
def test_a_player_finds_an_inland_town_lands_clears_its_district_sees_the_stars_and_goes_on(visit, is_phone):
    game = visit(SEEDED, **STILL, **(PHONE if is_phone else {}))
    page, planet = game.page, game.own_planet
    press = page.tap if is_phone else page.click
    page.wait_for_selector("#welcome")
    press("#open-countries")
    page.fill("#place-search", "potsdam")
    press("#place-results :text('Brandenburg')")
    expect(page.locator("#toast")).to_contain_text("You landed safely")
    expect(page.locator("#goal .names")).to_have_text("Potsdam Brandenburg, Germany")
    potsdam, cells = district_at(planet, POTSDAM), cells_of(planet, POTSDAM)
    mines = potsdam["land_cells"] - potsdam["safe_cells"]
    expect(page.locator("#goal-detail")).to_have_text(f"{mines} mines left")
    expect(page.locator("#goal-percent")).to_have_text(f"{100 * potsdam['revealed'] // potsdam['safe_cells']}%")
    expect_stars(page, "#goal", "open", "open", "open")
    if is_phone:
        planet.move("reveal", *next(cell for cell in hidden_among(planet, cells) if is_mine(*cell, DENSITY)))
        expect_stars(page, "#goal", "open", "open", "lost")
        expect(page.locator("#goal-detail")).to_have_text(f"{mines - 1} mines left")

    last = dig_all_but_one(planet, cells)
    expect(page.locator("#goal-percent")).to_have_text("99%")
    expect(page.locator("#hint")).to_contain_text("prove one here")
    press("#go-on")
    expect(page.locator("#toast")).to_contain_text("1 to go. Gold marks")
    assert not game.steady(page.locator("#beacon").is_visible), "a mine is framed among the marks"
    game.look_at(24, *last)
    (page.touchscreen.tap if is_phone else page.mouse.click)(*game.point_of(*last))
    expect(page.locator("#celebration[data-size=district]")).to_contain_text(
        re.compile(r"Potsdam.*in Brandenburg", re.S)
    )
    assert "to go" not in page.text_content("#toast")
    why = "Two stars. A mine went off here." if is_phone else "Three stars. By hand, with no blast."
    expect(page.locator("#celebration-why")).to_have_text(why)
    for where in ("#celebration", "#goal"):
        expect_stars(page, where, "won", "won", "lost" if is_phone else "won")
    assert_hud_fits(page)

    press("#open-goal")
    steps = page.locator("#steps li")
    expect(steps.locator("strong")).to_have_text(["Potsdam", "Brandenburg", "Germany", "Earth"])
    expect(steps.locator(".figure")).to_have_text(["100%", *[re.compile(r"^1 of [\d,]+ districts")] * 3])
    assert_labels_are_whole(page)
    page.keyboard.press("Escape")

    offered = page.text_content("#next-name")
    assert offered not in ("", "Potsdam")
    if is_phone:
        page.tap("#go-on")
    else:
        page.keyboard.press("n")
    expect(page.locator("#goal-name")).to_have_text(offered)
    expect(page.locator("#goal-percent")).not_to_have_text("0%")
    assert planet.summary()["exploded"] == is_phone


def test_a_click_on_a_mine_in_a_new_district_lands_even_after_a_reload_and_is_not_followed_by_a_blind_dig(visit):
    game = visit(None, **STILL)
    page, sockets = game.page, []
    # The first socket never answers.
    page.route_web_socket("**/live", lambda socket: socket.connect_to_server() if sockets else sockets.append(socket))
    planet = game.open(SEEDED + fragment(16, *WICHITA)).own_planet
    planet.move("reveal", *SAHARA)
    mines = [cell for cell in cells_of(planet, WICHITA) if is_mine(*cell, DENSITY)]
    expect(page.locator("#region")).to_contain_text("Wichita")
    for mine in (mines[0], mines[20]):
        game.click(*mine)
    expect(page.locator("#toast")).to_contain_text("would not be safe")
    page.reload()
    expect(page.locator("#goal-name")).to_have_text("Wichita")
    game.steady(lambda: None)
    assert district_at(planet, WICHITA)["revealed"] > 0
    assert (planet.summary()["exploded"], planet.me()["hp"]) == (0, 3)


def test_the_goal_has_its_outline_and_leftovers_and_outlasts_a_move_over_its_border_and_a_reload(visit):
    game = visit(SEEDED + fragment(16, *BERLIN), **STILL).wait_for_cells()
    page, planet, name = game.page, game.own_planet, game.page.locator("#goal-name")
    before = share_of(game.picture(), WHITE)
    game.click(*BERLIN)
    expect(name).to_have_text("Berlin")
    assert share_of(game.picture(), WHITE) > before + 0.003

    berlin = cells_of(planet, BERLIN)
    hidden = [cell for cell in hidden_among(planet, cells_of(planet, POTSDAM)) if is_mine(*cell, DENSITY)]
    gaps = {cell: min(math.dist(cell, own) for own in berlin) for cell in hidden}
    for flags, (gap, goal) in enumerate([(2, "Berlin"), (11, "Potsdam")], 1):
        cell = min((cell for cell in hidden if gaps[cell] >= gap), key=gaps.get)
        game.look_at(16, *cell)
        game.click(*cell, button="right")
        expect(page.locator("#flags")).to_have_text(str(flags))
        assert game.steady(name.text_content) == goal

    game.open(f"/?world={planet.id}")
    expect(name).to_have_text("Potsdam")
    last = dig_all_but_one(planet, cells_of(planet, POTSDAM))
    expect(page.locator("#goal-percent")).to_have_text("99%")
    page.click("#go-on")
    expect(page.locator("#toast")).to_contain_text("Potsdam: 1 to go. Gold marks")
    assert game.camera()[0] == 26
    marked = planet.client.get(
        f"/page/worlds/{planet.id}/districts/{district_at(planet, POTSDAM)['id']}/leftovers?x=0&y=0"
    ).json()["cells"]
    assert list(last) in marked
    assert [math.floor(at) for at in game.camera()[1:]] in marked


def test_far_from_a_begun_districts_numbers_a_hint_warns_and_the_target_leads_to_them(visit):
    game = visit(SEEDED, **STILL, **PHONE)
    page, planet = game.page, game.own_planet
    page.wait_for_selector("#welcome")
    planet.move("reveal", *SAHARA)
    far = [cell for cell in reversed(cells_of(planet, WICHITA)) if not is_mine(*cell, DENSITY)]
    number = next((x, y) for x, y in far if is_mine(x + 1, y, DENSITY))
    planet.move("reveal", *number)
    page.tap("#open-countries")
    page.fill("#place-search", "wichita")
    page.keyboard.press("Enter")
    expect(page.locator("#hint")).to_contain_text("begun elsewhere, so a dig here can hit a mine")
    assert_hud_fits(page)
    page.tap("#go-on")
    expect(page.locator("#toast")).to_contain_text("Gold marks")
    assert math.dist(game.camera()[1:], number) < 3
    expect(page.locator("#hint")).not_to_contain_text("begun elsewhere")


def test_a_newcomer_whose_home_others_have_cleared_is_told_so(visit, tmp_path):
    with Server(tmp_path) as server:
        rival = Digger(server)
        rival.move("land", *SAHARA)
        for cell in cells_of(rival, rival.get("places", q="Gibraltar, Gibraltar")[0]["cell"]):
            rival.move("reveal", *cell)
        page = visit("/?world=earth", server, **STILL).page
        page.click("#welcome-search")
        page.fill("#place-search", "Gibraltar, Gibraltar")
        page.keyboard.press("Enter")
        expect(page.locator("#toast")).to_have_text("Gibraltar is already cleared.")
        expect(page.locator("#go-on")).to_contain_text("Next")


def test_an_outline_goes_over_the_date_line_from_the_middle_distance(visit):
    game = visit(
        SEEDED + fragment(20, *WRANGEL_ISLAND), viewport={"width": 1100, "height": 500}, **STILL
    ).wait_for_cells()
    game.look_at(3, 0, WRANGEL_ISLAND[1])
    before = game.picture()
    game.look_at(20, *WRANGEL_ISLAND)
    game.click(*WRANGEL_ISLAND, button="right")
    expect(game.page.locator("#goal-name")).to_have_text("Wrangel Island")
    game.look_at(3, 0, WRANGEL_ISLAND[1])
    x, _, width, _ = district_at(game.planet, WRANGEL_ISLAND)["box"]
    columns = np.flatnonzero((game.picture() != before).any(axis=(0, 2)))
    sides = [game.point_of(edge - game.width - 0.5, 0)[0] for edge in (x, x + width)]
    assert [columns[0], columns[-1]] == pytest.approx(sides, abs=4)


def test_a_province_gets_a_larger_celebration_and_a_flood_over_thousands_of_districts_gets_one(visit):
    game = visit("/?seed=7&density=0", **STILL).wait_for_cells()
    page, planet, banner = game.page, game.own_planet, game.page.locator("#celebration")
    for heart, size in zip(RATAK_CHAIN, ("district", "province"), strict=True):
        for cell in cells_of(planet, heart):
            planet.move("reveal", *cell)
        expect(banner).to_have_attribute("data-size", size)
    expect(page.locator("#celebration-name")).to_have_text("Ratak Chain")

    game.open("/?seed=7&density=0").wait_for_cells().steady(lambda: None)
    planet.move("reveal", *WICHITA)
    planet.settled()
    cleared = len(planet.client.get(f"/page/worlds/{planet.id}/cleared").json())
    expect(page.locator("#districts-cleared")).to_have_text(f"{cleared:,}")
    assert cleared > 1000
    expect(page.locator("#speech p", has_text="Cleared")).to_have_count(1)
    assert sum("/districts/" in url for url in game.requests) < 20


def test_on_the_shared_earth_a_district_tells_of_no_mines_and_a_late_landing_digs_nothing(visit, server):
    rival = Digger(server)
    # Other tests dig on this Earth too.
    cell = next(cell for x in range(0, 900, 60) if not district_at(rival, cell := (WICHITA[0] + x, 3500))["revealed"])
    game = visit("/?world=earth" + fragment(20, *cell), **STILL).wait_for_cells()
    page, new_moves = game.page, watch_moves(game)
    game.own_planet.move("reveal", *POTSDAM)
    expect(page.locator("#hint")).to_contain_text("Nothing is open in this district")
    page.mouse.move(*game.point_of(*cell))
    page.mouse.down()
    far_side = cells_of(rival, cell)[-1]
    assert rival.move("land", *far_side) == "revealed"
    expect(page.locator("#hint")).not_to_contain_text("Nothing is open")
    revealed = rival.settled()["revealed"]
    page.mouse.up()
    if rival.cells(*cell, 1, 1) == HIDDEN:  # The key is random, so the rival's landing may flood this far.
        expect(page.locator("#toast")).to_contain_text("already has open ground, so nothing was dug")
        assert new_moves() == [("land", *cell)]
    assert (rival.settled()["revealed"], game.own_planet.me()["hp"]) == (revealed, 3)

    game.pause()
    page.keyboard.press("1")
    expect(page.locator("#goal-detail")).to_have_text(re.compile(r"about [\d.K]+ to go"))
    page.click("#open-goal")
    expect(page.locator("#steps")).not_to_contain_text("mine")
    for stars in ("#goal-stars", "#star-list"):
        expect(page.locator(stars)).to_be_hidden()
