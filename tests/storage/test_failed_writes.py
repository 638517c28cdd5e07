"""Whether a failed write is known to be lost, and what the database says of its disk."""

import resource
import sqlite3
import time
from contextlib import closing

import pytest
from sqlalchemy import text

from harness.disks import MIB, leaving_free, store
from harness.server import wait_until
from terrasweep.errors import NotSavedError, StorageError
from terrasweep.storage.sqlite import FILE_NAME, SqliteDatabase


def run(database, *statements):
    with database.writing() as connection:
        for statement in statements:
            connection.execute(text(statement))


def stored(database):
    with database.reading() as connection:
        return connection.scalars(text("SELECT sha256 FROM atlases ORDER BY 1")).all()


def test_a_write_that_fails_before_its_commit_is_known_to_be_lost(database):
    with pytest.raises(NotSavedError, match="cannot save"):
        run(database, "INSERT INTO atlases VALUES ('a', '')", "INSERT INTO tokens VALUES ('a', 'nobody')")
    assert (stored(database), database.trouble) == ([], None)


def test_a_failed_read_is_no_lost_write(database):
    with pytest.raises(StorageError) as failure, database.reading() as connection:
        connection.execute(text("SELECT * FROM nowhere"))
    assert failure.type is StorageError


def test_a_commit_whose_connection_is_cut_leaves_doubt(postgres):
    from terrasweep.storage.postgres import PostgresDatabase

    with closing(PostgresDatabase(postgres.new_database())) as database:
        with pytest.raises(StorageError) as failure, database.writing() as connection:
            run(database, f"SELECT pg_terminate_backend({connection.scalar(text('SELECT pg_backend_pid()'))}, 5000)")
        assert failure.type is StorageError


def test_a_write_that_waits_in_vain_for_the_lock_is_known_to_be_lost(tmp_path):
    with closing(SqliteDatabase(tmp_path)) as database, closing(sqlite3.connect(tmp_path / FILE_NAME)) as other:
        run(database, "PRAGMA busy_timeout = 0")
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(NotSavedError, match="locked"):
            store(database, "a", 1)
        assert database.trouble is None


def test_a_full_disk_is_noticed_unasked_lets_readers_on_and_is_forgotten(disk):
    with closing(SqliteDatabase(disk)) as database:
        with leaving_free(disk, 0):
            assert "disk is full" in wait_until(lambda: database.trouble)
            with pytest.raises(NotSavedError, match="full"):
                store(database, "refused", 100_000)
            with database.reading(), database.reading(), closing(SqliteDatabase(disk, is_owner=False)) as other:
                assert stored(database) == stored(other) == []
        store(database, "taken", 100_000)
        wait_until(lambda: database.trouble is None)
        assert stored(database) == ["taken"]


def test_a_low_disk_has_no_room_for_new_things_until_something_is_deleted(disk):
    with closing(SqliteDatabase(disk)) as database:
        store(database, "large", 8 * MIB)
    with closing(SqliteDatabase(disk)) as database:
        with leaving_free(disk, 5 * MIB):
            database.check_room()
        with leaving_free(disk, 3 * MIB):
            with pytest.raises(NotSavedError, match="nearly full"):
                database.check_room()
            store(database, "small", 1000)
            run(database, "DELETE FROM atlases WHERE sha256 = 'large'")
            database.check_room()
            assert (stored(database), database.trouble) == (["small"], None)


def test_a_write_that_the_disk_refuses_is_trouble_until_one_would_work(tmp_path):
    """As under a quota, where the disk seems to have room."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    with closing(SqliteDatabase(tmp_path)) as database:
        resource.setrlimit(resource.RLIMIT_FSIZE, (4095, limits[1]))
        try:
            with pytest.raises(NotSavedError):
                store(database, "refused", 1)
            time.sleep(0.6)  # Two probes.
            trouble = database.trouble
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        assert "cannot save" in trouble
        wait_until(lambda: database.trouble is None)
        assert stored(database) == []
