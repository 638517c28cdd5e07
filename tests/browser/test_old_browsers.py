"""A browser that is too old is told so, and the colours need nothing new."""

import pytest
from playwright.sync_api import expect

from harness.browser import PHONE

LACKS = {
    "nesting": "delete CSSStyleRule.prototype.cssRules",
    "has": "CSS.supports = (condition) => !condition.includes(':has')",
}
CREAM, NAVY = "rgb(255, 250, 240)", "rgb(13, 31, 48)"


@pytest.mark.parametrize(("address", "lack"), [("/?world=earth", "nesting"), ("/classic", "has")])
def test_an_old_browser_is_told_which_work_and_runs_none_of_the_game(visit, address, lack):
    game = visit(None, **PHONE)
    page = game.page
    page.add_init_script(LACKS[lack])
    # If a module ran, it would throw, and the missing styles would start a reload.
    page.route("**/{main,rescue}.js", lambda route: route.fulfill(content_type="text/javascript", body="too # new"))
    page.route("**/*.css", lambda route: route.abort())
    page.goto(game.server.url + address)
    expect(page.get_by_role("heading")).to_have_text("This browser is too old")
    expect(page.get_by_text("Safari 16.5, Firefox 121, Chrome 112")).to_be_in_viewport(ratio=1)
    assert page.evaluate("[innerWidth, document.scripts.length]") == [PHONE["viewport"]["width"], 0]
    assert page.url == game.server.url + address
    assert not [url for url in game.requests if "/api/" in url]


def test_panels_are_dark_if_the_system_or_the_theme_is(visit):
    page = visit("/", color_scheme="light").page
    page.click("#open-help")
    expect(page.locator("#help")).to_have_css("background-color", CREAM)
    page.emulate_media(color_scheme="dark")
    expect(page.locator("#help")).to_have_css("background-color", NAVY)
    page.emulate_media(color_scheme="light")
    expect(page.locator("#help")).to_have_css("background-color", CREAM)
    page.click("#themes [value=dark]")
    expect(page.locator("#help")).to_have_css("background-color", NAVY)
