"""`terrasweep check`, and what the commands that copy a save do about damage."""

import random
import shutil
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psycopg
import pytest
from sqlalchemy import LargeBinary

from harness.classic_games import FIRST, Instant, Ranked
from harness.cluster import landed
from harness.commands import _run, failure_of, output_of
from harness.countries import Archipelago
from harness.homeland import Ground, homeland_server
from harness.races import MONDAY
from harness.reference.rules import mine_roll
from harness.saves import Saves, commit_only, contents, masks_with_districts, query, scattered_moves
from harness.server import Planet, Server
from terrasweep.errors import DamagedError, StorageError
from terrasweep.game.crews.state import CrewChanges, CrewState
from terrasweep.grid import Cell
from terrasweep.storage import schema
from terrasweep.storage.commits import Commit
from terrasweep.storage.damage import find_damage
from terrasweep.storage.dues import Due, DuesEntry, save_dues
from terrasweep.storage.postgres import PostgresDatabase
from terrasweep.storage.races import RaceStore
from terrasweep.storage.sqlite import FILE_NAME, SqliteDatabase
from tests.storage.races import strip
from tests.storage.released import unpack

BLOBS = [
    column for table in schema.metadata.sorted_tables for column in table.c if isinstance(column.type, LargeBinary)
]


def leave_a_flood_and_a_checkpoint(saves):
    saved = saves.store.load(world_id := saves.planet(density=0.02))
    board = saved.game.board
    board.reveal(Cell(300, 100))
    changes = board.take_changes(), board.progress(), saved.game.areas.counts()
    changes[2].revealed[0] = board.tally.revealed
    saves.store.commit(world_id, 0, Commit(1, 1, *changes, {}, None, {}, []))
    saves.store.save_chunks(world_id, 0, {chunk: (1, board.chunk_state(chunk)) for chunk in board.opened.chunks()})


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """A save with every kind of blob."""
    with homeland_server(tmp_path_factory.mktemp("played")) as server:
        digger = landed(server, ground := Ground(), "Zoë")
        for op in ("flag", "reveal"):
            digger.move(op, *ground.take("mine"), id=op)
        planet, mine = server.planet(seed=7, density=0.16), next(x for x in range(512) if mine_roll(7, x, 9) < 2**28)
        moves = [("reveal", 100, 100), ("flag", 300, 300), ("defuse", mine, 9)]
        assert [planet.move(*move) for move in moves] == ["revealed", "flagged", "defused"]
        Ranked(server, digger.client).win()
        Ranked(server, no_guess=True).move("reveal", *FIRST)
        Instant(server).win(3000)
        digger.settled(), planet.settled()
    with closing(Saves(SqliteDatabase(server.data_dir))) as saves:
        leave_a_flood_and_a_checkpoint(saves)
        RaceStore(saves.database).settle(MONDAY, strip(MONDAY))
        with saves.database.writing() as connection:
            save_dues(connection, "earth-1", 1, DuesEntry([], {saves.owner: Due(1, 1000.0, xp={1: 2.5})}, 1))
    return server.data_dir / FILE_NAME


@pytest.fixture
def folder(played, tmp_path):
    (tmp_path / "data").mkdir()
    shutil.copy(played, tmp_path / "data")
    return tmp_path / "data"


def flipped(blob, place, bits=0xFF):
    return blob[:place] + bytes([blob[place] ^ bits]) + blob[place + 1 :]


