import re

import numpy as np
import pytest
from playwright.sync_api import expect

from harness.browser import PHONE, share_of
from harness.server import Server
from terrasweep.classic.field import bbbv
from terrasweep.codes import FLAGGED, HIDDEN
from terrasweep.grid import Cell
from terrasweep.protocol.classic import Setup
from terrasweep.solver.odds import mine_odds
from terrasweep.tiles import palette
from tests.browser.classic import BEGINNER, MIDDLE, Classic, cells_where
from tests.browser.layout import assert_dialog_fits
from tests.browser.scenes import AT_SAHARA, in_menu

DESKTOP = {"viewport": {"width": 1280, "height": 720}, "reduced_motion": "reduce"}
SAFE_GREEN = (0x3D, 0xF0, 0x8A)
WHITE = (255, 255, 255)
NAME = "<img src=x> & co"


@pytest.fixture
def classic(visit):
    return Classic(visit(None, **DESKTOP))


def chords_of(twin, mines):
    """Each number that has safe cells left to open, with the mines to flag first."""
    for x, y in cells_where((twin.codes > 0) & (twin.codes < HIDDEN)):
        is_near = np.zeros_like(mines)
        is_near[max(y - 1, 0) : y + 2, max(x - 1, 0) : x + 2] = True
        if (is_near & ~mines & (twin.codes == HIDDEN)).any():
            yield (x, y), cells_where(is_near & mines & (twin.codes == HIDDEN))


def logged(classic, finish):
    """The ops and cells of the log that the page sends after `finish`."""
    with classic.page.expect_request("**/log") as sent:
        finish()
    return [(op, x, y) for op, x, y, _ in sent.value.post_data_json["actions"]]


def test_an_instant_win_outlasts_a_reload_joins_both_top_tens_under_a_name_as_text_and_replays(classic):
    page = classic.open().page
    classic.choose_custom(3, 9, 10)
    expect(page.locator("#custom-problem")).to_have_text("The width must be a whole number from 4 to 100.")
    page.keyboard.press("Escape")
    classic.choose_custom(9, 8, 14)
    classic.setup = Setup(9, 8, 14)
    twin, mines = classic.ready().begin()
    classic.click(*cells_where(mines)[0], button="right")
    page.reload()
    classic.expect_status("playing")
    expect(page.locator("#mines-left")).to_have_text("013")
    classic.finish(twin, mines)
    link = classic.replay_link()
    assert classic.number("#timer") == pytest.approx(classic.number("#result-time") - 0.5, abs=0.51)
    assert classic.number("#result-bbbv") == bbbv(mines)
    assert 0 < classic.number("#result-score") <= 1140
    expect(page.locator("#result-note")).to_contain_text("Your best time")
    expect(page.locator("#own-list a")).to_have_attribute("href", link)

    page.click("#open-profile")
    page.fill("#name", NAME)
    page.keyboard.press("Enter")
    expect(page.locator("#leader-list .own bdi")).to_have_text(NAME)
    expect(page.locator("#leaders-rule")).to_contain_text("3BV of at least 4")
    page.keyboard.press("Escape")
    clicks = int(classic.number("#result-clicks"))
    page.click("#leader-list .own a")

    expect(page.locator("#replay-name")).to_have_text(NAME)
    assert page.url.endswith(link)
    classic.expect_status("ready")
    page.locator("#scrubber").fill("2")
    expect(page.locator("#game-title")).to_have_text(f"Move 2 of {clicks}")
    expect(page.locator("#mines-left")).to_have_text("013")
    page.locator("#scrubber").fill(str(clicks - 2))
    page.click("#play")
    classic.expect_status("won")
    page.dblclick("#play")
    expect(page.locator("#play")).to_have_attribute("aria-label", "Play")
    assert page.get_attribute("#board", "data-status") != "won"


