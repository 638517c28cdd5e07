import time
from concurrent.futures import ThreadPoolExecutor

import msgspec
import pytest

from harness.answers import assert_refused, assert_sentence, mines_near_sahara
from harness.atlases import cells_of_country
from harness.live import live
from harness.server import SAHARA, Planet
from harness.tables import seeded_mines
from terrasweep import codes
from terrasweep.balance import BALANCE
from tests.server.players import planet_of


def test_me_is_what_the_last_move_answered(server):
    planet = server.planet()
    assert planet.me().items() >= {"hp": 3, "xp": 0, "level": 1, "kits": 3}.items()
    answer = planet.send("defuse", *SAHARA).json()
    planet.settled()
    assert (answer["player"]["kits"], answer["player"]["xp"] > 0) == (2, True)
    assert planet.send("flag", 0, 0).json()["player"] == planet.me()


def test_me_is_only_for_the_planets_owner(server):
    planet = server.planet()
    assert_refused(server.client().get(f"{planet.path}/me"), 401)
    assert_refused(server.player().get(f"{planet.path}/me"), 403)
    assert_refused(planet.client.get("/api/worlds/unknown/me"), 404)


def test_a_player_starts_afresh_on_each_planet(server):
    first = server.planet()
    second = Planet(first.client, first.client.post("/api/worlds").json()["id"])
    first.move("defuse", *SAHARA)
    first.move("drop", 21900, 8000)
    assert second.me().items() >= {"kits": 3, "xp": 0, "ready_at": {}}.items()


def test_three_blasts_bring_a_409_with_the_time_left(server, earth):
    planet, mines = server.planet(seed=7, density=0.16), mines_near_sahara(earth)
    planet.move("reveal", *SAHARA)
    start = time.time()
    answers = [planet.send("reveal", *mine, id=str(n)).json() for n, mine in enumerate(mines[:3])]
    assert [(each["result"], each["player"]["hp"]) for each in answers] == [("exploded", hp) for hp in (2, 1, 0)]
    before = planet.summary(), planet.me()
    assert start + 30 <= before[1]["down_until"] <= time.time() + 30
    refusal = planet.send("flag", *mines[3])
    assert_refused(refusal, 409)
    seconds = int(refusal.headers["retry-after"])
    assert start + 30 - time.time() <= seconds <= 30
    assert f"{seconds} s" in refusal.json()["error"]
    with live(planet.client, planet.id) as owner:
        refusal = owner.move("flag", *mines[3], id="a")
    assert (refusal["status"], refusal["id"]) == (409, "a")
    assert_sentence(refusal["error"])
    assert planet.send("reveal", *mines[2], id="2").json() == answers[2]
    assert (planet.summary(), planet.me()) == before


def test_a_player_whose_time_down_has_passed_plays_in_full_health(server):
    planet = planet_of(server, {"down_until": time.time() - 1})
    assert planet.me().items() >= {"hp": 3, "down_until": None}.items()
    assert planet.move("flag", *SAHARA) == "flagged"


def test_of_twenty_requests_that_race_for_the_last_kit_one_gets_it(server, earth):
    planet, mines = server.planet(seed=7, density=0.16), mines_near_sahara(earth)
    planet.move("reveal", *SAHARA)
    assert [planet.move("defuse", *mine) for mine in mines[:2]] == ["defused"] * 2
    with ThreadPoolExecutor(20) as pool:
        responses = list(pool.map(lambda mine: planet.send("defuse", *mine), mines[2:22]))
    assert sorted(response.status_code for response in responses) == [200] + [409] * 19
    assert not any("retry-after" in response.headers for response in responses)
    assert (planet.me()["kits"], planet.summary()["defused"]) == (0, 3)


def test_of_requests_that_race_for_a_skill_one_gets_it_and_the_rest_are_told_to_wait(server):
    planet = server.planet(density=0.16)
    with ThreadPoolExecutor(8) as pool:
        responses = list(pool.map(lambda n: planet.send("drop", SAHARA[0] + 100 * n, SAHARA[1]), range(8)))
    refusals = [response for response in responses if response.status_code != 200]
    assert len(refusals) == 7
    for refusal in refusals:
        assert_refused(refusal, 409)
        assert 0 < int(refusal.headers["retry-after"]) <= BALANCE.skills["drop"].cooldown_seconds


@pytest.mark.parametrize("skill", [skill for skill in BALANCE.skills if skill != "drop"])
def test_a_skill_is_a_409_for_a_beginner_and_answers_a_veteran(server, skill):
    assert_refused(server.planet().send(skill, *SAHARA), 409)
    planet = planet_of(server, {"xp": 1e9}, seed=7, density=0.16)
    planet.move("reveal", *SAHARA)
    answer = planet.send(skill, *SAHARA, id="a").json()
    fields = {"pulse": {"mines"}, "insight": {"cell", "proof"}, "sweep": {"cells"}, "shield": set()}[skill]
    assert answer.keys() == {"result", "player"} | fields
    assert list(answer["player"]["ready_at"]) == [skill]
    assert planet.send(skill, *SAHARA, id="a").json() == answer


def test_a_forced_guess_on_an_island_is_free(server, earth):
    planet, mines = server.planet(seed=7, density=0.5), seeded_mines(earth, 7, 0.5)
    planet.move("reveal", *SAHARA)
    before, mine = planet.me(), next(filter(mines.has, cells_of_country(earth, "NRU")))
    assert planet.send("reveal", *mine).json() == {"result": "defused", "forced": True, "player": before}
    assert planet.cells(*mine, 1, 1) == codes.DEFUSED
    assert planet.summary().items() >= {"defused": 1, "exploded": 0}.items()


def test_the_page_is_served_the_balance_table(server):
    assert server.client().get("/page/balance").json() == msgspec.json.decode(msgspec.json.encode(BALANCE))
