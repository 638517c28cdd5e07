"""No move overtakes an earlier one of its sender, and a repeat always gets its answer."""

import asyncio
import json
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import pytest
from websockets.sync.client import connect

from harness.answers import mines_near_sahara
from harness.live import Live, live, send_flag_and_reveal
from harness.saves import query
from harness.server import SAHARA, Server, wait_until
from terrasweep import codes
from terrasweep.client import Client
from terrasweep.storage.sqlite import FILE_NAME

UNSAVED = 'refusals_total{status="503"}'


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("order")) as server:
        yield server


@pytest.fixture(scope="module")
def strict(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("strict"), "--limit=moves_a_second=1", "--limit=moves_burst=2") as server:
        yield server


@pytest.fixture
def planet(server):
    planet = server.planet(seed=7, density=0.16)
    planet.move("reveal", *SAHARA)
    return planet


@pytest.fixture
def mine(earth):
    return mines_near_sahara(earth)[0]


@contextmanager
def refusing_flags(server):
    """Saving any flag fails, while the reveal behind it could be saved."""
    refuse = "BEGIN SELECT RAISE(ABORT, 'no'); END"
    query(server.data_dir, f"CREATE TRIGGER one BEFORE UPDATE ON worlds WHEN NEW.flagged > OLD.flagged {refuse}")
    query(server.data_dir, f"CREATE TRIGGER other BEFORE INSERT ON game_moves WHEN NEW.op = 'flag' {refuse}")
    try:
        yield
    finally:
        for trigger in ("one", "other"):
            query(server.data_dir, f"DROP TRIGGER {trigger}")


@pytest.mark.parametrize("ids", [("flag", "reveal"), (None, None)])
def test_a_move_behind_one_that_was_not_saved_is_refused_too_and_both_can_be_sent_again(server, planet, mine, ids):
    with live(planet.client, planet.id) as socket:
        with refusing_flags(server):
            assert [(each.get("status"), each["id"]) for each in send_flag_and_reveal(socket, mine, ids)] == [
                (503, move_id) for move_id in ids
            ]
        assert [each["result"] for each in send_flag_and_reveal(socket, mine, ids)] == ["flagged", "nothing"]
    assert planet.summary()["exploded"] == 0


def test_a_socket_takes_no_other_move_until_the_refused_one_comes_again_or_its_wait_is_over(server, planet):
    with live(planet.client, planet.id) as socket:
        with refusing_flags(server):
            wait = socket.move("flag", SAHARA[0], SAHARA[1] + 99, id="given up")["retry_after"]
        assert socket.move("flag", SAHARA[0], SAHARA[1] + 98, id="early")["status"] == 503
        time.sleep(wait)
        assert socket.move("flag", SAHARA[0], SAHARA[1] + 97, id="late")["result"] == "flagged"
    assert planet.summary()["flagged"] == 1


def test_a_request_that_waits_behind_one_that_meets_the_write_lock_is_refused_with_it(server, planet, mine):
    with ThreadPoolExecutor() as threads, closing(sqlite3.connect(server.data_dir / FILE_NAME)) as operator:
        operator.execute("BEGIN IMMEDIATE")
        flag = threads.submit(planet.send, "flag", *mine, id="flag")
        time.sleep(2)
        reveal = threads.submit(planet.send, "reveal", *mine, id="reveal")
        assert flag.result().status_code == 503
        operator.rollback()
        assert reveal.result().status_code == 503
    assert planet.cells(*mine, 1, 1).item() == codes.HIDDEN


def test_the_client_sends_refused_moves_again_in_order(server, planet, mine):
    async def story():
        token = planet.client.headers["Authorization"].split()[1]
        async with Client(server.url, token) as client, client.live(planet.id) as socket:
            refusals = server.metric(UNSAVED)
            with refusing_flags(server):
                moves = [asyncio.create_task(socket.move(op, *mine)) for op in ["flag", "reveal", "flag"] * 3]
                await asyncio.to_thread(wait_until, lambda: server.metric(UNSAVED) > refusals)
            moves.append(asyncio.create_task(socket.move("flag", *mine)))
            return [answer.result for answer in await asyncio.gather(*moves)]

    with refusing_flags(server):
        assert planet.send("flag", *mine).status_code == 503
    assert asyncio.run(story()) == ["flagged", "nothing", "unflagged"] * 3 + ["flagged"]


def test_a_classic_move_behind_one_that_was_not_saved_is_refused_too(server):
    client = server.player()
    game = client.post("/api/games", json={"width": 30, "height": 30, "mines": 700}).json()["id"]
    client.post(f"/api/games/{game}/moves", json={"op": "reveal", "x": 9, "y": 9}).raise_for_status()
    address, headers = (
        f"ws://127.0.0.1:{server.port}/api/games/{game}/live",
        {"Authorization": client.headers["Authorization"]},
    )
    with connect(address, additional_headers=headers, proxy=None) as connection:
        socket = Live(connection)

        def flag_and_reveal():
            for op in ("flag", "reveal"):
                connection.send(json.dumps({"op": op, "x": 25, "y": 25, "id": op}))
            return [socket.receive() for _ in range(2)]

        with refusing_flags(server):
            assert [each.get("status") for each in flag_and_reveal()] == [503, 503]
        assert flag_and_reveal()[1]["game"]["cells"][25][25] == codes.FLAGGED


def test_a_move_behind_one_that_met_a_limit_does_not_use_what_has_come_back_meanwhile(strict, mine):
    planet = strict.planet(seed=7, density=0.16)
    with live(planet.client, planet.id) as socket:
        socket.move("reveal", *SAHARA)
        wait_until(lambda: socket.move("flag", 0, 0)["type"] == "error")
        # Each refusal pauses the socket, so that the limit allows a move again while these are still in line.
        for number in range(100):
            socket.send("move", op="reveal" if number else "flag", x=int(mine[0]), y=int(mine[1]), id=str(number))
        answers = [socket.next_of("answer", "error") for _ in range(100)]
    assert "exploded" not in {answer.get("result") for answer in answers}
    assert [answer["id"] for answer in answers] == [str(number) for number in range(100)]


def test_a_repeat_gets_its_answer_past_the_limit_and_a_new_move_does_not(strict):
    planet = strict.planet()
    first = planet.send("flag", *SAHARA, id="first").json()
    with live(planet.client, planet.id) as socket:
        wait_until(lambda: socket.move("flag", 0, 0)["type"] == "error")
        for _ in range(5):
            assert planet.send("flag", *SAHARA, id="first").json() == first
            assert socket.move("flag", *SAHARA, id="first").items() >= first.items()
    assert 429 in {planet.send("flag", 0, 0, id=str(number)).status_code for number in range(5)}
    assert planet.summary()["flagged"] == 1
