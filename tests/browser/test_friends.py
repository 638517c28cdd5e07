"""One planet, dug from two pages."""

from playwright.sync_api import expect

from harness.browser import PHONE, fragment
from harness.homeland import ISLETS
from terrasweep import codes
from tests.browser.layout import assert_dialog_fits, assert_hud_fits, assert_labels_are_whole

WIDTH = 1024
NAME = "<b>Ada</b>"
HERE, FAR = ISLETS[0], (100, 400)
_DRAWN_TEXTS = """window.drawn = new Set();
    const fillText = CanvasRenderingContext2D.prototype.fillText;
    CanvasRenderingContext2D.prototype.fillText = function (text, ...rest) {
        drawn.add(text.replace(/[\\u2068\\u2069]/g, ""));
        return fillText.call(this, text, ...rest);
    };"""


def from_menu(page, button):
    page.click("#open-menu")
    page.click(button)


def test_a_friend_joins_by_the_link_digs_finds_the_planet_again_and_is_removed(visit, homeland):
    owner = visit(None, homeland, WIDTH, permissions=["clipboard-read", "clipboard-write"], reduced_motion="reduce")
    guest = visit(None, homeland, WIDTH, **PHONE, reduced_motion="reduce")
    hers, his = owner.page, guest.page
    his.add_init_script(_DRAWN_TEXTS)
    hers.request.post(f"{homeland.url}/api/players", data={"name": NAME})
    planet = owner.open("/?seed=7&density=0.11" + fragment(24, *HERE, WIDTH)).wait_for_cells().own_planet
    assert not owner.steady(lambda: [url for url in owner.requests if "cursors" in url or "friends/parts" in url])

    from_menu(hers, "#open-friends")
    hers.click("#invite")
    expect(hers.locator("#friends-note")).to_contain_text("copied")
    link, code = (
        hers.evaluate("navigator.clipboard.readText()"),
        planet.client.post(f"{planet.path}/invites").json()["code"],
    )
    assert code in link.partition("#")[2]
    hers.keyboard.press("Escape")

    guest.open(link.removeprefix(homeland.url)).wait_for_cells()
    expect(his.locator("#news")).to_contain_text(NAME)
    expect(hers.locator("#news")).to_contain_text("has joined")
    assert guest.camera() == owner.camera()
    assert [url for url in (hers.url, his.url, *owner.requests, *guest.requests) if code in url] == []
    his.touchscreen.tap(*guest.point_of(*HERE))
    guest.until(lambda: planet.cells(*HERE, 1, 1).item() != codes.HIDDEN)
    expect(hers.locator("#revealed")).to_have_text(str(planet.summary()["revealed"]))
    assert planet.me()["xp"] == 0 < guest.own_planet.me()["xp"]
    hers.mouse.move(*owner.point_of(HERE[0] + 2, HERE[1] + 2))
    his.wait_for_function("name => drawn.has(name)", arg=NAME)
    expect(his.locator("#friends-here")).to_have_accessible_name("1 friend here")
    assert_hud_fits(his)

    owner.look_at(24, *FAR)
    owner.camera()
    owner.click(*FAR, button="right")
    expect(his.locator("#flags")).to_have_text("1")
    his.tap("#friends-here")
    expect(his.locator("#people bdi").first).to_have_text(NAME)
    expect(his.locator("#invitation")).to_be_hidden()
    assert_dialog_fits(his)
    assert_labels_are_whole(his)
    his.tap("#people .visit:visible")
    assert tuple(map(int, guest.camera()[1:])) == FAR

    from_menu(his, "#menu-go-home")
    his.wait_for_selector(f"#map[data-world]:not([data-world='{planet.id}'])")
    from_menu(his, "#new-planet")
    his.tap("#joined-list a")
    expect(his.locator("#friends-here")).to_be_visible()

    hers.click("#friends-here")
    hers.click("#people .remove:visible")
    hers.click("#confirm .danger")
    expect(hers.locator("#people li")).to_have_count(1)
    expect(his.locator("[data-slot=advice]")).to_contain_text("You are no longer its guest.")
    expect(his.locator("#friends-here")).to_be_hidden()
    guest.open(link.removeprefix(homeland.url))
    expect(his.locator("[data-slot=advice]")).to_contain_text("wrong, withdrawn")
    assert guest.own_planet.send("flag", *FAR).status_code == 403
