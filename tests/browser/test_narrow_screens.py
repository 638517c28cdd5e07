"""On the smallest phone, upright and sideways, every label of the planet's page can be read whole."""

import pytest
from playwright.sync_api import expect

from harness.browser import PHONE, fragment
from harness.homeland import ROCKS, SEA, WHOLE, Digger, Ground, homeland_server
from tests.browser.layout import assert_labels_are_whole, assert_panels_are_apart
from tests.browser.scenes import CLASSIC

LONGEST_NAME = "Southern Patagonian Ice Field"
SMALLEST = PHONE | {"viewport": {"width": 320, "height": 568}, "reduced_motion": "reduce"}


def assert_readable(game):
    for width, height in (568, 320), (320, 568):
        game.page.set_viewport_size({"width": width, "height": height})
        game.steady(lambda: None)
        assert_labels_are_whole(game.page)
        assert_panels_are_apart(game.page)


def assert_dialog_is_readable(game, *buttons):
    """The one that these lead to."""
    for button in buttons:
        game.pause()
        game.page.press(button, "Enter")
    game.page.wait_for_selector("dialog[open]")
    assert_readable(game)
    while game.page.locator("dialog[open]").count():
        game.page.keyboard.press("Escape")


def test_a_private_planet_and_its_dialogs(visit):
    game = visit(CLASSIC, **SMALLEST)
    expect(game.page.locator("#welcome")).to_be_visible()
    expect(game.page.locator("footer.hud :is(button, canvas):visible:not(#welcome *)")).to_have_count(0)
    assert_readable(game)
    assert_dialog_is_readable(game, "#open-help")
    assert_dialog_is_readable(game, "#open-countries")
    game.page.press("#open-countries", "Enter")
    game.page.locator("#country-list .fly", has_text=LONGEST_NAME).tap()
    expect(game.page.locator("#goal-name")).to_have_text(LONGEST_NAME)
    expect(game.page.locator("#region")).to_contain_text(LONGEST_NAME)
    assert_readable(game)
    assert_dialog_is_readable(game, "#open-menu")
    assert_dialog_is_readable(game, "#open-menu", "#new-planet")
    assert_dialog_is_readable(game, "#open-menu", "#new-planet", "#planets li button")
    assert_dialog_is_readable(game, "#open-menu", "#new-planet", "#planets-profile")


def test_the_shared_earth_with_its_real_countries(visit):
    game = visit("/?world=earth", **SMALLEST)
    expect(game.page.locator("#welcome")).to_be_visible()
    assert_readable(game)
    assert_dialog_is_readable(game, "#open-countries")
    assert_dialog_is_readable(game, "#open-countries", f'[aria-label="Leaders in {LONGEST_NAME}"]')
    assert_dialog_is_readable(game, "#open-menu", "#open-teams")


def test_the_sheet_of_a_season_with_diggers_and_a_cleared_country(visit, tmp_path):
    ground = Ground()
    with homeland_server(tmp_path) as server:
        digger = Digger(server, "Ada King of Lovelace")
        digger.move("reveal", *ROCKS[ground.safe_rocks()[0]])
        game = visit("/?world=earth" + fragment(24, *SEA, WHOLE[2]), server, WHOLE[2], **SMALLEST)
        for tab in ("#show-leaders", "#show-activity", "#show-seasons"):
            assert_dialog_is_readable(game, "#online", tab)


def test_the_check_finds_each_way_to_cut_a_label(visit):
    page = visit(None, **SMALLEST).page
    page.set_content("""<meta name="viewport" content="width=device-width">
        <p style="width: 30px; overflow: hidden; text-overflow: ellipsis">Shortened</p>
        <button style="width: 20px">Spilling</button>
        <p style="position: fixed; top: -30px">Above</p>
        <input placeholder="Placeholder" style="width: 30px">
        <div style="height: 20px; overflow: auto"><p>Whole</p><p>Scrolled</p></div>""")
    with pytest.raises(AssertionError, match=r"(?s)Shortened.*Spilling.*Above.*Placeholder") as failure:
        assert_labels_are_whole(page)
    assert "Scrolled" not in str(failure.value)
