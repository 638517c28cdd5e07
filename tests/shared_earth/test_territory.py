"""Teams and holders, as players and the operator meet them."""

import re

import pytest

from harness.answers import assert_refused
from harness.commands import failure_of, output_of
from harness.homeland import ROCKS, Digger, homeland_server
from harness.live import live
from harness.previews import at, picture_of
from terrasweep.previews.ground import TEAM_COLOURS


@pytest.fixture(scope="module")
def earth_server(tmp_path_factory):
    with homeland_server(tmp_path_factory.mktemp("territory"), has_districts=True) as running:
        yield running


@pytest.fixture(scope="module")
def rocks():
    """Districts of one cell, which no earlier test has taken."""
    return iter(ROCKS.values())


def holder_at(digger, cell):
    return digger.get("districts/at", x=cell[0], y=cell[1])["holder"]


def take(digger, rock, ground):
    """A rock that is a mine is cleared by its flag."""
    digger.move("flag" if ground.mines[rock[::-1]] else "land", *rock)
    return rock


def test_a_team_is_founded_joined_by_its_code_and_left(earth_server):
    ada, bob, nobody = Digger(earth_server), Digger(earth_server, "Bob"), earth_server.client()
    founded = ada.client.post("/api/teams", json={"name": " <b>Red</b>   Foxes "})
    team, path = founded.json(), f"/api/teams/{founded.json()['id']}"
    assert (founded.status_code, team["name"], team["members"]) == (201, "<b>Red</b> Foxes", 1)
    for body in ({}, {"name": ""}, {"name": "x" * 25}, {"name": "a\u202eb"}, {"name": "Owls", "code": "mine"}):
        assert_refused(bob.client.post("/api/teams", json=body), 400)
    for code in ("", team["id"], f"{team['code']}A", "é\0"):
        assert_refused(bob.client.post(f"{path}/join", json={"code": code}), 403)
    assert_refused(bob.client.post("/api/teams/a%00b/join", json={"code": team["code"]}), 404)
    assert_refused(nobody.post(f"{path}/join", json={"code": team["code"]}), 401)
    assert bob.client.get("/api/players/me/team").json() is None

    for _ in range(2):
        joined = bob.client.post(f"{path}/join", json={"code": team["code"].lower().replace("-", " ")})
        assert joined.json() == ada.client.get("/api/players/me/team").json() == team | {"members": 2}
    assert nobody.get(path).json() == {"id": team["id"], "name": team["name"], "colour": team["colour"], "members": 2}
    assert [each.client.delete("/api/players/me/team").status_code for each in (ada, bob, bob)] == [204] * 3
    assert_refused(nobody.get(path), 404)


def test_cells_that_were_opened_before_a_kill_still_decide_the_holder(earth_server, ground):
    ada, bob = Digger(earth_server), Digger(earth_server, "Bob")
    ada.found("Foxes")
    *most, last = ground.safe_cells_of_islets()
    for digger in (ada, bob):
        digger.move("reveal", *ground.take("zero"))
    ada.reveal_all(most)
    assert holder_at(ada, last) is None
    earth_server.kill()
    earth_server.start()
    assert bob.move("reveal", *last) == "revealed"
    assert holder_at(bob, last) == {"name": "Ada", "team": "Foxes"}


def test_a_bot_takes_only_twenty_districts_a_day_for_its_team(earth_server, rocks, ground):
    bot = Digger(earth_server, "Bot")
    team = bot.found("Swarm")
    taken = [take(bot, next(rocks), ground) for _ in range(22)]
    assert any(ground.mines[y, x] for x, y in taken)
    assert [holder_at(bot, rock)["team"] for rock in taken] == ["Swarm"] * 20 + [None] * 2
    assert bot.get("teams")[0].items() >= {"id": team["id"], "districts": 20}.items()
    colours = bot.client.get("/page/worlds/earth/colours")
    assert colours.content.count(team["colour"] + 1) == 20
    assert bot.client.get(colours.url, headers={"If-None-Match": colours.headers["ETag"]}).status_code == 304


def test_the_operator_renames_and_disbands_and_no_name_outlasts_a_ban_or_a_deletion(earth_server, rocks, ground):
    eve, watcher, where = Digger(earth_server, "Eve"), Digger(earth_server), ("--data-dir", earth_server.data_dir)
    team, rock = eve.found("Rude"), take(eve, next(rocks), ground)
    number = eve.get("districts/at", x=rock[0], y=rock[1])["id"]

    def shown():
        routes = f"holders?districts={number}", f"districts/{number}"
        answers = [watcher.client.get(f"/page/worlds/earth/{route}").raise_for_status().text for route in routes]
        return set(re.findall("Eve|Rude|Polite", str([answers, watcher.get("teams"), holder_at(watcher, rock)])))

    assert shown() == {"Eve", "Rude"}
    assert output_of("teams", "rud", *where).split() == [team["id"], "members:", "1", "Rude"]
    with live(watcher.client, "earth") as socket:
        output_of("rename-team", team["id"], "Polite", *where)
        while "names_changed" not in socket.next_of("tick"):
            pass
    assert shown() == {"Eve", "Polite"}
    output_of("ban", eve.player_id, *where)
    assert shown() == set()
    output_of("ban", eve.player_id, "--undo", *where)
    assert "Polite has been disbanded" in output_of("disband-team", team["id"], *where)
    assert holder_at(watcher, rock) == {"name": "Eve", "team": None}
    assert eve.client.get("/api/players/me/team").json() is None
    assert_refused(eve.client.post(f"/api/teams/{team['id']}/join", json={"code": team["code"]}), 404)
    assert "no such team" in failure_of("rename-team", team["id"], "Back", *where)
    eve.client.delete("/api/players/me").raise_for_status()
    assert shown() == set()


def test_a_link_shows_a_district_in_its_teams_colour(earth_server, rocks, ground):
    ada = Digger(earth_server)
    colour, rock = ada.found("Larks")["colour"], take(ada, next(rocks), ground)
    picture = picture_of(earth_server.client(), f"/?world=earth{at(6, *rock, width=1024)}")
    assert picture[249, 603].tolist() == pytest.approx(list(TEAM_COLOURS[3 * colour : 3 * colour + 3]), abs=45)


def test_a_planet_has_no_holders_and_bad_lists_are_refused(earth_server):
    planet = earth_server.planet(seed=1)
    assert "holder" not in planet.client.get(f"{planet.path}/districts/1").json()
    assert_refused(planet.client.get(f"{planet.path}/teams"), 404)
    for listed in ("", "1,", "x", "-1", "1\n", "123456", ",".join("1" * 101)):
        assert_refused(planet.client.get("/page/worlds/earth/holders", params={"districts": listed}), 400)


def test_a_newcomer_whose_home_town_is_dug_is_offered_undug_ground_nearby(server):
    digger, query = Digger(server), {"zone": "Europe/Ljubljana"}
    for _ in range(3):
        home, *_ = digger.client.get("/page/worlds/earth/homes", params=query).json()
        district = digger.get("districts/at", x=home["cell"][0], y=home["cell"][1])
        assert (district["revealed"], home["country"] in ("SVN", "HRV", "AUT", "ITA")) == (0, True)
        assert digger.move("land", *home["cell"]) == "revealed"
