"""The SQLite file in a data folder: its lock, its schema version and its transactions."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Final

from filelock import FileLock, Timeout
from sqlalchemy import URL, Connection, create_engine, event, inspect, select, text
from sqlalchemy.exc import DBAPIError

from terrasweep.errors import StorageError
from terrasweep.storage import schema

FILE_NAME: Final = "terrasweep.sqlite3"

_PRAGMAS: Final = (
    "journal_mode = WAL",
    "synchronous = FULL",  # An answered move survives a power cut too.
    "foreign_keys = ON",
    f"journal_size_limit = {16 << 20}",
)


class Database:
    def __init__(self, folder: Path) -> None:
        self._path = folder / FILE_NAME
        self._folder_lock = _lock_folder(folder)
        # SQLite has one writer, and waits for it by sleeping. A lock wakes the next one at once.
        self._write_lock = threading.Lock()
        self._engine = create_engine(
            URL.create("sqlite", database=str(self._path)), max_overflow=-1, hide_parameters=True
        )
        event.listen(self._engine, "connect", _configure)
        event.listen(self._engine, "begin", _begin)
        try:
            with self._transaction(f"Cannot open {self._path}") as connection:
                self._migrate(connection)
                self.installation_id: str = connection.execute(select(schema.installation.c.id)).scalar_one()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._engine.dispose()
        self._folder_lock.release()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """One consistent picture, whatever is written meanwhile."""
        with self._transaction("The server cannot read its saved games") as connection:
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        with (
            self._write_lock,
            self._transaction("The server cannot save, so nothing was changed") as connection,
        ):
            yield connection

    @contextmanager
    def _transaction(self, failure: str) -> Iterator[Connection]:
        try:
            with self._engine.begin() as connection:
                yield connection
        except DBAPIError as error:
            hint = ". Its disk may be full" if "I/O" in str(error.orig) else ""
            raise StorageError(f"{failure}: {error.orig}{hint}.") from error

    def _migrate(self, connection: Connection) -> None:
        version = None
        if inspect(connection).has_table("alembic_version"):
            version = connection.scalar(text("SELECT version_num FROM alembic_version"))
        if version == schema.VERSION:
            # A file that cannot be written should stop the start, not the first move.
            connection.execute(text("UPDATE alembic_version SET version_num = version_num WHERE 0"))
            return
        if version is not None and not (version.isdecimal() and int(version) < int(schema.VERSION)):
            raise StorageError(
                f"{self._path} has schema version {version}, and this Terrasweep knows only up to "
                f"{schema.VERSION}: upgrade Terrasweep."
            )
        # Importing Alembic takes a fifth of a second, which most starts need not pay.
        from alembic import command
        from alembic.config import Config

        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(Path(__file__).parent / "migrations").replace("%", "%%"))
        command.upgrade(config, schema.VERSION)


def _lock_folder(folder: Path) -> FileLock:
    lock = FileLock(folder / "terrasweep.lock", thread_local=False)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire(blocking=False)
    except Timeout as error:
        raise StorageError(f"Another Terrasweep is using {folder}: stop it, or choose another --data-dir.") from error
    except OSError as error:
        cause = "it is a file" if isinstance(error, FileExistsError) else error.strerror
        raise StorageError(f"Cannot write to the data folder {folder}: {cause}.") from error
    return lock


def _configure(connection: sqlite3.Connection, _record: object) -> None:
    # Left to itself, sqlite3 begins no transaction for a SELECT or a CREATE.
    connection.isolation_level = None
    for pragma in _PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")


def _begin(connection: Connection) -> None:
    connection.exec_driver_sql("BEGIN")
