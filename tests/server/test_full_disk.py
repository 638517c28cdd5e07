"""A server whose disk is low, and then full."""

from harness.answers import assert_refused
from harness.disks import MIB, full_disk, leaving_free, needs_prlimit
from harness.live import live
from harness.server import SAHARA, Planet, Server, wait_until
from terrasweep.storage.sqlite import FILE_NAME


def health(server):
    return server.client().get("/healthz")


@needs_prlimit
def test_health_follows_the_disk_with_no_move_needed_to_recover(tmp_path):
    with Server(tmp_path) as server:
        earth = Planet(server.player(), "earth")
        earth.summary()
        with full_disk(server):
            assert_refused(earth.send("reveal", *SAHARA), 503)
            assert_refused(health(server), 503)
            with live(server.client(), "earth") as watcher:
                assert watcher.hello["world"]["revealed"] == 0
        wait_until(lambda: health(server).is_success)
        assert earth.move("reveal", *SAHARA) == "revealed"


def test_new_planets_and_games_are_refused_before_moves_are_and_deleting_still_works(disk):
    with Server(disk / "data") as server:
        planet, other = server.planet(), server.planet()
        # The first planet saves Earth's maps, which take more room to fold out of the log than is left below.
        wait_until(lambda: (disk / "data" / FILE_NAME).stat().st_size > 4 * MIB)
        with leaving_free(disk, 3 * MIB):
            wait_until(lambda: planet.client.post("/api/worlds").status_code == 503)
            assert_refused(planet.client.post("/api/games", json={"width": 9, "height": 9, "mines": 10}), 503)
            assert planet.move("reveal", *SAHARA) == "revealed"
            assert other.client.delete(other.path).status_code == 204
            assert health(server).is_success
        with leaving_free(disk, 0):
            wait_until(lambda: health(server).status_code == 503)
            assert planet.tile("close/51/18.bin").is_success
        wait_until(lambda: health(server).is_success and planet.client.post("/api/worlds").is_success)
