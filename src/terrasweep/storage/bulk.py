"""Writes many rows in one statement.

A driver takes Python's lock again after each row of an `executemany`, and waits its turn behind a busy event loop.
"""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any, Final

import msgspec
from sqlalchemy import Column, Connection, LargeBinary, Table

_ROWS_A_STATEMENT: Final = 256
_PLAYER: Final = "SELECT id FROM players WHERE id = given.player_id AND NOT is_deleted"

Rows = Sequence[Sequence[object]]


class BulkStatement:
    def __init__(self, columns: Iterable[Column[Any]], sql: str) -> None:
        """`sql` reads the rows as the table `given`. It may round down with `CAST(floor(x) AS BIGINT)`, if x >= 0."""
        columns = list(columns)
        self._start = f"WITH given ({', '.join(column.name for column in columns)}) AS"
        self._for_sqlite = sql.replace("CAST(floor(", "CAST((")  # Its cast rounds down, and not every build has floor.
        # PostgreSQL's driver spends Python's time on each parameter, so it gets one, of JSON.
        fields = ", ".join(_from_json(place, column) for place, column in enumerate(columns))
        self._for_postgres = f"{self._start} (SELECT {fields} FROM jsonb_array_elements(%s::jsonb) AS fields) {sql}"

    def write(self, connection: Connection, rows: Rows) -> None:
        """Runs the statement on `rows`. A row has every column in order, with JSON as text, and never None first."""
        if connection.dialect.name == "sqlite":
            for start in range(0, len(rows), _ROWS_A_STATEMENT):
                self._write_as_values(connection, rows[start : start + _ROWS_A_STATEMENT])
        elif rows:
            connection.exec_driver_sql(self._for_postgres, (msgspec.json.encode(rows).decode(),))

    def _write_as_values(self, connection: Connection, rows: Rows) -> None:
        # Rows of nulls round the count up, so that the few sizes there are stay compiled.
        count, width = 1 << (len(rows) - 1).bit_length(), len(rows[0])
        values = ",".join([f"({','.join('?' * width)})"] * count)
        padding = [None] * (width * (count - len(rows)))
        statement = f"{self._start} (SELECT * FROM (VALUES {values}) WHERE column1 IS NOT NULL) {self._for_sqlite}"
        connection.exec_driver_sql(statement, (*chain.from_iterable(rows), *padding))


class BulkInsert(BulkStatement):
    """Inserts rows, or replaces those with the same key.

    A player can be deleted while their move is played. Their row is then left out, or if it can, names nobody.
    """

    def __init__(self, table: Table) -> None:
        values, condition = dict(zip(table.c.keys(), table.c.keys(), strict=True)), "true"
        if "player_id" in table.c and table.c.player_id.nullable:
            values["player_id"] = f"({_PLAYER})"
        elif "player_id" in table.c:
            condition = f"EXISTS ({_PLAYER})"
        replaced = (f"{column.name} = excluded.{column.name}" for column in table.c if not column.primary_key)
        sql = f"""
            INSERT INTO {table.name} ({", ".join(values)})
            SELECT {", ".join(values.values())} FROM given WHERE {condition}
            ON CONFLICT ({", ".join(table.primary_key.columns.keys())}) DO UPDATE SET {", ".join(replaced)}
        """
        super().__init__(table.c, sql)


def _from_json(place: int, column: Column[Any]) -> str:
    if isinstance(column.type, LargeBinary):
        return f"decode(fields->>{place}, 'base64')"
    return f"CAST(fields->>{place} AS {str(column.type).replace('DOUBLE', 'FLOAT8')})"
