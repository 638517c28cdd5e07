import re

import numpy as np
import pytest
from playwright.sync_api import expect

from harness.browser import PHONE, camera_of, fragment
from harness.commands import output_of
from harness.homeland import FLAG_XP, ROCKS, SEA, WHOLE, Digger, Ground, homeland_server
from terrasweep.codes import FLAGGED, HIDDEN, MAX_NUMBER
from tests.browser.layout import assert_dialog_fits, assert_hud_fits, assert_panels_are_apart
from tests.browser.scenes import NOTE_CANVAS_TEXT, in_menu

WIDTH = WHOLE[2]
EARTH = "/?world=earth"
MARKUP = "<img src=x onerror=a()>"
WIDEST_NAME = "\ufdfd" * 24
HOTSPOT = "#ff3d8b"

_HAS_COLOUR = """([id, colour, box]) => {
    const canvas = document.getElementById(id);
    const { data } = canvas.getContext("2d").getImageData(...(box ?? [0, 0, canvas.width, canvas.height]));
    const wanted = Number.parseInt(colour.slice(1), 16);
    return data.some((red, i) => i % 4 === 0 && ((red << 16) | (data[i + 1] << 8) | data[i + 2]) === wanted);
}"""


@pytest.fixture
def join(visit, homeland):
    """Opens the shared world as a new visitor: close up on a cell, or from afar."""

    def join(cell=None, server=homeland, **options):
        game = visit(None, server, WIDTH, **options)
        game.page.add_init_script(NOTE_CANVAS_TEXT)
        return game.open(EARTH + (fragment(24, *cell, WIDTH) if cell else "")).wait_for_cells()

    return join


def shows(game, colour, cell=None, canvas="map"):
    box = cell and [round(middle) - 16 for middle in game.point_of(*cell)] + [32, 32]
    return game.page.evaluate(_HAS_COLOUR, [canvas, colour, box])


def identity_of(game):
    return game.own_planet.client.get("/api/players/me").json()


def hidden_near(game, middle, kind):
    x, y = middle[0] - 8, middle[1] - 5
    rows, columns = ((game.planet.cells(x, y, 17, 11) == HIDDEN) & kind[y : y + 11, x : x + 17]).nonzero()
    return x + int(columns[0]), y + int(rows[0])


def test_two_pages_see_each_others_digs_and_cursors_and_a_name_is_only_ever_text(join, ground):
    place = (60, 60)
    ada, bob = join(place), join(place)
    expect(bob.page.locator("#online-count")).to_have_text("2")
    in_menu(ada.page, "#open-profile").click()
    ada.page.fill("#name", "<img src=x onerror=alert(1)>")
    ada.page.keyboard.press("Enter")
    expect(ada.page.locator("#name-note")).to_have_text("A name must have 1 to 24 characters.")
    ada.page.fill("#name", MARKUP)
    ada.page.keyboard.press("Enter")
    expect(ada.page.locator("#name-note")).to_contain_text(MARKUP)
    expect(ada.page.locator("#own-name")).to_have_text(MARKUP)
    ada.page.keyboard.press("Escape")

    colour_of = "async (id) => (await import('/page/planet/state/others.js')).colourOf(id)"
    adas, bobs = (game.page.evaluate(colour_of, identity_of(game)["id"]) for game in (ada, bob))
    bob.page.focus("#map")
    for key in ("Enter", "ArrowLeft", "ArrowLeft"):
        bob.page.keyboard.press(key)
    ada.until(lambda: shows(ada, bobs, (58, 60)))
    pointed = [65, 63]

    def bob_sees_ada():
        pointed[1] ^= 1  # A new name takes a moment to reach the socket.
        ada.page.mouse.move(*ada.point_of(*pointed))
        bob.page.wait_for_timeout(450)
        return shows(bob, adas, pointed) and MARKUP in bob.page.evaluate("painted")

    bob.until(bob_sees_ada, seconds=1)
    assert identity_of(bob)["name"] not in bob.page.evaluate("painted")

    for digger, watcher, cell in ((ada, bob, (52, 60)), (bob, ada, (70, 56))):
        before = watcher.page.inner_text("#revealed")
        digger.click(*cell)
        expect(watcher.page.locator("#revealed")).not_to_have_text(before)
    ada.planet.settled()
    ada.own_planet.move("reveal", *ROCKS[ground.safe_rocks()[0]])
    expect(bob.page.locator("#news")).to_contain_text("Just cleared: Country")
    expect(bob.page.locator("#celebration")).to_be_hidden()

    bob.page.click("#online")
    for names in ("#digger-list", "#clearing-list", "#feed"):
        expect(bob.page.locator(names)).to_contain_text(MARKUP)
    bob.page.click("#show-leaders")
    expect(bob.page.locator("#leader-list")).to_contain_text(MARKUP)
    bob.page.keyboard.press("Escape")
    bob.page.keyboard.press("a")
    expect(bob.page.locator("#toast")).to_contain_text(MARKUP)
    assert [game.page.locator("img:not(.brand img)").count() for game in (ada, bob)] == [0, 0]

    # A minute later the cursors have faded, and the page that followed the digs shows what a fresh one does.
    ada.page.evaluate("() => { const now = performance.now.bind(performance); performance.now = () => now() + 60e3 }")
    bob.page.reload()
    for game in (bob.wait_for_cells(), ada):
        game.look_at(24, *place)
    np.testing.assert_array_equal(ada.picture(), bob.picture())


