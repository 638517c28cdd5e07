"""Classic on small screens: nothing is cut, and a warning or a result shows with no scrolling."""

import pytest
from playwright.sync_api import expect

from harness.browser import PHONE
from tests.browser.classic import Classic, cells_where

SIDEWAYS = [(568, 320), (667, 375), (740, 360), (844, 390), (932, 430)]
UPRIGHT = [(320, 568), (360, 640), (390, 844), (768, 1024)]

_FAULTS = """() => {
    const faults = [];
    const { clientWidth, scrollWidth } = document.documentElement;
    if (scrollWidth > clientWidth) faults.push(`the page is ${scrollWidth} px wide`);
    const root = document.querySelector("dialog[open]") ?? document.body;
    const isSeen = (part) => part.checkVisibility() && !part.closest(".unseen, #scroller, option")
        && ![part, part.parentElement].some((one) => getComputedStyle(one).clipPath !== "none");
    const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
        const [text, range] = [texts.currentNode, new Range()];
        if (!text.data.trim() || !isSeen(text.parentElement)) continue;
        range.selectNode(text);
        const ink = range.getBoundingClientRect();
        let isCut = ink.left < 0 || ink.right > clientWidth;
        let canScroll = false;
        for (let part = text.parentElement; part !== root; part = part.parentElement) {
            const [box, { display, overflowY, position }] = [part.getBoundingClientRect(), getComputedStyle(part)];
            if (display === "contents") continue;
            canScroll ||= overflowY === "auto" && part.matches("dialog *");
            isCut ||= ink.left < box.left - 1 || ink.right > box.right + 1;
            isCut ||= !canScroll && (ink.top < box.top - 3 || ink.bottom > box.bottom + 3);
            if (position === "absolute" || position === "fixed") break;
        }
        if (isCut) faults.push(text.data);
    }
    for (const menu of [...root.querySelectorAll("select")].filter(isSeen)) {
        const snug = menu.cloneNode();
        snug.append(new Option(menu.selectedOptions[0].text));
        Object.assign(snug.style, { position: "fixed", width: "auto" });
        menu.after(snug);
        if (snug.offsetWidth > menu.offsetWidth) faults.push(snug.textContent);
        snug.remove();
    }
    for (const part of [...root.querySelectorAll("button, a, input, select")].filter(isSeen)) {
        const { left, right } = part.getBoundingClientRect();
        if (left < 0 || right > clientWidth) faults.push(part.id || part.textContent);
    }
    return faults;
}"""
_COVERED = """(selector) => {
    const { left, top, right, bottom } = document.querySelector(selector).getBoundingClientRect();
    const corners = [left + 6, right - 6].flatMap((x) => [[x, top + 6], [x, bottom - 6]]);
    return corners.filter(([x, y]) => !document.elementFromPoint(x, y)?.closest(selector));
}"""


def assert_nothing_is_cut(page):
    assert page.evaluate(_FAULTS) == [], page.viewport_size


def assert_in_sight(page, *selectors):
    """Whole, and under nothing else."""
    for selector in selectors:
        assert page.evaluate(_COVERED, selector) == [], (selector, page.viewport_size)
    assert_nothing_is_cut(page)


def on_each(classic, sizes):
    for width, height in sizes:
        classic.page.set_viewport_size({"width": width, "height": height})
        classic.game.steady(lambda: classic.page.evaluate("scrollTo(0, 0)"))
        yield width, height


def phone(visit, width, height):
    options = PHONE | {"viewport": {"width": width, "height": height}, "reduced_motion": "reduce"}
    return Classic(visit(None, **options)).fix_the_seed().open()


