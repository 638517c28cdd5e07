"""On a planet, a dig is always meant."""

import math

import pytest
from playwright.sync_api import expect

from harness.browser import PHONE, fragment
from harness.server import SAHARA
from tests.browser.hands import Fingers, Mouse, middle_of, watch_moves
from tests.browser.scenes import AT_SAHARA, CLASSIC, chordable, dig, hidden_near_the_dig, in_menu, reach_level

BOTH_HANDS = pytest.mark.parametrize(("kind", "screen"), [(Mouse, {}), (Fingers, PHONE)], ids=["mouse", "fingers"])


@pytest.mark.parametrize("panel", ["#hint", "#tool-drop"])
def test_a_pinch_with_one_finger_on_a_panel_zooms_and_does_nothing_else(visit, panel):
    game = visit(AT_SAHARA, **PHONE).wait_for_cells()
    fingers, new_moves = Fingers(game), watch_moves(game)
    x, y = middle_of(game.page, panel)
    # The finger on the map stays still, whether it lands first or second.
    for order, (before, after), zoom in [(1, (300, 150), 10), (-1, (150, 300), 20)]:
        still = (x, y - before)
        fingers.down(*[still, (x, y)][::order][:1])
        fingers.down(*[still, (x, y)][::order])
        fingers.move(*[still, (x, still[1] + after)][::order])
        fingers.up()
        assert game.camera()[0] == pytest.approx(zoom, rel=0.01)
        if order == 1:
            game.look_at(10, *SAHARA)
            x, y = game.steady(lambda: middle_of(game.page, panel))
        fingers.rest()
    assert new_moves() == []
    expect(game.page.locator("#tool-drop")).to_have_attribute("aria-pressed", "false")


def test_a_double_tap_from_just_too_far_flies_in_and_the_next_tap_digs(visit):
    game = visit(AT_SAHARA, **PHONE).wait_for_cells()
    fingers, new_moves = Fingers(game), watch_moves(game)
    for zoom in (6, 11):
        game.look_at(zoom, *SAHARA)
        game.camera()
        x, y = game.point_of(*SAHARA)
        fingers.double((x, y), second_point=(x + 20, y + 10))
        assert (new_moves(), game.camera()[0]) == ([], 26)
        fingers.rest()
    fingers.press(game.point_of(*SAHARA))
    assert new_moves() == [("land", *SAHARA)]


@BOTH_HANDS
def test_a_press_on_a_toast_puts_it_away_and_digs_nothing(visit, kind, screen):
    game = visit(AT_SAHARA, **screen).wait_for_cells()
    hand, new_moves = kind(game), watch_moves(game)
    game.page.keyboard.press("2")
    expect(game.page.locator("#toast")).to_contain_text("unlocks at level")
    hand.double(middle_of(game.page, "#toast"))
    assert new_moves() == []
    assert game.page.locator("#toast").is_hidden()


def test_a_click_on_the_banner_digs_nothing(visit):
    game = visit(AT_SAHARA).wait_for_cells()
    mouse, new_moves = Mouse(game), watch_moves(game)
    # A real one would go by itself, and on a slow machine before the click.
    game.page.evaluate("document.getElementById('celebration').hidden = false")
    mouse.press(game.steady(lambda: middle_of(game.page, "#celebration")))
    assert new_moves() == []


@BOTH_HANDS
def test_a_double_press_that_opens_or_closes_a_dialog_does_only_that(visit, kind, screen):
    game = visit(AT_SAHARA, **screen).wait_for_cells()
    page, hand, new_moves = game.page, kind(game), watch_moves(game)
    hand.double(middle_of(page, "#open-menu"))
    assert game.steady(page.locator("#menu").is_visible)
    hand.rest()
    hand.double(middle_of(page, "#new-planet"))
    assert game.steady(page.locator("#planets").is_visible)
    hand.rest()
    cancel = middle_of(page, "#close-planets")
    hand.double(cancel)
    assert (new_moves(), page.locator("#planets").is_visible()) == ([], False)
    hand.rest()
    hand.press(cancel)
    assert len(new_moves()) == 1


