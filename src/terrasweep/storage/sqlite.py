"""Opens the SQLite file in a data folder, and looks after its lock, its transactions, its log and its disk."""

import os
import shutil
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Final

from filelock import FileLock, Timeout
from sqlalchemy import URL, Connection, create_engine, event

from terrasweep.errors import NotSavedError, StorageError
from terrasweep.storage.database import CANNOT_READ, Database
from terrasweep.storage.scratch import clear_abandoned

FILE_NAME: Final = "terrasweep.sqlite3"

_PRAGMAS: Final = (
    "journal_mode = WAL",
    "synchronous = FULL",  # An answered move survives a power cut too.
    "fullfsync = ON",  # On macOS a plain fsync stops at the drive's cache.
    "checkpoint_fullfsync = ON",
    "foreign_keys = ON",
    f"cache_size = -{16 << 10}",  # KiB. The default would have a crowd read its receipts from the file.
    "wal_autocheckpoint = 0",  # Only `_fold_wal` may checkpoint.
    "temp_store = MEMORY",
    "secure_delete = FAST",  # Debian's default writes zeros over a trimmed journal, which doubles a flood's writes.
    f"journal_size_limit = {64 << 20}",
)
_UPKEEP_EVERY_SECONDS: Final = 0.25
_LONG_WAL_PAGES: Final = 4000
_OVERGROWN_WAL_PAGES: Final = 3 * _LONG_WAL_PAGES
_OUTWAIT_READERS_SECONDS: Final = 0.05
_FULL_BYTES: Final = 1 << 20
_LOW_BYTES: Final = 256 << 20
_CANNOT_SAVE: Final = "The server cannot save"
_DISK_FAULTS: Final = {sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN}
_BEFORE_THE_COMMIT_RECORD: Final = ("SQLITE_FULL", "SQLITE_IOERR_WRITE", "SQLITE_BUSY", "SQLITE_CONSTRAINT")
"""After any other failure, such as that of an fsync, the record may be in the log for a restart to find."""
_FREE_IN_FILE: Final = "SELECT freelist_count * page_size FROM pragma_freelist_count, pragma_page_size"
_BEGIN_WRITING: Final = "BEGIN IMMEDIATE"
"""Waits for a command in another process, where a plain BEGIN would fail on meeting its write."""


