"""Racing, leaders, activity and marks, on a served shared Earth."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness.answers import assert_refused
from harness.homeland import FLAG_XP, ROCKS, SEA, Digger, Ground, homeland_server
from harness.live import live
from harness.saves import query
from harness.server import wait_until


def landed(server, ground, name="Ada"):
    digger = Digger(server, name)
    assert digger.move("reveal", *ground.take("zero")) == "revealed"
    return digger


def board_of(digger, **query):
    return [(row["name"], row["xp"]) for row in digger.get("leaderboard", **query)]


def test_a_newcomer_has_full_health_and_no_kit_and_lands_beside_the_mine_they_dig(homeland, ground):
    digger, (x, y) = Digger(homeland), ground.take("mine")
    assert digger.me().items() >= {"hp": 3, "xp": 0, "kits": 0, "landed": False}.items()
    answer = digger.send("reveal", x, y).json()
    assert (answer["result"], answer["player"]["hp"], answer["player"]["landed"]) == ("revealed", 3, True)
    assert ground.kinds["zero"][answer["cell"][1], answer["cell"][0]]
    assert_refused(digger.send("defuse", x, y), 409)


@pytest.mark.parametrize(
    ("op", "kind", "result"),
    [
        ("flag", "mine", "flagged"),
        ("reveal", "number", "revealed"),
        ("reveal", "mine", "exploded"),
        ("flag", "number", "wrong_flag"),
    ],
)
def test_racing_moves_on_one_cell_have_one_winner_and_the_losers_pay_nothing(homeland, ground, op, kind, result):
    racers, cell = [landed(homeland, ground) for _ in range(6)], ground.take(kind)
    before = [racer.me() for racer in racers]
    with ThreadPoolExecutor(len(racers)) as threads:
        results = list(threads.map(lambda racer: racer.move(op, *cell), racers))
    assert sorted(results) == sorted([result] + ["nothing"] * 5)
    assert [racer.me() != was for racer, was in zip(racers, before, strict=True)] == [
        each == result for each in results
    ]


def test_leaders_are_ranked_by_season_day_and_country(tmp_path):
    ground = Ground()
    with homeland_server(tmp_path) as server:
        ada, bob, _idle = Digger(server, "Ada"), Digger(server, "Bob"), Digger(server, "Idle")
        for digger, country, flags in [(ada, 1, 5), (bob, 1, 1), (ada, 2, 1), (bob, 2, 2)]:
            for _ in range(flags):
                digger.move("flag", *ground.take("mine", country))
        query(server.data_dir, "UPDATE scores SET day = day - 1")
        bob.move("flag", *ground.take("mine", 2))
        assert ada.get("leaderboard")[0] == {"id": ada.player_id, "name": "Ada", "xp": ada.me()["xp"]}
        assert board_of(ada, period="season") == [("Ada", 6 * FLAG_XP), ("Bob", 4 * FLAG_XP)]
        assert board_of(ada, country="C2") == [("Bob", 3 * FLAG_XP), ("Ada", FLAG_XP)]
        assert board_of(ada, period="today") == board_of(ada, period="today", country="C2") == [("Bob", FLAG_XP)]
        assert board_of(ada, period="today", country="C1") == board_of(ada, country="C3") == []


@pytest.mark.parametrize(
    ("parameters", "status"),
    [("period=week", 400), ("period=today&period=today", 400), ("country=C1&country=C2", 400), ("country=ATL", 404)],
)
def test_a_leaderboard_needs_one_known_period_and_country(homeland, parameters, status):
    assert_refused(homeland.client().get(f"/api/worlds/earth/leaderboard?{parameters}"), status)


def test_a_seeded_planet_ranks_nowhere(homeland):
    planet = homeland.planet(seed=7)
    assert planet.send("reveal", 100, 100).json()["player"]["xp"] > 0
    for route in ("leaderboard", "activity"):
        assert_refused(planet.client.get(f"{planet.path}/{route}"), 404)
    player_id = planet.client.get("/api/players/me").json()["id"]
    assert query(homeland.data_dir, "SELECT * FROM scores WHERE player_id = ?", player_id) == []


def test_activity_has_the_latest_move_of_each_chunk_and_the_cleared_countries_newest_first(homeland, ground):
    ada, bob, start = landed(homeland, ground, "Ada"), landed(homeland, ground, "Bob"), time.time()
    (first, second), mine = ground.safe_rocks()[:2], ground.take("mine")
    ada.move("reveal", *ROCKS[first])
    bob.move("reveal", *ROCKS[second])
    ada.move("flag", *mine)
    assert bob.move("flag", *SEA) == "nothing"
    activity = ada.get("activity")
    places, cleared = activity["places"], activity["cleared"][:2]
    assert [(place["name"], tuple(place["cell"])) for place in places[:2]] == [("Ada", mine), ("Bob", ROCKS[second])]
    assert list(ROCKS[first]) not in [place["cell"] for place in places]
    assert [(row["id"], row["leader"]) for row in cleared] == [(second, "Bob"), (first, "Ada")]
    assert start <= cleared[1]["cleared_at"] <= cleared[0]["cleared_at"] <= places[0]["played_at"] <= time.time()


def test_online_counts_players_and_neither_their_sockets_nor_watchers(homeland):
    ada, bob = Digger(homeland), Digger(homeland)
    wait_until(lambda: ada.get("activity")["online"] == 0)

    def hear_online(count):
        while watcher.next_of("tick")["online"] != count:
            pass
        assert ada.get("activity")["online"] == count

    with live(homeland.client(), "earth") as watcher, live(ada.client, "earth"), live(ada.client, "earth") as tab:
        assert (watcher.hello["online"], tab.hello["online"], tab.hello["player_id"]) == (0, 1, ada.player_id)
        with live(bob.client, "earth"):
            hear_online(2)
        hear_online(1)


def test_cursors_digs_and_blasts_reach_those_who_watch_their_chunk_with_the_name(homeland, ground):
    name = "<img src=x onerror=a()>"
    digger = landed(homeland, ground, name)
    with live(homeland.client(), "earth") as near, live(homeland.client(), "earth") as far:
        near.watch([[0, 0], [0, 1]])
        far.watch([[3, 1]])
        with live(digger.client, "earth") as player:
            player.send("cursor", x=5, y=300)
            assert near.next_of("crowd")["marks"] == [[digger.player_id, name, 5, 300, "cursor"]]
            for op, result in [("flag", "flagged"), ("reveal", "exploded")]:
                cell = ground.take("mine")
                digger.move(op, *cell)
                assert near.next_of("crowd")["marks"] == [[digger.player_id, name, *cell, result]]
            player.send("cursor", x=SEA[0], y=SEA[1])
            assert far.next_of("crowd")["marks"] == [[digger.player_id, name, *SEA, "cursor"]]


def test_a_watcher_with_no_player_has_no_cursor(homeland):
    with live(homeland.client(), "earth") as watcher:
        watcher.send("cursor", x=5, y=5)
        assert watcher.next_of("error")["status"] == 401
