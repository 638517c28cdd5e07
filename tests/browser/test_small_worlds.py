import numpy as np
import pytest

from harness.browser import camera_of, fragment
from harness.masks import write_mask
from harness.server import Server

WIDTH = 4096
MIDDLE = (20, 1230)


@pytest.fixture(scope="module")
def island(tmp_path_factory):
    """200 cells by 60, over the date line."""
    folder, cells = tmp_path_factory.mktemp("island"), np.zeros((WIDTH // 2, WIDTH), bool)
    cells[1200:1260, -80:] = cells[1200:1260, :120] = True
    with Server(folder / "data", "--land", write_mask(folder / "land", cells)) as server:
        yield server


def test_the_page_opens_on_the_land_and_comes_back_to_it(visit, island):
    game = visit("/", island, WIDTH)
    fitted = game.camera()
    assert fitted == pytest.approx((900 / 200, *MIDDLE), abs=0.01)
    game.look_at(2, 999, 500)
    game.page.click("#whole-planet")
    game.until(lambda: camera_of(game.page.evaluate("location.hash"), WIDTH) == fitted)


def test_the_minimap_shows_the_land_and_jumps_on_it(visit, island):
    game = visit("/" + fragment(20, *MIDDLE, WIDTH), island, WIDTH)
    box = game.page.locator("#minimap").bounding_box()
    game.page.mouse.click(box["x"] + box["width"] * (0.5 - 0.9 / 4), box["y"] + box["height"] / 2)
    assert game.camera() == pytest.approx((20, WIDTH + MIDDLE[0] - 200 / 4, MIDDLE[1]), abs=2)


def test_map_clients_are_pointed_at_the_land_too(island):
    described = island.client().get("/xyz/earth/tilejson.json").json()
    assert described["center"] == pytest.approx([MIDDLE[0] * 360 / WIDTH - 180, 90 - MIDDLE[1] * 360 / WIDTH, 4])
    assert described["attribution"] == "Terrasweep"
