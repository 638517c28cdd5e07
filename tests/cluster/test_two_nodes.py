"""Any node takes any request."""

import itertools
from contextlib import ExitStack, suppress

import numpy as np
import pytest
from websockets.exceptions import ConnectionClosed

from harness.answers import assert_refused
from harness.cluster import frozen, homeland_cluster, landed, through
from harness.commands import failure_of, output_of
from harness.friends import host, invite, join, stranger
from harness.homeland import FLAG_XP, WHOLE, Digger, Ground
from harness.live import apply_patch, decode_close, live
from harness.server import Planet, wait_until
from terrasweep import codes

MOVES_BURST, PLANETS = 100, 3


@pytest.fixture(scope="module")
def cluster(postgres, nats, tmp_path_factory):
    limits = ["--limit", "moves_a_second=1", "--limit", f"planets_a_player={PLANETS}"]
    with homeland_cluster(postgres, nats, tmp_path_factory.mktemp("cluster"), *limits, has_districts=True) as running:
        yield running


@pytest.fixture(scope="module")
def ground():
    return Ground()


def test_a_read_on_one_node_sees_the_move_that_the_other_has_just_answered(cluster, ground):
    digger = landed(cluster.nodes[0], ground)
    ways = [through(node, digger) for node in cluster.nodes]
    for mover, reader in itertools.islice(itertools.cycle([ways, ways[::-1]]), 30):
        cell, xp = ground.take("mine"), reader.me()["xp"]
        assert mover.move("flag", *cell) == "flagged"
        assert (reader.cells(*cell, 1, 1).item(), reader.me()["xp"]) == (codes.FLAGGED, xp + FLAG_XP)
    assert ways[0].summary() == ways[1].summary()
    assert not cluster.nodes[0].data_dir.exists()


def test_a_move_sent_to_both_nodes_is_played_once_and_a_refusal_is_the_same_on_both(cluster):
    planet = cluster.nodes[0].planet(seed=7)
    ways = [through(node, planet) for node in cluster.nodes]
    assert [way.move("flag", 5, 5, id="twice") for way in ways] == ["flagged"] * 2
    ways[1].move("drop", 50, 50)
    refusals = [way.send("drop", 99, 99) for way in ways]
    assert [(each.status_code, "Retry-After" in each.headers) for each in refusals] == [(409, True)] * 2
    for node in cluster.nodes:
        assert_refused(Planet(node.player(), planet.id).send("flag", 5, 5), 403)
        assert_refused(node.client().get("/api/worlds/a%00b"), 404)


def test_worlds_spread_over_the_nodes(cluster):
    for node in cluster.nodes:
        forwarded = node.metric("forwarded_moves_total")
        node.planet().move("flag", 5, 5)
        assert node.metric("owned_worlds") >= 1
        assert node.metric("forwarded_moves_total") == forwarded


def test_a_flood_too_large_for_one_message_reaches_the_other_nodes_sockets_and_tiles(cluster):
    first, second = cluster.nodes
    planet = first.planet(seed=7, density=0.01)
    there, gaps = through(second, planet), second.metric("healed_gaps_total")
    _, picture = decode_close(there.tile("close/1/1.bin").content)
    with live(there.client, planet.id) as socket:
        socket.watch([[1, 1]])
        planet.move("reveal", 250, 250)
        while (message := socket.next_of("patch", "tick"))["type"] == "patch" or message["world"]["flooding"]:
            if message["type"] == "patch":
                apply_patch(picture, message)
    assert second.metric("healed_gaps_total") == gaps
    assert np.array_equal(picture, planet.cells(256, 256, 256, 256))
    assert np.array_equal(there.cells(*WHOLE), planet.cells(*WHOLE))
    assert there.summary()["revealed"] > 250_000
    for path in ("close/1/1.bin", "mid/0/0.png", "overview/2/0/0.png"):
        assert there.tile(path, headers={"If-None-Match": planet.tile(path).headers["ETag"]}).status_code == 304


