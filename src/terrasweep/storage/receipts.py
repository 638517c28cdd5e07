"""The answers to moves that had an id, so that a move sent twice is played once."""

import time
from collections.abc import Collection, Mapping
from typing import Final, NamedTuple

import msgspec
from sqlalchemy import Connection

from terrasweep.protocol.play import Answer
from terrasweep.storage.bulk import read_with_rows, write_rows

KEPT_SECONDS: Final = 600

_FIND: Final = """
    WITH wanted (world_id, player_id, move_id) AS ({rows})
    SELECT player_id, move_id, answer FROM wanted JOIN receipts USING (world_id, player_id, move_id)
"""
_SAVE: Final = "INSERT INTO receipts (world_id, player_id, move_id, answer, created_at) {rows}"
# A few at a time, or the first move after a crowd has left would wait for a million deletions.
_EXPIRE: Final = """
    DELETE FROM receipts WHERE (world_id, player_id, move_id) IN
    (SELECT world_id, player_id, move_id FROM receipts WHERE created_at < ? ORDER BY created_at LIMIT ?)
"""
_SPARE_EXPIRIES: Final = 64


class ReceiptKey(NamedTuple):
    player_id: str
    move_id: str


def find_receipts(connection: Connection, world_id: str, keys: Collection[ReceiptKey]) -> dict[ReceiptKey, Answer]:
    rows = read_with_rows(connection, _FIND, [(world_id, *key) for key in keys])
    return {ReceiptKey(row.player_id, row.move_id): msgspec.json.decode(row.answer, type=Answer) for row in rows}


def save_receipts(connection: Connection, world_id: str, answers: Mapping[ReceiptKey, Answer]) -> None:
    if not answers:
        return
    now = time.time()
    connection.exec_driver_sql(_EXPIRE, (now - KEPT_SECONDS, len(answers) + _SPARE_EXPIRIES))
    write_rows(
        connection, _SAVE, [(world_id, *key, msgspec.json.encode(answer), now) for key, answer in answers.items()]
    )
