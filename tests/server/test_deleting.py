"""Deleting planets and players on a real server: by their owners, and by the operator beside it."""

import pytest
from websockets.exceptions import ConnectionClosed

from harness.answers import assert_refused
from harness.classic_games import BOARD, Ranked
from harness.cluster import homeland_cluster, through
from harness.commands import failure_of, output_of
from harness.homeland import ROCKS, WHOLE, Digger, Ground, homeland_server
from harness.live import live
from harness.saves import query
from harness.server import SAHARA, Planet, wait_until


def planet_of(digger):
    return Planet(digger.client, digger.client.post("/api/worlds", json={"seed": 7}).raise_for_status().json()["id"])


def assert_hung_up(socket):
    with pytest.raises(ConnectionClosed):
        socket.next_of("the end")


def test_only_its_owner_deletes_a_planet_and_then_it_is_gone_for_all(homeland):
    planet, stranger = homeland.planet(seed=7), homeland.player()
    planet.move("reveal", 100, 100)
    planet.tile("mid/0/0.png").raise_for_status()
    assert_refused(homeland.client().delete(planet.path), 401)
    for world_id, status in [(planet.id, 403), ("earth", 403), ("earth-1", 403), ("earth-9", 404), ("a%00b", 404)]:
        assert_refused(stranger.delete(f"/api/worlds/{world_id}"), status)
    with live(stranger, planet.id) as watcher:
        response = planet.client.delete(planet.path)
        assert (response.status_code, response.content) == (204, b"")
        assert_hung_up(watcher)
    for answer in (stranger.get(planet.path), planet.tile("mid/0/0.png"), planet.send("flag", 1, 1)):
        assert_refused(answer, 404)
    assert_refused(planet.client.delete(planet.path), 404)
    assert query(homeland.data_dir, "SELECT * FROM worlds WHERE id = ?", planet.id) == []


def test_a_planet_can_be_deleted_while_it_floods(server):
    planet = server.planet(seed=7, density=0.05)
    planet.move("reveal", *SAHARA)
    assert planet.summary()["flooding"]
    assert planet.client.delete(planet.path).status_code == 204
    assert query(server.data_dir, "SELECT * FROM journal WHERE world_id = ?", planet.id) == []
    assert "Traceback" not in server.errors()


def test_a_player_who_deletes_themselves_leaves_only_their_digging(tmp_path):
    ground = Ground()
    with homeland_server(tmp_path) as server:
        ada, bob = Digger(server, "Ada"), Digger(server, "Bob")
        ada.move("reveal", *ground.take("zero"))
        ada.move("reveal", *ROCKS[ground.safe_rocks()[0]])
        planet, game, cells = planet_of(ada), Ranked(server, ada.client), bob.cells(*WHOLE)
        game.win()
        with live(ada.client, "earth") as socket:
            assert ada.client.delete("/api/players/me").status_code == 204
            assert_hung_up(socket)
        assert_refused(ada.client.get("/api/players/me"), 401)
        for path in (planet.path, game.path):
            assert_refused(bob.client.get(path), 404)
        assert bob.client.get("/api/leaderboard", params=BOARD).json() == bob.get("leaderboard") == []
        activity = bob.get("activity")
        assert (activity["places"], [(row["leader"], row["leader_id"]) for row in activity["cleared"]]) == (
            [],
            [(None, None)],
        )
        assert (bob.cells(*WHOLE) == cells).all()
        assert query(server.data_dir, "SELECT name FROM players") == [("Bob",)]


def test_deleting_a_player_clears_their_cookie_and_nobody_elses(homeland):
    browser, other = homeland.client(), Digger(homeland)
    browser.post("/api/players", json={}).raise_for_status()
    assert_refused(browser.delete("/api/players/me", headers={"Origin": "https://other.example"}), 403)
    assert browser.delete("/api/players/me", headers={"Authorization": f"Bearer {other.token}"}).status_code == 204
    assert len(browser.cookies) == 1
    assert browser.delete("/api/players/me").status_code == 204
    assert len(browser.cookies) == 0


def test_a_server_finishes_a_deletion_that_was_cut_short(tmp_path):
    with homeland_server(tmp_path) as server:
        planet = server.planet(seed=7)
        planet.move("reveal", 100, 100)
        query(server.data_dir, "CREATE TRIGGER cut BEFORE DELETE ON worlds BEGIN SELECT RAISE(ABORT, 'cut'); END")
        assert planet.client.delete(planet.path).status_code == 204
        assert_refused(planet.client.get(planet.path), 404)
        server.kill()
        query(server.data_dir, "DROP TRIGGER cut")
        server.start()
        wait_until(lambda: query(server.data_dir, "SELECT id FROM worlds") == [("earth-1",)])


def test_prune_lists_and_then_deletes_beside_a_server_which_hears_of_it(tmp_path):
    with homeland_server(tmp_path) as server:
        ada, prune = Digger(server), ("prune", "--data-dir", server.data_dir)
        dug, undug = planet_of(ada), planet_of(ada)
        dug.move("reveal", 100, 100)
        assert output_of(*prune) == "Found planets: 0, games: 0, players: 0, in about 0.0 MB.\n"
        query(server.data_dir, "UPDATE worlds SET played_at = played_at - 91 * 86400")
        listed = output_of(*prune)
        assert (undug.id in listed, dug.id in listed, "Nothing was deleted" in listed) == (True, False, True)
        assert "planets: 0" in output_of(*prune, "--days", 92, "--dug", "--delete")
        with live(ada.client, undug.id) as socket:
            assert "Deleted planets: 1" in output_of(*prune, "--delete")
            assert_hung_up(socket)
        assert_refused(ada.client.get(undug.path), 404)
        assert dug.summary()["revealed"] > 0
        assert dug.id in output_of(*prune, "--dug", "--delete")
        assert ada.summary()["season"] == 1


def test_the_operator_deletes_one_planet_or_player(homeland):
    ada, folder = Digger(homeland), ("--data-dir", homeland.data_dir)
    first, second = planet_of(ada), planet_of(ada)
    output_of("delete-planet", first.id, *folder)
    wait_until(lambda: ada.client.get(first.path).status_code == 404)
    with live(ada.client, "earth") as socket:
        output_of("delete-player", ada.player_id, *folder)
        assert_hung_up(socket)
    assert_refused(homeland.client().get(second.path), 404)
    assert "No player has the id" in failure_of("delete-player", ada.player_id, *folder)
    assert "cannot be deleted" in failure_of("delete-planet", "earth-1", *folder)


def test_a_deletion_on_one_node_reaches_the_node_that_writes_the_planet(postgres, nats, tmp_path):
    with homeland_cluster(postgres, nats, tmp_path) as cluster:
        ada = Digger(cluster.nodes[0])
        planet = planet_of(ada)
        planet.move("reveal", 100, 100)
        with live(ada.client, planet.id) as at_home, live(ada.client, "earth") as on_earth:
            assert through(cluster.nodes[1], planet).client.delete("/api/players/me").status_code == 204
            assert_hung_up(at_home)
            assert_hung_up(on_earth)
        for node in cluster.nodes:
            assert_refused(node.client().get(planet.path), 404)
