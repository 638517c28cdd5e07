import socket

import pytest
from websockets.exceptions import ConnectionClosed
from websockets.frames import Close, Frame, Opcode

from harness.answers import assert_refused, assert_sentence
from harness.live import live
from harness.saves import query
from harness.server import SAHARA, Server

LIMIT = 64 << 10
NOT_WHOLE = ["1.5", "13240.0", "true", '"7"', "NaN", "-Infinity", "1e400", "[1]", "{}"]
HUGE = [str(2**63), str(2**64), "9" * 4000, "-" + "9" * 4000, "9" * 5000]
BAD_MOVES = [
    *(f'"op": "flag", "x": {x}, "y": 4669' for x in [*NOT_WHOLE, *HUGE, "null", -1, 25088]),
    *(f'"op": "flag", "x": 13240, "y": {y}' for y in [*NOT_WHOLE, *HUGE, "null", -1, 12544]),
    *(f'"op": {op}, "x": 13240, "y": 4669' for op in ['"dance"', '"FLAG"', '""', "null", 1, f'"{"a" * 9000}"']),
    *(f'"op": "flag", "x": 13240, "y": 4669, "id": {id_}' for id_ in ['""', 7, f'"{"a" * 65}"', r'"\u0000"']),
    r'"op": "flag", "x": 13240, "y": 4669, "id": "\ud800"',
    r'"op": "flag", "x": 13240, "y": 4669, "two\nlines": 1',
    '"op": "flag", "x": 13240, "y": 4669, "z": 1',
    '"op": "flag", "x": 13240',
]
BROKEN = ["{", "{}x", "null", "[]", '"flag"', "{'op': 1}", "\0", "[" * 60_000, '{"a":' * 10_000]
NOT_UTF8 = [b"\xff\xfe{}", b'{"name": "\xff"}', b'{"\xff": 1}', b'{"op": "\xff"}', "{}".encode("utf-16")]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """Its socket takes what a request's body can hold, so that both meet the same input."""
    with Server(tmp_path_factory.mktemp("data"), f"--limit=message_bytes={LIMIT}") as running:
        yield running


def brief(value):
    return ascii(value)[:60]


@pytest.fixture(scope="module")
def shared_planet(server):
    server.client().get("/api/worlds/earth")  # The first to ask for any season makes a world.
    return server.planet(seed=7)


@pytest.fixture
def planet(server, shared_planet):
    """Also checks that the test changed nothing."""

    def saved():
        counts = "SELECT (SELECT count(*) FROM players), (SELECT count(*) FROM worlds)"
        return shared_planet.summary(), query(server.data_dir, counts)

    before = saved()
    yield shared_planet
    assert saved() == before


@pytest.fixture
def post_routes(planet):
    return ["/api/players", "/api/worlds", f"{planet.path}/moves"]


@pytest.mark.parametrize("chunked", [False, True])
def test_a_body_may_have_64_kib_and_no_more(planet, post_routes, chunked):
    def post(route, size):
        body = b'{"op": "flag", "x": 0, "y": 0}'.ljust(size)
        return planet.client.post(route, content=iter([body[:40_000], body[40_000:]]) if chunked else body)

    for route in post_routes:
        assert_refused(post(route, LIMIT + 1), 413)
        assert_refused(post(route, 30 * LIMIT), 413)
    assert post(f"{planet.path}/moves", LIMIT).json()["result"] == "nothing"


@pytest.mark.parametrize("body", BROKEN + NOT_UTF8, ids=brief)
def test_a_body_must_be_a_json_object(planet, post_routes, body):
    for route in post_routes:
        assert_refused(planet.client.post(route, content=body), 400)


def test_a_body_that_is_cut_short_is_not_played(server, planet):
    body = '{"op": "flag", "x": 13240, "y": 4669}'
    head = f"POST {planet.path}/moves HTTP/1.1\r\nHost: here\r\nContent-Length: {len(body) + 1}\r\n"
    with socket.create_connection(("127.0.0.1", server.port), timeout=30) as connection:
        connection.sendall(f"{head}Authorization: {planet.client.headers['authorization']}\r\n\r\n{body}".encode())
        connection.shutdown(socket.SHUT_WR)
        assert b"200 OK" not in connection.recv(100)


@pytest.mark.parametrize("fields", BAD_MOVES, ids=brief)
def test_a_bad_move_is_refused_over_http_and_the_socket(planet, fields):
    assert_refused(planet.client.post(f"{planet.path}/moves", content=f"{{{fields}}}"), 400)
    assert_socket_refuses(planet, f'{{"type": "move", {fields}}}')


@pytest.mark.parametrize(
    "message",
    [
        *BROKEN,
        "",
        "{}",
        '{"type": "dance"}',
        '{"type": 1}',
        '{"a":' * 10_000 + "1" + "}" * 10_000,
        b'{"type": "move", "op": "flag", "x": 13240, "y": 4669}',
        *(f'{{"type": "watch", "chunks": [[{x}, 0]]}}' for x in [*NOT_WHOLE, *HUGE, -1, 98]),
        *(f'{{"type": "watch", "chunks": {chunks}}}' for chunks in [7, [[0, 49]], [[0]], [[0, 0, 0]]]),
        *(f'{{"type": "cursor", "x": {x}, "y": 0}}' for x in [*NOT_WHOLE, *HUGE, -1, 25088]),
    ],
    ids=brief,
)
def test_the_socket_refuses_other_bad_messages(planet, message):
    assert_socket_refuses(planet, message)