def test_presence_cursors_activity_and_leaders_hold_across_nodes(cluster, ground):
    ada, bob = landed(cluster.nodes[0], ground, "Ada Apart"), landed(cluster.nodes[1], ground, "Bob Apart")
    with ExitStack() as sockets:
        hers, _, his = (
            sockets.enter_context(live(way.client, "earth")) for way in (ada, through(cluster.nodes[1], ada), bob)
        )
        wait_until(lambda: ada.get("activity")["online"] == bob.get("activity")["online"] == 2)
        for watcher, pointer, who in ((hers, his, bob), (his, hers, ada)):
            watcher.watch([[0, 0]])
            pointer.send("cursor", x=7, y=8)
            while [who.player_id, who.name, 7, 8, "cursor"] not in watcher.next_of("crowd")["marks"]:
                pass
    wait_until(lambda: ada.get("activity")["online"] == bob.get("activity")["online"] == 0)
    for way in (ada, bob):
        assert {place["name"] for place in way.get("activity")["places"]} >= {ada.name, bob.name}
        assert {leader["name"] for leader in way.get("leaderboard")} >= {ada.name, bob.name}


def test_a_district_is_taken_for_a_team_through_either_node(cluster, ground):
    ada, bob = landed(cluster.nodes[0], ground), landed(cluster.nodes[1], ground, "Bob")
    team, (*most, last) = bob.found("Foxes"), ground.safe_cells_of_islets()
    ada.client.post(f"/api/teams/{team['id']}/join", json={"code": team["code"]}).raise_for_status()
    ada.reveal_all(most)
    bob.move("reveal", *last)
    output_of("rename-team", team["id"], "Owls", "--database-url", cluster.database_url)
    for digger in (ada, bob):
        assert digger.get("districts/at", x=last[0], y=last[1])["holder"] == {"name": "Ada", "team": "Owls"}
        assert [(each["name"], each["members"]) for each in digger.get("teams")] == [("Owls", 2)]


def test_friends_meet_across_nodes_and_a_removal_on_one_holds_on_the_other_at_once(cluster):
    first, second = cluster.nodes
    ada = host(first)
    bob, carol = (stranger(second, ada, name) for name in ("Bob", "Carol"))
    with live(ada.client, ada.id) as hers:
        hers.move("flag", 1, 1)
        for guest in (bob, carol):
            join(guest, invite(ada))
        while not hers.next_of("tick").get("names_changed"):
            pass
        with live(bob.client, ada.id) as his, live(carol.client, ada.id) as carols:
            for watcher, pointer, who in ((hers, his, bob), (his, hers, ada)):
                pointer.send("cursor", x=7, y=8)
                while [who.player_id, who.name, 7, 8, "cursor"] not in watcher.next_of("crowd")["marks"]:
                    pass
            assert his.move("flag", 2, 2)["result"] == "flagged"
            wait_until(lambda: all(each["is_online"] for each in ada.get("people")["people"]))
            with frozen(cluster.nats):  # So that no word of it gets to the other node.
                ada.client.delete(f"{ada.path}/people/{bob.player_id}").raise_for_status()
                with suppress(ConnectionClosed):
                    assert his.move("flag", 3, 3)["status"] == 403
            ada.client.delete(f"{ada.path}/people/{carol.player_id}").raise_for_status()
            with pytest.raises(ConnectionClosed):
                carols.next_of("never")
    assert_refused(bob.send("flag", 3, 3), 403)
    assert ada.summary()["flagged"] == 2


def test_a_players_limits_hold_across_nodes(cluster):
    planet = cluster.nodes[0].planet()
    ways = itertools.cycle([through(node, planet) for node in cluster.nodes])
    made = [next(ways).client.post("/api/worlds").status_code for _ in range(PLANETS)]
    assert made == [201] * (PLANETS - 1) + [429]
    # Each node alone would allow all of these.
    assert any(next(ways).send("flag", 5, 5).status_code == 429 for _ in range(2 * MOVES_BURST - 2))


