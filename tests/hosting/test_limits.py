"""Each limit, set low on a real server. Each test has addresses of its own, by standing in for the proxy."""

import asyncio
import json
from contextlib import ExitStack, suppress
from itertools import count

import httpx
import pytest
from websockets.exceptions import ConnectionClosedError, InvalidStatus

from harness.answers import assert_refused, assert_sentence
from harness.homeland import SEA, Digger, Ground, homeland_server
from harness.live import live
from harness.refusals import allowed_before_429
from harness.server import wait_until
from terrasweep.client import ApiError, Client

LIMITS = {
    "moves_a_second": 1,
    "moves_burst": 5,
    "players_an_hour": 1,
    "players_burst": 3,
    "saves_a_minute": 1,
    "saves_burst": 4,
    "planets_a_player": 2,
    "tiles_a_second": 1,
    "tiles_burst": 2,
    "cells_a_second": 1,
    "cells_burst": 16,
    "sockets_an_address": 2,
    "messages_a_second": 1,
    "messages_burst": 30,
    "watched_chunks": 3,
    "message_bytes": 500,
}
HOSTS = count(1)


@pytest.fixture(scope="module")
def strict(tmp_path_factory):
    limits = [f"--limit={name}={value}" for name, value in LIMITS.items()]
    folder = tmp_path_factory.mktemp("strict")
    with homeland_server(folder, "--trusted-proxy", "127.0.0.1", *limits, limited=True) as server:
        yield server


def new_address():
    return {"X-Forwarded-For": f"192.0.2.{next(HOSTS)}"}


def sign_ups_allowed(client, headers_of):
    return allowed_before_429(lambda number: client.post("/api/players", headers=headers_of(number)))


def socket_of(digger):
    return live(
        digger.client, "earth", {name: digger.client.headers[name] for name in ("authorization", "x-forwarded-for")}
    )


def assert_too_many(refusal):
    assert (refusal["type"], refusal["status"], refusal["retry_after"] >= 1) == ("error", 429, True)
    assert_sentence(refusal["error"])


@pytest.fixture
def digger(strict):
    return Digger(strict, headers=new_address())


def test_moves_are_counted_for_each_player_wherever_they_come_from_and_a_refused_one_is_not_played(strict, digger):
    ground, before, neighbour = Ground(), digger.summary()["flagged"], Digger(strict, headers=digger.client.headers)

    def flag(_):
        digger.client.headers.update(new_address())
        return digger.send("flag", *ground.take("mine"))

    allowed = allowed_before_429(flag)
    assert digger.summary()["flagged"] - before == allowed >= LIMITS["moves_burst"]
    assert neighbour.move("flag", *SEA) == "nothing"


def test_a_players_sockets_and_requests_share_one_limit_on_moves(digger):
    with socket_of(digger) as socket:
        allowed_before_429(lambda _: digger.send("flag", *SEA))
        answers = [socket.move("flag", *SEA, id="a") for _ in range(LIMITS["moves_burst"])]
    refusal = next(answer for answer in answers if answer["type"] == "error")
    assert_too_many(refusal)
    assert (refusal["id"], "moves" in refusal["error"]) == ("a", True)


def test_new_players_and_tries_at_a_code_share_a_limit(strict, digger):
    assert allowed_before_429(lambda _: digger.client.post("/api/players/claim", json={"code": "A"})) == 2
    assert_refused(digger.client.post("/api/players"), 429)
    assert strict.client().post("/api/players", headers=new_address()).status_code == 201


@pytest.mark.parametrize(
    ("method", "path", "body"),
    [("PATCH", "/api/players/me", {"name": "Bob"}), ("POST", "/api/players/me/transfer", None)],
)
def test_names_codes_and_planets_share_a_limit(digger, method, path, body):
    assert digger.client.post("/api/worlds").status_code == 201
    assert allowed_before_429(lambda _: digger.client.request(method, path, json=body)) == LIMITS["saves_burst"] - 1
    assert_refused(digger.client.post("/api/worlds"), 429)


def test_a_player_has_only_so_many_planets_from_any_address(digger):
    assert allowed_before_429(lambda _: digger.client.post("/api/worlds", headers=new_address())) == 2


def test_only_tiles_that_are_not_in_the_cache_are_counted(strict, digger):
    names = [
        f"{kind}/{x}/{y}.{ending}"
        for kind, ending in [("mid", "png"), ("close", "bin")]
        for x in range(4)
        for y in range(2)
    ]
    allowed = allowed_before_429(lambda number: digger.tile(names[number]), len(names))
    assert allowed >= LIMITS["tiles_burst"]
    assert {digger.tile(names[0]).status_code for _ in range(20)} == {200}
    assert digger.tile(names[allowed], headers=new_address()).status_code == 200


def test_map_clients_have_the_same_limit_on_tiles(digger):
    assert allowed_before_429(lambda x: digger.client.get(f"/xyz/earth/7/{x}/0.png"), 30) >= LIMITS["tiles_burst"]
    assert {digger.client.get("/xyz/earth/7/0/0.png").status_code for _ in range(20)} == {200}


def test_cells_are_counted_by_their_area(digger):
    def reads_allowed(w, h):
        address, window = new_address(), {"x": 0, "y": 0, "w": w, "h": h}
        return allowed_before_429(lambda _: digger.client.get(f"{digger.path}/cells", params=window, headers=address))

    assert 2 <= reads_allowed(1024, 512) < LIMITS["cells_burst"] <= reads_allowed(256, 256)


def test_only_leaderboards_that_are_not_in_the_cache_are_counted(digger):
    def board(number, **options):
        return digger.client.get(f"{digger.path}/leaderboard?country=C{number + 1}", **options)

    assert 3 <= allowed_before_429(board, 40) < LIMITS["cells_burst"]
    address = new_address()
    assert {board(0, headers=address).status_code for _ in range(20)} == {200}


def test_a_socket_too_many_is_refused_in_its_handshake_until_another_closes(strict, digger):
    def can_connect():
        with suppress(InvalidStatus), socket_of(digger):
            return True
        return False

    with ExitStack() as sockets:
        for _ in range(LIMITS["sockets_an_address"]):
            sockets.enter_context(socket_of(digger))
        with pytest.raises(InvalidStatus) as refused, socket_of(digger):
            pass
        sockets.enter_context(live(strict.client(), "earth", new_address()))
    response = refused.value.response
    assert (response.status_code, int(response.headers["retry-after"]) >= 1) == (429, True)
    assert_sentence(json.loads(response.body)["error"])
    wait_until(can_connect)


def test_messages_of_any_kind_are_counted_for_each_socket(digger):
    with socket_of(digger) as chatty, socket_of(digger) as quiet:
        for _ in range(2 * LIMITS["messages_burst"]):
            chatty.send("watch", chunks=[])
        answered = 0
        while (message := chatty.next_of("watching", "error"))["type"] == "watching":
            answered += 1
        assert_too_many(message)
        assert answered >= LIMITS["messages_burst"]
        assert quiet.watch([]) == []


def test_a_watch_of_too_many_chunks_is_refused_and_the_last_one_holds(digger):
    with socket_of(digger) as socket:
        socket.watch([[1, 0], [1, 1], [3, 1]])
        socket.send("watch", chunks=[[2, 0], [2, 1], [3, 0], [3, 1]])
        assert_too_many(socket.next_of("error", "watching"))
        digger.move("flag", *Ground().take("mine", 2))
        assert socket.next_of("patch")["chunk"][0] == 1


def test_a_message_past_the_size_that_is_set_closes_the_socket(digger):
    with socket_of(digger) as socket:
        socket.socket.send('{"type": "watch", "chunks": []}'.ljust(LIMITS["message_bytes"]))
        assert socket.next_of("watching", "error")["type"] == "watching"
        socket.socket.send(" " * (LIMITS["message_bytes"] + 1))
        with pytest.raises(ConnectionClosedError) as closed:
            socket.next_of("the end")
    assert closed.value.rcvd.code == 1009


def test_an_ipv6_household_counts_as_one_address(strict):
    client = strict.client()
    for network in (1, 2):
        addresses = [{"X-Forwarded-For": f"2001:db8:0:{network}:{host}::1"} for host in range(9)]
        assert sign_ups_allowed(client, addresses.__getitem__) == LIMITS["players_burst"]


def test_only_what_the_proxy_added_to_the_header_counts(strict):
    def forged_and_real(number):
        return {"X-Forwarded-For": f"198.51.100.{number}, 203.0.113.1"}

    assert sign_ups_allowed(strict.client(), forged_and_real) == LIMITS["players_burst"]


def test_the_header_is_ignored_from_anyone_but_the_named_proxy(strict):
    with httpx.Client(base_url=strict.url, transport=httpx.HTTPTransport(local_address="127.0.0.2")) as stranger:
        assert sign_ups_allowed(stranger, lambda _: new_address()) == LIMITS["players_burst"]


def test_the_client_passes_on_how_long_to_wait(strict):
    async def story():
        async with Client(strict.url) as nobody:
            player = await nobody.new_player()
            async with player.live() as earth:
                tries = [player.new_world() for _ in range(3)] + [earth.move("flag", *SEA) for _ in range(20)]
                return await asyncio.gather(*tries, return_exceptions=True)

    outcomes = asyncio.run(story())
    for some in (outcomes[:3], outcomes[3:]):
        assert {(each.status, each.retry_after >= 1) for each in some if isinstance(each, ApiError)} == {(429, True)}