def test_a_newcomer_lands_is_warned_of_flags_and_has_them_judged(join, ground):
    mine = next(cell for cell in iter(lambda: ground.take("mine", 2), None) if min(cell) > 30 and max(cell) < 480)
    game = join(mine)
    page, toast = game.page, game.page.locator("#toast")
    expect(page.locator("#hint")).to_contain_text("lands on safe ground")
    expect(page.locator("#mines-left")).to_contain_text("about")
    game.click(*mine, button="right")
    expect(toast).to_contain_text("If you are sure, flag it again")
    point = game.point_of(*mine)
    with game.in_no_time():
        page.mouse.dblclick(*point)
    expect(toast).to_contain_text("You landed")
    expect(page.locator("#hint")).to_contain_text("A wrong flag costs a hit point")
    expect(page.locator("#goal-detail")).to_have_text(re.compile(r"about \d+K to go"))
    assert game.planet.cells(*mine, 1, 1) == HIDDEN
    game.planet.settled()

    game.camera()
    game.look_at(24, *mine)
    game.click(*mine, button="right")
    game.until(lambda: game.planet.cells(*mine, 1, 1) == FLAGGED)
    game.click(*mine, button="right")
    expect(toast).to_contain_text("stays for good")
    safe = hidden_near(game, mine, ground.kinds["number"])
    game.click(*safe, button="right")
    expect(toast).to_contain_text("No mine there")
    expect(page.locator("#hearts")).to_have_attribute("aria-label", "2 of 3 hit points")
    assert (game.planet.cells(*mine, 1, 1), game.planet.cells(*safe, 1, 1) <= MAX_NUMBER) == (FLAGGED, True)

    rock = ROCKS[ground.safe_rocks()[1]]
    game.look_at(24, *rock)
    page.mouse.move(*game.point_of(*rock))
    expect(page.locator("#region")).to_contain_text(f"Country {ground.safe_rocks()[1][1:]} ")
    game.click(*rock)
    expect(page.locator("#celebration")).to_be_visible()


def test_the_switch_and_a_shared_link_keep_the_camera_and_a_private_planet_loads_nothing_shared(visit, homeland):
    game = visit(
        "/" + fragment(20, 100, 200, WIDTH), homeland, WIDTH, permissions=["clipboard-read", "clipboard-write"]
    )
    page, own, view = game.page, game.planet.id, pytest.approx((20, 104.5, 200.5), abs=0.01)
    expect(page.locator("#worlds [aria-current=true]")).to_have_text("My planet")
    assert not [url for url in game.requests if re.search("shared|community|profile|activity", url)]
    page.keyboard.press("ArrowRight")
    in_menu(page, "#menu").get_by_role("link", name="Shared Earth").click()
    expect(page.locator("#map")).to_have_attribute("data-world", "earth")
    expect(page.locator("#worlds [aria-current=true]")).to_have_text("Shared Earth")
    page.click("#share")
    expect(page.locator("#toast")).to_contain_text("copied")
    address, _, camera = page.evaluate("navigator.clipboard.readText()").partition("#")
    address, _, at = address.partition("&at=")
    assert camera_of(f"#{at}", WIDTH) == pytest.approx((20, 104.5, 200.5), abs=0.1)
    assert (address, camera_of(f"#{camera}", WIDTH)) == (f"{homeland.url}{EARTH}&season=1", view)
    in_menu(page, "#menu").get_by_role("link", name="My planet").click()
    expect(page.locator("#map")).to_have_attribute("data-world", own)
    assert game.camera() == view


def test_leaders_by_period_and_country_fit_a_phone_whatever_their_names(join, homeland, ground):
    game, rival = join(SEA, **PHONE), Digger(homeland, WIDEST_NAME)
    page, rows = game.page, game.page.locator("#leader-list li")
    assert_hud_fits(page)
    game.own_planet.move("flag", *ground.take("mine", 1))
    for _ in range(40):
        rival.move("flag", *ground.take("mine", 2))
    page.tap("#open-countries")
    assert_dialog_fits(page)
    page.get_by_label("Leaders in Country 2", exact=True).tap()
    expect(rows.filter(has_text=WIDEST_NAME)).to_contain_text(f"{40 * FLAG_XP} XP")
    expect(page.locator("#leader-list [aria-current]")).to_have_count(0)
    assert_dialog_fits(page)
    with page.expect_response("**/leaderboard?period=today&country=C2"):
        page.get_by_label("Today").tap()
    page.get_by_label("Season", exact=True).tap()
    page.select_option("#leaders-country", label="Whole Earth")
    expect(page.locator("#leader-list [aria-current]")).to_contain_text(f"{identity_of(game)['name']}You{FLAG_XP} XP")
    page.tap("#show-activity")
    expect(page.locator("#digger-list")).to_contain_text(WIDEST_NAME)
    assert_dialog_fits(page)


