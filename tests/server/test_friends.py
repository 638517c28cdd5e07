"""Digging one planet together, as HTTP and the socket show it."""

import json

import pytest
from websockets.exceptions import ConnectionClosed

from harness.answers import assert_refused
from harness.atlases import write_land
from harness.crews import ISLETS, SIDE, WEST, crew_land
from harness.districts import square_districts, write_districts
from harness.friends import host, invite, join, names_on, stranger
from harness.live import live
from harness.server import Planet, Server, wait_until
from terrasweep import codes


def test_a_guest_digs_with_their_own_hit_points_and_xp(homeland):
    ada = host(homeland, density=0.9)
    bob = stranger(homeland, ada, "Bob")
    ada.move("reveal", 100, 100)
    assert_refused(bob.send("flag", 5, 5), 403)
    assert join(bob, invite(ada)).json() == ada.summary()
    x = next(x for x in range(300, 320) if bob.move("reveal", x, 300) == "exploded")
    assert (ada.me()["hp"], bob.me()["hp"], ada.cells(x, 300, 1, 1).item()) == (3, 2, codes.EXPLODED)
    people = bob.get("people")["people"]
    assert people == [
        {"id": each.player_id, "name": each.name, "is_owner": each is ada, "is_online": False, "cell": cell}
        | {"level": each.me()["level"], "xp": each.me()["xp"]}
        for each, cell in ((ada, [100, 100]), (bob, [x, 300]))
    ]
    assert people[0]["xp"] > people[1]["xp"]


def test_only_the_open_invitation_of_that_planet_lets_anyone_in(homeland):
    ada = host(homeland)
    bob, carol = (stranger(homeland, ada, name) for name in ("Bob", "Carol"))
    assert_refused(join(bob, ""), 403, "invitation")
    code = invite(ada)
    for wrong in ("", code[:-1], code + "0", "é\0", invite(host(homeland)), ada.id):
        assert_refused(join(bob, wrong), 403, "invitation")
    assert_refused(join(bob, 7), 400)
    assert_refused(join(Planet(homeland.client(), ada.id), code), 401)
    assert invite(ada) == code
    assert [join(each, code).status_code for each in (bob, bob, ada)] == [200] * 3
    assert ada.client.delete(f"{ada.path}/invites").status_code == 204
    assert_refused(join(carol, code), 403, "withdrawn")
    assert invite(ada) != code
    assert (names_on(ada), bob.move("flag", 5, 5)) == (["Ada", "Bob"], "flagged")


def test_guests_and_strangers_cannot_do_what_is_the_owners(homeland):
    ada = host(homeland)
    bob, carol, eve = (stranger(homeland, ada, name) for name in ("Bob", "Carol", "Eve"))
    code = invite(ada)
    for each in (bob, carol):
        join(each, code)
    theirs = [("POST", "/invites"), ("DELETE", "/invites"), ("DELETE", "")]
    theirs += [("DELETE", f"/people/{each.player_id}") for each in (ada, carol)]
    for method, route in theirs:
        for each in (bob, eve):
            assert_refused(each.client.request(method, ada.path + route), 403)
    assert_refused(ada.client.delete(f"{ada.path}/people/me"), 409, "your own planet")
    for nobody in (eve.player_id, "a%00b"):
        assert_refused(ada.client.delete(f"{ada.path}/people/{nobody}"), 404)
    for world, status in (("earth", 403), ("earth-1", 403), ("nowhere", 404), ("a%00b", 404)):
        assert_refused(ada.client.post(f"/api/worlds/{world}/invites"), status)
        assert_refused(join(Planet(bob.client, world), code), status)
    assert (names_on(ada), ada.get("people")["invitation"]["code"]) == (["Ada", "Bob", "Carol"], code)


