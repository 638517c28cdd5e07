"""A planet whose grid is fitted to its land, and is higher than it is wide."""

import numpy as np
from shapely import box

from harness.commands import output_of
from harness.maps import collection, saved
from harness.server import Server
from terrasweep import LandMask, World


def test_it_plays_as_the_engine_does_and_keeps_its_place_on_a_server_with_other_land(tmp_path):
    strip = saved(tmp_path / "strip.geojson", collection([box(179.9999, 60, 180, 60.001)]))
    output_of("build-land", "--land", strip, "--target-cells", 50_000, "--out", tmp_path / "land")
    land = LandMask.load(tmp_path / "land")
    assert (land.width, land.height) == (512, 1280)
    twin = World(land, 7, 0.02)
    twin.reveal(256, 1100)
    twin.step(10**6)
    with Server(tmp_path / "data", "--land", tmp_path / "land") as server:
        planet = server.planet(seed=7, density=0.02)
        planet.move("reveal", 256, 1100)
        played = planet.settled()
        assert played["revealed"] > 40_000
        server.kill()
        server.arguments = ()
        server.start()
        assert planet.summary() == played
        assert np.array_equal(planet.cells(0, 256, 512, 1024), twin.view(0, 256, 512, 1024))
        assert planet.tile("overview/3/0/0.png").status_code == 200
    output_of("check", "--data-dir", tmp_path / "data")
