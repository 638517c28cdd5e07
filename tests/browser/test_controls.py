import re

import numpy as np
import pytest
from playwright.sync_api import expect

from harness.browser import PHONE
from harness.server import SAHARA
from terrasweep.codes import FLAGGED, HIDDEN
from tests.browser.layout import assert_dialog_fits, assert_hud_fits
from tests.browser.scenes import AT_SAHARA, CLASSIC, WINDOW, chordable, dig, hidden_near_the_dig

COUNT_NOTES = """
    window.notes = 0;
    const start = OscillatorNode.prototype.start;
    OscillatorNode.prototype.start = function (when) { notes++; start.call(this, when); };
"""


def fingers_on(game):
    screen = game.page.context.new_cdp_session(game.page)

    def touch(kind, *points):
        fingers = [{"x": x, "y": y, "id": finger} for finger, (x, y) in enumerate(points)]
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})

    return touch


def test_on_a_phone_taps_dig_a_hold_or_the_toggle_flags_and_a_double_tap_chords(visit, twin):
    game = visit(AT_SAHARA, **PHONE).wait_for_cells()
    page, touch = game.page, fingers_on(game)

    def tap(cell):
        page.touchscreen.tap(*game.point_of(*cell))

    tap(SAHARA)
    expect(page.locator("#revealed")).to_have_text("109")
    number, mines = chordable(twin)
    touch("touchStart", game.point_of(*mines[0]))
    expect(page.locator("#flags")).to_have_text("1")
    touch("touchEnd")

    page.tap("#tool-flag")
    expect(page.locator("#tool-flag")).to_have_attribute("aria-pressed", "true")
    tap(mines[0])
    expect(page.locator("#flags")).to_have_text("0")
    game.pause()
    for mine in mines:
        tap(mine)
        twin.flag(*mine)
    expect(page.locator("#flags")).to_have_text(str(len(mines)))
    page.tap("#tool-flag")

    tap(number)
    assert game.steady(lambda: game.planet.summary()["revealed"]) == 109
    with game.in_no_time():
        tap(number)
        tap(number)
    twin.chord(*number)
    twin.step(10**6)
    expect(page.locator("#revealed")).to_have_text(str(twin.revealed))
    np.testing.assert_array_equal(game.planet.cells(*WINDOW), twin.view(*WINDOW))

    page.tap("#tool-defuse")
    tap(hidden_near_the_dig(twin)[0][0])
    expect(page.locator("#toast")).to_contain_text("Your kit defused it")


def test_a_pinch_zooms_around_the_fingers_and_no_gesture_digs(visit):
    game = visit(AT_SAHARA, **PHONE).wait_for_cells()
    touch, x, y = fingers_on(game), SAHARA[0] + 0.5, SAHARA[1] + 0.5
    touch("touchStart", (140, 250), (220, 250))
    touch("touchMove", (120, 250), (240, 250))
    touch("touchEnd")
    assert game.camera() == pytest.approx((30, x, y - 120 / 20 + 120 / 30), abs=0.01)
    touch("touchStart", (100, 300))
    touch("touchMove", (160, 300))
    touch("touchEnd")
    touch("touchStart", (100, 300), (200, 300))
    touch("touchEnd")
    assert game.camera()[1] == pytest.approx(x - 2, abs=0.01)
    assert game.planet.summary()["version"] == 0

    game.own_planet.move("flag", *SAHARA)
    expect(game.page.locator("#flags")).to_have_text("1")
    touch("touchStart", game.point_of(*SAHARA))
    expect(game.page.locator("#flags")).to_have_text("0")
    touch("touchEnd")
    assert game.steady(lambda: game.planet.cells(*SAHARA, 1, 1).item()) == HIDDEN


@pytest.mark.parametrize(("width", "height"), [(360, 740), (640, 360)])
def test_the_hud_fits_without_overlap_and_leaves_most_of_the_screen_to_the_map(visit, width, height):
    game = visit(AT_SAHARA, **PHONE | {"viewport": {"width": width, "height": height}}).wait_for_cells()
    page = game.page
    page.touchscreen.tap(width / 2, height / 2)
    expect(page.locator("#hint")).to_contain_text("Hold it to flag it")
    assert_hud_fits(page)
    assert all(tool.bounding_box()["width"] >= 44 for tool in page.locator(".tool:visible").all())
    for opener in ("#open-countries", "#open-help", "#open-menu", "#open-goal"):
        game.pause()
        page.tap(opener)
        assert_dialog_fits(page)
        game.pause()
        page.tap("dialog[open] .close")


