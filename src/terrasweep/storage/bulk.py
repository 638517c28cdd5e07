"""Many rows in one statement.

A driver takes Python's lock again after each row of an `executemany`, and waits its turn behind a busy event loop.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain
from typing import Final

import msgspec
from sqlalchemy import Connection, LargeBinary, Table

_ROWS_A_STATEMENT: Final = 256

Rows = Sequence[Sequence[object]]


class BulkInsert:
    def __init__(self, table: Table, on_conflict: str | None = None) -> None:
        """`on_conflict` is what to SET in a row that is already there. By default, all that is not its key."""
        self._table = table
        replaced = (f"{column.name} = excluded.{column.name}" for column in table.c if not column.primary_key)
        self._start = f"INSERT INTO {table.name} ({', '.join(table.c.keys())})"
        key = ", ".join(table.primary_key.columns.keys())
        self._end = f"ON CONFLICT ({key}) DO UPDATE SET {on_conflict or ', '.join(replaced)}"

    def write(self, connection: Connection, rows: Rows) -> None:
        """A row has every column, in order, with JSON as text. None starts with None."""
        if connection.dialect.name == "sqlite":
            for start in range(0, len(rows), _ROWS_A_STATEMENT):
                self._write_as_values(connection, rows[start : start + _ROWS_A_STATEMENT])
        elif rows:
            connection.exec_driver_sql(self._from_json, (msgspec.json.encode(rows).decode(),))

    def _write_as_values(self, connection: Connection, rows: Rows) -> None:
        # Rows of nulls round the count up, so that the few sizes there are stay compiled.
        count, width = 1 << (len(rows) - 1).bit_length(), len(rows[0])
        values = ",".join([f"({','.join('?' * width)})"] * count)
        padding = [None] * (width * (count - len(rows)))
        statement = f"{self._start} SELECT * FROM (VALUES {values}) AS given WHERE column1 IS NOT NULL {self._end}"
        connection.exec_driver_sql(statement, (*chain.from_iterable(rows), *padding))

    @cached_property
    def _from_json(self) -> str:
        """For PostgreSQL, whose driver spends Python's time on each parameter."""
        fields = (
            f"decode(given->>{i}, 'base64')"
            if isinstance(column.type, LargeBinary)
            else f"CAST(given->>{i} AS {str(column.type).replace('DOUBLE', 'FLOAT8')})"
            for i, column in enumerate(self._table.c)
        )
        return f"{self._start} SELECT {', '.join(fields)} FROM jsonb_array_elements(%s::jsonb) AS given {self._end}"
