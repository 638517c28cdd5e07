"""Names, transfer codes, cookies, and what the operator does to players while the server runs."""

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from harness.answers import assert_refused
from harness.commands import failure_of, output_of
from harness.homeland import SEA, Digger
from harness.live import live
from harness.saves import query
from harness.server import wait_until

ME, TRANSFER, CLAIM = "/api/players/me", "/api/players/me/transfer", "/api/players/claim"


def new_code(digger):
    return digger.client.post(TRANSFER).raise_for_status().json()["code"]


def claim(server, code):
    return server.client().post(CLAIM, json={"code": code})


def leaders(digger):
    return {row["id"]: row["name"] for row in digger.get("leaderboard")}


def name_on_cursor(player, watcher):
    player.send("cursor", x=SEA[0], y=SEA[1])
    return watcher.next_of("crowd")["marks"][0][1]


def test_a_new_name_is_normalised_and_kept(homeland):
    digger = Digger(homeland)
    renamed = digger.client.patch(ME, json={"name": "  Zoe\u0308   B "}).json()
    assert renamed == digger.client.get(ME).json() == {"id": digger.player_id, "name": "Zo\u00eb B"}


@pytest.mark.parametrize(
    "name", ["", " ", "a" * 25, "a\tb", "a\u202eb", "a\u200fb", "\u3164", "\u0301", None, 7], ids=ascii
)
def test_a_bad_name_leaves_the_old_one(homeland, name):
    digger = Digger(homeland, "Ada")
    assert_refused(digger.client.patch(ME, json={"name": name}), 400)
    assert digger.client.get(ME).json()["name"] == "Ada"


def test_a_code_signs_one_more_device_in_however_it_is_typed_and_only_once(homeland, ground):
    digger, device = Digger(homeland), homeland.client()
    digger.move("flag", *ground.take("mine"))
    code = new_code(digger)
    claimed = device.post(CLAIM, json={"code": f" {code.lower().replace('-', ' ')} "})
    assert (claimed.status_code, claimed.json()["id"]) == (201, digger.player_id)
    assert claimed.json()["token"] != digger.token
    assert {"httponly", "samesite=lax"} <= set(claimed.headers["set-cookie"].lower().split("; "))
    assert device.get(f"{digger.path}/me").json() == digger.me()
    assert_refused(claim(homeland, code), 401)


def test_a_code_that_is_replaced_or_out_of_date_signs_nobody_in(homeland):
    digger = Digger(homeland)
    replaced, latest = new_code(digger), new_code(digger)
    assert_refused(claim(homeland, replaced), 401)
    query(homeland.data_dir, "UPDATE transfers SET expires_at = expires_at - 601 WHERE player_id = ?", digger.player_id)
    for code in (latest, "", "é"):
        assert_refused(claim(homeland, code), 401)


def test_neither_a_code_nor_the_token_that_it_gives_is_saved(homeland):
    code = new_code(Digger(homeland))
    token = claim(homeland, code).json()["token"]
    saved = b"".join(path.read_bytes() for path in homeland.data_dir.iterdir())
    assert not any(secret.encode() in saved for secret in (code, code.replace("-", ""), token))


def test_nobody_cannot_be_renamed_or_transferred(homeland):
    nobody = homeland.client()
    for response in (nobody.get(ME), nobody.patch(ME, json={"name": "Ada"}), nobody.post(TRANSFER)):
        assert_refused(response, 401)


@pytest.mark.parametrize("origin", ["http://elsewhere.example", "http://127.0.0.1:1", "null"])
def test_another_site_cannot_use_the_cookie_or_replace_it_with_a_code(homeland, origin):
    browser = homeland.client()
    browser.post("/api/players")
    for method, path, body in [
        ("PATCH", ME, {"name": "Eve"}),
        ("POST", TRANSFER, None),
        ("POST", "/api/worlds/earth/moves", {"op": "flag", "x": SEA[0], "y": SEA[1]}),
        ("POST", CLAIM, {"code": new_code(Digger(homeland))}),
    ]:
        assert_refused(browser.request(method, path, json=body, headers={"Origin": origin}), 403)
        assert browser.request(method, path, json=body, headers={"Origin": homeland.url}).is_success


def test_the_operator_finds_players_by_a_part_of_their_name(homeland):
    first, second, _other = (Digger(homeland, name) for name in ("Quill 100%", "quill 100% too", "Quill 1000"))
    lines = output_of("players", "QUILL 100%", "--data-dir", homeland.data_dir).splitlines()
    found = [(*line.split()[:2], line.rpartition("  ")[2]) for line in lines]
    assert found == [(digger.player_id, "active", digger.name) for digger in (second, first)]


def test_a_rename_by_the_operator_reaches_an_open_socket_and_the_leaders(homeland, ground):
    digger = Digger(homeland, "Rude")
    digger.move("flag", *ground.take("mine"))
    with live(digger.client, "earth") as player, live(homeland.client(), "earth") as watcher:
        watcher.watch([[3, 1]])
        assert name_on_cursor(player, watcher) == "Rude"
        output_of("rename", digger.player_id, "Polite", "--data-dir", homeland.data_dir)
        wait_until(lambda: name_on_cursor(player, watcher) == "Polite")
    wait_until(lambda: leaders(digger).get(digger.player_id) == "Polite")
    assert "Rude" not in str(digger.get("activity"))


def test_a_ban_shuts_a_player_out_and_hides_them_until_it_is_undone(homeland, ground):
    digger, other, mine = Digger(homeland, "Cheat"), Digger(homeland), ground.take("mine")
    digger.move("flag", *mine)
    code = new_code(digger)
    with live(digger.client, "earth") as player, live(other.client, "earth") as bystander:
        output_of("ban", digger.player_id, "--data-dir", homeland.data_dir)
        with pytest.raises(ConnectionClosed):
            player.next_of("the end")
        assert bystander.move("flag", *mine)["result"] == "nothing"
    assert_refused(digger.send("flag", *SEA), 403)
    assert_refused(claim(homeland, code), 403)
    with pytest.raises(InvalidStatus, match="403"), live(digger.client, "earth"):
        pass
    wait_until(lambda: digger.player_id not in leaders(other))
    assert "Cheat" not in str(other.get("activity"))
    assert "  banned  " in output_of("players", "Cheat", "--data-dir", homeland.data_dir)
    output_of("ban", digger.player_id, "--undo", "--data-dir", homeland.data_dir)
    assert digger.me()["xp"] > 0
    wait_until(lambda: digger.player_id in leaders(other))


def test_a_command_names_an_unknown_player_a_bad_name_and_a_folder_with_no_save(homeland, tmp_path):
    folder = ("--data-dir", homeland.data_dir)
    assert "No player has the id nobody" in failure_of("ban", "nobody", *folder)
    assert "1 to 24" in failure_of("rename", Digger(homeland).player_id, "a" * 25, *folder)
    assert str(tmp_path) in failure_of("players", "--data-dir", tmp_path)
    assert list(tmp_path.iterdir()) == []
