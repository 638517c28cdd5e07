"""Two servers with different keys are dug to the same picture, and must then say the same."""

import base64
import json
import re
from contextlib import ExitStack
from itertools import product
from typing import NamedTuple

import numpy as np
import pytest
from starlette.routing import Mount, WebSocketRoute

from harness.browser import fragment
from harness.homeland import ISLETS, KEY, OTHER_KEY, ROCKS, WHOLE, Digger, Ground, homeland_server
from harness.live import live
from harness.races import Racer
from harness.saves import query
from terrasweep.server.app import create_app
from terrasweep.settings import Limits

ROUTES = create_app(None, None, None, Limits()).routes
PATH_VALUES = {
    "name": ["planet/main.js"],
    "world": ["earth", "earth-1"],
    "level": [1, 2],
    "z": [0, 1, 2, 6],
    "x": range(4),
    "y": range(2),
    "country": ["C1", "C2", *ROCKS],
    "district": [1, 2, 30, *range(60, 140, 4)],
    "team": ["FOXES"],
    "path": ["index.html"],
    "game": ["running", "over", "daily"],
}
"""A route with any other parameter fails the test, until it has its values here."""
FULL_BOARD = {"width": 4, "height": 4, "mines": 7}
QUERIES = {
    "cells": [dict(zip("xywh", WHOLE, strict=True))],
    "place": [{"x": x, "y": y} for x, y in ROCKS.values()],
    "places": [{"q": "c"}],
    "at": [{"x": x, "y": y} for x, y in ROCKS.values()],
    "world.jpg": [
        {"world": "earth", **view}
        for view in ({}, *({"at": fragment(zoom, *ROCKS["C3"], WHOLE[2])[1:]} for zoom in (5, 24)), {"at": "24/0/-90"})
    ],
    **{name: [{"replay": "running"}, {"replay": "daily"}] for name in ("classic", "classic.jpg")},
    **{name: [{"challenge": "daily"}] for name in ("daily", "daily.jpg", "race", "race.jpg")},
    "": [{"world": "earth", "at": "24/0/-90"}],
    "knots": [{"x": 300, "y": 300}],
    "undug": [{"x": x, "y": y} for x, y in ROCKS.values()],
    "holders": [{"districts": ",".join(map(str, range(start, start + 100)))} for start in (1, 101)],
    "leftovers": [{"x": 300, "y": 300}],
    "{country}": [{"x": 300, "y": 300}],
    "leaderboard": [{"period": period, **place} for period in ("season", "today") for place in ({}, {"country": "C1"})]
    + [FULL_BOARD],
}
OF_PLANETS = {"/api/worlds/{world}/people"}
ABOUT_FRIENDS = [("POST", "invites"), ("DELETE", "invites"), ("POST", "join"), ("DELETE", "people/me")]
"""A season refuses these. `tests/server/test_friends.py` holds a planet's names and its invitation secret."""
CLOCK_TIME = re.compile(rb"\b\d{10}\.\d+")


class Witness(NamedTuple):
    key: bytes
    server: object
    digger: Digger
    heard: list[list[bytes]]
    """On the sockets, move by move."""
    answers: dict[str, tuple[int, bytes, bytes]]


def moves_that_go_alike():
    """With the result of each."""
    one, other = Ground(KEY), Ground(OTHER_KEY)
    either = one.mines | other.mines
    assert one.mines.sum() != other.mines.sum()
    assert set(one.safe_rocks()) ^ set(other.safe_rocks())

    def alike(kind, count):
        cells = one.kinds[kind] & other.kinds[kind] & (one.numbers == other.numbers) & np.isin(one.countries, (1, 2))
        return np.random.default_rng(1).permutation(np.argwhere(cells))[:count, ::-1].tolist()

    islet = next((x, y) for x, y in ISLETS if not either[y - 1 : y + 2, x - 1 : x + 2].any())
    rock = next((x, y) for x, y in ROCKS.values() if not either[y, x])
    numbers, mines = alike("number", 4), alike("mine", 3)
    return [
        *(("reveal", *cell, "revealed") for cell in (islet, rock, *numbers[1:])),
        *(("flag", *cell, "flagged") for cell in mines[1:]),
        ("flag", *numbers[0], "wrong_flag"),
        ("reveal", *mines[0], "exploded"),
    ]


