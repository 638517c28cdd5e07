"""A PostgreSQL database that several nodes share."""

import logging
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Final

import psycopg
from psycopg.conninfo import conninfo_to_dict
from sqlalchemy import Connection, Engine, create_engine, text

from terrasweep.errors import BadInputError, StorageError
from terrasweep.storage.database import CANNOT_READ, Database

_log = logging.getLogger("terrasweep")

_POOL: Final = {"pool_size": 5, "max_overflow": 5, "pool_timeout": 5, "pool_use_lifo": True}
_NOTICING_SILENCE: Final = {
    "connect_timeout": 3,
    "tcp_user_timeout": 5000,
    "keepalives_idle": 2,
    "keepalives_interval": 1,
}
"""The URL's own settings overrule these."""
_READING: Final = "-c idle_in_transaction_session_timeout=5min"
_WRITING: Final = "-c idle_in_transaction_session_timeout=5s -c lock_timeout=6s"
"""So that a paused node loses its locks, and nobody waits for them for good."""
_PATIENCE: Final = ("SET LOCAL idle_in_transaction_session_timeout = '5min'", "SET LOCAL lock_timeout = 0")
_TAKE_TURN: Final = text("SELECT pg_advisory_xact_lock(hashtextextended(:turn, 0))")


class PostgresDatabase(Database):
    def __init__(self, url: str, *, client_name: str = "terrasweep", may_migrate: bool = True) -> None:
        """`url` is read by libpq, as `psql` would read it."""
        settings = {**_NOTICING_SILENCE, **_read_url(url), "application_name": client_name, "client_encoding": "utf8"}
        self._readers = _engine(settings, _READING, "REPEATABLE READ")
        self._writers = _engine(settings, _WRITING, "READ COMMITTED")
        self._is_open = False
        try:
            with self.at_length("Cannot open the PostgreSQL database") as connection:
                if (encoding := connection.scalar(text("SHOW server_encoding"))) != "UTF8":
                    raise StorageError(f"The PostgreSQL database is in {encoding}, and players' names need UTF8.")
                self._bring_up_to_date(connection, "The PostgreSQL database", may_migrate=may_migrate)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._readers.dispose()
        self._writers.dispose()

    def reading(self) -> AbstractContextManager[Connection]:
        return self._transaction(self._readers, CANNOT_READ)

    @contextmanager
    def writing(self, turn: str | None = None) -> Iterator[Connection]:
        # A connection can be lost after its commit, so this cannot say that nothing was changed.
        with self._transaction(self._writers, "The server cannot save") as connection:
            if turn:
                connection.execute(_TAKE_TURN, {"turn": turn})
            yield connection

    @contextmanager
    def at_length(self, failure: str) -> Iterator[Connection]:
        """For migrations, which take as long as they take. Nodes that start meanwhile wait."""
        self._is_open = False
        with self._transaction(self._writers, failure, *_PATIENCE) as connection:
            connection.execute(_TAKE_TURN, {"turn": "migrating"})
            yield connection
        self._is_open = True

    def _cause_of(self, error: BaseException) -> str:
        cause = " ".join(str(error).partition("\n")[0].split()).rstrip(".")
        if not self._is_open:
            return cause
        # The driver's words name hosts and users, which are the operator's business and not a player's.
        _log.warning("PostgreSQL failed: %s.", cause)
        return "its database is away" if isinstance(error, psycopg.OperationalError) else "its database refused"


def _read_url(url: str) -> dict[str, object]:
    try:
        if url.startswith(("postgresql://", "postgres://")):
            return dict(conninfo_to_dict(url))
    except (psycopg.Error, UnicodeError):
        pass  # Its message would quote the password.
    raise BadInputError("--database-url must be of the form postgresql://USER:PASSWORD@HOST:PORT/DATABASE.")


def _engine(settings: dict[str, object], options: str, isolation_level: str) -> Engine:
    return create_engine(
        "postgresql+psycopg://",
        connect_args=settings | {"options": f"{options} {settings.get('options', '')}"},
        isolation_level=isolation_level,
        hide_parameters=True,
        **_POOL,
    )
