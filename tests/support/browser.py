"""The page in a real Chromium, driven as a player would. The benchmarks use it too."""

import base64
import io

import numpy as np
from PIL import Image

from tests.support.server import Planet

EARTH_WIDTH = 25088
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


def fragment(zoom, x, y):
    """The camera on the middle of a cell of Earth."""
    return f"#{zoom}/{90 - (y + 0.5) * 360 / EARTH_WIDTH}/{(x + 0.5) * 360 / EARTH_WIDTH - 180}"


class Game:
    def __init__(self, page, server):
        self.page = page
        self.server = server
        self.problems = []
        self.requests = []
        page.on("pageerror", lambda error: self.problems.append(str(error)))
        page.on("request", lambda request: self.requests.append(request.url))

    def open(self, address):
        self.page.goto(self.server.url + address)
        self.page.wait_for_selector("#map[data-world]")
        return self

    @property
    def planet(self):
        """The open planet, through the API, as a stranger."""
        return Planet(self.server.client(), self.page.get_attribute("#map", "data-world"))

    def until(self, condition, seconds=30):
        for _ in range(seconds * 20):
            if condition():
                return
            self.page.wait_for_timeout(50)
        raise AssertionError(f"still waiting after {seconds} s")

    def steady(self, read):
        """What `read` gives once it has stopped changing."""
        seen = []
        self.until(lambda: seen.append(read()) or (len(seen) >= 6 and all(value == seen[-1] for value in seen[-6:])))
        return seen[-1]

    def camera(self):
        """Zoom, and the cell position at the centre, from the address once the camera rests."""
        zoom, lat, lon = map(float, self.steady(lambda: self.page.evaluate("location.hash"))[1:].split("/"))
        return zoom, (lon + 180) * EARTH_WIDTH / 360, (90 - lat) * EARTH_WIDTH / 360

    def point_of(self, x, y):
        zoom, centre_x, centre_y = self.camera()
        size = self.page.viewport_size
        return size["width"] / 2 + (x + 0.5 - centre_x) * zoom, size["height"] / 2 + (y + 0.5 - centre_y) * zoom

    def click(self, x, y, **options):
        self.page.mouse.click(*self.point_of(x, y), **options)

    def look_at(self, zoom, x, y):
        self.page.evaluate("fragment => { location.hash = fragment }", fragment(zoom, x, y))

    def count_frames(self):
        """From now on, the page's `framesAsked` counts the frames that it asks for."""
        self.page.evaluate("""() => {
            window.framesAsked = 0;
            const ask = requestAnimationFrame;
            window.requestAnimationFrame = (paint) => { framesAsked++; return ask(paint); };
        }""")

    def picture(self):
        """The canvas's own pixels, with no cursor on it, once they have stopped changing."""
        self.page.hover("#new-planet")
        address = self.steady(lambda: self.page.evaluate("document.getElementById('map').toDataURL()"))
        return np.asarray(Image.open(io.BytesIO(base64.b64decode(address.partition(",")[2]))).convert("RGB"))
