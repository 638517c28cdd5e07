"""The answers to moves that had an id, so that a move sent twice is played once."""

import time
from collections.abc import Collection, Mapping
from typing import Final, NamedTuple

import msgspec
from sqlalchemy import Connection, bindparam, delete, insert, select

from terrasweep.game.moves import Answer
from terrasweep.storage.schema import receipts

KEPT_SECONDS: Final = 600

_FIND: Final = select(receipts.c.answer).where(
    *(receipts.c[name] == bindparam(name) for name in ("world_id", "player_id", "move_id"))
)
_EXPIRE: Final = delete(receipts).where(receipts.c.created_at < bindparam("oldest"))
_SAVE: Final = insert(receipts)


class ReceiptKey(NamedTuple):
    player_id: str
    move_id: str


def find_receipts(connection: Connection, world_id: str, keys: Collection[ReceiptKey]) -> dict[ReceiptKey, Answer]:
    found = {key: connection.scalar(_FIND, {"world_id": world_id, **key._asdict()}) for key in keys}
    return {key: msgspec.json.decode(answer, type=Answer) for key, answer in found.items() if answer}


def save_receipts(connection: Connection, world_id: str, answers: Mapping[ReceiptKey, Answer]) -> None:
    if not answers:
        return
    now = time.time()
    connection.execute(_EXPIRE, {"oldest": now - KEPT_SECONDS})
    rows = [
        {"world_id": world_id, **key._asdict(), "answer": msgspec.json.encode(answer), "created_at": now}
        for key, answer in answers.items()
    ]
    connection.execute(_SAVE, rows)
