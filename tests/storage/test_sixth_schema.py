"""A save that the release with schema 6 wrote, beside what that release answered about it."""

import gzip
import hashlib
import json
from contextlib import closing
from pathlib import Path
from unittest import mock

import msgspec
import psycopg
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import MetaData, NullPool, create_engine

from harness.first_schema import upgrade
from harness.saves import Saves
from terrasweep.protocol.classic import Setup
from terrasweep.storage import schema
from terrasweep.storage.activity import latest_clearings
from terrasweep.storage.players import change_account
from terrasweep.storage.postgres import PostgresDatabase
from terrasweep.storage.records import best_records
from terrasweep.storage.scores import Leaderboard, leaders, rank_of
from terrasweep.storage.sqlite import FILE_NAME, SqliteDatabase

FILES = Path(__file__).parent / "sixth_schema"
ANSWERS = json.loads((FILES / "answers.json").read_text())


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


@pytest.fixture(params=["sqlite", "postgresql"])
def upgraded(request, tmp_path):
    (tmp_path / FILE_NAME).write_bytes(gzip.decompress((FILES / "save.sqlite3.gz").read_bytes()))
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
