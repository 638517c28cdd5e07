"""Many rows in one statement.

The driver takes Python's lock again after each row of an `executemany`, and waits its turn behind a busy event loop.
"""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any, Final

from sqlalchemy import Connection, Row

_ROWS_A_STATEMENT: Final = 512

Rows = Sequence[Sequence[object]]


def _with_values(sql: str, rows: Rows) -> Iterator[tuple[str, tuple[object, ...]]]:
    for start in range(0, len(rows), _ROWS_A_STATEMENT):
        batch = rows[start : start + _ROWS_A_STATEMENT]
        one_row = f"({','.join('?' * len(batch[0]))})"
        yield sql.format(rows=",".join([one_row] * len(batch))), tuple(chain.from_iterable(batch))


def write_rows(connection: Connection, sql: str, rows: Rows) -> None:
    """`sql` has `VALUES {rows}` in it."""
    for statement, parameters in _with_values(sql, rows):
        connection.exec_driver_sql(statement, parameters)


def read_with_rows(connection: Connection, sql: str, rows: Rows) -> Iterator[Row[Any]]:
    for statement, parameters in _with_values(sql, rows):
        yield from connection.exec_driver_sql(statement, parameters)
