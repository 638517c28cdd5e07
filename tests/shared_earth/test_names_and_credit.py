"""Who is shown for what, on a served shared Earth, through renames and restarts."""

import re

from harness.answers import assert_refused
from harness.commands import failure_of, output_of
from harness.homeland import ROCKS, Digger, Ground, homeland_server
from harness.live import live
from harness.saves import query


def rename(digger, name):
    return digger.client.patch("/api/players/me", json={"name": name})


def test_activity_outlasts_a_rename_and_a_restart_and_a_leader_outlasts_later_xp(tmp_path):
    ground = Ground()
    rock = ground.safe_rocks()[0]
    with homeland_server(tmp_path) as server:
        ada, bob = Digger(server, "Ada"), Digger(server, "Bob")
        ada.move("reveal", *ground.take("zero"))
        ada.move("reveal", *ROCKS[rock])
        bob.move("flag", *ground.take("mine"))
        rename(ada, "Bob").raise_for_status()
        # As if he had since earned more there.
        query(
            server.data_dir,
            "UPDATE scores SET country = ?, xp = 999 WHERE player_id = ? AND country = 1",
            int(rock[1:]),
            bob.player_id,
        )
        for _ in range(2):
            activity = ada.get("activity")
            places = [(place["player_id"], place["name"]) for place in activity["places"]]
            assert places == [(bob.player_id, "Bob"), (ada.player_id, "Bob")]
            assert [(row["id"], row["leader_id"], row["leader"]) for row in activity["cleared"]] == [
                (rock, ada.player_id, "Bob")
            ]
            server.kill()
            server.start()


def test_a_player_has_a_rank_on_each_leaderboard_where_they_have_xp(tmp_path):
    ground = Ground()
    with homeland_server(tmp_path) as server:
        ada, bob, idle = (Digger(server) for _ in range(3))
        for digger, country in [(ada, 1), (ada, 1), (bob, 2)]:
            digger.move("flag", *ground.take("mine", country))
        assert bob.get("rank") == bob.get("rank", period="today") == {"rank": 2, "xp": bob.me()["xp"], "players": 2}
        assert bob.get("rank", country="C2") == {"rank": 1, "xp": bob.me()["xp"], "players": 1}
        assert idle.get("rank") == {"rank": None, "xp": 0, "players": 2}
        assert_refused(server.client().get("/api/worlds/earth/rank"), 401)
        assert_refused(ada.client.get("/api/worlds/earth/rank?period=week"), 400)


def test_viewers_hear_of_a_ban_once_and_only_when_the_lists_have_lost_the_player(tmp_path):
    with homeland_server(tmp_path) as server:
        rude, ada = Digger(server, "Rude"), Digger(server, "Ada")
        rude.move("flag", *Ground().take("mine"))
        with live(ada.client, "earth") as socket:
            assert socket.hello["name"] == "Ada"
            output_of("ban", rude.player_id, "--data-dir", server.data_dir)
            while "names_changed" not in socket.next_of("tick"):
                pass
            assert ada.get("leaderboard") == ada.get("activity")["places"] == []
            ada.move("flag", *Ground().take("mine", 2))
            assert "names_changed" not in socket.next_of("tick")


def test_asking_what_a_code_would_do_leaves_it_unused_and_only_a_wrong_one_counts_as_a_try(tmp_path):
    limits = "--limit", "players_burst=3", "--limit", "players_an_hour=1"
    with homeland_server(tmp_path, *limits, limited=True) as server:
        ada, browser = Digger(server, "Ada"), server.client()
        code = ada.client.post("/api/players/me/transfer").json()["code"]
        for _ in range(3):
            handover = browser.post("/page/handover", json={"code": code}).json()
            assert (handover["arriving"]["player"]["name"], handover["leaving"]) == ("Ada", None)
        assert_refused(browser.post("/page/handover", json={"code": code}, headers={"Origin": "null"}), 403)
        for status in (401, 401, 429):
            assert_refused(browser.post("/page/handover", json={"code": "wrong"}), status)


def test_a_name_that_the_operator_chose_stays_until_it_is_unlocked(homeland):
    digger, folder = Digger(homeland, "Rude"), ("--data-dir", homeland.data_dir)
    output_of("rename", digger.player_id, "Polite", *folder)
    assert_refused(rename(digger, "Rude"), 403)
    assert digger.client.get("/api/players/me").json()["name"] == "Polite"
    assert "--unlock" in failure_of("rename", digger.player_id, *folder)
    assert "Polite" in output_of("rename", digger.player_id, "--unlock", *folder)
    assert rename(digger, "Kind").json()["name"] == "Kind"


def test_the_operator_can_tell_namesakes_apart_and_find_one_by_id(homeland, ground):
    first, second = Digger(homeland, "Twin"), Digger(homeland, "Twin")
    first.move("flag", *ground.take("mine"))
    second.client.post("/api/worlds", json={}).raise_for_status()
    newer, older = output_of("players", "Twin", "--data-dir", homeland.data_dir).splitlines()
    assert re.fullmatch(rf"{newer[:16]}  active  made [-\d]+ [:\d]+ UTC +0 XP  planets: 1 +Twin", newer)
    assert re.fullmatch(rf"{first.player_id} .* {first.me()['xp']} XP  planets: 0 +Twin", older)
    assert output_of("players", second.player_id, "--data-dir", homeland.data_dir) == f"{newer}\n"


def test_the_seasons_are_listed_without_loading_one_and_when_it_is_damaged(tmp_path):
    with homeland_server(tmp_path) as server:
        client = server.client()
        assert [row["id"] for row in client.get("/api/seasons").json()] == ["earth-1"]
        assert server.metric("open_worlds") == 0
        query(server.data_dir, "INSERT INTO chunks VALUES ('earth-1', 0, 0, 1, x'00')")
        assert_refused(client.get("/api/worlds/earth"), 503)
        assert [row["id"] for row in client.get("/api/seasons").json()] == ["earth-1"]
