import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx
import numpy as np

from harness.answers import assert_refused, mines_near_sahara, overview_colour, settle
from harness.disks import full_disk, needs_prlimit
from harness.live import decode_close, live
from harness.saves import query, write_mask
from harness.server import SAHARA, Planet, Server, wait_until
from terrasweep import World, codes
from terrasweep.tiles import palette

CONTINENT = 39_445_909
AUSTRALIA = (21900, 8000)


def saved_revealed(server):
    return query(server.data_dir, "SELECT revealed FROM worlds")[0][0]


def test_a_flood_cut_by_a_kill_finishes_with_nobody_asking(tmp_path, earth):
    with Server(tmp_path) as server:
        planet = server.planet(seed=7, density=0.05)
        planet.move("reveal", *SAHARA)
        wait_until(lambda: query(tmp_path, "SELECT 1 FROM chunks LIMIT 1"))
        shown = planet.summary()["revealed"]
        server.kill()
        assert 0 < shown <= saved_revealed(server) < CONTINENT
        server.start()
        wait_until(lambda: not query(tmp_path, "SELECT 1 FROM floods"))
        assert saved_revealed(server) == CONTINENT
        assert planet.summary().items() >= {"revealed": CONTINENT, "mines": 5_163_357, "flooding": False}.items()
        world = World(earth, 7, 0.05)
        world.reveal(*SAHARA)
        settle(world)
        for x, y in [SAHARA, (13500, 7000), (14500, 2500), (20000, 3000)]:
            assert np.array_equal(planet.cells(x, y, 1024, 1024), world.view(x, y, 1024, 1024))


def test_other_requests_are_answered_while_a_continent_floods(server):
    bystander, planet = server.planet(), server.planet(seed=7, density=0.05)
    planet.move("reveal", *SAHARA)
    progress = set()
    while (summary := planet.summary())["flooding"]:
        progress.add(summary["revealed"])
        assert planet.move("flag", *AUSTRALIA).endswith("flagged")
        assert bystander.move("flag", *SAHARA).endswith("flagged")
        assert planet.tile("overview/7/0/0.png").status_code == 200
    assert len({revealed for revealed in progress if revealed > CONTINENT // 10}) >= 5
    assert summary["revealed"] == CONTINENT


def test_every_answered_move_survives_a_kill(tmp_path, earth):
    crater, answered = mines_near_sahara(earth)[0], []

    def flag_a_row(y):
        with suppress(httpx.TransportError):
            for x in range(1000):
                assert planet.move("flag", AUSTRALIA[0] - 500 + x, AUSTRALIA[1] + y) == "flagged"
                answered.append((y, x))

    with Server(tmp_path) as server:
        planet = server.planet(seed=7, density=0.16)
        planet.move("reveal", *SAHARA)
        assert planet.move("reveal", *crater, id="blast") == "exploded"
        before = planet.tile("close/51/18.bin")
        with ThreadPoolExecutor(4) as pool:
            rows = pool.map(flag_a_row, range(4))
            wait_until(lambda: len(answered) >= 100)
            server.kill()
            list(rows)
        server.start()
        flags = planet.cells(AUSTRALIA[0] - 500, AUSTRALIA[1], 1000, 4) == codes.FLAGGED
        assert all(flags[cell] for cell in answered)
        assert planet.summary().items() >= {"revealed": 109, "exploded": 1, "flagged": flags.sum()}.items()
        after = planet.tile("close/51/18.bin")
        assert (after.content, after.headers["etag"]) == (before.content, before.headers["etag"])
        for level in (1, 4, 7):
            assert overview_colour(planet, level, *crater) == palette.CRATER
            assert overview_colour(planet, level, AUSTRALIA[0] - 500, AUSTRALIA[1]) == palette.FLAG
        assert planet.move("reveal", *crater, id="blast") == "exploded"
        assert planet.move("reveal", *crater) == "nothing"


def test_a_planet_opens_on_the_mask_it_was_made_on(tmp_path):
    with Server(tmp_path / "data", "--land", write_mask(tmp_path / "small", 512)) as server:
        old = server.planet(seed=7, density=0.16)
        old.move("reveal", 100, 100)
        summary, cells = old.settled(), old.cells(0, 0, 512, 256)
        server.stop()
        shutil.rmtree(tmp_path / "small")
        server.arguments = ()
        server.start()
        new = server.planet(seed=7, density=0.16)
        assert (summary["width"], new.summary()["width"]) == (512, 25088)
        assert old.summary() == summary
        assert np.array_equal(old.cells(0, 0, 512, 256), cells)
        for planet, code in [(new, codes.WATER), (old, codes.HIDDEN)]:
            assert (decode_close(planet.tile("close/1/0.bin").content)[1] == code).all()
        assert old.move("flag", 400, 100) == "flagged"
        assert_refused(old.send("flag", 512, 100), 400)


@needs_prlimit
def test_a_full_disk_refuses_changes_and_damages_nothing(tmp_path):
    with Server(tmp_path) as server:
        planet = server.planet(seed=7, density=0.16)
        planet.move("flag", *AUSTRALIA, id="saved")
        summary, player = planet.summary(), planet.me()
        with live(planet.client, planet.id) as owner:
            with full_disk(server):
                assert_refused(planet.send("reveal", SAHARA[0] + 99, SAHARA[1], id="again"), 503)
                for op in ("defuse", "drop"):
                    assert_refused(planet.send(op, *SAHARA), 503)
                assert planet.me() == player
                assert_refused(planet.client.post("/api/players"), 503)
                assert_refused(planet.client.post("/api/worlds"), 503)
                owner.send("move", op="flag", x=SAHARA[0], y=SAHARA[1])
                assert owner.receive().items() >= {"type": "error", "status": 503}.items()
                assert planet.move("flag", *AUSTRALIA, id="saved") == "flagged"
                reader = Planet(server.client(), planet.id)
                assert reader.summary() == summary
                assert (reader.cells(SAHARA[0], SAHARA[1], 200, 1) == codes.HIDDEN).all()
                assert overview_colour(reader, 1, *SAHARA) == palette.DESERT
            assert owner.move("reveal", *SAHARA, id="again")["result"] == "revealed"
        assert planet.summary().items() >= {"revealed": 109, "mines": 16_526_630, "flagged": 1}.items()
        assert planet.me().items() >= {"kits": 3, "ready_at": {}}.items()
        assert server.planet().move("flag", *SAHARA) == "flagged"
        assert query(tmp_path, "PRAGMA integrity_check") == [("ok",)]


@needs_prlimit
def test_a_flood_waits_out_a_full_disk(tmp_path):
    with Server(tmp_path / "data", "--land", write_mask(tmp_path / "land", 512)) as server:
        planet = server.planet(density=0)
        planet.move("reveal", 100, 100)
        with full_disk(server):
            wait_until(lambda: "try again" in server.errors())
            paused = planet.summary()
            wait_until(lambda: server.errors().count("try again") >= 2)
            assert paused["flooding"]
            assert planet.summary() == paused
            assert (
                np.isin(planet.cells(0, 0, 512, 256), (0, codes.CHEST)).sum()
                == paused["revealed"]
                == saved_revealed(server)
            )
        assert planet.settled()["revealed"] == 512 * 256
        assert query(server.data_dir, "PRAGMA integrity_check") == [("ok",)]
