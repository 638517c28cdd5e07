import io
import json

import pytest
from PIL import Image
from playwright.sync_api import expect

from harness.browser import PHONE, camera_of
from tests.browser.scenes import in_menu

WIDTH = 1024


def assert_can_be_installed(manifest, client):
    """By Chromium's conditions, as its headless shell reads a manifest but does not judge it."""
    assert (manifest["name"], manifest["display"]) == ("Terrasweep", "standalone")
    assert client.get(manifest["start_url"]).status_code == 200
    assert {icon["sizes"] for icon in manifest["icons"] if "purpose" not in icon} >= {"192x192", "512x512"}
    for icon in manifest["icons"]:
        picture = Image.open(io.BytesIO(client.get(icon["src"]).content))
        assert (f"{picture.width}x{picture.height}", picture.get_format_mimetype()) == (icon["sizes"], icon["type"])


def test_the_address_tells_a_chat_of_the_view_and_the_page_can_be_installed(visit, homeland):
    game = visit("/?at=20/10/-100", homeland, WIDTH, permissions=["clipboard-read", "clipboard-write"], **PHONE)
    page, own = game.page, f"{homeland.url}/?world={game.planet.id}"
    assert game.camera() == pytest.approx(camera_of("#20/10/-100", WIDTH)), "a chat may drop the fragment"

    page.evaluate("location.hash = '#16.5/-20.123456/-90.5'")
    expect(page).to_have_url(link := f"{own}&at=17/-20.12/-90.5#16.5/-20.123456/-90.5")
    in_menu(page, "#share-view").click()
    expect(page.locator("#toast")).to_contain_text("Whoever has it can watch")
    assert page.evaluate("navigator.clipboard.readText()") == link

    game.open(f"/?world={game.planet.id}&at=5/0/0#12/30/-120")
    assert game.camera() == pytest.approx(camera_of("#12/30/-120", WIDTH)), "the fragment wins"

    tools = page.context.new_cdp_session(page)
    for address in ("/", "/classic"):
        page.goto(homeland.url + address)
        found = tools.send("Page.getAppManifest")
        assert found["errors"] == []
        assert_can_be_installed(json.loads(found["data"]), homeland.client())
        problems = tools.send("Page.getInstallabilityErrors")["installabilityErrors"]
        assert {problem["errorId"] for problem in problems} <= {"in-incognito"}
