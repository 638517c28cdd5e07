from contextlib import closing

import numpy as np
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from harness.answers import assert_refused, pixels
from harness.atlases import files_of, land_with_atlas, patchwork, write_land
from harness.commands import failure_of, output_of
from harness.first_schema import PLAYER, TOKEN, WORLD, migrate_to, write_first_schema
from harness.islands import island
from harness.live import decode_regions
from harness.reference.rules import NaiveWorld, mine_roll
from harness.saves import query, write_mask
from harness.server import Planet, Server
from terrasweep.storage import schema
from terrasweep.storage.sqlite import SqliteDatabase
from terrasweep.tiles import palette

WHOLE = (0, 0, 1024, 512)
FIRST_DIG, ISLET = (256, 256), (900, 50)
MINED_ISLET = next((x, 400) for x in range(800, 1000) if mine_roll(7, x, 400) < 2**28)


@pytest.fixture(scope="module")
def geography():
    """An island of several countries and terrains, and a country of two islets."""
    rng, cells = np.random.default_rng(1), island(*FIRST_DIG, radius=30)
    countries, terrains = patchwork(rng, cells.shape, 4, [11]) * cells, patchwork(rng, cells.shape, 5, [17]) * cells
    for x, y in (ISLET, MINED_ISLET):
        cells[y, x], countries[y, x] = True, 4
    return cells, countries, land_with_atlas(cells, countries, terrains)


@pytest.fixture
def twin(tmp_path, geography):
    """Saves a planet in `tmp_path / "data"`, and plays on to where its flood will end."""
    cells, _, land = geography
    twin = NaiveWorld(cells, 7, 0.16)
    twin.reveal(*FIRST_DIG)
    mines = sorted(twin.mines)
    twin.flag(*mines[0])
    twin.flag(*mines[1])
    checkpoint = set(twin.opened), set(twin.flags)
    twin.flag(*mines[0])
    twin.flag(*mines[3])
    assert [twin.reveal(*mines[2]), twin.reveal(*ISLET)] == ["exploded", "revealed"]
    zero = min(cell for cell in twin.land - twin.mines - twin.opened if twin.number(*cell) == 0)
    latest = twin.opened | {zero}, set(twin.flags)
    counts = {"mines": len(mines), "revealed": twin.revealed + 1, "flagged": 2, "exploded": 1}
    planet = {"seed": 7, "density": 0.16, "first_dig_x": FIRST_DIG[0], "first_dig_y": FIRST_DIG[1]} | counts
    waiting = list(filter(twin.is_hidden, twin.around(*zero)))
    write_first_schema(tmp_path / "data", files_of(land)[0], planet, checkpoint, latest, waiting)
    twin.reveal(*zero)
    assert twin.revealed > counts["revealed"]
    return twin


def old_planet(server):
    client = server.client()
    client.headers["Authorization"] = f"Bearer {TOKEN}"
    return Planet(client, WORLD)


def assert_whole(planet, twin):
    counts = {"mines": len(twin.mines), "revealed": twin.revealed, "flagged": len(twin.flags), "exploded": 1}
    assert planet.settled().items() >= (counts | {"density": 0.16}).items()
    np.testing.assert_array_equal(planet.cells(*WHOLE), twin.view(*WHOLE))


def assert_counted(planet, twin, countries):
    for number, row in enumerate(planet.countries().values(), 1):
        safe = {(x, y) for x, y in twin.land - twin.mines if countries[y, x] == number}
        assert (row["safe_cells"], row["revealed"]) == (len(safe), len(safe & twin.opened))
    assert [row["cleared"] for row in planet.countries().values()] == [False, False, False, True]


def test_a_first_schema_save_opens_whole_gains_countries_and_plays_on(tmp_path, geography, twin):
    _, countries, land = geography
    with Server(tmp_path / "data", "--land", write_land(tmp_path / "land", land)) as server:
        planet = old_planet(server)
        assert_whole(planet, twin)
        assert_counted(planet, twin, countries)
        repeated = planet.send("flag", 230, 280, id="old move").json()
        assert (repeated["result"], repeated["player"].keys()) == ("exploded", planet.me().keys())
        assert planet.me().items() >= {"hp": 3, "kits": 3}.items()
        for cell in sorted(twin.land - twin.mines - twin.opened)[::150]:
            assert planet.move("reveal", *cell) == twin.reveal(*cell)
        server.kill()
        server.arguments = ("--land", write_mask(tmp_path / "other", 512))
        server.start()
        assert_whole(planet, twin)
        assert_counted(planet, twin, countries)


