import json
import sys
import time

import numpy as np
import pytest
from websockets.exceptions import ConnectionClosedError, InvalidStatus

from harness.answers import assert_sentence
from harness.live import apply_patch, decode_close, live
from harness.server import SAHARA, Server
from terrasweep import codes

X, Y = SAHARA[0] // 256, SAHARA[1] // 256


def test_the_owner_is_greeted_and_hears_the_tick_then_of_themselves_then_the_answer(server):
    planet, before = server.planet(seed=7, density=0.16), time.time()
    with live(planet.client, planet.id) as owner:
        assert before <= owner.hello.pop("now") <= time.time()
        assert owner.hello.pop("player_id") == planet.client.get("/api/players/me").json()["id"]
        greeting = {"type": "hello", "world": planet.summary(), "can_play": True, "player": planet.me(), "online": 1}
        assert owner.hello == greeting
        owner.send("move", op="reveal", x=SAHARA[0], y=SAHARA[1], id="a")
        tick = owner.receive()
        dug = [row for row in planet.countries().values() if row["revealed"]]
        news = {"changed": [[X, Y]], "level": 0, "countries": dug, "online": 1}
        assert tick == {"type": "tick", "world": planet.summary(), **news}
        assert [(row["id"], row["revealed"]) for row in dug] == [("DZA", 109)]
        assert owner.receive() == {"type": "answer", "id": "a", "result": "revealed", "player": planet.me()}
    assert planet.summary()["revealed"] == 109


def test_anyone_can_watch_and_only_the_owner_can_play(server):
    planet = server.planet()
    for flags, (client, status) in enumerate([(server.client(), 401), (server.player(), 403)], 1):
        with live(client, planet.id) as watcher:
            assert (watcher.hello["can_play"], watcher.hello["player"]) == (False, None)
            refusal = watcher.move("flag", *SAHARA, id="a")
            assert (refusal["type"], refusal["id"], refusal["status"]) == ("error", "a", status)
            planet.move("flag", SAHARA[0] + flags, SAHARA[1])
            assert watcher.receive()["world"]["flagged"] == flags


def test_each_of_a_players_sockets_hears_of_them_and_no_watcher_does(server):
    planet = server.planet()
    with live(planet.client, planet.id) as other_tab, live(server.player(), planet.id) as watcher:
        planet.move("defuse", 21900, 8000)
        assert other_tab.next_of("player")["player"]["kits"] == 2
        assert watcher.receive()["type"] == "tick"
        watcher.send("no such type")
        assert watcher.next_of("player", "error")["type"] == "error"


def test_moves_sent_without_waiting_keep_their_order(server):
    planet = server.planet()
    with live(planet.client, planet.id) as owner:
        for number in range(40):
            owner.send("move", op="flag", x=SAHARA[0], y=SAHARA[1], id=str(number))
        answers = [owner.next_of("answer") for _ in range(40)]
    assert [answer["id"] for answer in answers] == [str(number) for number in range(40)]
    assert [answer["result"] for answer in answers] == ["flagged", "unflagged"] * 20


def test_a_move_id_holds_between_the_socket_and_http(server):
    planet = server.planet()
    with live(planet.client, planet.id) as owner:
        assert owner.move("flag", *SAHARA, id="a")["result"] == "flagged"
    assert planet.move("flag", *SAHARA, id="a") == "flagged"


def test_patches_come_only_for_the_chunks_watched_now(server):
    planet = server.planet()
    with live(server.client(), planet.id) as watcher:
        watcher.watch([[X, Y]])
        planet.move("flag", *SAHARA)
        assert [watcher.receive()["type"] for _ in range(2)] == ["patch", "tick"]
        watcher.watch([[X + 1, Y]])
        planet.move("flag", *SAHARA)
        assert watcher.receive()["type"] == "tick"


