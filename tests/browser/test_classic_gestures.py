"""In Classic, a dig is always meant. The games are ranked, so that each move shows as a request."""

import math

import pytest
from playwright.sync_api import expect

from harness.browser import PHONE
from terrasweep.protocol.classic import Setup
from tests.browser.classic import Classic
from tests.browser.hands import Fingers, Mouse, middle_of, watch_moves

LARGE = Setup(60, 60, 600)
BOTH_HANDS = pytest.mark.parametrize(("kind", "screen"), [(Mouse, {}), (Fingers, PHONE)], ids=["mouse", "fingers"])


@BOTH_HANDS
def test_plus_twice_without_moving_zooms_twice_though_the_board_grows_under_the_pointer(visit, kind, screen):
    classic = Classic(visit(None, **screen)).open_ranked()
    page, hand = classic.page, kind(classic.game)
    for _ in range(4):
        page.keyboard.press("-")
    new_moves, side = watch_moves(classic.game), classic.side()
    x, y = middle_of(page, "#zoom-in")
    plus = (x, y - 8)
    for point in [(x, y + 14), plus, plus]:
        hand.press(point)
        classic.game.steady(classic.side)
        hand.wait(900)
    assert new_moves() == []
    assert classic.side() == pytest.approx(side * 1.15**3, abs=2)
    assert page.evaluate("([x, y]) => document.elementFromPoint(x, y).id", plus) == "board"

    hand.press(middle_of(page, "#timer"))
    hand.press(plus)
    assert len(new_moves()) == 1


def test_flag_mode_and_the_scroll_outlast_a_reload(visit):
    classic = Classic(visit(None, **PHONE)).open_ranked(LARGE)
    game, page, fingers = classic.game, classic.page, Fingers(classic.game)
    classic.click_ranked(30, 30)
    page.tap("#flag-mode")
    page.evaluate("document.getElementById('scroller').scrollTo(100, 50)")
    point = game.steady(lambda: classic.point_of(8, 8))
    page.reload()
    classic.expect_status("playing")
    new_moves = watch_moves(game)
    expect(page.locator("#flag-mode")).to_have_attribute("aria-pressed", "true")
    assert classic.point_of(8, 8) == pytest.approx(point, abs=1)
    fingers.press(point)
    assert new_moves() == [("flag", 8, 8)]


def test_after_the_wheel_f_flags_the_cell_that_is_now_under_the_mouse(visit):
    classic = Classic(visit(None)).open_ranked(LARGE)
    game, mouse = classic.game, Mouse(classic.game)
    new_moves, point = watch_moves(game), classic.point_of(30, 30)
    mouse.move(point)
    mouse.wheel(5 * classic.side())
    game.until(lambda: classic.point_of(30, 35) == pytest.approx(point, abs=1))
    game.steady(lambda: None)
    game.page.keyboard.press("f")
    assert new_moves() == [("flag", 30, 35)]


def test_space_plays_neither_a_cursor_that_its_first_half_brought_out_nor_one_that_has_scrolled_away(visit):
    classic = Classic(visit(None)).open_ranked(LARGE)
    game, mouse = classic.game, Mouse(classic.game)
    new_moves, point = watch_moves(game), classic.point_of(30, 30)
    with game.in_no_time():
        for _ in range(2):
            game.page.keyboard.press("Space")
    assert new_moves() == []
    mouse.move(point)
    mouse.wheel(15 * classic.side())
    game.until(lambda: classic.point_of(30, 45) == pytest.approx(point, abs=1))
    game.steady(lambda: None)
    game.page.keyboard.press("f")
    assert new_moves() == [("flag", 30, 45)]


@BOTH_HANDS
def test_a_double_press_digs_once_or_plants_one_flag(visit, kind, screen):
    classic = Classic(visit(None, **screen)).open_ranked()
    hand, new_moves = kind(classic.game), watch_moves(classic.game)
    hand.double(middle_of(classic.page, "#flag-mode"))
    hand.double(classic.point_of(0, 0))
    assert new_moves() == [("flag", 0, 0)]
    hand.press(middle_of(classic.page, "#flag-mode"))
    hand.double(classic.point_of(4, 4))
    assert new_moves() == [("reveal", 4, 4)]


def test_quick_taps_on_the_flag_button_and_on_cells_side_by_side_all_count(visit):
    classic = Classic(visit(None, **PHONE)).open_ranked()
    fingers, new_moves = Fingers(classic.game), watch_moves(classic.game)
    x, _ = classic.point_of(0, 8)
    fingers.press((x, classic.page.locator("#flag-mode").bounding_box()["y"] + 4))
    fingers.double(classic.point_of(0, 8), 100, classic.point_of(1, 8))
    assert new_moves() == [("flag", 0, 8), ("flag", 1, 8)]


def test_a_hold_is_as_long_as_on_a_planet(visit):
    classic = Classic(visit(None, **PHONE)).open_ranked()
    fingers, new_moves = Fingers(classic.game), watch_moves(classic.game)
    for ms, moves in [(350, []), (510, [("flag", 2, 2)])]:
        fingers.press(classic.point_of(2, 2), ms)
        assert new_moves() == moves
        fingers.rest()
    classic.page.tap("#open-options")
    expect(classic.page.locator("#holds [aria-pressed=true]")).to_have_text("0.5 s")


def test_a_pinch_zooms_though_one_finger_slid_before_the_second_landed(visit):
    classic = Classic(visit(None, **PHONE)).open_ranked(LARGE)
    game, fingers = classic.game, Fingers(classic.game)
    new_moves, side = watch_moves(game), classic.side()
    x, y = middle_of(classic.page, "#board")
    fingers.down((x, y))
    for slid in (20, 40, 60):
        fingers.move((x - slid, y))
    fingers.down((x - 60, y), (x + 20, y))
    for spread in (10, 20, 30, 40):
        fingers.move((x - 60 - spread, y), (x + 20 + spread, y))
    fingers.stop_and_lift()
    assert game.steady(classic.side) == pytest.approx(2 * side, abs=2)
    assert new_moves() == []


def test_a_trackpads_pinch_zooms_the_board(visit):
    classic = Classic(visit(None)).open_ranked(LARGE)
    mouse, side = Mouse(classic.game), classic.side()
    mouse.move(middle_of(classic.page, "#board"))
    mouse.wheel(-100 * math.log(2), has_ctrl=True)
    classic.game.until(lambda: classic.side() == pytest.approx(2 * side, abs=1))


def test_a_double_tap_on_a_toast_or_on_a_dialogs_close_button_digs_nothing(visit):
    classic = Classic(visit(None, **PHONE)).open_ranked(LARGE)
    page, fingers, new_moves = classic.page, Fingers(classic.game), watch_moves(classic.game)
    page.evaluate("import('/page/kit/ui/notices.js').then(({ toast }) => toast('A long notice. '.repeat(20)))")
    box = page.locator("#toast").bounding_box()
    hidden = (box["x"] + box["width"] / 2, box["y"] + 10)
    fingers.double(hidden)
    assert new_moves() == []
    page.tap("#open-options")
    fingers.double(middle_of(page, "#options .close"))
    assert new_moves() == []
    fingers.rest()
    fingers.press(hidden)
    assert len(new_moves()) == 1
