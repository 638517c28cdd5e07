import re

import numpy as np
import pytest
from playwright.sync_api import expect

from harness.atlases import land_with_atlas, write_land
from harness.browser import PHONE
from harness.server import SAHARA, Server
from tests.browser.hands import watch_moves
from tests.browser.layout import assert_dialog_fits, assert_labels_are_whole, assert_panels_are_apart
from tests.browser.scenes import CLASSIC, get

SPY_ON_LOCATION = """() => {
    for (const name of ["getCurrentPosition", "watchPosition"]) {
        Geolocation.prototype[name] = () => reportError(new Error("The page asked for the location."));
    }
}"""


def district_of(planet, town):
    x, y = get(planet, f"places?q={town}")[0]["cell"]
    return get(planet, f"districts/at?x={x}&y={y}")


def options(page):
    return page.get_by_role("listbox", name="Places").get_by_role("option")


def first_visit(visit, address, **options):
    """The `visit` fixture fails the test if the page throws, as the spy would make it, or asks another host."""
    game = visit(None, **options)
    game.page.add_init_script(f"({SPY_ON_LOCATION})()")
    expect(game.open(address).page.get_by_role("heading", name="Where is home?")).to_be_visible()
    return game


def assert_digs_in(game, town):
    planet = game.planet
    game.until(lambda: district_of(planet, town)["revealed"] > 0)
    expect(game.page.locator("#goal-name")).to_have_text(district_of(planet, town)["name"])
    expect(game.page.locator("#map")).to_have_attribute("data-lod", "close")
    expect(game.page.locator("#welcome")).to_be_hidden()
    expect(game.page.locator("#home-pin")).to_be_hidden()


@pytest.mark.parametrize(
    ("address", "zone", "town"), [(CLASSIC, "Asia/Calcutta", "Kolkata"), ("/?world=earth", "Europe/Kiev", "Kyiv")]
)
def test_a_first_visit_digs_in_the_time_zones_town_with_one_click(visit, address, zone, town):
    game = first_visit(visit, address, timezone_id=zone)
    game.page.get_by_role("button", name=f"Dig in {town}").click()
    assert_digs_in(game, town)


def test_a_first_visit_digs_in_any_other_town_with_two_taps(visit):
    game = first_visit(visit, "/?world=earth", timezone_id="UTC", **PHONE)
    page = game.page
    expect(page.locator("#welcome-start")).to_have_text("Dig in London")
    game.steady(lambda: page.locator("#welcome").bounding_box())
    assert_panels_are_apart(page)
    page.get_by_role("button", name="Search for your town").tap()
    page.keyboard.type("Tuebingen")
    expect(options(page)).to_have_text(["Tübingen Baden-Württemberg, Germany"])
    assert_dialog_fits(page)
    assert_labels_are_whole(page)
    game.pause()
    options(page).first.tap()
    expect(page.locator("#news")).to_have_text(re.compile(r"Tübingen lies in the district of \w+"))
    assert_digs_in(game, "Tübingen")


def test_the_keys_alone_search_and_a_later_town_is_shown_until_a_click_lands_there(visit):
    game = first_visit(visit, CLASSIC, timezone_id="America/Denver")
    page, planet = game.page, game.planet
    expect(page.locator("#welcome-start")).to_be_focused()
    page.keyboard.press("Enter")
    assert_digs_in(game, "Denver")

    page.keyboard.press("/")
    box = page.get_by_role("combobox", name="Find a town, province or country")
    expect(box).to_have_value("")
    page.keyboard.type("Springfield")
    expect(options(page).nth(1)).to_contain_text("Massachusetts")
    expect(page.locator("#countries").get_by_role("status")).to_have_text("20 places")
    for key in "ArrowUp", "ArrowDown", "ArrowDown", "ArrowDown":
        page.keyboard.press(key)
    chosen = page.locator("#place-results [aria-selected=true]")
    expect(chosen).to_have_text("Springfield Illinois, United States of America")
    expect(box).to_have_attribute("aria-activedescendant", chosen.get_attribute("id"))
    expect(box).to_have_attribute("aria-expanded", "true")
    moves = watch_moves(game)
    page.keyboard.press("Enter")
    expect(page.locator("#goal-where")).to_contain_text("Illinois")
    expect(page.locator("#map")).to_be_focused()
    game.camera()
    assert moves() == []
    game.click(*get(planet, "places?q=Springfield IL")[0]["cell"])
    assert_digs_in(game, "Springfield IL")
    assert planet.summary()["exploded"] == 0


