from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from harness.answers import OCEAN, assert_refused, mines_near_sahara, settle
from harness.server import SAHARA, Planet
from terrasweep import World, codes
from tests.server.players import planet_of


def test_a_new_world_is_an_untouched_earth_mined_by_terrain(server, earth):
    response = server.player().post("/api/worlds", json={"seed": 7})
    assert response.status_code == 201
    world = response.json()
    expected = {"width": 25088, "height": 12544, "land_cells": 103_305_897, "density": None, "flooding": False}
    assert world.items() >= (expected | dict.fromkeys(["revealed", "flagged", "defused", "exploded"], 0)).items()
    assert world["mines"] == World(earth, 7).count_mines()
    assert server.client().get(f"/api/worlds/{world['id']}").json() == world


def test_worlds_without_a_seed_differ(server):
    first, second = (server.planet().summary() for _ in range(2))
    assert first["seed"] != second["seed"]
    assert len(first["id"]) >= 32


@pytest.mark.parametrize(("seed", "density"), [(0, 0), (2**32 - 1, 0.9)])
def test_the_ends_of_the_ranges_are_allowed(server, earth, seed, density):
    world = server.planet(seed=seed, density=density).summary()
    assert (world["seed"], world["density"]) == (seed, density)
    assert world["mines"] == World(earth, seed, density).count_mines()


def test_a_small_opening_is_whole_when_its_move_is_answered(server):
    planet = server.planet(seed=7, density=0.16)
    assert planet.send("reveal", *SAHARA).json() == {"result": "revealed", "player": planet.me()}
    assert planet.summary().items() >= {"revealed": 109, "mines": 16_526_630, "flooding": False}.items()


def test_each_move_says_what_it_did(server, earth):
    planet, mine = server.planet(seed=7, density=0.16), mines_near_sahara(earth)[0]
    script = [
        ("reveal", OCEAN, "nothing"),
        ("flag", OCEAN, "nothing"),
        ("chord", SAHARA, "nothing"),
        ("reveal", SAHARA, "revealed"),
        ("reveal", SAHARA, "nothing"),
        ("flag", SAHARA, "nothing"),
        ("flag", mine, "flagged"),
        ("reveal", mine, "nothing"),
        ("flag", mine, "unflagged"),
        ("reveal", mine, "exploded"),
    ]
    assert [(op, cell, planet.move(op, *cell)) for op, cell, _ in script] == script
    assert planet.summary().items() >= {"revealed": 109, "flagged": 0, "exploded": 1}.items()


@pytest.mark.parametrize(("left", "top"), [SAHARA, (25088 - 6, 12532)], ids=["Sahara", "date line at the pole"])
def test_served_play_matches_the_python_world(server, earth, left, top):
    planet, world = planet_of(server, {"hp": 1000}, seed=7, density=0.22), World(earth, 7, 0.22)
    random, seen, spared = np.random.default_rng(1), set(), 0
    for op in random.choice(["reveal", "flag", "chord", "chord", "chord"], 300).tolist():
        x, y = (left + int(random.integers(12))) % earth.width, top + int(random.integers(12))
        result = getattr(world, op)(x, y)
        settle(world)
        served = planet.move(op, x, y)
        if served == "defused":  # Only a served player is spared a forced guess.
            served, spared = "exploded", spared + 1
        assert served == result
        seen.add((op, result))
    assert {("chord", "revealed"), ("chord", "exploded")} <= seen
    assert planet.settled()["revealed"] == world.revealed
    for window in [(left - 500, top - 1012, 1024, 1024), (left, top, 1, 1), (left + 3, top + 1, 9, 11)]:
        cells = planet.cells(*window)
        assert np.array_equal(np.where(cells == codes.DEFUSED, codes.EXPLODED, cells), world.view(*window))
    assert planet.summary()["defused"] == spared


def test_anyone_can_read_a_planet_and_only_its_owner_can_play(server):
    planet = server.planet()
    planet.move("flag", *SAHARA)
    for client, status in [(server.client(), 401), (server.player(), 403)]:
        visited = Planet(client, planet.id)
        assert_refused(visited.send("flag", *SAHARA), status)
        assert visited.summary()["flagged"] == 1
        assert visited.cells(*SAHARA, 1, 1) == codes.FLAGGED
        assert visited.tile("mid/51/18.png").status_code == 200


def test_a_move_sent_again_gets_its_first_answer_and_changes_nothing(server):
    planet = server.planet()
    assert planet.move("flag", *SAHARA, id="a") == "flagged"
    assert planet.move("flag", *SAHARA, id="b") == "unflagged"
    before = planet.summary()
    assert planet.move("flag", *SAHARA, id="a") == "flagged"
    assert planet.move("reveal", *SAHARA, id="b") == "unflagged"
    assert planet.summary() == before


def test_a_move_id_holds_on_one_planet_only(server):
    first = server.planet()
    second = Planet(first.client, first.client.post("/api/worlds").json()["id"])
    assert first.move("flag", *SAHARA, id="a") == "flagged"
    assert second.move("reveal", *SAHARA, id="a") == "revealed"


def test_racing_copies_of_a_move_are_played_once(server):
    planet = server.planet()
    with ThreadPoolExecutor(8) as pool:
        results = pool.map(lambda n: planet.move("flag", SAHARA[0] + n // 8, SAHARA[1], id=str(n // 8)), range(80))
        assert set(results) == {"flagged"}
    assert planet.summary()["flagged"] == 10
