"""Saves what a world has for each district, its marks and its knots, in pages of many districts.

With a row for each district, a finished Earth's marks would take more room than all its cells.
"""

import zlib
from collections import defaultdict
from collections.abc import Mapping
from typing import Annotated, Any, Final, Generic, TypeVar

import msgspec
from sqlalchemy import Connection, Table, bindparam, select

from terrasweep.grid import Cell
from terrasweep.storage import schema
from terrasweep.storage.bulk import BulkInsert

T = TypeVar("T")

_DISTRICTS_A_PAGE: Final = 64


class DistrictPages(Generic[T]):
    """A table with a value for some districts of each world, and the serial of the commit that last changed it."""

    def __init__(self, table: Table, kind: Any) -> None:
        of_world = select(table.c.page, table.c.entries).where(table.c.world_id == bindparam("world"))
        self._later = of_world.where(table.c.serial > bindparam("serial"))
        self._some = of_world.where(table.c.page.in_(bindparam("pages")))
        self._save = BulkInsert(table)
        self._decoder = msgspec.msgpack.Decoder(dict[int, tuple[int, kind]])

    def save(self, connection: Connection, world_id: str, serial: int, values: Mapping[int, T]) -> None:
        if not values:
            return
        pages: dict[int, dict[int, tuple[int, T]]] = defaultdict(dict)
        wanted = {"world": world_id, "pages": list({number // _DISTRICTS_A_PAGE for number in values})}
        pages.update((row.page, self._unpack(row.entries)) for row in connection.execute(self._some, wanted))
        for number, value in values.items():
            pages[number // _DISTRICTS_A_PAGE][number] = serial, value
        rows = [(world_id, page, serial, zlib.compress(msgspec.msgpack.encode(pages[page]), 1)) for page in pages]
        self._save.write(connection, rows)

    def load(self, connection: Connection, world_id: str, after_serial: int = -1) -> dict[int, T]:
        """Returns the values that changed after a commit, in the order of their latest changes."""
        rows = connection.execute(self._later, {"world": world_id, "serial": after_serial}).all()
        entries = sorted(
            (serial, number, value) for row in rows for number, (serial, value) in self._unpack(row.entries).items()
        )
        return {number: value for serial, number, value in entries if serial > after_serial}

    def _unpack(self, blob: bytes) -> dict[int, tuple[int, T]]:
        return self._decoder.decode(zlib.decompress(blob))


MARKS: Final = DistrictPages[int](schema.district_marks, Annotated[int, msgspec.Meta(ge=0, le=0xFF)])
KNOTS: Final = DistrictPages[list[Cell]](schema.knots, list[Cell])
"""A district whose knots have gone keeps an empty list, for the nodes that have yet to hear of that."""
