"""Runs the statements of every commit with less of SQLAlchemy's work, which costs more than the database's."""

from collections.abc import Mapping
from typing import Any

from sqlalchemy import Connection, CursorResult
from sqlalchemy.sql.dml import UpdateBase


class Prepared:
    def __init__(self, statement: UpdateBase) -> None:
        """Every parameter must be given each time, as a value that a driver takes as it is: no JSON."""
        self._statement = statement
        self._compiled: dict[tuple[str, ...], tuple[str, list[str] | None]] = {}

    def run(self, connection: Connection, values: Mapping[str, object]) -> CursorResult[Any]:
        if (key := (connection.dialect.name, *values)) not in self._compiled:
            compiled: Any = self._statement.compile(dialect=connection.dialect, column_keys=list(values))
            self._compiled[key] = compiled.string, compiled.positiontup
        sql, order = self._compiled[key]
        return connection.exec_driver_sql(sql, values if order is None else tuple(map(values.__getitem__, order)))
