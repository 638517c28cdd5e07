"""Many rows in one statement.

The driver takes Python's lock again after each row of an `executemany`, and waits its turn behind a busy event loop.
"""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Final

from sqlalchemy import Connection

_ROWS_A_STATEMENT: Final = 256

Rows = Sequence[Sequence[object]]


def _with_values(sql: str, rows: Rows) -> Iterator[tuple[str, tuple[object, ...]]]:
    for start in range(0, len(rows), _ROWS_A_STATEMENT):
        batch = rows[start : start + _ROWS_A_STATEMENT]
        # Rows of nulls round the count up, so that the few sizes there are stay compiled.
        count, width = 1 << (len(batch) - 1).bit_length(), len(batch[0])
        values = ",".join([f"({','.join('?' * width)})"] * count)
        padding = [None] * (width * (count - len(batch)))
        selection = f"SELECT * FROM (VALUES {values}) AS given WHERE column1 IS NOT NULL"
        yield sql.format(rows=selection), (*chain.from_iterable(batch), *padding)


def write_rows(connection: Connection, sql: str, rows: Rows) -> None:
    """`sql` has `{rows}` where a SELECT can stand. No row starts with None."""
    for statement, parameters in _with_values(sql, rows):
        connection.exec_driver_sql(statement, parameters)