def test_a_ranked_no_guess_game_outlasts_a_reload_and_a_restart_and_is_won_by_logic(visit, tmp_path):
    with Server(tmp_path) as server:
        classic = Classic(visit(None, server, **DESKTOP)).open()
        page = classic.page
        page.click("#open-options")
        page.check("#no-guess")
        page.keyboard.press("Escape")
        page.click("#modes [value=ranked]")
        classic.begin_ranked()
        page.reload()
        classic.ready().expect_status("playing")

        x, y = cells_where(classic.ranked_odds() == 0)[0]
        server.kill()
        classic.click(x, y, button="right")
        expect(page.locator("#mines-left")).to_have_text("009")
        expect(page.locator("#warning")).to_contain_text("The connection is lost")
        server.start()
        classic.game.until(lambda: classic.ranked_game()["cells"][y][x] == FLAGGED)
        expect(page.locator("#warning")).to_be_hidden()
        classic.click(x, y, button="right")
        while classic.ranked_game()["status"] == "playing":
            x, y = cells_where(classic.ranked_odds() == 0)[0]
            classic.click(x, y)
            classic.game.until(lambda x=x, y=y: classic.ranked_game()["cells"][y][x] < HIDDEN)

        game = classic.ranked_game()
        assert (game["status"], game["no_guess"], len(classic.ranked_ids)) == ("won", True, 1)
        assert classic.replay_link() == f"/classic?replay={game['id']}"
        assert (classic.number("#result-bbbv"), classic.number("#result-clicks")) == (game["bbbv"], game["clicks"])
        expect(page.locator("#leaders-board")).to_have_text("Beginner · ranked · no-guess")
        expect(page.locator("#leader-list .time")).to_have_text([page.inner_text("#result-time")])

        page.keyboard.press("F2")
        classic.begin_ranked()
        while classic.ranked_game()["status"] == "playing":
            classic.click_ranked(*cells_where(classic.ranked_odds() == np.nanmax(classic.ranked_odds()))[0])
        expect(page.locator("#verdict")).to_contain_text("There was a certain move")
        page.close()


def test_a_loss_shows_the_mines_and_then_the_odds_and_nothing_moves_after_it(classic):
    page = classic.fix_the_seed().open().page
    twin, mines = classic.begin()
    odds = mine_odds(twin.codes, BEGINNER.mines)
    hit, other = cells_where(mines & (odds < 1))[:2]
    safe, wrong = cells_where(odds == 0)[:2]
    hidden = classic.picture_of(*other)
    classic.click(*wrong, button="right")
    flagged = classic.picture_of(*wrong)
    classic.click(*hit)
    expect(page.locator("#face")).to_have_attribute("data-mood", "lost")
    assert share_of(classic.picture_of(*hit), palette.FLAG) > 0.4
    assert share_of(classic.picture_of(*other), (17, 17, 17)) > 0.15
    assert not np.array_equal(classic.picture_of(*wrong), flagged)
    chance = f"{round(100 * odds[hit[::-1]], 2):g}% likely to be a mine."
    expect(page.locator("#verdict")).to_have_text(
        f"There was a certain move: {np.sum(odds == 0)} cells could be proved safe. The cell that went off was {chance}"
    )

    for button in ("left", "right"):
        classic.click(*safe, button=button)
    assert np.array_equal(classic.picture_of(*safe), hidden)
    page.keyboard.press("o")
    assert share_of(classic.picture_of(*safe), SAFE_GREEN) > 0.5
    page.mouse.move(*classic.point_of(*hit))
    expect(page.locator("#cell-odds")).to_have_text(f"Row {hit[1] + 1}, column {hit[0] + 1} was {chance}")
    is_menu_shown = "part => part.dispatchEvent(new Event('contextmenu', { bubbles: true, cancelable: true }))"
    assert not page.locator("#well").evaluate(is_menu_shown)
    page.click("#restart")
    classic.expect_status("ready")
    assert np.array_equal(classic.picture_of(*safe), hidden)