def test_the_keyboard_alone_plays_and_a_screen_reader_is_told(visit, twin):
    game = visit(AT_SAHARA.replace("#20/", "#1/")).wait_for_cells()
    page, press, spoken = (
        game.page,
        game.page.keyboard.press,
        game.page.locator("#speech p").filter(has_not_text="Your goal").last,
    )
    at = list(SAHARA)

    def walk_to(cell):
        for axis, keys in enumerate((("ArrowLeft", "ArrowRight"), ("ArrowUp", "ArrowDown"))):
            for _ in range(abs(cell[axis] - at[axis])):
                press(keys[cell[axis] > at[axis]])
        at[:] = cell

    press("Tab")
    expect(spoken).to_contain_text("Enter flies in")
    press("Enter")
    expect(spoken).to_have_text(re.compile(r"^hidden\. .*Algeria · Desert\. A dig here is a safe landing\.$"))
    game.pause()
    press("Enter")
    expect(page.locator("#speech")).to_contain_text("109 cells opened")
    expect(spoken).to_have_text("clear.")

    number, mines = chordable(twin)
    for mine in mines:
        walk_to(mine)
        press("f")
        twin.flag(*mine)
        expect(spoken).to_have_text("flagged.")
    assert game.planet.cells(*mines[0], 1, 1) == FLAGGED
    walk_to(number)
    expect(spoken).to_have_text(re.compile(rf"{len(mines)}, with \d hidden and {len(mines)} marked."))
    press("r")
    expect(spoken).to_have_text(re.compile(r"north-west .*flagged.*Algeria"))
    press("Space")
    twin.chord(*number)
    twin.step(10**6)
    expect(page.locator("#revealed")).to_have_text(str(twin.revealed))

    for _ in range(10):
        press("Shift+ArrowRight")
    expect(page.locator("#place")).to_contain_text(f"(cell {at[0] + 80}, {at[1]})")
    game.camera()
    assert 0 < game.point_of(at[0] + 80, at[1])[0] < 1000
    press("1")
    expect(page.locator("#tool-drop")).to_have_attribute("data-state", "cooling")
    press("?")
    expect(page.locator("#help")).to_contain_text("Insight")


def test_a_first_visit_teaches_by_doing(visit):
    game = visit("/?seed=7", timezone_id="Europe/Berlin")
    page, hint = game.page, game.page.locator("#hint")
    page.get_by_role("button", name="Dig in Berlin").click()

    def follow_the_beacon(button):
        box = page.locator("#beacon:not([hidden])").bounding_box()
        page.mouse.click(box["x"], box["y"], button=button)

    expect(hint).to_contain_text("Right click it to flag it")
    game.camera()
    while "flag it" in game.steady(hint.inner_text):
        follow_the_beacon("right")
    expect(hint).to_contain_text("Click it to open the rest")
    revealed = page.inner_text("#revealed")
    follow_the_beacon("left")
    expect(page.locator("#revealed")).not_to_have_text(revealed)
    assert game.planet.summary()["exploded"] == 0

    game.open("/")
    expect(hint).to_contain_text("Welcome back")
    expect(page.locator("#welcome")).to_be_hidden()


def test_an_address_with_a_camera_opens_straight_on_the_map(visit):
    game = visit(CLASSIC + "#0.5/20/10")
    expect(game.page.locator("#hint")).to_contain_text("fly in")
    expect(game.page.locator("#welcome")).to_be_hidden()
    assert game.steady(lambda: game.page.evaluate("location.hash")) == "#0.5/20/10"


def test_moves_sound_until_muted_and_mute_is_remembered(visit, twin):
    game = visit(None)
    page = game.page
    page.add_init_script(COUNT_NOTES)
    dig(game.open(AT_SAHARA).wait_for_cells())
    assert game.steady(lambda: page.evaluate("notes")) == 4  # A landing's.
    page.keyboard.press("m")
    page.reload()
    expect(page.locator("#mute")).to_have_attribute("aria-pressed", "true")
    mines, _ = hidden_near_the_dig(twin)
    game.wait_for_cells().click(*mines[0])
    expect(page.locator("#toast")).to_contain_text("crater")
    assert page.evaluate("notes") == 0
    page.click("#mute")
    game.click(*mines[1], button="right")
    game.until(lambda: page.evaluate("notes") == 1)


def test_a_blast_is_animated_unless_motion_is_reduced(visit, twin):
    game = visit(AT_SAHARA, reduced_motion="reduce")
    dig(game)
    game.count_frames()
    mines, _ = hidden_near_the_dig(twin)
    for blasts, (motion, moves) in enumerate([("reduce", False), ("no-preference", True)], 1):
        game.page.emulate_media(reduced_motion=motion)
        point = game.point_of(*mines[blasts])
        game.page.mouse.move(*point)
        before = game.page.evaluate("framesAsked")
        game.page.mouse.click(*point)
        expect(game.page.locator("#blasts")).to_have_text(str(blasts))
        assert (game.steady(lambda: game.page.evaluate("framesAsked")) - before > 6) == moves


def test_the_hud_follows_the_colour_scheme(visit):
    page = visit("/").page
    brightness = {}
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        colour = page.evaluate("getComputedStyle(document.getElementById('tools')).backgroundColor")
        brightness[scheme] = np.mean([int(channel) for channel in re.findall(r"\d+", colour)])
    assert brightness["dark"] < 60 < 200 < brightness["light"]