def test_a_country_that_an_old_save_had_cleared_is_coloured_on_that_planet_alone(tmp_path, geography, twin):
    """Nobody has dug in the mined islet's chunk, and planets share the tiles of such chunks."""
    x, y = MINED_ISLET
    query(tmp_path / "data", "DELETE FROM floods")
    with Server(tmp_path / "data", "--land", write_land(tmp_path / "land", geography[2])) as server:
        planets = old_planet(server), server.planet()
        colours = [bytes(pixels(planet.tile("mid/3/1.png"))[y % 256, x % 256, :3]) for planet in planets]
        assert colours == [palette.CLEARED, palette.GRASS]


def test_such_a_save_has_no_countries_until_it_is_served_with_its_atlas(tmp_path, geography, twin):
    _, countries, land = geography
    with Server(tmp_path / "data", "--land", write_mask(tmp_path / "other", 512)) as server:
        planet = old_planet(server)
        assert_whole(planet, twin)
        assert planet.countries() == {}
        assert_refused(planet.client.get(f"/page/worlds/{WORLD}/leftovers/C1?x=0&y=0"), 404)
        server.stop()
        server.arguments = ("--land", write_land(tmp_path / "land", land))
        server.start()
        assert_whole(planet, twin)
        assert_counted(planet, twin, countries)


def test_a_backup_of_the_second_schema_keeps_its_players_who_can_then_join_the_shared_earth(tmp_path, geography, twin):
    old, restored = tmp_path / "data", tmp_path / "restored"
    migrate_to(old, "2")
    query(old, "INSERT INTO player_states VALUES (?, ?, 2, 1, 400.5, 0, 1, '{}')", WORLD, PLAYER)
    query(old, "DELETE FROM floods")
    assert "start the server once" in failure_of("players", "--data-dir", old)
    output_of("backup", "--data-dir", old, tmp_path / "backup")
    output_of("restore", "--data-dir", restored, tmp_path / "backup")
    with Server(restored, "--land", write_land(tmp_path / "land", geography[2])) as server:
        planet = old_planet(server)
        assert planet.me().items() >= {"hp": 2, "kits": 1, "xp": 400, "shielded": True, "landed": True}.items()
        assert planet.client.get("/api/players/me").json() == {"id": PLAYER, "name": "Ada"}
        assert Planet(planet.client, "earth").move("reveal", *FIRST_DIG) == "revealed"
    assert query(restored, "PRAGMA foreign_key_check") == []


def test_a_migrated_save_has_the_schema_of_a_new_one(tmp_path, twin):
    with closing(SqliteDatabase(tmp_path / "data")) as database, database.reading() as connection:
        context = MigrationContext.configure(connection)
        assert (compare_metadata(context, schema.metadata), context.get_current_revision()) == ([], schema.VERSION)


def test_a_planet_keeps_its_terrain_whatever_atlas_the_server_later_has(tmp_path, geography):
    cells, countries, land = geography
    with Server(tmp_path / "data", "--land", write_land(tmp_path / "land", land)) as server:
        planet = server.planet(seed=7)

        def shown():
            regions = decode_regions(planet.tile("close/1/1.bin").content)
            return planet.settled(), planet.countries(), planet.cells(*WHOLE).tobytes(), regions.tobytes()

        planet.move("reveal", *FIRST_DIG)
        before = shown()
        server.stop()
        write_land(tmp_path / "land", land_with_atlas(cells, np.sign(countries)))
        server.start()
        assert shown() == before
        newer = server.planet(seed=7)
        assert list(newer.countries()) == ["C1"]
        assert newer.tile("mid/0/0.png").content != planet.tile("mid/0/0.png").content