def test_each_gesture_of_the_mouse_is_one_action_and_a_refused_log_shows_its_cause(classic):
    page, mouse = classic.fix_the_seed().open().page, classic.page.mouse
    hidden = classic.picture_of(0, 0)
    mouse.move(*classic.point_of(0, 0))
    mouse.down()
    expect(page.locator("#face")).to_have_attribute("data-mood", "tense")
    assert not np.array_equal(classic.picture_of(0, 0), hidden)
    mouse.move(*classic.point_of(1, 0))
    mouse.up()
    assert np.array_equal(classic.picture_of(0, 0), hidden)
    classic.expect_status("ready")

    def both_buttons(x, y):
        mouse.move(*classic.point_of(x, y))
        for act, button in [(mouse.down, "right"), (mouse.down, "left"), (mouse.up, "left"), (mouse.up, "right")]:
            act(button=button)

    twin, mines = classic.begin()
    expected = [("reveal", *MIDDLE)]
    for chord in [
        classic.click,
        lambda x, y: classic.click(x, y, click_count=2),
        lambda x, y: classic.click(x, y, button="middle"),
        both_buttons,
    ]:
        number, unflagged = next(chords_of(twin, mines))
        for mine in unflagged:
            classic.click(*mine, button="right")
        with classic.game.in_no_time():
            chord(*number)
        for op, cell in [*(("flag", mine) for mine in unflagged), ("chord", number)]:
            twin.play(op, Cell(*cell))
            expected.append((op, *cell))

    log = logged(classic, lambda: classic.finish(twin, mines))
    assert log[: len(expected)] == expected
    assert {op for op, *_ in log[len(expected) :]} == {"reveal"}
    expect(page.locator("#result-note")).to_contain_text(re.compile("Unscored. The log (does not win|goes on)"))
    assert re.match(r"/classic\?game=[\w-]+#replay=1\.", classic.replay_link())


def test_offline_an_instant_game_plays_by_keys_unscored_and_its_link_holds_the_replay(classic):
    page = classic.fix_the_seed().page
    page.route("**/page/instant-games", lambda route: route.abort())
    page.goto(classic.game.server.url + "/classic")
    expect(page.locator("#warning")).to_have_text("The server cannot be reached. This game is unscored.")
    page.context.set_offline(True)
    spoken, keys = page.locator("#speech p").last, page.keyboard

    keys.press("Enter")
    expect(spoken).to_have_text("hidden. Row 5, column 5.")
    classic.game.pause()
    keys.press("Enter")
    expect(spoken).to_have_text("clear. Row 5, column 5.")
    keys.press("F2")
    classic.expect_status("ready")
    twin, _ = classic.begin()
    x, y = cells_where(twin.codes == HIDDEN)[0]
    for key in ["Enter", "Shift+ArrowLeft", "Shift+ArrowUp", *["ArrowRight"] * x, *["ArrowDown"] * y, "f"]:
        keys.press(key)
    expect(spoken).to_have_text(f"flagged. Row {y + 1}, column {x + 1}.")
    for cell in cells_where(twin.codes == HIDDEN)[1:11]:
        classic.click(*cell, button="right")
    expect(page.locator("#mines-left")).to_have_text("-01")
    assert classic.lit_segments("#mines-left") == [1, 6, 2]

    keys.press("n")
    classic.finish(*classic.begin())
    link, time = classic.replay_link(), page.inner_text("#result-time")
    expect(page.locator("#result-note")).to_contain_text("Unscored. The server was away when this game began.")

    page.context.set_offline(False)
    page.click("#watch")
    expect(page.locator("#result-note")).to_contain_text("No server has checked it.")
    expect(page.locator("#result-time")).to_have_text(time)
    keys.press("End")
    classic.expect_status("won")
    page.goto(classic.game.server.url + link[:-9])
    expect(page.locator("#failure")).to_contain_text("This replay link is broken.")


