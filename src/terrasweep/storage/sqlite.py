"""The SQLite file in a data folder: its lock and its transactions."""

import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Final

from filelock import FileLock, Timeout
from sqlalchemy import URL, Connection, create_engine, event

from terrasweep.errors import StorageError
from terrasweep.storage.database import CANNOT_READ, Database

FILE_NAME: Final = "terrasweep.sqlite3"

_PRAGMAS: Final = (
    "journal_mode = WAL",
    "synchronous = FULL",  # An answered move survives a power cut too.
    "foreign_keys = ON",
    f"cache_size = -{16 << 10}",  # KiB. The default would have a crowd read its receipts from the file.
    "wal_autocheckpoint = 8000",  # Only for when `_fold_wal` falls behind.
    "temp_store = MEMORY",
    "secure_delete = FAST",  # Debian's default writes zeros over a trimmed journal, which doubles a flood's writes.
    f"journal_size_limit = {64 << 20}",
)
_FOLD_WAL_EVERY_SECONDS: Final = 0.25
_BEGIN_WRITING: Final = "BEGIN IMMEDIATE"
"""Waits for a command in another process, where a plain BEGIN would fail on meeting its write."""


class SqliteDatabase(Database):
    def __init__(self, folder: Path, *, is_owner: bool = True) -> None:
        """The owner locks the folder, and makes or migrates the file. Others work beside it, on the file as it is."""
        self._path = folder / FILE_NAME if is_owner else saved_file(folder)
        self._folder_lock = ExitStack()
        # SQLite has one writer, and waits for it by sleeping. A lock wakes the next one at once.
        self._write_lock = threading.Lock()
        self._has_written, self._is_closing = threading.Event(), threading.Event()
        self._wal_thread = threading.Thread(target=self._fold_wal, name="wal", daemon=True)
        self._engine = create_engine(
            URL.create("sqlite", database=str(self._path)), max_overflow=-1, pool_use_lifo=True, hide_parameters=True
        )
        event.listen(self._engine, "connect", _configure)
        self._wal_thread.start()
        try:
            if is_owner:
                self._folder_lock.enter_context(lock_folder(folder))
                with suppress(OSError):  # It holds the shared world's key. SQLite will name any other trouble.
                    self._path.touch()
                    for file in save_files(folder):
                        file.chmod(file.stat().st_mode & 0o700)
            self._open(may_migrate=is_owner)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._is_closing.set()
        self._wal_thread.join()
        self._engine.dispose()
        self._folder_lock.close()

    def reading(self) -> AbstractContextManager[Connection]:
        return self._transaction(self._engine, CANNOT_READ, "BEGIN")

    @contextmanager
    def writing(self, turn: str | None = None) -> Iterator[Connection]:
        failure = "The server cannot save, so nothing was changed"
        with self._write_lock, self._transaction(self._engine, failure, _BEGIN_WRITING) as connection:
            yield connection
        self._has_written.set()

    def _fold_wal(self) -> None:
        """Left to SQLite, this work would fall on one commit in a few, and hold up its moves."""
        while not self._is_closing.wait(_FOLD_WAL_EVERY_SECONDS):
            if not self._has_written.is_set():
                continue
            self._has_written.clear()
            # A failure here loses nothing, and the next commit will report its cause.
            with suppress(sqlite3.Error), closing(sqlite3.connect(self._path)) as connection:
                connection.execute("PRAGMA wal_checkpoint(PASSIVE)")

    def _cause_of(self, error: BaseException) -> str:
        return f"{error}. Its disk may be full" if "I/O" in str(error) else str(error)

    def _open(self, *, may_migrate: bool) -> None:
        # SQLite changes a table by making it anew, which its foreign keys would refuse.
        opening = "PRAGMA foreign_keys = OFF", _BEGIN_WRITING
        with self._transaction(self._engine, f"Cannot open {self._path}", *opening) as connection:
            self._bring_up_to_date(connection, self._path, may_migrate=may_migrate)
        self._engine.dispose()


def save_files(folder: Path) -> list[Path]:
    """Those that are there, with SQLite's own companions first."""
    return [path for ending in ("-shm", "-wal", "") if (path := folder / f"{FILE_NAME}{ending}").is_file()]


def saved_file(folder: Path) -> Path:
    if not os.access(folder / FILE_NAME, os.R_OK):
        raise StorageError(f"There is no save that you can read in {folder}: give the server's --data-dir.")
    return folder / FILE_NAME


@contextmanager
def lock_folder(folder: Path) -> Iterator[None]:
    lock = FileLock(folder / "terrasweep.lock", thread_local=False)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire(blocking=False)
    except Timeout as error:
        raise StorageError(f"Another Terrasweep is using {folder}: stop it, or choose another --data-dir.") from error
    except OSError as error:
        cause = "it is a file" if isinstance(error, FileExistsError) else error.strerror
        raise StorageError(f"Cannot write to the data folder {folder}: {cause}.") from error
    try:
        yield
    finally:
        lock.release()


def _configure(connection: sqlite3.Connection, _record: object) -> None:
    # Left to itself, sqlite3 begins no transaction for a SELECT or a CREATE.
    connection.isolation_level = None
    for pragma in _PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")