@pytest.mark.parametrize("name", ["Texas", "Russia"])
def test_enter_waits_for_the_answer_and_a_province_or_country_is_flown_to_fit(look, name):
    game = look(0.04, *SAHARA, motion="reduce")
    page, held = game.page, []
    page.route("**/places?*", lambda route: held.append(route))
    page.keyboard.press("c")
    page.keyboard.insert_text(name)
    page.keyboard.press("Enter")
    game.until(lambda: held)
    held[0].continue_()
    page.unroute("**/places?*")
    expect(page.locator("#countries")).to_be_hidden()
    x, y, w, h = get(game.planet, f"places?q={name}")[0]["box"]
    zoom, *centre = game.camera()
    assert centre == pytest.approx([x + w / 2, y + h / 2], abs=0.1)
    assert 0.5 < max(w * zoom / 1000, h * zoom / 640) < 1


def test_the_enter_that_chooses_a_place_does_not_reach_the_map(look):
    game = look(0.04, *SAHARA, motion="reduce")
    page = game.page
    page.keyboard.press("Home")  # From here, the map's Enter flies to a first country.
    game.camera()
    page.keyboard.press("/")
    page.keyboard.type("India")
    expect(options(page).nth(1)).to_contain_text("Indiana")
    game.steady(options(page).first.inner_text)
    page.keyboard.press("Enter")
    assert game.camera()[0] < 1
    expect(page.locator("#goal-name")).to_have_text("India")


def test_the_countries_are_listed_while_the_box_is_empty_and_a_failed_search_says_why(look):
    page = look(0.04, *SAHARA).page
    box, status = page.locator("#place-search"), page.locator("#no-place")
    page.keyboard.press("/")
    expect(page.locator("#country-list li")).to_have_count(253)
    box.fill("<b>qxz</b>")
    expect(status).to_have_text("No place has that name.")
    expect(page.locator("#country-list")).to_be_hidden()
    page.route("**/places?*", lambda route: route.abort(), times=1)
    box.fill("Lodz")
    expect(status).to_have_text("The server cannot be reached.")
    box.fill("")
    page.keyboard.press("ArrowDown")
    expect(page.locator("#country-list .fly").first).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.locator("#countries")).to_be_hidden()


def test_the_help_tells_of_districts_stars_and_search_and_credits_the_sources(look):
    page = look(0.04, *SAHARA).page
    page.keyboard.press("?")
    for words in "Districts", "Stars", "Search", "GeoNames", "CC BY 4.0", "Natural Earth", "Tom Patterson":
        expect(page.locator("#help")).to_contain_text(words, use_inner_text=True)
    page.keyboard.press("Escape")


def test_a_map_without_towns_offers_a_small_country_and_finds_its_countries(visit, tmp_path):
    countries = np.zeros((256, 512), int)
    countries[20:32, 20:32], countries[200:220, 400:420] = 1, 2
    with Server(
        tmp_path / "data", "--land", write_land(tmp_path / "land", land_with_atlas(countries > 0, countries))
    ) as server:
        game = visit("/?seed=7", server, 512)
        page = game.page
        small, large = (row["name"] for row in get(game.planet, "countries"))
        expect(page.locator("#welcome-words")).to_contain_text(f"{small} is a good first one: 144 cells")
        page.click("#welcome-another")
        game.pause()
        page.get_by_role("button", name=f"Start in {large}").click()
        expect(page.locator("#goal-name")).to_have_text(large)
        page.keyboard.press("/")
        page.get_by_role("combobox", name="Find a country").fill(small)
        page.keyboard.press("Enter")
        expect(page.locator("#goal-name")).to_have_text(small)
        page.keyboard.press("?")
        expect(page.locator("#help")).not_to_contain_text(re.compile("GeoNames|District"), use_inner_text=True)
