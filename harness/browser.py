"""The page in a real Chromium, driven as a player would."""

import base64
import io
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PIL import Image

from harness.server import Planet, still_waiting

EARTH_WIDTH = 25088
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]

_PROBE = Path(__file__).with_name("unfinished.js")
_STOP_THE_CLOCK = """() => {
    const now = performance.now();
    performance.now = () => now;
    Object.defineProperty(UIEvent.prototype, "timeStamp", { value: now, configurable: true });
}"""
_DIGEST_OF_MAP = """() => {
    const map = document.getElementById("map");
    const pixels = new Int32Array(map.getContext("2d").getImageData(0, 0, map.width, map.height).data.buffer);
    let digest = 0;
    for (let i = 0; i < pixels.length; i++) digest = (Math.imul(digest, 31) + pixels[i]) | 0;
    return digest;
}"""


def fragment(zoom, x, y, width=EARTH_WIDTH):
    """The camera on the middle of a cell."""
    return f"#{zoom}/{90 - (y + 0.5) * 360 / width}/{(x + 0.5) * 360 / width - 180}"


def camera_of(fragment, width=EARTH_WIDTH):
    zoom, lat, lon = map(float, fragment[1:].split("/"))
    return zoom, (lon + 180) * width / 360, (90 - lat) * width / 360


def pixels_of(data_url):
    return np.asarray(Image.open(io.BytesIO(base64.b64decode(data_url.partition(",")[2]))).convert("RGB"))


def share_of(picture, *colours):
    """How much of a picture is in about one of these colours."""
    return np.any([np.abs(picture.astype(int) - list(colour)).max(axis=2) < 24 for colour in colours], axis=0).mean()


class Game:
    def __init__(self, page, server, width=EARTH_WIDTH, *, has_probe=True):
        """`steady` needs the probe. A benchmark goes without, as its time would count as the page's."""
        self.page = page
        self.server = server
        self.width = width
        self.problems = []
        self.requests = []
        self._resting_at = None
        if has_probe:
            page.add_init_script(path=_PROBE)
        page.on("pageerror", lambda error: self.problems.append(str(error)))
        page.on("console", lambda line: "Content Security Policy" in line.text and self.problems.append(line.text))
        page.on("request", lambda request: self.requests.append(request.url))

    def open(self, address):
        self.page.goto(self.server.url + address)
        self.page.wait_for_selector("#map[data-world]")
        return self

    @property
    def planet(self):
        """The open planet, through the API, as a stranger."""
        return Planet(self.server.client(), self.page.get_attribute("#map", "data-world"))

    @property
    def own_planet(self):
        """The open planet, through the API, as the page's player."""
        planet = self.planet
        (cookie,) = self.page.context.cookies()
        planet.client.headers["Authorization"] = f"Bearer {cookie['value']}"
        return planet

    def until(self, condition, seconds=30):
        """Lets the page run until `condition` holds. The time that the condition itself takes is not counted."""
        for _ in range(seconds * 20):
            if condition():
                return
            self.page.wait_for_timeout(50)
        raise AssertionError(still_waiting(condition, seconds))

    def steady(self, read, held=None, seconds=60):
        """What `read` gives once the page has no frame, short timer, request, tile or move left to finish.

        `held` is the path of a request that the test is holding up on purpose.
        """
        deadline, seen = time.monotonic() + seconds, []
        while len(seen) < 2 or seen[-1] != seen[-2]:
            unfinished = [work for work in self.page.evaluate("probe.unfinished()") if work != f"fetch({held})"]
            assert time.monotonic() < deadline, f"still busy after {seconds} s with: {unfinished or seen[-2:]}"
            seen = [] if unfinished else [*seen, read()]
        return seen[-1]

    def _has_heard_everything(self):
        """Whether the page has been told of the server's latest change, if it is connected."""
        if (heard := self.page.evaluate("probe.heardVersion()")) is None:
            return True
        world = self.planet.summary()
        return heard == world["version"] and not world["flooding"]

    def camera(self):
        """Zoom, and the cell position at the centre, from the address once the camera rests."""
        self._resting_at = self.steady(lambda: self.page.evaluate("location.hash"))
        return camera_of(self._resting_at, self.width)

    def point_of(self, x, y):
        """Waits for the camera only if the address has changed, so call `camera` first after starting a flight."""
        has_moved = self.page.evaluate("location.hash") != self._resting_at
        zoom, centre_x, centre_y = self.camera() if has_moved else camera_of(self._resting_at, self.width)
        size = self.page.viewport_size
        return size["width"] / 2 + (x + 0.5 - centre_x) * zoom, size["height"] / 2 + (y + 0.5 - centre_y) * zoom

    def click(self, x, y, **options):
        self.page.mouse.click(*self.point_of(x, y), **options)

    @contextmanager
    def in_no_time(self):
        """Stops the page's clock, so that two presses make a double press however slowly they arrive."""
        self.page.evaluate(_STOP_THE_CLOCK)
        yield
        self.page.evaluate("() => { delete performance.now; delete UIEvent.prototype.timeStamp }")

    def pause(self):
        """Lets enough time pass that the next press is not the second half of a double press."""
        self.page.wait_for_timeout(520)

    def wait_for_cells(self):
        """Until the page has its player, and the cells at the centre of a near view."""
        self.page.wait_for_selector("#tools")
        self.page.wait_for_selector("#region:not(:empty):not(:text('…'))")
        return self

    def look_at(self, zoom, x, y):
        self.page.evaluate("fragment => { location.hash = fragment }", fragment(zoom, x, y, self.width))

    def count_frames(self):
        """From now on, the page's `framesAsked` counts the frames that it asks for."""
        self.page.evaluate("""() => {
            window.framesAsked = 0;
            const ask = requestAnimationFrame;
            window.requestAnimationFrame = (paint) => { framesAsked++; return ask(paint); };
        }""")

    def picture(self):
        """The canvas's own pixels, with no cursor on it, once the page has caught up with the server."""
        self.page.hover("#open-help")
        self.steady(lambda: self.page.evaluate(_DIGEST_OF_MAP) if self._has_heard_everything() else object())
        return pixels_of(self.page.evaluate("document.getElementById('map').toDataURL()"))