def test_the_hud_fits_on_both_sides_of_every_width_at_which_it_changes(join):
    game = join(SEA)
    game.own_planet.client.patch("/api/players/me", json={"name": "W" * 24}).raise_for_status()
    game.page.reload()
    expect(game.page.locator("#own-name")).to_have_text("W" * 24)
    game.wait_for_cells()
    upright = [(width, 740) for width in (320, 360, 739, 740, 819, 820, 899, 900, 1099, 1100, 1269, 1270)]
    for width, height in [*upright, (568, 320), (739, 360), (740, 360), (932, 430)]:
        game.page.set_viewport_size({"width": width, "height": height})
        assert_panels_are_apart(game.page)


def test_the_overview_shows_the_action_rests_and_flies_there(join, homeland, ground):
    cell = ground.take("mine", 1)
    Digger(homeland, "Grace").move("flag", *cell)
    game = join()
    game.until(lambda: shows(game, HOTSPOT, cell) and shows(game, HOTSPOT, canvas="minimap"))
    assert "Grace" in game.page.evaluate("painted")
    game.count_frames()
    game.steady(lambda: (game.page.evaluate("framesAsked"), len(game.requests)))
    before = game.page.evaluate("framesAsked"), len(game.requests)
    game.page.wait_for_timeout(1000)
    assert (game.page.evaluate("framesAsked"), len(game.requests)) == before
    game.page.get_by_role("button", name="Take me to the action").click()
    expect(game.page.locator("#map")).to_have_attribute("data-lod", "close")
    assert game.camera() == pytest.approx((26, cell[0] + 0.5, cell[1] + 0.5), abs=0.01)


def test_from_close_up_the_minimap_shows_new_digging(visit, tmp_path):
    with homeland_server(tmp_path) as server:
        game = visit(EARTH + fragment(24, *SEA, WIDTH), server, WIDTH).wait_for_cells()
        assert not shows(game, HOTSPOT, canvas="minimap")
        Digger(server).move("flag", *Ground().take("mine"))
        game.until(lambda: shows(game, HOTSPOT, canvas="minimap"))


def test_a_code_carries_a_player_to_another_browser(join, visit, homeland):
    first, second = join(SEA), visit("/", homeland, WIDTH, **PHONE)
    in_menu(first.page, "#open-profile").click()
    first.page.get_by_role("button", name="Get a code").click()
    code = first.page.wait_for_selector("#transfer-code:not(:empty)").inner_text()
    page, replaced_planet = second.page, second.planet.id
    in_menu(page, "#new-planet").tap()
    page.tap("#planets-profile")
    expect(page.locator("#claim-warning")).to_be_visible()
    assert_dialog_fits(page)
    page.fill("#claim-code", "wrong")
    page.keyboard.press("Enter")
    expect(page.locator("#claim-note")).to_contain_text("That code is wrong")
    page.fill("#claim-code", code.lower())
    page.keyboard.press("Enter")
    page.wait_for_selector(f"#map[data-world]:not([data-world='{replaced_planet}'])")
    assert identity_of(second) == identity_of(first)


def test_a_refused_visitor_watches_a_new_season_starts_afresh_and_a_ban_is_said(visit, tmp_path):
    mine = Ground().take("mine")
    with homeland_server(
        tmp_path, "--limit", "players_burst=1", "--limit", "players_an_hour=1", limited=True
    ) as server:
        game = visit(None, server, WIDTH)
        page, moves = game.page, []

        def swallow_moves(socket):
            """Notes the season of each move, and leaves it unanswered."""
            upstream, seasons = socket.connect_to_server(), []

            def pass_down(message):
                seasons.extend(re.findall(r'"season":(\d+)', str(message)))
                socket.send(message)

            upstream.on_message(pass_down)
            socket.on_message(lambda text: moves.append(seasons[0]) if '"move"' in text else upstream.send(text))

        page.route_web_socket("**/live", swallow_moves)
        game.open(EARTH + fragment(24, *mine, WIDTH)).wait_for_cells()
        watcher = visit(EARTH, server, WIDTH)
        expect(watcher.page.locator("#hint")).to_contain_text("only watch for now. Too many new players")

        game.click(*mine)
        game.until(lambda: moves)
        output_of("new-season", "--data-dir", server.data_dir, *server.arguments[:2])
        expect(page.locator("#new-season")).to_contain_text("Season 2 has begun")
        game.wait_for_cells()
        page.click("#online")
        page.click("#show-seasons")
        page.get_by_role("link", name="Season 1").click()
        expect(page.locator("#hint")).to_contain_text("Season 1 is over")
        expect(page.locator("#map")).to_have_attribute("data-world", "earth-1")
        assert set(moves) == {"1"}

        game.open(EARTH).wait_for_cells()
        output_of("ban", identity_of(game)["id"], "--data-dir", server.data_dir)
        expect(page.locator("#connection")).to_contain_text("banned")
        page.reload()
        expect(page.locator("#failure")).to_contain_text("banned")
