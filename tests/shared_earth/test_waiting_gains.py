from harness.saves import query
from harness.server import Server, wait_until


def test_gains_that_a_stopped_server_left_reach_the_leaderboard_with_no_further_move(tmp_path):
    with Server(tmp_path) as server:
        client = server.client()
        player_id = client.post("/api/players").json()["id"]
        client.get("/api/worlds/earth").raise_for_status()
        server.kill()
        query(tmp_path, "INSERT INTO gains VALUES (?, 1, 'earth-1', 40, 0)", player_id)
        server.start()
        wait_until(lambda: client.get("/api/worlds/earth/leaderboard").json())
        [leader] = client.get("/api/worlds/earth/leaderboard").json()
        assert (leader["id"], leader["xp"]) == (player_id, 40)