def hear_until(listener, *kinds):
    """As they came, but sorted: ticks and marks go out on clocks of their own."""
    messages, missing = [], set(kinds)
    while missing:
        message = listener.socket.recv(timeout=30)
        missing.discard(json.loads(message)["type"] if isinstance(message, str) else "patch")
        messages.append(message.encode() if isinstance(message, str) else message)
    return sorted(messages)


def play_and_listen(server, digger, moves):
    with live(server.client(), "earth") as watcher, live(digger.client, "earth") as player:
        heard = [[json.dumps(each.hello).encode(), *hear_until(each, "tick")] for each in (watcher, player)]
        for each in (watcher, player):
            each.send("watch", chunks=list(product(range(4), range(2))))
            heard.append(hear_until(each, "watching"))
        for op, x, y, result in moves:
            player.send("move", op=op, x=x, y=y)
            heard += hear_until(watcher, "patch", "tick", "crowd"), hear_until(player, "answer", "tick", "crowd")
            assert f'"result":"{result}"'.encode() in b"".join(heard[-1])
        return heard, read_everything(digger.client)


def make_classic_games(server, client):
    """Their seeds are random, and their ids are made the same."""
    for name, op in (("running", "flag"), ("over", "reveal")):
        game_id = client.post("/api/games", json=FULL_BOARD).json()["id"]
        query(server.data_dir, "UPDATE games SET id = ? WHERE id = ?", name, game_id)
        client.post(f"/api/games/{name}/moves", json={"op": op, "x": 1, "y": 1}).raise_for_status()
    # Each server has another daily place, which somebody else has cleared in the same time.
    other = Racer(server).finish().game["id"]
    query(server.data_dir, "UPDATE games SET id = 'daily', ms = 0 WHERE id = ?", other)
    query(server.data_dir, "UPDATE records SET game_id = 'daily', ms = 0 WHERE game_id = ?", other)
    query(server.data_dir, "UPDATE players SET name = 'Bob' WHERE id IN (SELECT player_id FROM games WHERE day)")
    query(server.data_dir, "UPDATE daily_times SET second = 0")


def found_a_team(server, client):
    """Its id and its code are random, and are made the same."""
    client.post("/api/teams", json={"name": "Foxes"}).raise_for_status()
    query(server.data_dir, "UPDATE teams SET id = 'FOXES', code = 'FOXES-AAAAA-BBBBB'")
    query(server.data_dir, "UPDATE members SET team_id = 'FOXES'")


def read_everything(client):
    answers, districts = {}, client.get("/page/worlds/earth/geography").json()["districts"]
    path_values = PATH_VALUES | {"tag": [districts.split("/")[-2]]}
    for route in ROUTES:
        if isinstance(route, WebSocketRoute) or not (isinstance(route, Mount) or "GET" in route.methods):
            continue
        if route.path_format == "/geo/{tag}/{entry}":  # It sends the map's own files, and opens no world.
            continue
        names, statuses = re.findall(r"{(\w+)}", route.path_format), set()
        for values in product(*(path_values[name] for name in names)):
            path = route.path_format.format(**dict(zip(names, values, strict=True)))
            for parameters in QUERIES.get(route.path_format.rpartition("/")[2], [{}]):
                response = client.get(path, params=parameters)
                headers = [each for each in response.headers.items() if each[0] not in ("date", "content-length")]
                answers[response.url.raw_path.decode()] = response.status_code, repr(headers).encode(), response.content
                statuses.add(response.status_code)
        assert 200 in statuses or route.path_format in OF_PLANETS, f"{route.path_format} needs a query in QUERIES"
    for method, route in ABOUT_FRIENDS:
        response = client.request(method, f"/api/worlds/earth/{route}", json={"code": ""})
        answers[f"{method} {route}"] = response.status_code, b"", response.content
        assert response.status_code == 403
    return answers


@pytest.fixture(scope="module")
def witnesses(tmp_path_factory):
    moves, made = moves_that_go_alike(), []
    with ExitStack() as servers:
        for key in (KEY, OTHER_KEY):
            folder = tmp_path_factory.mktemp("secret")
            flags = "--log-level=info", "--public-url=https://sweep.example"
            server = servers.enter_context(homeland_server(folder, *flags, key=key, has_districts=True))
            assert query(server.data_dir, "SELECT key FROM worlds") == [(key,)]
            digger = Digger(server)
            found_a_team(server, digger.client)
            make_classic_games(server, digger.client)
            made.append(Witness(key, server, digger, *play_and_listen(server, digger, moves)))
        yield made


def plain(witness, content):
    content = re.sub(rb'"ends_in":\d+', b"COUNTDOWN", content)
    return CLOCK_TIME.sub(b"TIME", content.replace(witness.digger.player_id.encode(), b"PLAYER"))


