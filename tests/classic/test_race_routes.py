"""The daily place and district races, on a real server."""

import numpy as np
import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from harness.answers import assert_refused
from harness.browser import share_of
from harness.classic_games import Ranked
from harness.previews import picture_of, tags_of
from harness.races import Racer, district_of
from terrasweep.codes import EXPLODED, WATER


def test_everyone_gets_one_try_at_the_same_open_board_and_a_blast_costs_20_s(server):
    ada, bob = Racer(server), Racer(server)
    cells = np.array(ada.game["cells"])
    assert (ada.game["cells"], ada.mines.tolist()) == (bob.game["cells"], bob.mines.tolist())
    assert (ada.game["status"], cells[tuple(ada.game["race"]["opening"][::-1])]) == ("playing", 0)
    assert 300 <= np.count_nonzero(cells != WATER) <= 800
    assert (ada.game["race"]["place"], "mine_cells" in ada.game) == (None, False)

    x, y = ada.hidden(mined=True)[0]
    before, blasted = ada.game["elapsed"], ada.move("reveal", x, y)
    assert (blasted["status"], blasted["cells"][y][x], blasted["race"]["blasts"]) == ("playing", EXPLODED, 1)
    assert (blasted["elapsed"] >= before + 20, "mine_cells" in blasted) == (True, False)
    assert Racer(server, client=ada.client).game["cells"] == blasted["cells"]

    ended = ada.finish().game
    played_ms = ada.client.get(f"/page/games/{ended['id']}/replay").json()["actions"][-1][3]
    assert (ended["status"], ended["scored"], ended["seconds"]) == ("won", True, (played_ms + 20_000) / 1000)
    assert Racer(server, client=ada.client).game == ended
    assert ada.result().items() >= {"seconds": ended["seconds"], "streak": 1, "place": ended["race"]["place"]}.items()
    assert ada.client.get("/api/daily").json().items() >= {"streak": 1, "game": ended["id"]}.items()
    size = {name: ended[name] for name in ("width", "height", "mines", "no_guess")}
    assert ada.client.get("/api/leaderboard", params=size).json() == []


def test_the_day_is_secret_from_all_whose_try_has_not_ended(server):
    done, playing = Racer(server).finish(), Racer(server)
    place = done.game["race"]["place"]
    secrets = [done.path, f"/page/games/{done.game['id']}/replay"]
    for client in (server.client(), server.player(), playing.client):
        for path in secrets:
            assert_refused(client.get(path), 403, "secret until")
        assert done.result(client).items() >= {"place": None, "leaders": None, "seconds": done.game["seconds"]}.items()
        assert client.get("/api/daily").json().keys() == {"day", "grade", "ends_in", "players", "streak", "game"}
    assert_refused(server.client().get(playing.path), 403)
    assert_refused(server.client().get(f"{playing.path}/result"), 409)
    for move in ({}, {"id": "a"}):
        assert_refused(playing.client.post(f"{done.path}/moves", json={"op": "flag", "x": 0, "y": 0, **move}), 403)
    address, token = f"ws://127.0.0.1:{server.port}{done.path}/live", playing.client.headers["authorization"]
    with pytest.raises(InvalidStatus, match="403"):
        connect(address, additional_headers={"Authorization": token}, proxy=None)

    # A preview is a stranger's, even if the player asks for it.
    riddle, name = picture_of(done.client, "/daily")[:480], done.result()["name"]
    for link in (f"/daily?challenge={done.game['id']}", f"/classic?replay={done.game['id']}"):
        tags = tags_of(done.client, link)
        minutes, seconds = tags["title"].removeprefix(f"{name} cleared the daily place in ").split(":")
        assert 60 * int(minutes) + float(seconds) == pytest.approx(done.game["seconds"], abs=0.1)
        assert place["name"] not in str(tags)
        assert np.array_equal(picture_of(done.client, link)[:480], riddle)

    playing.finish()
    assert [playing.client.get(path).status_code for path in secrets] == [200, 200]
    assert done.result(playing.client)["place"] == place


def test_a_district_has_a_new_board_each_time_a_top_ten_and_its_fastest_on_the_map(server):
    district, x, y = district_of(server, "Valletta")
    slow = Racer(server, district).finish(blasts=9)
    fast = Racer(server, district).finish(blasts=3)
    again = Racer(server, district, fast.client).finish(blasts=6)
    assert np.array_equal(*(np.array(each.game["cells"]) == WATER for each in (slow, fast)))
    assert len({each.mines.tobytes() for each in (slow, fast, again)}) == 3

    stranger = server.client()
    race = stranger.get(f"/api/races/{district}").json()
    assert [each["game"] for each in race["leaders"]] == [fast.game["id"], slow.game["id"]]
    assert (race["place"]["country"], round(race["place"]["lat"])) == ("Malta", 36)
    assert again.result(stranger)["place"] == race["place"]
    name, champions = fast.result()["name"], stranger.get(f"/page/champions/{x // 512}/{y // 512}").json()
    assert {
        "district": district,
        "heart": race["place"]["cell"],
        "name": name,
        "seconds": fast.game["seconds"],
    } in champions

    challenge, lobby = f"/race?challenge={fast.game['id']}", f"/race?district={district}"
    assert tags_of(stranger, challenge)["title"].startswith(f"{name} cleared {race['place']['name']}, Malta in ")
    assert share_of(picture_of(stranger, challenge), (243, 230, 190)) > 0.03, "its open cells"
    assert f"{name} holds the record" in tags_of(stranger, lobby)["description"]
    assert share_of(picture_of(stranger, lobby), (255, 255, 255)) > 0.005, "its outline"


def test_what_is_no_race_is_refused_in_words(server, homeland):
    client = server.player()
    for district in (0, -1, 10**18):
        assert_refused(client.post("/api/races", json={"district": district}), 404, "no district")
        assert_refused(client.get(f"/api/races/{district}"), 404, "no district")
    assert_refused(client.post("/api/races", json={"district": "1"}), 400)
    assert_refused(server.client().post("/api/daily"), 401)
    assert_refused(client.get(f"{Ranked(server).path}/result"), 404, "no race")
    for method in ("GET", "POST"):
        assert_refused(homeland.player().request(method, "/api/daily"), 404, "no districts")
