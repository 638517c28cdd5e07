"""Districts over HTTP and the socket, on the real Earth."""

import numpy as np
import pytest

from harness.answers import OCEAN, assert_refused
from harness.live import live
from harness.saves import query
from harness.server import Server
from terrasweep.codes import HIDDEN

BERLIN, BARBADOS = (13478, 2611), (8394, 5354)


def district_at(planet, x, y):
    return planet.client.get(f"{planet.path}/districts/at", params={"x": x, "y": y}).raise_for_status().json()


def numbers_in(planet, chunk_x, chunk_y):
    address = planet.client.get(f"/page/worlds/{planet.id}/geography").json()["districts"]
    response = planet.client.get(f"{address}{chunk_x}/{chunk_y}.bin").raise_for_status()
    assert "immutable" in response.headers["cache-control"]
    lengths, numbers = np.frombuffer(response.content, "<u2").reshape(-1, 2).T
    return np.repeat(numbers, lengths.astype(int) + 1).reshape(256, 256)


def test_a_cell_and_an_id_give_the_same_district(server):
    planet = server.planet(seed=7)
    berlin = district_at(planet, *BERLIN)
    assert berlin.items() >= {"name": "Berlin", "country": "DEU", "revealed": 0, "cleared": False, "stars": []}.items()
    assert " ".join(berlin) == "id name province country box land_cells revealed cleared safe_cells stars"
    assert 0.8 * berlin["land_cells"] < berlin["safe_cells"] < berlin["land_cells"]
    assert server.client().get(f"{planet.path}/districts/{berlin['id']}").json() == berlin
    assert numbers_in(planet, BERLIN[0] // 256, BERLIN[1] // 256)[BERLIN[1] % 256, BERLIN[0] % 256] == berlin["id"]


@pytest.mark.parametrize(
    ("path", "status", "cause"),
    [
        (f"at?x={OCEAN[0]}&y={OCEAN[1]}", 404, "water"),
        ("at?x=-1&y=0", 400, "off the"),
        ("at?x=1", 400, "must give y"),
        *((name, 404, "no district with that id") for name in ("0", "65536", "-1", "Berlin", "%D9%A3", "9" * 5000)),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_district_that_is_not_there_is_refused_by_its_cause(server, path, status, cause):
    assert_refused(server.client().get(f"/api/worlds/earth/districts/{path}"), status, cause)


def test_the_shared_earth_has_the_same_districts_and_only_an_expectation_of_their_mines(server):
    shared = server.client().get("/api/worlds/earth/districts/at", params=dict(zip("xy", BERLIN, strict=True))).json()
    assert shared["id"] == district_at(server.planet(), *BERLIN)["id"]
    assert shared["expected_safe_cells"] == round(shared["land_cells"] * 0.87)
    assert not shared.keys() & {"safe_cells", "stars"}


def test_landing_is_safe_in_every_district_that_is_tried_and_works_once(server):
    planet = server.planet(seed=3, density=0.5)
    for number in range(500, 15_000, 1000):
        x, y = planet.client.get(f"/page/worlds/{planet.id}/districts/{number}").json()["heart"]
        answer = planet.send("land", x, y).json()
        assert (answer["result"], answer["player"]["hp"]) == ("revealed", 3)
        assert district_at(planet, *answer["cell"])["id"] == number
        assert planet.move("land", x, y) == "nothing"


def test_a_cleared_district_is_announced_once_and_outlives_a_kill_until_its_planet_is_deleted(tmp_path):
    with Server(tmp_path) as server:
        planet = server.planet(seed=7, density=0)
        with live(planet.client, planet.id) as socket:
            planet.move("land", *BARBADOS)
            [[number, stars, *_]] = socket.next_of("tick")["districts"]
        barbados = district_at(planet, *BARBADOS)
        assert (barbados["id"], barbados["revealed"], stars) == (number, barbados["land_cells"], 3)
        assert HIDDEN not in planet.cells(*barbados["box"])
        server.kill()
        server.start()
        assert district_at(planet, *BARBADOS) == barbados
        assert [each[:2] for each in planet.client.get(f"/page/worlds/{planet.id}/cleared").json()] == [[number, 3]]
        planet.client.delete(planet.path).raise_for_status()
        assert query(tmp_path, "SELECT count(*) FROM district_marks") == [(0,)]


def test_a_flood_books_every_cell_to_a_district(server):
    planet = server.planet(seed=7, density=0.05)
    planet.move("land", 22_000, 8_000)
    assert planet.settled()["revealed"] > 1_000_000
    district = district_at(planet, 22_000, 8_000)
    x, y, w, h = district["box"]
    across, down = range(x // 256, (x + w) // 256 + 1), range(y // 256, (y + h) // 256 + 1)
    numbers = np.block([[numbers_in(planet, column, row) for column in across] for row in down])
    is_own, codes = numbers[y % 256 :, x % 256 :][:h, :w] == district["id"], planet.cells(x, y, w, h)
    assert (is_own.sum(), (codes[is_own] != HIDDEN).sum()) == (district["land_cells"], district["revealed"])