@pytest.mark.parametrize("size", ["Beginner", "40\N{MULTIPLICATION SIGN}40"])
def test_a_warning_shows_on_any_phone_and_neither_moves_nor_covers_the_game(visit, size):
    classic = phone(visit, *SIDEWAYS[0])
    page, board = classic.page, classic.page.locator("#board")
    page.select_option("#size-menu", size)
    page.tap("#modes [value=ranked]")
    classic.ready()
    board.tap()
    expect(board).not_to_have_attribute("data-status", "ready")
    while board.get_attribute("data-status") == "won":
        page.keyboard.press("F2")
        classic.ready()
        board.tap()
        expect(board).not_to_have_attribute("data-status", "ready")
    calm = {screen: board.bounding_box() for screen in on_each(classic, SIDEWAYS + UPRIGHT)}

    page.route_web_socket("**/live", lambda socket: socket.close())
    page.reload()
    expect(page.locator("#warning")).to_contain_text("The connection is lost")
    for screen in on_each(classic, SIDEWAYS + UPRIGHT):
        assert_in_sight(page, "#warning", "#board", "#restart", "#flag-mode", "#modes", "#open-options")
        assert board.bounding_box() == calm[screen], screen


@pytest.mark.parametrize("screen", [SIDEWAYS[0], UPRIGHT[0]])
def test_a_result_shows_as_it_comes_beside_a_large_board_and_with_a_warning(visit, screen):
    classic = phone(visit, *screen)
    page = classic.page

    def assert_result_shows(*others):
        is_sideways = page.viewport_size["width"] > page.viewport_size["height"]
        assert_in_sight(page, "#result" if is_sideways else "#result header", "#board", "#restart", *others)

    page.route("**/log", lambda route: route.abort())
    page.keyboard.press("0")
    classic.finish(*classic.begin(classic.tap), classic.tap)
    expect(page.locator("#warning")).to_contain_text("Your win will be sent again")
    assert_result_shows("#warning")

    page.unroute("**/log")
    classic.replay_link()
    page.select_option("#size-menu", "Expert")
    box = classic.game.steady(page.locator("#board").bounding_box)
    for x, y in cells_where([[True] * 8] * 6):
        if page.is_hidden("#result"):
            page.mouse.click(box["x"] + 28 * x + 14, box["y"] + 28 * y + 14)
            classic.game.steady(lambda: None)
    expect(page.locator("#show-odds")).to_be_visible()
    classic.replay_link()
    assert_result_shows()
    if screen == SIDEWAYS[0]:
        for _ in on_each(classic, SIDEWAYS + UPRIGHT):
            assert_result_shows()
    page.keyboard.press("o")
    for _ in on_each(classic, [screen]):
        assert_in_sight(page, "#cell-odds")
    page.keyboard.press("F2")
    assert classic.game.steady(page.locator("#board").bounding_box)["width"] == box["width"]


def test_at_320_px_nothing_is_cut_in_any_size_mode_dialog_or_replay(visit):
    classic = phone(visit, 320, 568)
    page = classic.page
    classic.finish(*classic.begin(classic.tap), classic.tap)
    link = classic.replay_link()
    assert_nothing_is_cut(page)
    for opener in ("#open-help", "#open-profile", "#open-options"):
        page.tap(opener)
        page.wait_for_selector("dialog[open]")
        assert_nothing_is_cut(page)
        if opener == "#open-options":
            page.check("#no-guess")
            page.check("#win-by-flags")
        page.keyboard.press("Escape")
    page.select_option("#size-menu", "Custom")
    for name, value in [("width", 100), ("height", 100), ("mines", 9991)]:
        page.fill(f"#custom-{name}", str(value))
    assert_nothing_is_cut(page)
    page.keyboard.press("Enter")
    for _ in on_each(classic, [(320, 568), (360, 640), (375, 667), (390, 844), *SIDEWAYS]):
        assert_nothing_is_cut(page)
    presets = page.locator("#size-menu option").evaluate_all("all => all.map((one) => one.value)")[1:-1]
    for _ in on_each(classic, [(320, 568)]):
        for mode in ("ranked", "instant"):
            page.tap(f"#modes [value={mode}]")
            for preset in presets:
                page.select_option("#size-menu", preset)
                assert_nothing_is_cut(page)

    page.goto(classic.game.server.url + link)
    expect(page.locator("#replay-board")).not_to_be_empty()
    for _ in on_each(classic, [(320, 568), *SIDEWAYS]):
        assert_in_sight(page, "#board", "#play", "#speed", "#play-yourself")