def test_a_classic_game_is_played_on_each_node_in_turn(cluster):
    digger = Digger(cluster.nodes[0])
    ways = itertools.cycle([through(node, digger).client for node in cluster.nodes])
    game = next(ways).post("/api/games", json={"width": 9, "height": 9, "mines": 10}).json()
    for y, x in np.ndindex(9, 9):
        if game["status"] in ("ready", "playing") and game["cells"][y][x] == codes.HIDDEN:
            game = next(ways).post(f"/api/games/{game['id']}/moves", json={"op": "reveal", "x": x, "y": y}).json()
    assert len(game["mine_cells"]) == 10
    assert [next(ways).get(f"/api/games/{game['id']}").json() for _ in range(2)] == [game] * 2


def test_the_operators_commands_reach_every_node(cluster, ground, tmp_path):
    digger, url = landed(cluster.nodes[0], ground, "Eve"), ("--database-url", cluster.database_url)
    ways = [through(node, digger) for node in cluster.nodes]
    with ExitStack() as stack:
        sockets = [stack.enter_context(live(way.client, "earth")) for way in ways]
        output_of("rename", digger.player_id, "Evelyn", *url)
        for socket in sockets:
            assert socket.next_of("renamed")["name"] == "Evelyn"
            while "names_changed" not in socket.next_of("tick"):
                pass
    found, state, *_, name = output_of("players", "evel", *url).split()
    assert (found, state, name) == (digger.player_id, "active", "Evelyn")
    with ExitStack() as stack:
        sockets = [stack.enter_context(live(way.client, "earth")) for way in ways]
        output_of("ban", digger.player_id, *url)
        for socket, way in zip(sockets, ways, strict=True):
            with pytest.raises(ConnectionClosed):
                socket.next_of()
            assert_refused(way.send("flag", 5, 5), 403)
    land = cluster.nodes[0].arguments[4:6]
    assert "1,024×512" in output_of("export", "--world", "earth", "--out", tmp_path / "earth.tif", *land, *url)
    assert "pg_dump" in failure_of("backup", tmp_path / "backup", *url)


@pytest.mark.parametrize("service", ["postgres", "nats"])
def test_while_a_service_is_away_moves_get_503_and_health_says_so_and_all_recovers(cluster, service):
    planet, program = cluster.nodes[0].planet(), getattr(cluster, service)
    ways = [through(node, planet) for node in cluster.nodes]
    assert [way.move("flag", 1, 1) for way in ways] == ["flagged", "unflagged"]
    with ExitStack() as stack:
        for way in ways:  # A slow stop could outlast a world that nobody watches.
            stack.enter_context(live(way.client, planet.id))
        program.stop()
        stack.callback(program.start)
        wait_until(lambda: all(way.client.get("/healthz").status_code == 503 for way in ways))
        wait_until(lambda: service == "postgres" or not cluster.nodes[0].metric("owned_worlds"))
        for way in ways:
            refusal = way.send("flag", 2, 2, id="later")
            assert_refused(refusal, 503)
            assert refusal.headers["Retry-After"] == "2"
            assert "127.0.0.1" not in refusal.text
            assert way.summary()["flagged"] == 0
    wait_until(lambda: all(way.client.get("/healthz").status_code == 200 for way in ways))
    for way in ways:
        assert wait_until(lambda way=way: way.send("flag", 2, 2, id="later").json().get("result")) == "flagged"
    assert all(program._password not in node.errors() + node.greeting for node in cluster.nodes)


def test_a_new_season_is_one_season_on_both_nodes(cluster):
    output_of("new-season", "--database-url", cluster.database_url, *cluster.nodes[0].arguments[4:6])
    earths = [Planet(node.client(), "earth") for node in cluster.nodes]
    wait_until(lambda: [earth.summary()["season"] for earth in earths] == [2, 2])
    assert [season["season"] for season in earths[0].client.get("/api/seasons").json()] == [2, 1]
