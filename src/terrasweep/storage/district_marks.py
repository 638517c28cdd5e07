"""Saves which districts of a world are cleared, and how. A district with no marks has no row."""

from typing import Final

from sqlalchemy import Connection, select

from terrasweep.game.districts import DistrictMarks
from terrasweep.storage.bulk import BulkInsert
from terrasweep.storage.schema import district_marks

_SAVE: Final = BulkInsert(district_marks)


def save_district_marks(connection: Connection, world_id: str, version: int, marks: DistrictMarks) -> None:
    _SAVE.write(connection, [(world_id, number, value, version) for number, value in marks.items()])


def load_district_marks(connection: Connection, world_id: str, after_version: int = -1) -> DistrictMarks:
    columns = district_marks.c
    query = select(columns.district, columns.marks).where(columns.world_id == world_id, columns.version > after_version)
    return {row.district: row.marks for row in connection.execute(query)}
