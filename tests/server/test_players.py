import hashlib

import pytest

from harness.answers import assert_refused
from harness.saves import query
from harness.server import SAHARA


def test_health_needs_no_player(server):
    assert server.client().get("/healthz").status_code == 200


def test_a_player_gets_the_name_asked_for_or_one_made_up(server):
    named = server.client().post("/api/players", json={"name": "Zoë"})
    unnamed = server.client().post("/api/players")
    assert (named.status_code, unnamed.status_code) == (201, 201)
    assert named.json().keys() == {"id", "name", "token"}
    assert named.json()["name"] == "Zoë"
    assert unnamed.json()["name"].startswith("Digger ")
    assert named.json()["token"] != unnamed.json()["token"]


@pytest.mark.parametrize("body", [{"name": ""}, {"name": "a" * 25}, {"name": "a\nb"}, {"name": 7}, {"nom": "Ada"}, []])
def test_a_bad_name_makes_no_player(server, body):
    before = query(server.data_dir, "SELECT count(*) FROM players")
    assert_refused(server.client().post("/api/players", json=body), 400)
    assert query(server.data_dir, "SELECT count(*) FROM players") == before


def test_the_cookie_is_hidden_from_scripts_and_other_sites(server):
    cookie = server.client().post("/api/players").headers["set-cookie"].lower().split("; ")
    assert {"httponly", "samesite=lax", "path=/", f"max-age={400 * 24 * 3600}"} <= set(cookie)
    assert "secure" not in cookie


def test_the_cookie_alone_names_the_player_and_finds_their_planets(server):
    browser = server.client()
    assert browser.get("/page/visitor").json() == {"player": None, "planets": [], "joined": []}
    player = browser.post("/api/players").json()
    first, second = (browser.post("/api/worlds").json()["id"] for _ in range(2))
    browser.post(f"/api/worlds/{first}/moves", json={"op": "flag", "x": SAHARA[0], "y": SAHARA[1]})
    visitor = browser.get("/page/visitor").json()
    assert visitor["player"] == {"id": player["id"], "name": player["name"]}
    assert [planet["id"] for planet in visitor["planets"]] == [first, second]


def test_only_the_hash_of_a_token_is_saved(server):
    player = server.client().post("/api/players").json()
    token = player["token"].encode()
    saved = b"".join(path.read_bytes() for path in server.data_dir.iterdir())
    assert hashlib.sha256(token).hexdigest().encode() in saved
    assert token not in saved


@pytest.mark.parametrize("origin", ["http://elsewhere.example", "http://127.0.0.1:1", "null"])
def test_another_site_can_neither_use_nor_replace_the_cookie(server, origin):
    browser = server.client()
    browser.post("/api/players")
    for path in ("/api/worlds", "/api/players"):
        assert_refused(browser.post(path, headers={"Origin": origin}), 403)
        assert browser.post(path, headers={"Origin": server.url}).status_code == 201


def test_a_bearer_token_works_from_any_origin(server):
    assert server.player().post("/api/worlds", headers={"Origin": "http://elsewhere.example"}).status_code == 201


@pytest.mark.parametrize(
    "header", [b"", b"Bearer", b"Bearer nobody", b"Basic YTpi", b"Bearer \xff\xfe", b"Bearer " + b"a" * 5000], ids=len
)
def test_an_odd_token_names_nobody(server, header):
    response = server.client().post("/api/worlds", headers={b"Authorization": header})
    assert_refused(response, 401)
    assert response.headers["www-authenticate"] == "Bearer"


@pytest.mark.parametrize("value", [b"forgotten", b"", b'"\\777;', b"\xff"])
def test_an_unknown_cookie_is_as_good_as_none(server, value):
    name = server.client().post("/api/players").headers["set-cookie"].partition("=")[0]
    headers = {b"Cookie": name.encode() + b"=" + value}
    assert server.client().get("/page/visitor", headers=headers).json()["player"] is None
    assert_refused(server.client().post("/api/worlds", headers=headers), 401)
