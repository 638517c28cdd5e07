"""A map whose grid is fitted to its land, in the page and for map clients."""

import numpy as np
import pytest
from playwright.sync_api import expect
from shapely import box

from harness.browser import share_of
from harness.commands import output_of
from harness.maps import feature, saved
from harness.server import Server
from terrasweep.codes import HIDDEN
from tests.browser.test_ending import map_of

WEST, SOUTH, EAST, NORTH = -73.9712, 40.7744, -73.9693, 40.7791
SEA = (0x17, 0x48, 0x6E)


@pytest.fixture
def park(tmp_path):
    """Three times as high as it is wide, with cells of under a metre."""
    file = saved(tmp_path / "park.geojson", feature(box(WEST, SOUTH, EAST, NORTH), name="Park"))
    output_of("build-land", "--no-earth", "--regions", file, "--target-cells", 200_000, "--out", tmp_path / "land")
    with Server(tmp_path / "data", "--land", tmp_path / "land") as server:
        yield server


def test_the_land_shows_once_and_a_link_digs_in_its_place(visit, park):
    game = visit("/", park)
    page, world = game.page, game.planet.summary()
    west, south, east, north = world["placement"].values()
    picture = game.picture()
    columns = np.flatnonzero([share_of(picture[:, x : x + 1], SEA) < 0.9 for x in range(picture.shape[1])])
    assert (columns[0], columns[-1]) == pytest.approx((500 - 57, 500 + 57), abs=3)

    expect(page.locator("#welcome")).to_be_visible()
    page.click("#open-countries")
    page.click("#country-list .fly")
    game.camera()
    expect(page.locator("#welcome")).to_be_hidden()

    x, y = 300, 200
    latitude, longitude = north - (y + 0.5) * (north - south) / world["height"], west + (x + 0.5) * (east - west) / 512
    page.evaluate("hash => { location.hash = hash }", f"#30/{latitude}/{longitude}")
    written = game.wait_for_cells().steady(lambda: page.evaluate("location.hash"))
    assert [*map(float, written[1:].split("/"))] == pytest.approx([30, latitude, longitude], abs=1e-8)
    page.mouse.click(500, 320)
    game.until(lambda: game.planet.cells(x, y, 1, 1).item() != HIDDEN)
    expect(page.locator("#place")).to_have_text(f"{latitude:.6f}°N {-longitude:.6f}°W (cell {x}, {y})")

    # From the eastern edge, where a planet would come round again.
    page.evaluate("hash => { location.hash = hash }", f"#4/{latitude}/{east}")
    assert share_of(game.picture()[:, 500:], SEA) == 1

    described = park.client().get(f"/xyz/{world['id']}/tilejson.json").json()
    assert described["bounds"] == [west, south, east, north]
    assert described["center"] == pytest.approx([(WEST + EAST) / 2, (SOUTH + NORTH) / 2, 15], abs=1e-5)
    last = described["maxzoom"]
    assert park.client().get(f"/xyz/{world['id']}/{last}/{2**last - 1}/{2**last - 1}.png").status_code == 200

    # The ending's sea goes on too, and does not show the grid as a box.
    cleared = park.planet(density=0)
    cleared.move("reveal", x, y)
    cleared.settled()
    page.emulate_media(reduced_motion="reduce")
    game.open(f"/?world={cleared.id}&timelapse")
    expect(page.locator("#ending-save")).to_be_enabled()
    assert len(map_of(game).crop((0, 0, 450, 640)).getcolors()) == 1