def test_text_that_is_not_utf8_closes_the_socket_and_logs_nothing(server, planet):
    logged = server.errors()
    with live(planet.client, planet.id) as player:
        player.socket.send(b'{"type": "\xff"}', text=True)
        with pytest.raises(ConnectionClosed) as closed:
            player.next_of("error")
    assert (closed.value.rcvd.code, server.errors()) == (1007, logged)


@pytest.mark.parametrize("text", [b"\xff", b"{", b'{"type": "cursor", "x": 0, "y": 0}'])
def test_text_with_a_close_right_behind_it_logs_nothing(server, planet, text):
    logged = server.errors()
    frames = [Frame(Opcode.TEXT, text), Frame(Opcode.CLOSE, Close(1000, "").serialize())]
    with live(planet.client, planet.id) as player:
        player.socket.socket.sendall(b"".join(frame.serialize(mask=True) for frame in frames))
        with pytest.raises(ConnectionClosed) as closed:
            player.next_of("no such type")
    assert (closed.value.rcvd.code, server.errors()) == (1000, logged)


def test_a_control_character_in_a_moves_id_is_named(planet):
    refusal = planet.client.post(f"{planet.path}/moves", json={"op": "flag", "x": 0, "y": 0, "id": "a\tb"})
    assert refusal.json()["error"].endswith("Expected `str` with no control characters - at `$.id`.")


def assert_socket_refuses(planet, message):
    with live(planet.client, planet.id) as player:
        player.socket.send(message)
        refusal = player.receive()
        assert (refusal["type"], refusal["status"]) == ("error", 400)
        assert_sentence(refusal["error"])
        assert player.move("flag", 0, 0)["result"] == "nothing"


@pytest.mark.parametrize(
    "fields",
    [
        *(f'"seed": {seed}' for seed in [*NOT_WHOLE, *HUGE, -1, 2**32]),
        *(f'"density": {density}' for density in [-0.01, 0.901, 1, "true", '"0.1"', "NaN", "1e400", *HUGE]),
        '"size": 1',
    ],
    ids=brief,
)
def test_a_bad_seed_or_density_makes_no_world(planet, fields):
    assert_refused(planet.client.post("/api/worlds", content=f"{{{fields}}}"), 400)


@pytest.mark.parametrize(
    "change",
    [
        *({"x": x} for x in [-1, 25088, 1.5, "true", "NaN", "", " 1", "1_0", "٣", "9" * 5000, [], [1, 2]]),
        *({"y": y} for y in [-1, 12544, 12541]),
        *({side: size} for side in "wh" for size in [0, -1, 1025]),
    ],
    ids=brief,
)
def test_a_window_must_be_whole_numbers_on_the_grid(planet, change):
    window = {"x": 0, "y": 0, "w": 4, "h": 4}
    assert_refused(planet.client.get(f"{planet.path}/cells", params=window | change), 400)


@pytest.mark.parametrize("world", ["0" * 32, "earth-0", "earthy", "%00", "%ff", "a'b", "a" * 5000], ids=brief)
def test_an_unknown_world_is_not_found(planet, world):
    for path in ("/api/worlds/{}", "/api/worlds/{}/cells?x=0&y=0&w=1&h=1", "/tiles/{}/mid/0/0.png"):
        assert_refused(planet.client.get(path.format(world)), 404)
    move = {"op": "flag", "x": SAHARA[0], "y": SAHARA[1]}
    assert_refused(planet.client.post(f"/api/worlds/{world}/moves", json=move), 404)


@pytest.mark.parametrize(
    "path",
    [
        "/nowhere",
        "/api",
        "/page/",
        "/page/fonts",
        "/page/missing.js",
        "/page/index.html/x",
        "/page/%2e%2e/clock.py",
        "/page/..%2fclock.py",
        "/page/%00",
        "/page/%ff",
        "/page/" + "a" * 5000,
    ],
    ids=brief,
)
def test_an_unknown_address_is_not_found(planet, path):
    assert_refused(planet.client.get(path), 404)


@pytest.mark.parametrize(("method", "path"), [("GET", "/api/players"), ("PUT", "/api/worlds"), ("POST", "/page/x.js")])
def test_a_wrong_method_is_refused(planet, method, path):
    assert_refused(planet.client.request(method, path), 405)


@pytest.mark.parametrize("path", ["/", "/page/fonts/OFL.txt", "/page/icons.svg", "/page/planet/state/tile-worker.js"])
def test_the_page_is_served_whole_under_its_policy_whatever_range_is_asked(planet, path):
    whole = planet.client.get(path)
    assert "default-src 'self'" in whole.headers["content-security-policy"]
    for asked in ("bytes=999999999-", "nonsense"):
        assert planet.client.get(path, headers={"Range": asked}).content == whole.content