def test_every_read_route_gives_the_same_bytes_under_either_key(witnesses):
    one, other = witnesses
    assert one.answers.keys() == other.answers.keys()
    for path in one.answers.keys() - {"/metrics"}:
        ours, theirs = ((*each.answers[path][:2], plain(each, each.answers[path][2])) for each in witnesses)
        assert ours == theirs, path
    assert b'"etag"' in one.answers["/tiles/earth/close/0/0.bin"][1].replace(b"'", b'"')
    assert b'"cleared":true' in one.answers["/api/worlds/earth/countries"][2]
    assert one.answers["/page/worlds/earth/cleared"][2] != b"[]"
    assert b'"Foxes"' in one.answers["/api/worlds/earth/teams"][2]
    assert [path for path, (*_, content) in one.answers.items() if b"AAAAA" in content] == ["/api/players/me/team"]


def test_the_metrics_count_the_same_under_either_key(witnesses):
    ours, theirs = (re.findall(rb"(?m)^terrasweep_\w+_total.*", each.answers["/metrics"][2]) for each in witnesses)
    assert ours == theirs != []


def test_the_socket_gives_the_same_bytes_under_either_key(witnesses):
    assert [route.path for route in ROUTES if isinstance(route, WebSocketRoute)] == [
        "/api/worlds/{world}/live",
        "/api/games/{game}/live",  # In tests/classic.
        "/{path:path}",
    ]
    ours, theirs = ([[plain(each, message) for message in step] for step in each.heard] for each in witnesses)
    assert ours == theirs


def test_the_world_and_its_countries_give_only_what_geography_expects(witnesses):
    digger, ground = witnesses[0].digger, Ground()
    expected = round(ground.densities[ground.is_land].sum())
    assert digger.summary().items() >= {"id": "earth", "season": 1, "seed": None, "mines": expected}.items()
    west = digger.countries()["C1"]
    assert (west["expected_safe_cells"], "safe_cells" in west) == (round(256 * 512 * 0.8), False)


def spellings(key):
    encoded = base64.b64encode(key), base64.urlsafe_b64encode(key), key.hex().encode(), key.hex().upper().encode()
    return [each[:16] for each in (key, repr(key)[2:].encode(), json.dumps(repr(key)[2:])[1:].encode(), *encoded)]


def test_no_answer_error_log_or_metric_has_the_key_or_a_token(witnesses):
    key, server, digger, heard, answers = witnesses[0]
    client, token = digger.client, digger.token
    said = [content for _, *parts in answers.values() for content in parts] + [b"".join(step) for step in heard]
    # An answer may quote what its own asker sent, so of these only the log and the metrics count.
    assert client.get(f"/api/worlds/{token}?token={token}").status_code == 404
    assert client.get(f"{digger.path}/leaderboard?country={token}").status_code in (400, 404)
    assert client.post(f"{digger.path}/moves", json={token: token}).status_code == 400
    assert client.get(f"{digger.path}/me", headers={"Authorization": f"Bearer {token}x"}).status_code == 401
    with live(client, "earth") as socket:
        assert socket.move(token, 0, 0)["status"] == 400
    query(server.data_dir, "CREATE TRIGGER cut BEFORE INSERT ON journal BEGIN SELECT RAISE(ABORT, 'cut'); END")
    unsaved = digger.send("flag", *Ground().take("mine"))
    query(server.data_dir, "UPDATE worlds SET key = ?", key[:31])
    metrics = client.get("/metrics").content
    server.stop()
    server.start()
    damaged = server.client().get(digger.path)
    query(server.data_dir, "UPDATE worlds SET key = ?", key)
    query(server.data_dir, "DROP TRIGGER cut")
    assert (unsaved.status_code, damaged.status_code) == (503, 503)
    said += (
        unsaved.content,
        damaged.content,
        metrics,
        (server.greeting + server.errors()).encode(),
    )
    for secret in (*spellings(key), token[:16].encode()):
        assert not any(secret in content for content in said)
    log = [json.loads(line) for line in server.errors().splitlines()]
    assert all(entry.keys() >= {"time", "level", "message"} for entry in log)
    refusals = {(entry["status"], entry["route"], entry["address"]) for entry in log if "status" in entry}
    assert refusals >= {(401, "/api/worlds/{world}/me", "127.0.0.1"), (503, "/api/worlds/{world}/moves", "127.0.0.1")}