def spoil_a_chunk(folder):
    ((world_id, state),) = query(folder, "SELECT world_id, state FROM chunks")
    query(folder, "UPDATE chunks SET state = ?", flipped(state, len(state) // 2))
    return world_id


def damage_in(*arguments):
    status, output, errors = _run(("check", *arguments))
    assert (status, "is damaged in" in errors) == (1, True), errors
    return output


def test_a_sound_save_and_its_backup_pass(folder, tmp_path):
    before = contents(folder)
    assert "is sound" in output_of("check", "--data-dir", folder)
    assert contents(folder) == before
    output_of("backup", "--data-dir", folder, tmp_path / "backup")
    assert "is sound" in output_of("check", tmp_path / "backup")
    assert "no save" in failure_of("check", "--data-dir", tmp_path)


@pytest.mark.parametrize("column", BLOBS, ids=str)
def test_a_flipped_byte_in_any_blob_is_named(folder, column):
    if column.table in (schema.district_maps, schema.district_marks, schema.knots) or column is schema.worlds.c.crews:
        with closing(Saves(SqliteDatabase(folder), masks_with_districts(Archipelago(1).land))) as saves:
            crews = CrewChanges(CrewState(level=3), {2: [Cell(0, 256)]})
            commit_only(saves, saves.planet(), districts={1: 1, 2: 4}, crews=crews)
    table, name, dice = column.table.name, column.name, random.Random(1)
    owner = next(key for key in ("world_id", "id", "sha256", "day") if key in column.table.c)
    rows = query(folder, f"SELECT rowid, {owner}, {name} FROM {table} WHERE {name} IS NOT NULL")
    with closing(SqliteDatabase(folder)) as database:
        for _ in range(6):
            row, owner_id, blob = dice.choice(rows)
            # What follows a mask's size and hash is for people, and a gzip header's time means nothing.
            place = dice.randrange(10, blob.index(b'"sources"') if name == "info" else len(blob)) if blob[10:] else 0
            query(folder, f"UPDATE {table} SET {name} = ? WHERE rowid = ?", flipped(blob, place), row)
            find_damage(database, (reports := []).append)
            assert str(owner_id) in "".join(reports[:1]), place
            assert len(reports) == 1 or table in ("masks", "atlases")
            query(folder, f"UPDATE {table} SET {name} = ? WHERE rowid = ?", blob, row)


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ("DELETE FROM journal WHERE world_id = 'earth-1' AND version = 2", "0 are flagged where its tally says 1"),
        ("UPDATE worlds SET exploded = 0", "earth-1 (season 1) is damaged in its cells: 1 are exploded"),
        ("UPDATE worlds SET first_dig_y = 9999", "first dig is off the map"),
        ("UPDATE worlds SET densities = '[0.1'", "World earth-1 is damaged"),
        ("UPDATE chunks SET x = -1", "(Ada) is damaged in chunk (-1, 0)"),
        ("UPDATE games SET log = NULL", "(Zoë) is damaged in its log"),
        ("UPDATE player_states SET ready_at = '{'", "The table player_states is damaged"),
        ("UPDATE players SET name = CAST(x'ff' AS TEXT) WHERE name = 'Ada'", "The table players is damaged"),
        ("DELETE FROM players WHERE name = 'Zoë'", "games refers to missing players, in 1 of its rows"),
        ("DELETE FROM atlases", "like 1 more on its land"),
    ],
)
def test_rows_that_do_not_fit_together_are_named(folder, change, named):
    query(folder, change)
    assert named in damage_in("--data-dir", folder)


def test_a_page_of_noise_is_named_and_can_be_backed_up_as_it_is(folder, tmp_path):
    ((page,),) = query(folder, "SELECT rootpage FROM sqlite_master WHERE name = 'chunks'")
    ((world_id,),) = query(folder, "SELECT world_id FROM chunks")
    with (folder / FILE_NAME).open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xa5" * 4096)
    assert "The file is damaged" in (damage := damage_in("--data-dir", folder))
    assert world_id in damage
    assert _run(("backup", "--allow-damage", "--data-dir", folder, tmp_path / "backup"))[0] == 0


def test_a_world_with_a_flipped_bit_in_its_journal_does_not_load(saves):
    leave_a_flood_and_a_checkpoint(saves)
    with saves.database.reading() as connection:
        world_id, _, blocks = connection.execute(schema.journal.select()).one()
    saves.change("UPDATE journal SET blocks = :blocks", blocks=flipped(blocks, 4, 1))
    with pytest.raises(DamagedError, match="checksum"):
        saves.store.load(world_id)


