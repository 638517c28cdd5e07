"""Nothing that one client asks for may hold up the others."""

import asyncio
import stat
import threading
from contextlib import closing

import pytest
from websockets.exceptions import ConnectionClosed

from harness.live import live
from harness.server import SAHARA, Planet, Server
from terrasweep.client import ApiError, Client
from terrasweep.runtime.threads import MAKING
from terrasweep.storage.sqlite import FILE_NAME, SqliteDatabase


def test_a_queue_of_slow_jobs_leaves_the_threads_of_commits_free():
    async def story():
        release = threading.Event()
        jobs = [MAKING.run(release.wait, 60) for _ in range(64)]
        assert await asyncio.to_thread(release.is_set) is False
        assert not any(job.done() for job in jobs)
        release.set()
        await asyncio.gather(*jobs)

    asyncio.run(story())


def test_a_save_that_others_could_read_is_closed_to_them(tmp_path):
    SqliteDatabase(tmp_path).close()
    (tmp_path / FILE_NAME).chmod(0o644)
    with closing(SqliteDatabase(tmp_path)) as database, database.writing():
        assert {stat.S_IMODE(file.stat().st_mode) for file in tmp_path.glob(f"{FILE_NAME}*")} == {0o600}


def test_a_stream_of_pings_ends_the_socket(server):
    with live(server.client(), "earth") as watcher, pytest.raises(ConnectionClosed):  # noqa: PT012
        for _ in range(3000):
            watcher.socket.ping()
        watcher.receive()


def test_a_far_tile_of_the_shared_world_is_never_stale(server):
    earth = Planet(server.player(), "earth")
    tiles = [earth.tile("overview/4/3/1.png").content]
    for step in range(2):
        assert earth.move("drop" if step else "reveal", SAHARA[0] + 1500 * step, SAHARA[1]) == "revealed"
        tiles.append(earth.tile("overview/4/3/1.png").content)
    assert len(set(tiles)) == 3


def test_a_refused_watch_leaves_the_clients_socket_working(server):
    async def story():
        async with Client(server.url) as nobody, (await nobody.new_player()).live() as earth:
            for side, status in ((2500, 429), (9000, 400)):
                with pytest.raises(ApiError) as refusal:
                    await earth.view(0, 0, side, side)
                assert refusal.value.status == status
            assert (await earth.view(0, 5000, 2, 2) == 13).all()

    asyncio.run(story())


def test_an_address_has_one_allowance_over_all_its_players_and_for_loading_worlds(tmp_path):
    limits = ["traffic_a_second=1", "traffic_burst=3", "cells_a_second=1", "cells_burst=20"]
    with Server(tmp_path, *(f"--limit={limit}" for limit in limits)) as server:
        players = [Planet(server.player(), "earth") for _ in range(30)]
        assert {player.send("flag", 0, 0).status_code for player in players} == {200, 429}
        assert {players[0].client.get(f"/api/worlds/unknown-{n}").status_code for n in range(30)} == {404, 429}