def test_a_watcher_who_patches_close_tiles_ends_with_the_cells(server):
    planet = server.planet(seed=7, density=0.05)
    in_madagascar = (15800, 7600)
    left, top = in_madagascar[0] // 256 - 2, in_madagascar[1] // 256 - 2
    chunks = [(left + x, top + y) for x in range(4) for y in range(4)]
    planet.move("flag", in_madagascar[0] + 9, in_madagascar[1])
    with live(server.client(), planet.id) as watcher:
        watcher.watch(chunks)
        tiles = {(x, y): decode_close(planet.tile(f"close/{x}/{y}.bin").content) for x, y in chunks}
        planet.move("reveal", *in_madagascar)
        patches = 0
        while (message := watcher.next_of("patch", "tick"))["type"] == "patch" or message["world"]["flooding"]:
            if message["type"] == "patch":
                version, cells = tiles[message["chunk"]]
                assert message["previous"] == version
                apply_patch(cells, message)
                tiles[message["chunk"]] = message["version"], cells
                patches += 1
    assert patches > len(chunks)
    patched = np.block([[tiles[left + x, top + y][1] for x in range(4)] for y in range(4)])
    assert (patched <= codes.MAX_NUMBER).sum() > 100_000
    assert np.array_equal(patched, planet.cells(left * 256, top * 256, 1024, 1024))


def test_a_viewer_past_its_outbox_is_told_to_come_back_and_the_others_go_on(tmp_path):
    shrink = "from terrasweep import cli; from terrasweep.runtime import viewer; viewer.OUTBOX_BYTES = 9000"
    with Server(tmp_path, command=(sys.executable, "-c", f"{shrink}; cli.main()")) as server:
        planet = server.planet(density=0)
        with live(server.client(), planet.id) as swamped, live(planet.client, planet.id) as owner:
            swamped.watch([[X + x, Y + y] for x in range(-4, 4) for y in range(-4, 4)])
            owner.move("reveal", *SAHARA)
            with pytest.raises(ConnectionClosedError) as closed:
                swamped.next_of("the end")
            assert closed.value.rcvd.code == 1013
            assert owner.move("flag", 0, 0)["result"] == "nothing"


def test_a_message_over_4_kib_closes_the_socket_unplayed(server):
    planet = server.planet()
    move = json.dumps({"type": "move", "op": "flag", "x": SAHARA[0], "y": SAHARA[1]})
    with live(planet.client, planet.id) as owner:
        owner.socket.send(move.ljust(4096))
        assert owner.next_of("answer")["result"] == "flagged"
        owner.socket.send(move.ljust(4097))
        with pytest.raises(ConnectionClosedError) as closed:
            owner.receive()
    assert closed.value.rcvd.code == 1009
    assert planet.summary()["flagged"] == 1


def test_a_handshake_is_refused_as_a_request_would_be_and_logs_nothing(server):
    planet, browser = server.planet(), server.client()
    cookie = {"Cookie": browser.post("/api/players").headers["set-cookie"].partition(";")[0]}
    logged = server.errors()
    for world, headers, status in [
        ("unknown", {}, 404),
        ("no/such/route", {}, 404),
        (planet.id, {"Authorization": "Bearer nobody"}, 401),
        (planet.id, cookie | {"Origin": "http://elsewhere.example"}, 403),
    ]:
        with pytest.raises(InvalidStatus) as refused, live(browser, world, headers):
            pass
        assert refused.value.response.status_code == status
        assert_sentence(json.loads(refused.value.response.body)["error"])
    with live(browser, browser.post("/api/worlds").json()["id"], cookie | {"Origin": server.url}) as page:
        assert page.hello["can_play"]
    assert server.errors() == logged


def test_a_malformed_move_is_refused_under_its_own_id(server):
    planet = server.planet()
    with live(planet.client, planet.id) as owner:
        refusal = owner.move("dance", *SAHARA, id="a")
    assert (refusal["id"], refusal["status"]) == ("a", 400)