def test_damage_stops_a_backup_and_a_restore_unless_it_is_allowed(folder, tmp_path):
    world_id, backup = spoil_a_chunk(folder), tmp_path / "backup"
    refusal = failure_of("backup", "--data-dir", folder, backup)
    assert all(words in refusal for words in (world_id, "Ada", "chunk (1, 0)", "--allow-damage"))
    assert list(tmp_path.iterdir()) == [folder]
    status, _, errors = _run(("backup", "--allow-damage", "--data-dir", folder, backup))
    assert (status, world_id in errors, world_id in damage_in(backup)) == (0, True, True)
    query(folder, "UPDATE players SET name = 'Later'")
    before = contents(folder)
    assert world_id in failure_of("restore", "--data-dir", folder, backup)
    assert contents(folder) == before
    assert _run(("restore", "--allow-damage", "--data-dir", folder, backup))[0] == 0
    with Server(folder) as server:
        assert Planet(server.client(), "earth-1").summary()["exploded"] == 1
        assert server.client().get(f"/api/worlds/{world_id}").status_code == 503


def test_a_refusal_stays_short_however_much_is_damaged(folder, tmp_path):
    world_id = spoil_a_chunk(folder)
    for version in range(10, 40):
        query(folder, "INSERT INTO journal VALUES (?, ?, x'01')", world_id, version)
    assert failure_of("backup", "--data-dir", folder, tmp_path / "backup").count(world_id) == 10
    assert damage_in("--data-dir", folder).count(world_id) == 31


def test_postgresql_is_checked_too_and_migrate_takes_damage_only_if_allowed(folder, postgres):
    world_id, url = spoil_a_chunk(folder), postgres.new_database()
    migrate = "migrate", "--data-dir", folder, "--database-url", url
    assert world_id in failure_of(*migrate)
    assert _run((*migrate, "--allow-damage"))[0] == 0
    assert damage_in("--database-url", url) == damage_in("--data-dir", folder)
    with psycopg.connect(url) as connection:
        connection.execute("DELETE FROM chunks")  # The journal still has its cells.
    assert "is sound" in output_of("check", "--database-url", url)


def test_an_outage_is_not_taken_for_damage(postgres):
    url = postgres.new_database()
    with closing(Saves(PostgresDatabase(url))) as saves, psycopg.connect(url, autocommit=True) as connection:
        saves.planet()
        connection.execute("ALTER TABLE journal RENAME TO away")
        with pytest.raises(StorageError, match="cannot read"):
            find_damage(saves.database, pytest.fail)


def test_a_save_of_the_sixth_schema_is_checked_and_copied_as_it_is(tmp_path):
    (old := tmp_path / "old").mkdir()
    unpack("save", old)
    assert "is sound" in output_of("check", "--data-dir", old)
    output_of("backup", "--data-dir", old, tmp_path / "backup")
    output_of("restore", "--data-dir", tmp_path / "new", tmp_path / "backup")
    assert [query(each, "SELECT * FROM alembic_version") for each in (old, tmp_path / "new")] == [[("6",)]] * 2
    with closing(sqlite3.connect(tmp_path / "backup")) as file, file:
        row, world_id, blocks = file.execute("SELECT max(rowid), world_id, blocks FROM journal").fetchone()
        file.execute("UPDATE journal SET blocks = ? WHERE rowid = ?", (flipped(blocks, 4, 1), row))
    assert world_id in failure_of("restore", "--data-dir", tmp_path / "new", tmp_path / "backup")


def test_worlds_in_play_are_never_taken_for_damaged(tmp_path):
    """The planet floods, and the check runs between its commits."""
    is_done = threading.Event()

    def play(planet):
        try:
            for move in scattered_moves(150):
                planet.send(move.op, move.x, move.y, id=f"{random.random()}")
        finally:
            is_done.set()

    with homeland_server(tmp_path) as server, ThreadPoolExecutor() as threads:
        players = [
            threads.submit(play, each) for each in (landed(server, Ground()), server.planet(seed=7, density=0.05))
        ]
        while not is_done.wait(0.3):
            assert "is sound" in output_of("check", "--data-dir", server.data_dir)
        assert [player.result() for player in players] == [None, None]
        output_of("backup", "--data-dir", server.data_dir, tmp_path / "backup")