@BOTH_HANDS
def test_a_double_press_arms_drop_once_and_drops_once(visit, kind, screen):
    game = visit(AT_SAHARA, **screen).wait_for_cells()
    hand, new_moves = kind(game), watch_moves(game)
    hand.double(middle_of(game.page, "#tool-drop"))
    hand.rest()
    hand.double(game.point_of(*SAHARA))
    assert new_moves() == [("drop", *SAHARA)]


def test_a_double_click_on_a_link_does_not_dig_on_the_next_page(visit):
    game = visit(AT_SAHARA).wait_for_cells()
    page, mouse = game.page, Mouse(game)
    in_menu(page, "#new-planet").click()
    link = page.locator("#planet-list a")
    link.evaluate("(link, place) => { link.href += '&again' + place }", fragment(20, *SAHARA))
    point = middle_of(page, "#planet-list a")
    mouse.wait(600_000)  # No event can be older than its page.
    with page.expect_navigation():
        mouse.press(point)
    new_moves = watch_moves(game.wait_for_cells())
    mouse.wait(300)
    mouse.press(point)
    assert new_moves() == []
    mouse.rest()
    mouse.press(point)
    assert len(new_moves()) == 1


def test_a_press_does_nothing_if_the_map_moves_under_it_or_was_flying_as_it_began(visit):
    game = visit(AT_SAHARA).wait_for_cells()
    mouse, new_moves = Mouse(game), watch_moves(game)
    mouse.down((400, 300))
    game.page.keyboard.press("ArrowRight")
    mouse.up()
    assert new_moves() == []
    mouse.rest()
    with game.in_no_time():
        game.page.keyboard.press("+")
        mouse.down((600, 300))
    assert game.camera()[0] == 40
    mouse.up()
    assert new_moves() == []


def test_a_hold_shows_its_progress_does_nothing_if_let_go_late_and_has_a_length_that_is_kept(visit):
    game = visit(AT_SAHARA, **PHONE).wait_for_cells()
    page, fingers, new_moves = game.page, Fingers(game), watch_moves(game)
    point = game.point_of(*SAHARA)
    # The ring's animations are stopped at two moments, so that this does not depend on the machine's speed.
    page.evaluate("""() => addEventListener("pointerdown", () => {
        const ring = document.getElementById("hold");
        if (!ring) return;
        window.looks = [100, 375].map((ms) => {
            for (const animation of ring.getAnimations({ subtree: true })) animation.currentTime = ms;
            return [getComputedStyle(ring).opacity, getComputedStyle(ring.lastChild).strokeDashoffset];
        });
    })""")
    fingers.press(point, 350)
    assert new_moves() == []
    assert page.evaluate("looks") == [["0", "1px"], ["1", "0.5px"]]
    expect(page.locator("#hold")).to_have_count(0)
    fingers.rest()
    fingers.press(point, 510)
    assert new_moves() == [("flag", *SAHARA)]

    page.keyboard.press("?")
    expect(page.locator("#holds [aria-pressed=true]")).to_have_text("0.5 s")
    page.locator("#holds").get_by_text("0.3 s").click()
    page.reload()
    new_moves = watch_moves(game.wait_for_cells())
    fingers.rest()
    fingers.press(point, 350)
    assert new_moves() == [("flag", *SAHARA)]


def test_a_trackpads_pinch_zooms_as_far_as_the_fingers_spread_even_over_a_panel(visit):
    game = visit(AT_SAHARA).wait_for_cells()
    mouse = Mouse(game)
    for point, scale, zoom in [((500, 320), 2, 40), (middle_of(game.page, "#tools"), 0.25, 10)]:
        mouse.move(point)
        for _ in range(4):
            mouse.wheel(-100 * math.log(scale) / 4, has_ctrl=True)
        assert game.camera()[0] == pytest.approx(zoom, rel=0.01)


def test_flag_mode_outlasts_a_reload(visit):
    game = visit(AT_SAHARA).wait_for_cells()
    game.page.click("#tool-flag")
    game.page.reload()
    new_moves = watch_moves(game.wait_for_cells())
    expect(game.page.locator("#tool-flag")).to_have_attribute("aria-pressed", "true")
    Mouse(game).double(game.point_of(*SAHARA))
    assert new_moves() == [("flag", *SAHARA)]


