"""SQLite's write-ahead log loses no commit to a checkpoint, and stays short."""

import _sqlite3
import ctypes
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial

import pytest

from harness.saves import query
from terrasweep.storage.sqlite import FILE_NAME, SqliteDatabase

MIB = 1 << 20
Unmap = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_size_t)
SetSystemCall = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_char_p, ctypes.c_void_p)
SET_SYSTEM_CALL = 18
"""Its place in `sqlite3_vfs`, in pointers."""


@pytest.fixture
def set_munmap():
    """A checkpoint unmaps the file just after it has read the log's header, which is the moment of the race."""
    try:
        find_vfs = ctypes.CDLL(_sqlite3.__file__).sqlite3_vfs_find
    except (AttributeError, OSError):
        pytest.skip("This Python's SQLite cannot be reached through ctypes.")
    find_vfs.restype = ctypes.POINTER(ctypes.c_void_p)
    vfs = find_vfs(None)
    return partial(SetSystemCall(vfs[SET_SYSTEM_CALL]), vfs, b"munmap")


def store(database, name, size):
    with database.writing() as connection:
        connection.exec_driver_sql("INSERT OR REPLACE INTO atlases VALUES (?, randomblob(?))", (name, size))


@pytest.mark.parametrize("writes_first", [True, False], ids=["after another commit", "after no other"])
def test_a_commit_at_the_start_of_a_checkpoint_is_kept(tmp_path, monkeypatch, set_munmap, writes_first):
    SqliteDatabase(tmp_path).close()
    command = sqlite3.connect(tmp_path / FILE_NAME, timeout=0, isolation_level=None, check_same_thread=False)
    answered, raced = [], threading.Event()

    def commit():
        command.execute("INSERT INTO installation VALUES (?)", (name := f"commit {len(answered)}",))
        answered.append(name)

    @Unmap
    def commit_and_unmap(*region):
        set_munmap(None)
        commit()
        return Unmap(("munmap", ctypes.CDLL(None)))(*region)

    class Racing(sqlite3.Connection):
        def __init__(self, *arguments, **options):
            super().__init__(*arguments, **options)
            self.executescript("PRAGMA mmap_size = 1000000; SELECT * FROM players")

        def execute(self, statement, *parameters):
            if "wal_checkpoint" not in statement or raced.is_set():
                return super().execute(statement, *parameters)
            if writes_first:
                commit()
            command.execute("PRAGMA wal_checkpoint")  # Now the next commit may start the log afresh.
            set_munmap(commit_and_unmap)
            try:
                return super().execute(statement)
            finally:
                set_munmap(None)
                raced.set()

    with monkeypatch.context() as patch, closing(command):
        patch.setattr(sqlite3, "connect", partial(sqlite3.connect, factory=Racing))
        with closing(SqliteDatabase(tmp_path)) as database:
            store(database, "before", MIB)
            assert raced.wait(60)
            commit()  # It goes to a part of the log that a raced checkpoint has marked as copied.
            store(database, "after", 2 * MIB)
    assert len(answered) == 2 + writes_first
    assert query(tmp_path, "SELECT id FROM installation WHERE id LIKE 'commit %' ORDER BY 1") == [*zip(answered)]


def test_no_commit_checkpoints_and_every_sync_reaches_the_drive(tmp_path):
    with closing(SqliteDatabase(tmp_path)) as database, database.writing() as connection:
        names = "wal_autocheckpoint", "fullfsync", "checkpoint_fullfsync"
        assert [connection.exec_driver_sql(f"PRAGMA {name}").scalar() for name in names] == [0, 1, 1]


def test_the_log_starts_afresh_although_writers_and_readers_never_pause(tmp_path):
    is_done, starts = threading.Event(), set()

    def read():
        while not is_done.is_set():
            with database.reading() as connection:
                connection.exec_driver_sql("SELECT count(*) FROM atlases").all()
                is_done.wait(0.005)

    with closing(SqliteDatabase(tmp_path)) as database, ThreadPoolExecutor() as threads:
        readers = [threads.submit(read) for _ in range(3)]
        try:
            for _ in range(4000):
                store(database, "again", MIB // 8)
                with (tmp_path / f"{FILE_NAME}-wal").open("rb") as log:
                    starts.add(log.read(32))  # The header, which changes at each start.
                if len(starts) > 2:
                    break
        finally:
            is_done.set()
        assert (len(starts), [reader.result() for reader in readers]) == (3, [None] * 3)
