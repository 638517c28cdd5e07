"""Two saves that the release with schema 6 (074f876) wrote, beside what that release answered about them.

`save` has a season with leaders, and classic records. `played` was left by `kill -9`. It has a flood and a ranked
game under way, checkpoints, journals and receipts, and two planets from schema 1, of which that release opened one.
"""

import hashlib
import json
import time
from contextlib import closing
from unittest import mock

import msgspec
import psycopg
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import MetaData, NullPool, create_engine, select

from harness.answers import pixels
from harness.first_schema import upgrade
from harness.saves import Saves, query
from harness.server import Planet, Server
from terrasweep.protocol.classic import Setup
from terrasweep.storage import schema
from terrasweep.storage.activity import latest_clearings
from terrasweep.storage.damage import find_damage
from terrasweep.storage.players import change_account
from terrasweep.storage.postgres import PostgresDatabase
from terrasweep.storage.records import best_records
from terrasweep.storage.scores import Leaderboard, leaders, rank_of
from terrasweep.storage.sqlite import FILE_NAME, SqliteDatabase
from terrasweep.tiles import palette
from tests.storage.released import FILES, unpack

ANSWERS = json.loads((FILES / "answers.json").read_text())
PLAYED = json.loads((FILES / "played.json").read_text())
OPENED_FROM_FIRST_SCHEMA, MINED_ISLET = "0" * 32, (800, 400)


def copy_to_postgres(file, url):
    tables = MetaData()
    with (
        create_engine(f"sqlite:///{file}", poolclass=NullPool).connect() as source,
        create_engine(
            "postgresql+psycopg://", creator=lambda: psycopg.connect(url), poolclass=NullPool
        ).begin() as target,
    ):
        upgrade(target, "6")
        tables.reflect(source, only=lambda name, _: name not in ("alembic_version", "installation"))
        for table in tables.sorted_tables:
            for row in source.execute(table.select()).mappings():
                target.execute(table.insert().values(dict(row)))


@pytest.fixture
def save_name():
    return "save"


@pytest.fixture(params=["sqlite", "postgresql"])
def upgraded(request, tmp_path, save_name):
    unpack(save_name, tmp_path)
    if request.param == "sqlite":
        database = SqliteDatabase(tmp_path)
    else:
        url = request.getfixturevalue("postgres").new_database()
        copy_to_postgres(tmp_path / FILE_NAME, url)
        database = PostgresDatabase(url)
    with closing(database), mock.patch("terrasweep.clock.now", return_value=ANSWERS["now"]):
        yield database


def test_the_save_opens_whole_with_the_same_leaders_and_gains_ranks(upgraded):
    store = Saves(upgraded).store
    for world_id, digest in ANSWERS["cells"].items():
        assert hashlib.sha256(store.load(world_id).game.board.view(0, 0, 1024, 512).tobytes()).hexdigest() == digest
    assert msgspec.to_builtins(best_records(upgraded, "ranked", Setup(9, 8, 20))) == ANSWERS["records"]
    with upgraded.reading() as connection:
        assert compare_metadata(MigrationContext.configure(connection), schema.metadata) == []
        assert [row.name for row in latest_clearings(connection, "earth-1")] == ANSWERS["leaders"]
        for period, country, rows in ANSWERS["leaderboards"]:
            board = Leaderboard("earth-1", period, country)
            assert msgspec.to_builtins(leaders(connection, board, 100)) == rows
            ranks = [msgspec.structs.astuple(rank_of(connection, board, row["id"])) for row in rows]
            assert ranks == [(place, row["xp"], len(rows)) for place, row in enumerate(rows, 1)]

    change_account(upgraded, ANSWERS["banned"], is_banned=False)
    assert len(best_records(upgraded, "ranked", Setup(9, 8, 20))) == 3
    with upgraded.reading() as connection:
        rank = rank_of(connection, Leaderboard("earth-1"), ANSWERS["banned"])
    assert (rank.rank, rank.players) == (1, 4)


@pytest.mark.parametrize("save_name", ["played"])
def test_every_planet_keeps_its_mines_and_loading_it_writes_nothing(upgraded):
    def every_row():
        with upgraded.reading() as connection:
            return [connection.execute(select(table)).all() for table in schema.metadata.sorted_tables]

    find_damage(upgraded, pytest.fail)
    store = Saves(upgraded).store
    before = every_row()
    with mock.patch.object(upgraded, "writing", side_effect=AssertionError("loading began a write")):
        for world_id, digest in PLAYED["mines"].items():
            board = store.load(world_id).game.board
            mines = b"".join(board.mines.chunk(chunk).tobytes() for chunk in sorted(board.land.plane.chunks()))
            assert hashlib.sha256(mines).hexdigest() == digest
    assert every_row() == before


def as_far_as(expected, answer):
    """The answer without the fields that it has gained since `expected` was recorded."""
    if isinstance(expected, dict):
        return {name: as_far_as(value, answer[name]) for name, value in expected.items()}
    if isinstance(expected, list):
        return [as_far_as(*pair) for pair in zip(expected, answer, strict=True)]
    return answer


@pytest.fixture(scope="module")
def player(tmp_path_factory):
    """The owner of all in `played`, on a server that has only just upgraded it."""
    unpack("played", folder := tmp_path_factory.mktemp("played"))
    assert len(query(folder, "SELECT * FROM floods")) == 1
    ((latest,),) = query(folder, "SELECT max(batch) FROM receipts")
    query(folder, "UPDATE receipts SET batch = batch + ?", time.time_ns() // 1000 - latest)  # Or they have expired.
    (files,) = query(folder, "SELECT info, masks.gzipped, atlases.gzipped FROM masks, atlases")
    for name, content in zip(("land.json", "land.bin.gz", "atlas.bin.gz"), files, strict=True):
        (folder / name).write_bytes(content)
    with Server(folder, "--land", folder) as server:
        client = server.client()
        client.headers["Authorization"] = f"Bearer {PLAYED['token']}"
        yield client


def test_a_server_answers_as_the_release_did_and_finishes_what_was_under_way(player):
    for world_id, digest in PLAYED["cells"].items():
        Planet(player, world_id).settled()
        assert hashlib.sha256(Planet(player, world_id).cells(0, 0, 1024, 512).tobytes()).hexdigest() == digest
    repeated = PLAYED["repeated"]
    answer = player.post(repeated["path"], json=repeated["move"]).json()
    assert as_far_as(repeated["answer"], answer) == repeated["answer"]
    for path, expected in PLAYED["routes"].items():
        assert as_far_as(expected, player.get(path).raise_for_status().json()) == expected, path
    for x, y in PLAYED["unfinished"]["winning_cells"]:
        game = player.post(PLAYED["unfinished"]["path"], json={"op": "reveal", "x": x, "y": y}).json()
    assert game["status"] == "won"


def test_a_country_that_an_old_save_had_cleared_is_coloured_on_that_planet_alone(player):
    """Nobody has dug in the mined islet's chunk, and planets share the tiles of such chunks."""
    x, y = MINED_ISLET
    planets = Planet(player, OPENED_FROM_FIRST_SCHEMA), Planet(player, PLAYED["untouched"])
    colours = [bytes(pixels(planet.tile("mid/3/1.png"))[y % 256, x % 256, :3]) for planet in planets]
    assert colours == [palette.CLEARED, palette.GRASS]
