import numpy as np
import pytest

from harness.answers import OCEAN, assert_refused, overview_colour, pixels
from harness.atlases import cells_of_country, land_with_atlas, write_land
from harness.live import live
from harness.server import SAHARA, Planet, Server
from harness.tables import seeded_mines
from terrasweep.game.rewards import country_xp
from terrasweep.grid import Cell
from terrasweep.regions import DESERT
from terrasweep.tiles import palette


@pytest.fixture(scope="module")
def planet(server):
    """Untouched, and read by nobody in particular."""
    return Planet(server.client(), server.planet(seed=7).id)


@pytest.fixture(scope="module")
def malta(earth):
    return cells_of_country(earth, "MLT")


def page_route(planet, path, **query):
    return planet.client.get(f"/page/worlds/{planet.id}/{path}", params=query)


def leftovers(planet, country, x, y):
    answer = page_route(planet, f"leftovers/{country}", x=x, y=y).raise_for_status().json()
    return [Cell(*cell) for cell in answer["cells"]], answer["more"]


def test_anyone_can_list_the_countries_of_a_new_planet(planet, earth, malta):
    countries, mines = planet.countries(), seeded_mines(earth, 7, None)
    assert len(countries) == 253
    assert countries["MLT"] == {
        "id": "MLT",
        "name": "Malta",
        "land_cells": 154,
        "revealed": 0,
        "cleared": False,
        "safe_cells": 154 - sum(map(mines.has, malta)),
    }
    assert sum(row["land_cells"] for row in countries.values()) == planet.summary()["land_cells"] - 8_052


def test_countries_with_no_safe_cell_are_not_cleared_at_the_start(server):
    countries = server.planet(seed=7, density=0.9).countries().values()
    assert any(row["safe_cells"] == 0 for row in countries)
    assert not any(row["cleared"] for row in countries)


def test_clearing_malta_is_announced_paid_for_and_painted(server, earth, malta):
    planet, mines = server.planet(seed=7), seeded_mines(earth, 7, None, first_dig=malta[0])
    safe = [cell for cell in malta if not mines.has(cell)]
    last = safe[-1]
    planet.move("flag", *last)
    with live(planet.client, planet.id) as owner:
        for cell in safe:
            owner.move("reveal", *cell)
        before = planet.countries()["MLT"]
        assert (before["cleared"], before["revealed"]) == (False, before["safe_cells"] - 1)
        assert leftovers(planet, "MLT", *last)[0][0] == last
        owner.move("flag", *last)
        xp = planet.me()["xp"]
        owner.send("move", op="reveal", x=last.x, y=last.y)
        row = before | {"cleared": True, "revealed": before["safe_cells"]}
        assert owner.next_of("tick")["countries"] == [row] == [planet.countries()["MLT"]]
    assert planet.me()["xp"] >= xp + country_xp(earth.atlas.countries[earth.atlas.number_of("MLT")])
    for level in range(1, 8):
        assert overview_colour(planet, level, *last) == palette.CLEARED


def test_clearing_a_country_changes_its_tiles_far_from_the_last_cell_and_no_other_planets(tmp_path):
    countries = np.zeros((512, 1024), int)
    countries[10, 10] = countries[300, 900] = 1
    countries[300, 100] = 2
    own, foreign = ["mid/3/1.png", "overview/1/1/0.png"], "mid/0/1.png"
    with Server(
        tmp_path / "data", "--land", write_land(tmp_path / "land", land_with_atlas(countries > 0, countries))
    ) as server:
        planet, other = server.planet(density=0), server.planet(density=0)
        untouched = [other.tile(name).content for name in own]
        planet.move("reveal", 900, 300)
        before = {name: planet.tile(name) for name in [*own, foreign]}
        planet.move("reveal", 10, 10)
        after = {
            name: planet.tile(name, headers={"If-None-Match": tile.headers["etag"]}) for name, tile in before.items()
        }
        assert [tile.status_code for tile in after.values()] == [200, 200, 304]
        assert all((pixels(after[name]) != pixels(before[name])).any() for name in own)
        assert overview_colour(planet, 1, 900, 300) == palette.CLEARED
        server.kill()
        server.start()
        assert [other.tile(name).content for name in own] == untouched
        assert [planet.tile(name).headers["etag"] for name in own] == [after[name].headers["etag"] for name in own]
        assert [row["cleared"] for row in planet.countries().values()] == [True, False]


def test_the_page_learns_where_to_fly_for_each_country(planet, earth):
    atlas = page_route(planet, "atlas").json()
    assert [row["id"] for row in atlas] == list(planet.countries())
    malta = earth.atlas.countries[earth.atlas.number_of("MLT")]
    assert {"id": "MLT", "pieces": malta.pieces, "box": list(malta.box), "heart": list(malta.heart)} in atlas


def test_a_place_is_its_country_and_terrain_or_nothing_on_water(planet):
    egypt = list(planet.countries()).index("EGY") + 1
    assert page_route(planet, "place", x=14286, y=4530).json() == {"region": egypt << 4 | DESERT}
    assert page_route(planet, "place", x=OCEAN[0], y=OCEAN[1]).json() == {"region": None}


def test_the_leftovers_of_an_untouched_country_are_all_its_cells_nearest_first(planet, malta):
    cells, more = leftovers(planet, "MLT", *SAHARA)
    distances = [(x - SAHARA[0]) ** 2 + (y - SAHARA[1]) ** 2 for x, y in cells]
    assert (sorted(cells), more, distances) == (malta, False, sorted(distances))


@pytest.mark.parametrize("x", [0, 25_087])
def test_a_large_countrys_leftovers_are_the_nearest_few_on_either_side_of_the_date_line(planet, x):
    cells, more = leftovers(planet, "RUS", x, 1600)
    assert (cells[0], len(set(cells)), more) == ((x, 1600), 200, True)
    assert all(min(cell.x, 25_088 - cell.x) < 20 for cell in cells)


@pytest.mark.parametrize("path", ["place", "leftovers/MLT"])
def test_a_place_must_be_whole_numbers_on_the_grid(planet, path):
    for change in [*({"x": x} for x in [-1, 25088, 1.5, "", "9" * 5000, [], [1, 2]]), {"y": -1}, {"y": 12544}]:
        assert_refused(page_route(planet, path, **{"x": 0, "y": 0} | change), 400)


def test_an_unknown_country_or_world_is_not_found(planet):
    for country in ("XXX", "mlt", "%00", "a" * 5000):
        assert_refused(page_route(planet, f"leftovers/{country}", x=0, y=0), 404)
    unknown = Planet(planet.client, "unknown")
    for path in ("atlas", "place", "leftovers/MLT"):
        assert_refused(page_route(unknown, path, x=0, y=0), 404)
    assert_refused(unknown.client.get(f"{unknown.path}/countries"), 404)


def test_the_nearest_leftovers_come_from_both_sides_of_a_chunks_edge(planet):
    x, y = 12_802, 2_990
    cells, _ = leftovers(planet, "FRA", x, y)
    around = sorted(across**2 + down**2 for across in range(-20, 21) for down in range(-20, 21))
    assert [(cell.x - x) ** 2 + (cell.y - y) ** 2 for cell in cells] == around[:200]