def test_on_a_phone_a_hold_or_the_toggle_flags_a_double_tap_chords_and_a_large_board_pans(visit):
    classic = Classic(visit(None, **PHONE, reduced_motion="reduce")).fix_the_seed().open()
    page = classic.page
    screen = page.context.new_cdp_session(page)

    def touch(kind, *points):
        fingers = [{"x": x, "y": y, "id": finger} for finger, (x, y) in enumerate(points)]
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})

    twin, mines = classic.begin(classic.tap)
    number, unflagged = next(chords_of(twin, mines))
    touch("touchStart", classic.point_of(*unflagged[0]))
    expect(page.locator("#mines-left")).to_have_text("009")
    touch("touchEnd")
    page.tap("#flag-mode")
    flags = [unflagged[0], unflagged[0], *unflagged]
    for cell in flags[1:]:
        classic.game.pause()
        classic.tap(*cell)
    page.tap("#flag-mode")
    with classic.game.in_no_time():
        classic.tap(*number)
        classic.tap(*number)
    moves = [*(("flag", *cell) for cell in flags), ("chord", *number)]
    for op, x, y in moves:
        twin.play(op, Cell(x, y))
    unanswered = []
    page.route("**/log", lambda route: unanswered.append(route))
    log = logged(classic, lambda: classic.finish(twin, mines, classic.tap))
    expect(page.locator("#own-list a")).to_have_attribute("href", re.compile("#replay="))
    classic.game.until(lambda: unanswered)
    unanswered[0].fulfill(json={})
    assert log[1 : len(moves) + 1] == moves
    assert page.evaluate("document.documentElement.scrollWidth") == 360

    page.select_option("#size-menu", "Expert")
    classic.setup = Setup(30, 16, 99)
    before = page.locator("#extent").bounding_box()
    assert before["width"] == 30 * 28
    expect(page.locator("#flag-mode")).to_be_in_viewport(ratio=1)
    touch("touchStart", (280, 400))
    for x in range(260, 100, -20):
        touch("touchMove", (x, 400))
    touch("touchEnd")
    assert classic.game.steady(lambda: page.locator("#extent").bounding_box()["x"]) < before["x"] - 100
    touch("touchStart", (100, 400), (260, 400))
    for step in range(10, 50, 10):
        touch("touchMove", (100 + step, 400), (260 - step, 400))
    touch("touchEnd")
    classic.game.until(lambda: page.locator("#extent").bounding_box()["width"] < before["width"])
    classic.expect_status("ready")
    page.keyboard.press("0")
    assert page.locator("#extent").bounding_box()["width"] <= page.locator("#scroller").bounding_box()["width"]
    for width, height in [(740, 360), (360, 740)]:
        page.set_viewport_size({"width": width, "height": height})
        for part in ("#scroller", "#timer", "#flag-mode"):
            expect(page.locator(part)).to_be_in_viewport(ratio=1)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.tap("#open-options")
    assert_dialog_fits(page)


def test_a_theme_chosen_on_either_page_holds_on_both(classic):
    page, game = classic.fix_the_seed().open().page, classic.game

    def choose(opener, theme):
        page.click(opener)
        page.click(f"#themes [value={theme}]")
        page.keyboard.press("Escape")

    _, mines = classic.begin()
    hit, other = cells_where(mines)[:2]
    classic.click(*hit)
    assert share_of(classic.picture_of(*other), WHITE) < 0.05
    choose("#open-options", "mimes")
    assert share_of(classic.picture_of(*other), (0xD8, 0x1F, 0x2A)) > 0.005
    expect(page.locator("#verdict")).to_contain_text("a mime")
    choose("#open-options", "dark")
    assert classic.picture_of(*MIDDLE).mean() < 60

    asked = len(game.requests)
    dark = game.open(AT_SAHARA).wait_for_cells().picture()
    assert not [url for url in game.requests[asked:] if "/classic" in url]
    choose("#open-help", "classic")
    assert dark.mean() < 0.7 * game.picture().mean()
    in_menu(page, "#menu-go-classic").click()
    assert classic.ready().picture_of(*MIDDLE).mean() > 150
    keys = page.evaluate("Object.keys(localStorage)")
    assert all(key.startswith("terrasweep/1/") for key in keys)


def test_the_page_names_every_module_that_it_loads_at_once(classic):
    page = classic.open().page
    named = page.locator("script, link[rel=modulepreload]").evaluate_all("all => all.map((one) => one.src ?? one.href)")
    assert set(named) == {url for url in classic.game.requests if url.endswith(".js")}