class SqliteDatabase(Database):
    def __init__(self, folder: Path, *, is_owner: bool = True) -> None:
        """The owner locks the folder, and makes or migrates the file. Others work beside it, on the file as it is."""
        self._path = folder / FILE_NAME if is_owner else saved_file(folder)
        # SQLite has one writer, and waits for it by sleeping. A lock wakes the next one at once.
        self._write_lock = threading.Lock()
        self._readers: set[object] = set()
        self._has_written, self._is_closing = threading.Event(), threading.Event()
        self._engine = create_engine(
            URL.create("sqlite", database=str(self._path)), max_overflow=-1, pool_use_lifo=True, hide_parameters=True
        )
        event.listen(self._engine, "connect", _configure)
        with ExitStack() as stack:
            if is_owner:
                stack.enter_context(lock_folder(folder))
                clear_abandoned(folder)
                clear_abandoned()
                with suppress(OSError):  # It holds the shared world's key. SQLite will name any other trouble.
                    self._path.touch()
                    for file in save_files(folder):
                        file.chmod(file.stat().st_mode & 0o700)
            stack.callback(self._engine.dispose)
            self._open(may_migrate=is_owner)
            # While one connection is open the log's index stays on disk, so a new reader needs no space.
            self._checkpointer = stack.enter_context(closing(self._connect()))
            upkeep = threading.Thread(target=self._keep_up, name="wal", daemon=True)
            upkeep.start()
            stack.callback(upkeep.join)
            self._held = stack.pop_all()

    def close(self) -> None:
        """Closes the file. SQLite then checkpoints only if it can lock out all other connections, so nothing races."""
        self._is_closing.set()
        self._held.close()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        self._readers.add(reader := object())
        try:
            with self._transaction(self._engine, CANNOT_READ, "BEGIN") as connection:
                yield connection
        finally:
            self._readers.remove(reader)

    @contextmanager
    def writing(self, turn: str | None = None) -> Iterator[Connection]:
        with self._as_only_writer() as connection:
            yield connection
        self._has_written.set()

    def check_room(self) -> None:
        if self._has_less_room_than(min(_LOW_BYTES, shutil.disk_usage(self._path.parent).total // 10)):
            raise NotSavedError("The server's disk is nearly full, so it starts no new planets or games for now.")

    @contextmanager
    def _as_only_writer(self) -> Iterator[Connection]:
        with self._write_lock:
            try:
                with self._transaction(self._engine, _CANNOT_SAVE, _BEGIN_WRITING) as connection:
                    yield connection
            except StorageError as error:
                if _code_of(getattr(error.__cause__, "orig", None)) in _DISK_FAULTS:
                    self.trouble = str(error)
                raise

    def _keep_up(self) -> None:
        while not self._is_closing.wait(_UPKEEP_EVERY_SECONDS):
            # A failure here loses nothing, and the next commit will report its cause.
            with suppress(StorageError, sqlite3.Error):
                if self._has_written.is_set():
                    self._has_written.clear()
                    self._fold_wal()
            with suppress(StorageError, OSError):
                self._watch_disk()

    def _fold_wal(self) -> None:
        """Copies the write-ahead log into the file. Left to SQLite, that would hold up one commit in a few.

        Before 3.51.3, a checkpoint loses a commit if a writer starts the log afresh under it (sqlite.org/wal.html).
        So each runs while we hold a transaction, which rules that out in every process. A reader of the log keeps it
        from being started afresh, and a reader of only the file keeps the checkpoint from copying anything.
        """
        with self.reading() as connection:
            connection.exec_driver_sql("SELECT 1 FROM sqlite_master LIMIT 1").all()  # BEGIN alone takes no lock.
            pages, copied = self._checkpoint()
        if pages > _LONG_WAL_PAGES:
            # The log starts afresh only once all of it is copied, so writers wait for the little that they just added.
            with self._as_only_writer():
                pages, copied = self._checkpoint()
                # Readers that always overlap would let it grow for ever. Old ones hold up the copy, and then the start.
                if pages > _OVERGROWN_WAL_PAGES and self._outwait_readers():
                    pages, copied = self._checkpoint()
                    self._outwait_readers()
        if copied < pages:
            self._has_written.set()

    def _outwait_readers(self) -> bool:
        """Whether the reads that are under way ended soon enough."""
        readers, deadline = self._readers.copy(), time.monotonic() + _OUTWAIT_READERS_SECONDS
        while readers & self._readers and time.monotonic() < deadline:
            time.sleep(0.001)
        return not readers & self._readers

    def _checkpoint(self) -> tuple[int, int]:
        _, pages, copied = self._checkpointer.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()[0]
        return pages, copied

    def _watch_disk(self) -> None:
        if self._has_less_room_than(_FULL_BYTES):
            self.trouble = f"{_CANNOT_SAVE}: its disk is full."
        elif self.trouble:
            with self.writing() as connection:
                connection.exec_driver_sql("PRAGMA user_version = 0")  # Writes a page, and changes nothing.
            self.trouble = None

    def _has_less_room_than(self, size: int) -> bool:
        """Whether fewer than `size` bytes are free. The pages that deletions have freed in the file count as room."""
        if (free := shutil.disk_usage(self._path.parent).free) < size:
            with self.reading() as connection:
                free += connection.exec_driver_sql(_FREE_IN_FILE).scalar_one()
        return free < size

    def _undid_commit(self, error: BaseException) -> bool:
        return getattr(error, "sqlite_errorname", "").startswith(_BEFORE_THE_COMMIT_RECORD)

    def _is_damage(self, error: BaseException) -> bool:
        return _code_of(error) == sqlite3.SQLITE_CORRUPT or str(error).startswith("Could not decode to UTF-8")

    def _cause_of(self, error: BaseException) -> str:
        return f"{error}. Its disk may be full" if "I/O" in str(error) else str(error)

    def _open(self, *, may_migrate: bool) -> None:
        # SQLite changes a table by making it anew, which its foreign keys would refuse.
        opening = "PRAGMA foreign_keys = OFF", _BEGIN_WRITING
        with self._transaction(self._engine, f"Cannot open {self._path}", *opening) as connection:
            self._bring_up_to_date(connection, self._path, may_migrate=may_migrate)
        self._engine.dispose()

    def _connect(self) -> sqlite3.Connection:
        try:
            connection = sqlite3.connect(self._path, check_same_thread=False)
            _configure(connection, None)
        except sqlite3.Error as error:
            raise StorageError(f"Cannot open {self._path}: {self._cause_of(error)}.") from error
        return connection


def save_files(folder: Path) -> list[Path]:
    """Lists the files that make up a folder's save, with SQLite's own companions first."""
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


def _code_of(error: BaseException | None) -> int:
    """SQLite's result code, without its detail."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF
