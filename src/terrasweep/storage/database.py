"""What SQLite and PostgreSQL share: transactions, one schema, and its migrations."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Final

from sqlalchemy import Connection, Engine, exc, inspect, select, text

from terrasweep.errors import DamagedError, NotSavedError, StorageError
from terrasweep.storage import schema

CANNOT_READ: Final = "The server cannot read its saved games"


class Database(ABC):
    installation_id: str
    trouble: str | None = None
    """Why nothing can be saved just now, as a sentence. It clears by itself once a write would work."""

    def check_room(self) -> None:  # noqa: B027
        """Refuses new planets and games while the disk is low, so that what is left goes to those under way."""

    @abstractmethod
    def reading(self) -> AbstractContextManager[Connection]:
        """Opens a transaction that sees the save at one moment, whatever is written meanwhile."""

    @abstractmethod
    def writing(self, turn: str | None = None) -> AbstractContextManager[Connection]:
        """Opens a transaction to write in. Those that name the same `turn` go one at a time, so their reads hold."""

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def _cause_of(self, error: BaseException) -> str:
        """The driver's error, as the end of a sentence that anyone may read."""

    def _undid_commit(self, error: BaseException) -> bool:
        """Whether a COMMIT that failed so is sure to have saved nothing. Over a network, only its reply may be lost."""
        return False

    def _is_damage(self, error: BaseException) -> bool:
        """Whether a read that failed so met damage, and not an outage."""
        return False

    @contextmanager
    def _transaction(self, engine: Engine, failure: str, *opening: str) -> Iterator[Connection]:
        """Runs a transaction. A write that surely saved nothing raises `NotSavedError`, and others `StorageError`."""
        not_saved = StorageError if failure == CANNOT_READ else NotSavedError
        is_committing = False
        try:
            with engine.begin() as connection:
                for statement in opening:
                    connection.exec_driver_sql(statement)
                yield connection
                is_committing = True
        except exc.DBAPIError as error:
            cause = error.orig or error
            kind = StorageError if is_committing and not self._undid_commit(cause) else not_saved
            if failure == CANNOT_READ and self._is_damage(cause):
                kind = DamagedError
            raise kind(f"{failure}: {self._cause_of(cause)}.") from error
        except exc.TimeoutError as error:
            raise not_saved(f"{failure}: every connection to its database is busy.") from error

    def _bring_up_to_date(self, connection: Connection, name: object, *, may_migrate: bool) -> None:
        version = saved_version(connection) if inspect(connection).has_table("alembic_version") else None
        check_version(version, name)
        if version == schema.VERSION:
            # A database that cannot be written should stop the start, not the first move.
            connection.execute(text("UPDATE alembic_version SET version_num = version_num WHERE 0 = 1"))
        elif may_migrate:
            _migrate(connection)
        elif version is None:
            raise StorageError(f"{name} holds no saved games: give the one that the server uses.")
        else:
            raise StorageError(f"{name} is from an earlier Terrasweep: start the server once, to upgrade it.")
        self.installation_id = connection.execute(select(schema.installation.c.id)).scalar_one()


def saved_version(connection: Connection) -> str | None:
    version: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    return version


def check_version(version: str | None, name: object) -> None:
    if version is not None and not (version.isdecimal() and int(version) <= int(schema.VERSION)):
        raise StorageError(
            f"{name} has schema version {version}, and this Terrasweep knows only up to {schema.VERSION}: "
            "upgrade Terrasweep."
        )


def could_be_saved(given_id: str) -> bool:
    """Whether an id can be looked up. PostgreSQL's text has no NUL, and it refuses even to look for one."""
    return "\0" not in given_id


def _migrate(connection: Connection) -> None:
    # Importing Alembic takes a fifth of a second, which most starts need not pay.
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).parent / "migrations").replace("%", "%%"))
    command.upgrade(config, schema.VERSION)
