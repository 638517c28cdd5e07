"""Copies a data folder's save into PostgreSQL."""

import hashlib
import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Final, NamedTuple

import msgspec
from sqlalchemy import Connection, Table, delete, insert, select

from terrasweep.errors import StorageError
from terrasweep.storage import schema
from terrasweep.storage.backups import Check
from terrasweep.storage.postgres import PostgresDatabase
from terrasweep.storage.scratch import scratch_folder
from terrasweep.storage.sqlite import FILE_NAME, SqliteDatabase, lock_folder, save_files, saved_file

_ROWS_AT_ONCE: Final = 500


class _Fingerprint(NamedTuple):
    rows: int
    hashes: int
    """The sum of the rows' hashes, as the two databases sort text differently."""


def move_to_postgres(folder: Path, url: str, check: Check) -> dict[str, int]:
    """Copies a save, and returns each table's count of rows. It commits only if every row reads back the same."""
    saved_file(folder)
    with (
        _private_copy(folder, check) as copy,
        copy.reading() as source,
        closing(PostgresDatabase(url)) as database,
        database.at_length("Nothing was copied") as target,
    ):
        if any(target.execute(select(table).limit(1)).first() for table in (schema.players, schema.worlds)):
            raise StorageError("The PostgreSQL database already has players or planets: give an empty one.")
        target.execute(delete(schema.installation))  # The source's id names the cookie that its players hold.
        counts = {}
        for table in schema.metadata.sorted_tables:
            for rows in source.execute(select(table)).mappings().partitions(_ROWS_AT_ONCE):
                target.execute(insert(table), [dict(row) for row in rows])
            if (fingerprint := _fingerprint(source, table)) != _fingerprint(target, table):
                raise StorageError(f"Nothing was copied: the table {table.name} did not read back the same.")
            counts[table.name] = fingerprint.rows
        return counts


@contextmanager
def _private_copy(folder: Path, check: Check) -> Iterator[SqliteDatabase]:
    """Opens a copy of the save's files. Opening the save would upgrade it, and even a read can fold its log."""
    with ExitStack() as stack:
        if os.access(folder, os.W_OK):
            stack.enter_context(lock_folder(folder))
        try:
            scratch = stack.enter_context(scratch_folder())
            for file in save_files(folder):
                shutil.copyfile(file, scratch / file.name)
        except OSError as error:
            raise StorageError(f"Cannot make a temporary copy of the save in {folder}: {error.strerror}.") from error
        check(scratch, folder / FILE_NAME)
        yield stack.enter_context(closing(SqliteDatabase(scratch)))


def _fingerprint(connection: Connection, table: Table) -> _Fingerprint:
    count = total = 0
    for row in connection.execute(select(table).execution_options(yield_per=_ROWS_AT_ONCE)):
        count += 1
        total += int.from_bytes(hashlib.sha256(msgspec.msgpack.encode(tuple(row))).digest())
    return _Fingerprint(count, total)
