"""What several files ask of the server's answers."""

import io

import numpy as np
from PIL import Image

from harness.server import SAHARA
from terrasweep import World, codes

OCEAN = (2000, 6272)


def assert_refused(response, status, cause=""):
    assert response.status_code == status, response.text
    assert response.headers["content-type"] == "application/json"
    assert list(response.json()) == ["error"]
    assert_sentence(response.json()["error"])
    assert cause in response.json()["error"]


def assert_sentence(text):
    assert text.endswith("."), text
    assert "\n" not in text, text
    assert 3 <= len(text.split()) < len(text) < 400, text


def pixels(response):
    """RGBA, in shape (256, 256, 4)."""
    assert response.raise_for_status().headers["content-type"] == "image/png"
    image = Image.open(io.BytesIO(response.content))
    assert image.size == (256, 256)
    return np.asarray(image.convert("RGBA"))


def overview_colour(planet, level, x, y):
    x, y = x >> level, y >> level
    return bytes(pixels(planet.tile(f"overview/{level}/{x // 256}/{y // 256}.png"))[y % 256, x % 256, :3])


def settle(world):
    while world.flooding:
        world.step(1_000_000)
    return world


def mines_near_sahara(earth, density=0.16):
    """The mines of seed 7 within 20 cells of a first dig in the Sahara."""
    world = World(earth, 7, density)
    world.reveal(*SAHARA)
    left, top = SAHARA[0] - 20, SAHARA[1] - 20
    for y, x in np.ndindex(41, 41):
        world.reveal(left + x, top + y)
    return [(left + x, top + y) for y, x in np.argwhere(world.view(left, top, 41, 41) == codes.EXPLODED).tolist()]