def test_a_double_click_on_create_makes_one_planet(visit):
    game = visit(AT_SAHARA).wait_for_cells()
    page, mouse = game.page, Mouse(game)
    in_menu(page, "#new-planet").click()
    expect(page.locator("#planet-list li")).to_have_count(1)
    # With no content, the old page stays as it does while a slow new one loads.
    page.route("**/?world=*", lambda route: route.fulfill(status=204))
    with page.expect_request("**/?world=*"):
        mouse.press(middle_of(page, "#create-planet"))
    mouse.wait(200)
    mouse.press(middle_of(page, "#create-planet"))
    game.steady(lambda: None)
    assert sum(url.endswith("/api/worlds") for url in game.requests) == 2


def test_pulse_from_afar_flies_in_first_and_stays_in_hand(visit):
    game = visit(AT_SAHARA).wait_for_cells()
    dig(game)
    reach_level(game.own_planet, 2)
    expect(game.page.locator("#tool-pulse")).to_have_attribute("data-state", "ready")
    game.look_at(1, *SAHARA)
    game.camera()
    mouse, new_moves = Mouse(game), watch_moves(game)
    game.page.click("#tool-pulse")
    mouse.press((500, 320))
    assert (new_moves(), game.camera()[0]) == ([], 26)
    mouse.rest()
    mouse.press((500, 320))
    assert new_moves() == [("pulse", *SAHARA)]


def test_enter_on_a_fresh_page_lands_in_the_town_on_offer_and_a_double_enter_does_not_dig(visit):
    game = visit(CLASSIC, timezone_id="Europe/Berlin")
    page = game.page
    expect(page.locator("#welcome-start")).to_be_focused()
    new_moves = watch_moves(game)
    page.evaluate("Object.defineProperty(KeyboardEvent.prototype, 'timeStamp', { value: 0, configurable: true })")
    page.keyboard.press("Enter")
    expect(page.locator("#revealed")).not_to_have_text("0")
    game.camera()
    page.keyboard.press("Enter")
    assert [op for op, *_ in new_moves()] == ["land"]
    expect(page.locator("#goal-name")).to_have_text("Berlin")


def test_a_double_enter_only_brings_out_the_cursor(visit):
    game = visit(AT_SAHARA).wait_for_cells()
    new_moves = watch_moves(game)
    with game.in_no_time():
        for _ in range(2):
            game.page.keyboard.press("Enter")
    assert new_moves() == []
    game.pause()
    game.page.keyboard.press("Enter")
    assert new_moves() == [("land", *SAHARA)]


def test_a_double_tap_that_slips_off_its_number_does_not_dig_and_a_tap_just_after_a_drag_does(visit, twin):
    game = visit(AT_SAHARA, **PHONE).wait_for_cells()
    dig(game)
    fingers, new_moves = Fingers(game), watch_moves(game)
    number, mines = chordable(twin)
    (x, y), (mine_x, mine_y) = game.point_of(*number), game.point_of(*mines[0])
    fingers.double((x, y), 120, (x + 0.6 * (mine_x - x), y + 0.6 * (mine_y - y)))
    assert new_moves() == []
    fingers.rest()
    fingers.down((100, 220))
    fingers.move((130, 220))
    fingers.up()
    game.camera()
    fingers.press((120, 220))
    assert [op for op, *_ in new_moves()] == ["reveal"]


def test_a_cell_that_opens_under_a_press_is_not_chorded(visit, twin):
    game = visit(AT_SAHARA).wait_for_cells()
    dig(game)
    mouse, new_moves = Mouse(game), watch_moves(game)
    cell = hidden_near_the_dig(twin)[1][0]
    mouse.down(game.point_of(*cell))
    game.own_planet.move("reveal", *cell)
    expect(game.page.locator("#revealed")).not_to_have_text("109")
    game.steady(lambda: None)
    mouse.up()
    assert new_moves() == []
