import asyncio
from contextlib import closing

import numpy as np
import pytest
from websockets.exceptions import ConnectionClosed

from harness.answers import assert_refused
from harness.commands import failure_of, output_of
from harness.homeland import CONTINENT, FLAG_XP, KEY, WHOLE, Digger, Ground, homeland_server
from harness.live import live
from harness.saves import Saves, all_land, query, write_mask
from harness.server import Planet, wait_until
from terrasweep import codes
from terrasweep.client import Client
from terrasweep.storage.masks import Masks
from terrasweep.storage.sqlite import SqliteDatabase


def new_season(server):
    return output_of("new-season", "--data-dir", server.data_dir, *server.arguments)


def test_a_new_season_has_a_new_key_and_leaves_the_old_one_on_view(tmp_path):
    ground = Ground()
    with homeland_server(tmp_path) as server:
        digger = Digger(server)
        old = Planet(digger.client, "earth-1")
        digger.move("reveal", *ground.take("zero"))
        assert old.move("flag", *ground.take("mine")) == "flagged"
        digger.move("drop", 100, 100)
        summary, cells, me, tile = digger.summary(), digger.cells(*WHOLE), digger.me(), digger.tile("mid/0/0.png")
        with live(digger.client, "earth") as player:
            assert "earth-1" in new_season(server)
            with pytest.raises(ConnectionClosed) as closed:
                player.next_of("the end")
        assert closed.value.rcvd.code == 1013

        assert digger.summary().items() >= {"id": "earth", "season": 2, "revealed": 0, "flagged": 0}.items()
        assert digger.me().items() >= {"xp": 0, "landed": False}.items()
        assert (digger.get("leaderboard"), digger.get("activity")["places"]) == ([], [])
        assert digger.tile("mid/0/0.png", headers={"If-None-Match": tile.headers["etag"]}).status_code == 200
        (key,) = query(server.data_dir, "SELECT key FROM worlds WHERE season = 2")[0]
        assert (len(key), key != KEY) == (32, True)
        assert digger.send("flag", *Ground(key).take("mine")).json()["player"]["xp"] == FLAG_XP

        def assert_old_season_is_only_on_view():
            assert (old.summary(), old.me()) == (summary | {"id": "earth-1"}, me)
            assert np.array_equal(old.cells(*WHOLE), cells)
            assert [row["xp"] for row in digger.client.get(f"{old.path}/leaderboard").json()] == [me["xp"]]
            assert_refused(old.send("flag", *ground.take("mine")), 409)
            with live(digger.client, old.id) as visitor:
                assert (visitor.hello["can_play"], visitor.move("flag", 0, 0)["status"]) == (False, 409)
            seasons = digger.client.get("/api/seasons").json()
            listed = [(row["id"], row["ended_at"] is None, row["revealed"]) for row in seasons]
            assert listed == [("earth-2", True, 0), ("earth-1", False, summary["revealed"])]

        assert_old_season_is_only_on_view()
        server.kill()
        server.start()
        assert_old_season_is_only_on_view()


def test_a_live_client_follows_earth_into_the_next_season(tmp_path):
    async def story(server):
        async with Client(server.url) as nobody, (await nobody.new_player()).live() as earth:
            await earth.move("reveal", 100, 100)
            assert (await earth.view(*CONTINENT) != codes.HIDDEN).any()
            new_season(server)
            await asyncio.to_thread(wait_until, lambda: earth.world.season == 2)
            assert (await earth.view(*CONTINENT) == codes.HIDDEN).all()
            assert (await earth.move("reveal", 300, 300)).result == "revealed"
            assert np.array_equal(await earth.view(*CONTINENT), await nobody.cells(*CONTINENT))

    with homeland_server(tmp_path) as server:
        asyncio.run(story(server))


def test_each_mask_has_a_season_of_its_own_and_only_that_one_is_ended(tmp_path):
    def current_season(width):
        with closing(Saves(SqliteDatabase(tmp_path), Masks(all_land(width), None))) as saves:
            return saves.store.current_season()

    assert [current_season(width) for width in (512, 1024, 512)] == ["earth-1", "earth-2", "earth-1"]
    small = ("new-season", "--data-dir", tmp_path, "--land", write_mask(tmp_path / "land", 512))
    assert "No season is under way" in failure_of("new-season", "--data-dir", tmp_path)
    output_of(*small)
    assert "No season is under way" in failure_of(*small)
    assert [current_season(width) for width in (1024, 512)] == ["earth-2", "earth-3"]
    assert query(tmp_path, "SELECT count(DISTINCT key) FROM worlds") == [(3,)]
