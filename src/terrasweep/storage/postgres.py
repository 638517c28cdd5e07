"""Connects to a PostgreSQL database, which several nodes can share.

A pooler such as PgBouncer may give each transaction another session, so nothing here outlasts a transaction.
"""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from typing import Any, Final, TypeVar

import psycopg
from psycopg.abc import PQGen
from psycopg.conninfo import conninfo_to_dict
from psycopg.errors import ConnectionTimeout
from sqlalchemy import Connection, Engine, NullPool, create_engine, text

from terrasweep.errors import BadInputError, StorageError
from terrasweep.storage.database import CANNOT_READ, Database

T = TypeVar("T")

_log = logging.getLogger("terrasweep")

_POOL: Final = {"pool_size": 4, "max_overflow": 6, "pool_timeout": 5, "pool_use_lifo": True}
"""Two nodes at rest keep 16 connections, which leaves some of PgBouncer's usual 20 for peaks and for commands."""
_NOTICING_SILENCE: Final = {
    "connect_timeout": 3,
    "tcp_user_timeout": 5000,
    "keepalives_idle": 2,
    "keepalives_interval": 1,
}
"""The URL's own settings overrule these."""
_BEGIN: Final = (
    "BEGIN ISOLATION LEVEL {isolation}; SET LOCAL lock_timeout = '{lock}'; "
    "SET LOCAL statement_timeout = '{statement}'; SET LOCAL idle_in_transaction_session_timeout = '{idle}'"
)
"""One message, so the timeouts cost no round trip."""
_MIGRATING: Final = _BEGIN.format(isolation="READ COMMITTED", lock=0, statement=0, idle="5min")
_READING: Final = _BEGIN.format(isolation="REPEATABLE READ", lock="6s", statement="5min", idle="5min")
_WRITING: Final = _BEGIN.format(isolation="READ COMMITTED", lock="6s", statement="7s", idle="5s")
"""A write has short timeouts, so that a paused node loses its locks, and nobody waits for them for good."""
_SILENCE_SECONDS: Final = 7
"""Longer than a wait for a lock, which would go on in the server after its connection was given up."""
_TAKE_TURN: Final = text("SELECT pg_advisory_xact_lock(hashtextextended(:turn, 0))")


class PostgresDatabase(Database):
    def __init__(self, url: str, *, client_name: str = "terrasweep", may_migrate: bool = True) -> None:
        """`url` is read by libpq, as `psql` would read it."""
        settings = {**_NOTICING_SILENCE, **_read_url(url), "application_name": client_name, "client_encoding": "utf8"}
        dialler = _Dialler()
        self._readers = _engine(dialler.connect, settings, **_POOL)
        self._writers = _engine(dialler.connect, settings, **_POOL)
        self._migrator = _engine(psycopg.connect, settings, poolclass=NullPool)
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
        return self._transaction(self._readers, CANNOT_READ, _READING)

    @contextmanager
    def writing(self, turn: str | None = None) -> Iterator[Connection]:
        # A connection can be lost after its commit, so this cannot say that nothing was changed.
        with self._transaction(self._writers, "The server cannot save", _WRITING) as connection:
            if turn:
                connection.execute(_TAKE_TURN, {"turn": turn})
            yield connection

    @contextmanager
    def at_length(self, failure: str) -> Iterator[Connection]:
        """Opens a transaction with no limit on its statements, for migrations. Nodes that start meanwhile wait."""
        self._is_open = False
        with self._transaction(self._migrator, failure, _MIGRATING) as connection:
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
            settings: dict[str, object] = dict(conninfo_to_dict(url))
            # A bare @ or / in a password makes its rest a host or a database, whose name an error would quote.
            if "@" not in f"{settings.get('host')}{settings.get('dbname')}":
                return settings
    except (psycopg.Error, UnicodeError):
        pass  # Its message would quote the password.
    form = "postgresql://USER:PASSWORD@HOST:PORT/DATABASE"
    raise BadInputError(f"--database-url must be of the form {form}, with the password percent-encoded.")


def _engine(connect: Callable[..., object], settings: dict[str, object], **pool: Any) -> Engine:
    """Makes an engine whose driver prepares no statements and leaves BEGIN to us. It still commits and rolls back."""
    creator = partial(connect, **settings, autocommit=True, prepare_threshold=None)
    return create_engine("postgresql+psycopg://", creator=creator, hide_parameters=True, **pool)


class _SilenceError(psycopg.OperationalError):
    pass


class _Connection(psycopg.Connection[Any]):
    """Gives up on a server that has frozen. Its kernel still answers, so TCP notices nothing."""

    def wait(self, gen: PQGen[T], *arguments: Any, **options: Any) -> T:
        try:
            return super().wait(_until_silence(gen), *arguments, **options)
        except _SilenceError:
            self.pgconn.finish()
            raise


def _until_silence(exchange: PQGen[T]) -> PQGen[T]:
    """Runs an exchange until the server falls silent. psycopg resumes it ten times a second, ready or not."""
    try:
        awaited, heard_at = next(exchange), time.monotonic()
        while True:
            if ready := (yield awaited):
                heard_at = time.monotonic()
            elif time.monotonic() > heard_at + _SILENCE_SECONDS:
                raise _SilenceError(f"no answer in {_SILENCE_SECONDS} s")
            awaited = exchange.send(ready)
    except StopIteration as end:
        result: T = end.value
        return result


class _Dialler:
    """Opens connections. After a timeout only one thread at a time tries, or a crowd would tie up every thread."""

    def __init__(self) -> None:
        self._is_silent = False
        self._trying = threading.Lock()

    def connect(self, **settings: Any) -> psycopg.Connection[Any]:
        if (is_trial := self._is_silent) and not self._trying.acquire(blocking=False):
            raise _SilenceError("still no answer")
        timed_out = False
        try:
            connection = _Connection.connect(**settings)
            connection.execute("SELECT 1")  # A pooler lets us in whether or not PostgreSQL answers.
            return connection
        except (ConnectionTimeout, _SilenceError):
            timed_out = True
            raise
        finally:
            self._is_silent = timed_out
            if is_trial:
                self._trying.release()
