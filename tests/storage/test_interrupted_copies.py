"""A copy that is cut off leaves nothing behind for good."""

import fcntl
import os
import signal
import stat
import subprocess
import sys
from contextlib import closing, contextmanager

import pytest

from harness.commands import failure_of, output_of
from harness.disks import leaving_free, store
from harness.saves import Saves, query
from terrasweep.storage.sqlite import SqliteDatabase

PAUSING = """
import sqlite3, sys, time
from functools import partial
from terrasweep.cli import main

class Pausing(sqlite3.Connection):
    def backup(self, *arguments, **options):
        super().backup(*arguments, **options)
        print("copied", flush=True)
        sys.stdin.readline()

sqlite3.connect = partial(sqlite3.connect, factory=Pausing)
main(sys.argv[1:])
"""


@pytest.fixture
def places(tmp_path, monkeypatch):
    data, backups, temporary = (tmp_path / name for name in ("data", "backups", "temporary"))
    backups.mkdir(), temporary.mkdir()
    monkeypatch.setenv("TMPDIR", str(temporary))
    monkeypatch.setattr("tempfile.tempdir", str(temporary))
    Saves(SqliteDatabase(data)).close()
    output_of("backup", "--data-dir", data, backups / "first")
    return data, backups, temporary


@contextmanager
def paused(*arguments):
    """A command in another process, which has made its copy and waits for a line."""
    command = [sys.executable, "-c", PAUSING, *map(str, arguments)]
    with subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert process.stdout.readline() == "copied\n"
        yield process


def leftovers(*folders):
    return [path for folder in folders for path in folder.iterdir() if path.is_dir()]


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_a_backup_that_is_told_to_stop_leaves_nothing(places, ending):
    data, backups, _ = places
    with paused("backup", "--data-dir", data, backups / "second") as process:
        process.send_signal(ending)
        assert process.wait() != 0
    assert list(backups.iterdir()) == [backups / "first"]


def test_the_next_backup_clears_a_killed_one_and_not_one_under_way(places):
    data, backups, _ = places
    with paused("backup", "--data-dir", data, backups / "slow") as slow:
        with paused("backup", "--data-dir", data, backups / "killed") as killed:
            killed.kill()
        assert len(leftovers(backups)) == 2
        output_of("backup", "--data-dir", data, backups / "next")
        assert len(leftovers(backups)) == 1
        slow.communicate("\n")
    assert (slow.returncode, sorted(path.name for path in backups.iterdir())) == (0, ["first", "next", "slow"])


def test_a_start_clears_a_killed_restore_and_a_killed_export(places, tmp_path):
    data, backups, temporary = places
    for command in [("restore", backups / "first"), ("export", "--world", "earth", "--out", tmp_path / "out.tif")]:
        with paused(*command, "--data-dir", data) as process:
            process.kill()
    assert len(leftovers(data, temporary)) == 2
    SqliteDatabase(data).close()
    assert (leftovers(data, temporary), query(data, "SELECT name FROM players")) == ([], [("Ada",)])


@pytest.mark.parametrize("free", [0, 1 << 20])
def test_a_backup_to_a_full_disk_says_so_and_leaves_nothing(disk, tmp_path_factory, free):
    with closing(SqliteDatabase(data := tmp_path_factory.mktemp("data"))) as database:
        store(database, "large", 2 << 20)
    with leaving_free(disk, free):
        assert "disk is full" in failure_of("backup", "--data-dir", data, disk / "backup")
    assert list(disk.iterdir()) == []


def test_copies_work_where_only_a_file_open_for_writing_can_be_synced(places, monkeypatch):
    """As on Windows."""
    (data, backups, _), synced = places, []

    def fsync(descriptor):
        if fcntl.fcntl(descriptor, fcntl.F_GETFL) & os.O_ACCMODE == os.O_RDONLY:
            raise OSError(9, "Bad file descriptor")
        synced.append(stat.S_ISREG(os.fstat(descriptor).st_mode))

    monkeypatch.setattr(os, "fsync", fsync)
    output_of("backup", "--data-dir", data, backups / "second")
    output_of("restore", "--data-dir", data, backups / "second")
    assert synced == [True, True]
