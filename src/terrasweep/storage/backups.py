"""Makes, checks and restores backups. One is an SQLite file of the whole save, the shared world's key included."""

import os
import sqlite3
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Final, TypeAlias

from terrasweep.errors import StorageError
from terrasweep.storage import schema
from terrasweep.storage.damage import Report, find_damage
from terrasweep.storage.database import check_version
from terrasweep.storage.scratch import scratch_folder
from terrasweep.storage.sqlite import FILE_NAME, SqliteDatabase, lock_folder, save_files, saved_file

Check: TypeAlias = Callable[[Path, Path], None]
"""Is given the folder of a copy and the file that it came from, and raises if the copy may not be used."""

_PAGES_A_STEP: Final = 4096


def back_up(folder: Path, backup: Path, check: Check) -> None:
    """Copies a folder's save to the new file `backup`. It is safe while a server is writing."""
    if backup.exists():
        raise StorageError(f"{backup} is already there, and a backup replaces nothing: choose another name.")
    source = saved_file(folder)
    with private_copy(source, backup.parent) as scratch:
        check(scratch, source)
        _finished(scratch / FILE_NAME).replace(backup)
        _sync_folder(backup.parent)


def restore(backup: Path, folder: Path, check: Check) -> Path | None:
    """Makes a backup the folder's save. Returns where the save that was there has been put, if there was one."""
    with lock_folder(folder), copy_of_backup(backup, folder) as scratch:
        check(scratch, backup)
        copy, aside = _finished(scratch / FILE_NAME), None
        if earlier := save_files(folder):
            aside = Path(tempfile.mkdtemp(dir=folder, prefix=time.strftime("replaced-%Y%m%d-")))
            for file in earlier:
                file.replace(aside / file.name)
            _sync_folder(aside)
        copy.replace(folder / FILE_NAME)
        _sync_folder(folder)
    return aside


def check_folder(folder: Path, source: Path, report: Report) -> None:
    """Reports all damage in a folder's save, and changes nothing in it. Errors call it `source`."""
    try:
        with _read_only(folder / FILE_NAME) as file:
            is_old, faults = _version_of(file, source) != schema.VERSION, _faults_of(file)
    except sqlite3.Error as error:
        raise StorageError(f"Cannot read {source}: {error}.") from error
    for fault in faults:
        report(f"The file is damaged: {fault}.")
    try:
        with ExitStack() as stack:
            if is_old:  # Only today's tables can be read, so a copy is upgraded.
                folder = stack.enter_context(private_copy(folder / FILE_NAME, folder))
            find_damage(stack.enter_context(closing(SqliteDatabase(folder, is_owner=is_old))), report)
    except StorageError:
        if not faults:  # Or else they are why it could not be read to the end.
            raise


@contextmanager
def private_copy(source: Path, parent: Path | None = None) -> Iterator[Path]:
    """A scratch folder with a whole copy of a save in it, for its owner's eyes only."""
    try:
        with scratch_folder(parent) as scratch:
            (scratch / FILE_NAME).touch(0o600)
            with _read_only(source) as original, closing(sqlite3.connect(scratch / FILE_NAME)) as copy:
                original.execute("BEGIN")  # Or each commit of a server would make the copy start again.
                _version_of(original, source)
                # Python heeds a signal between steps.
                original.backup(copy, pages=_PAGES_A_STEP, progress=lambda *_: None)
            yield scratch
    except (OSError, sqlite3.Error) as error:
        where = parent or tempfile.gettempdir()
        raise StorageError(f"Cannot copy {source} to {where}: {getattr(error, 'strerror', error)}.") from error


@contextmanager
def copy_of_backup(backup: Path, parent: Path | None = None) -> Iterator[Path]:
    if not backup.is_file():
        raise StorageError(f"There is no file {backup}.")
    with private_copy(backup, parent) as scratch:
        # SQLite reads what is missing from a last page as zeros, and finds nothing wrong.
        wal = backup.with_name(f"{backup.name}-wal")
        if backup.stat().st_size + (wal.stat().st_size if wal.exists() else 0) < (scratch / FILE_NAME).stat().st_size:
            raise StorageError(f"{backup} is cut short.")
        yield scratch


@contextmanager
def _read_only(file: Path) -> Iterator[sqlite3.Connection]:
    """Opens an SQLite file only to read. Such a connection never checkpoints."""
    with closing(sqlite3.connect(f"{file.absolute().as_uri()}?mode=ro", uri=True)) as connection:
        connection.text_factory = lambda text: text.decode(errors="replace")
        try:
            yield connection
        except UnicodeDecodeError as error:  # SQLite's own message can quote damaged bytes.
            raise sqlite3.DatabaseError(error.object.decode(errors="replace")) from error


def _version_of(file: sqlite3.Connection, source: Path) -> str | None:
    names = {name for (name,) in file.execute("SELECT name FROM sqlite_master")}
    if not {"alembic_version", "worlds", "installation"} <= names:
        raise StorageError(f"{source} is not a Terrasweep save.")
    version: str | None = file.execute("SELECT CAST(max(version_num) AS TEXT) FROM alembic_version").fetchone()[0]
    check_version(version, source)
    return version


def _faults_of(file: sqlite3.Connection) -> list[str]:
    """What SQLite itself finds wrong with its pages, indexes and foreign keys."""
    faults: list[str] = []
    orphans = 'SELECT "table", parent, count(*) FROM pragma_foreign_key_check GROUP BY 1, 2'
    try:
        for (text,) in file.execute("PRAGMA integrity_check"):
            faults += [line for line in text.splitlines() if line != "ok" and not line.startswith("***")]
        for table, parent, count in file.execute(orphans):
            faults.append(f"{table} refers to missing {parent}, in {count:,} of its rows")
    except sqlite3.DatabaseError as error:
        if getattr(error, "sqlite_errorcode", 0) & 0xFF != sqlite3.SQLITE_CORRUPT:
            raise
        faults.append(str(error))
    return faults


def _finished(copy: Path) -> Path:
    """Makes it one file, which can be read from a read-only disk, and waits until that is on disk."""
    with closing(sqlite3.connect(copy)) as connection:
        connection.execute("PRAGMA fullfsync = ON")
        connection.execute("PRAGMA journal_mode = DELETE")
    with copy.open("r+b") as file:  # Windows syncs only what is open for writing.
        os.fsync(file.fileno())
    return copy


def _sync_folder(folder: Path) -> None:
    """Makes a rename last through a power cut. Windows, and some file systems, cannot be asked to."""
    with suppress(OSError), ExitStack() as stack:
        stack.callback(os.close, descriptor := os.open(folder, os.O_RDONLY))
        os.fsync(descriptor)
