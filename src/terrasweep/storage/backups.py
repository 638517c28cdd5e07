"""A backup is one SQLite file: the whole save at one moment, the shared world's key included."""

import os
import sqlite3
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from terrasweep.errors import StorageError
from terrasweep.storage.database import check_version
from terrasweep.storage.sqlite import FILE_NAME, lock_folder, save_files, saved_file


def back_up(folder: Path, backup: Path) -> None:
    """Safe while a server is writing."""
    if backup.exists():
        raise StorageError(f"{backup} is already there, and a backup replaces nothing: choose another name.")
    with _checked_copy(saved_file(folder), backup.parent) as copy:
        copy.replace(backup)


def restore(backup: Path, folder: Path) -> Path | None:
    """Returns the folder that now holds the save that was there, if there was one."""
    if not backup.is_file():
        raise StorageError(f"There is no file {backup}.")
    with lock_folder(folder), _checked_copy(backup, folder) as copy:
        # SQLite reads what is missing from a last page as zeros, and finds nothing wrong.
        wal = backup.with_name(f"{backup.name}-wal")
        if backup.stat().st_size + (wal.stat().st_size if wal.exists() else 0) < copy.stat().st_size:
            raise StorageError(f"{backup} is cut short.")
        aside = None
        if earlier := save_files(folder):
            aside = Path(tempfile.mkdtemp(dir=folder, prefix=time.strftime("replaced-%Y%m%d-")))
            for file in earlier:
                file.replace(aside / file.name)
        copy.replace(folder / FILE_NAME)
    return aside


@contextmanager
def _checked_copy(source: Path, folder: Path) -> Iterator[Path]:
    """A whole copy in `folder`, on disk and for its owner's eyes only. It is removed unless it is moved."""
    try:
        with tempfile.TemporaryDirectory(dir=folder, prefix=".copy-") as scratch:
            path = Path(scratch, "copy")
            path.touch(0o600)
            with (
                closing(sqlite3.connect(f"{source.absolute().as_uri()}?mode=ro", uri=True)) as original,
                closing(sqlite3.connect(path)) as copy,
            ):
                original.backup(copy)
                copy.execute("PRAGMA journal_mode = DELETE")  # One file, which can be read from a read-only disk.
                _check(copy, source)
            with path.open("rb") as file:
                os.fsync(file.fileno())
            yield path
    except (OSError, sqlite3.Error) as error:
        raise StorageError(f"Cannot copy {source} to {folder}: {getattr(error, 'strerror', error)}.") from error


def check_save(copy: Path, source: Path) -> None:
    try:
        with closing(sqlite3.connect(copy)) as connection:
            _check(connection, source)
    except sqlite3.Error as error:
        raise StorageError(f"Cannot read {source}: {error}.") from error


def _check(copy: sqlite3.Connection, source: Path) -> None:
    names = {name for (name,) in copy.execute("SELECT name FROM sqlite_master")}
    if not {"alembic_version", "worlds", "installation"} <= names:
        raise StorageError(f"{source} is not a Terrasweep save.")
    check_version(copy.execute("SELECT max(version_num) FROM alembic_version").fetchone()[0], source)
    if copy.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
        raise StorageError(f"{source} is damaged.")
