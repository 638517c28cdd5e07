"""The page's tiles of progress."""

import zlib

import numpy as np
import pytest

from harness.answers import assert_refused
from harness.server import SAHARA
from terrasweep.codes import HIDDEN
from terrasweep.kernels.progress import DUG

X, Y = SAHARA[0] // 256, SAHARA[1] // 256


def progress(planet, level, x, y, **options):
    return planet.client.get(f"/page/worlds/{planet.id}/progress/{level}/{x}/{y}.bin", **options)


def marks_in(response):
    return np.frombuffer(zlib.decompress(response.raise_for_status().content), np.uint8).reshape(256, 256)


def test_a_dig_shows_at_every_level_and_other_tiles_stay_empty(server):
    planet = server.planet(seed=7, density=0.16)
    before = progress(planet, 0, X, Y)
    assert (before.status_code, before.content) == (200, b"")
    planet.move("reveal", *SAHARA)
    planet.settled()
    after = progress(planet, 0, X, Y, headers={"If-None-Match": before.headers["ETag"]})
    is_hidden = planet.cells(X * 256, Y * 256, 256, 256) == HIDDEN
    np.testing.assert_array_equal(marks_in(after), np.where(is_hidden, HIDDEN, DUG))
    assert progress(planet, 0, X, Y, headers={"If-None-Match": after.headers["ETag"]}).status_code == 304
    for level in range(1, 8):
        marks = marks_in(progress(planet, level, X >> level, Y >> level))
        assert marks[(SAHARA[1] >> level) % 256, (SAHARA[0] >> level) % 256] != HIDDEN
    assert progress(planet, 0, X + 1, Y).content == progress(planet, 4, 0, 0).content == b""


def test_a_far_tile_of_the_shared_earth_is_never_mistaken_for_its_picture(server):
    client = server.player()
    client.post("/api/worlds/earth/moves", json={"op": "reveal", "x": SAHARA[0], "y": SAHARA[1]}).raise_for_status()
    assert client.get("/tiles/earth/overview/7/0/0.png").content.startswith(b"\x89PNG")
    assert (marks_in(client.get("/page/worlds/earth/progress/7/0/0.bin")) != HIDDEN).any()


@pytest.mark.parametrize("tile", [(8, 0, 0), (0, 98, 0), (0, 0, 49), (7, 1, 0)])
def test_a_tile_off_the_grid_is_not_found(server, tile):
    assert_refused(server.client().get("/page/worlds/earth/progress/{}/{}/{}.bin".format(*tile)), 404)
