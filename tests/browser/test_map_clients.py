"""Leaflet, on a page of another origin."""

import io
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from PIL import Image

from harness import programs
from harness.browser import EARTH_WIDTH
from harness.server import SAHARA
from terrasweep.tiles import palette

PAGE = """<!doctype html>
<link rel="stylesheet" href="leaflet/leaflet.css"><script src="leaflet/leaflet.js"></script><body style="margin: 0">"""

SHOW = """async ([address, place, zoom]) => {
    const { tiles, attribution, maxzoom } = await (await fetch(address)).json();
    document.body.innerHTML = '<div id="map" style="height: 100vh; background: black"></div>';
    const map = L.map("map", { fadeAnimation: false }).setView(place, zoom);
    const layer = L.tileLayer(tiles[0], { attribution, maxNativeZoom: maxzoom, crossOrigin: true });
    await new Promise((loaded, failed) => layer.on("load", loaded).on("tileerror", failed).addTo(map));
}"""


class _QuietFiles(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture
def page(browser, tmp_path):
    (tmp_path / "leaflet").symlink_to(programs.leaflet())
    (tmp_path / "index.html").write_text(PAGE)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_QuietFiles, directory=tmp_path)) as site:
        threading.Thread(target=site.serve_forever, args=[0.02], daemon=True).start()
        with browser.new_context(viewport={"width": 512, "height": 512}) as context:
            page = context.new_page()
            page.goto(f"http://127.0.0.1:{site.server_port}/")
            yield page
        site.shutdown()


def test_leaflet_shows_a_planet_from_the_whole_earth_to_a_flag(page, server):
    planet = server.planet(seed=7)
    planet.move("flag", *SAHARA)

    def colours_at(place, zoom):
        page.evaluate(SHOW, [f"{server.url}/xyz/{planet.id}/tilejson.json", place, zoom])
        picture = np.asarray(Image.open(io.BytesIO(page.screenshot())).convert("RGB"))
        return lambda x, y: bytes(picture[y, x])

    colour = colours_at([0, 0], 1)
    greenland, atlantic = (198, 90), (213, 211)
    assert (colour(*greenland), colour(*atlantic)) == (palette.ICE, bytes(3))
    assert "Natural Earth" in page.inner_text(".leaflet-control-attribution")
    x, y = ((index + 0.5) * 360 / EARTH_WIDTH for index in SAHARA)
    colour = colours_at([90 - y, x - 180], 13)  # Past the last zoom, where a cell is 84 pixels wide.
    assert [colour(256 + across, 256) for across in (-50, -34, 34, 50)] == [
        palette.DESERT,
        palette.FLAG,
        palette.FLAG,
        palette.DESERT,
    ]


def test_a_page_can_revalidate_tiles_and_read_refusals_but_not_the_api(page, server):
    def status_of(path, **options):
        script = "([address, options]) => fetch(address, options).then(({ status }) => status, () => 'blocked')"
        return page.evaluate(script, [server.url + path, options])

    tile = "/xyz/earth/1/0/0.png"
    etag = page.evaluate("async (address) => (await fetch(address)).headers.get('ETag')", server.url + tile)
    assert status_of(tile, headers={"If-None-Match": etag}) == 304
    assert status_of("/xyz/earth/1/2/0.png") == 404
    assert status_of(tile, credentials="include") == status_of("/api/worlds/earth") == "blocked"