def test_friends_see_each_other_anywhere_and_a_watcher_learns_no_name_id_or_code(homeland):
    ada = host(homeland, "Ada Secret")
    bob, eve = (stranger(homeland, ada, name) for name in ("Bob Secret", "Eve"))
    with live(ada.client, ada.id) as hers, live(eve.client, ada.id) as watcher:
        watcher.watch([[0, 0]])
        assert "name" not in hers.hello
        answer = join(bob, code := invite(ada))
        assert hers.next_of("tick")["names_changed"]
        with live(bob.client, ada.id) as his:
            assert his.hello.items() >= {"can_play": True, "is_guest": True, "name": bob.name, "online": 2}.items()
            assert [each["is_online"] for each in ada.get("people")["people"]] == [True, True]
            hers.send("cursor", x=7, y=8)
            assert his.next_of("crowd")["marks"] == [[ada.player_id, ada.name, 7, 8, "cursor"]]
            his.move("flag", 9, 9)
            while [bob.player_id, bob.name, 9, 9, "flagged"] not in hers.next_of("crowd")["marks"]:
                pass
        assert code not in answer.text + json.dumps([his.hello, bob.get("people")])
        watcher.send("move", op="flag", x=5, y=5)
        heard = [watcher.hello]
        while heard[-1]["type"] != "error":
            heard.append(watcher.receive())
        assert ("patch" in str(heard), heard[-1]["status"]) == (True, 403)
    assert_refused(eve.client.get(f"{ada.path}/people"), 403)
    said = str(heard) + "".join(eve.client.get(path).text for path in (ada.path, "/page/visitor", f"/?world={ada.id}"))
    assert [each for each in ("Secret", ada.player_id, bob.player_id, code) if each in said] == []
    assert code not in homeland.errors()


def test_a_removed_guest_is_cut_off_at_once_and_cannot_come_back_by_the_old_link(homeland):
    ada = host(homeland)
    join(bob := stranger(homeland, ada, "Bob"), code := invite(ada))
    with live(bob.client, ada.id) as his:
        xp = his.move("reveal", 100, 100)["player"]["xp"]
        assert ada.client.delete(f"{ada.path}/people/{bob.player_id}").status_code == 204
        with pytest.raises(ConnectionClosed):
            his.move("flag", 5, 5)
    with live(bob.client, ada.id) as his:
        assert (his.hello["can_play"], his.move("flag", 5, 5)["status"]) == (False, 403)
    for refusal in (bob.send("flag", 5, 5), bob.client.get(f"{ada.path}/me"), join(bob, code)):
        assert_refused(refusal, 403)
    assert (names_on(ada), ada.summary()["flagged"]) == (["Ada"], 0)
    join(bob, invite(ada))
    assert bob.me()["xp"] >= xp > 0


def test_a_guest_finds_the_planet_in_their_list_until_they_leave_or_it_is_deleted(homeland):
    ada = host(homeland)
    join(bob := stranger(homeland, ada, "Bob"), code := invite(ada))

    def listed():
        return [(each["id"], each["owner"]) for each in bob.client.get("/page/visitor").json()["joined"]]

    assert listed() == [(ada.id, "Ada")]
    assert bob.client.delete(f"{ada.path}/people/me").status_code == 204
    assert (listed(), bob.send("flag", 5, 5).status_code, join(bob, code).status_code) == ([], 403, 200)
    ada.client.delete("/api/players/me").raise_for_status()
    assert (listed(), bob.send("flag", 5, 5).status_code, join(bob, code).status_code) == ([], 404, 404)


def test_crews_are_in_common_all_outlasts_a_kill_and_tries_at_a_code_are_limited(tmp_path):
    land = crew_land()
    files = write_districts(write_land(tmp_path / "land", land), square_districts(land, SIDE))
    limits = "--limit", "saves_a_minute=1", "--limit", "saves_burst=4"
    with Server(tmp_path / "data", "--land", files, *limits) as server:
        ada = host(server)
        bob, carol, dan = (stranger(server, ada, name) for name in ("Bob", "Carol", "Dan"))
        code = invite(ada)
        for each in (bob, carol):
            join(each, code)
        with live(bob.client, ada.id) as his:
            ada.move("reveal", *ISLETS[0])
            assert his.next_of("player")["player"].items() >= {"crews": 1, "xp": 0}.items()
            assert his.move("dispatch", *WEST)["result"] == "dispatched"
        carol.client.delete(f"{ada.path}/people/me").raise_for_status()
        server.kill()
        server.start()

        assert (names_on(bob), carol.send("flag", *WEST).status_code) == (["Ada", "Bob"], 403)
        with live(bob.client, ada.id):  # With only a guest there, the crews work on.
            watcher = Planet(server.client(), ada.id)
            before = watcher.summary()["revealed"]
            assert watcher.client.get(f"/page/worlds/{ada.id}/crews").json()["crews"]["goal"]
            wait_until(lambda: watcher.summary()["revealed"] > before or bob.get("knots", x=0, y=0))
        assert ada.move("recall", *WEST) == "recalled"
        assert [join(dan, each).status_code for each in (code, *"abcd")] == [200, 403, 403, 403, 429]
