"""Saves the answers to moves that had an id, so that a move sent twice is played once.

A commit saves its answers as one batch, named by its time in microseconds. An index in memory says which batch may
hold a move, so a move that is new costs no read.
"""

import struct
import time
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import Final, NamedTuple, TypeAlias, TypeVar

import msgspec
from sqlalchemy import Connection, bindparam, delete, insert, select, tuple_

from terrasweep import clock
from terrasweep.errors import DamagedError
from terrasweep.protocol.play import Answer
from terrasweep.storage.prepared import Prepared
from terrasweep.storage.schema import receipts

T = TypeVar("T")

KEPT_SECONDS: Final = 600

ReceiptKey: TypeAlias = tuple[str, str]
"""A player's id and their move's."""

_MICROSECONDS: Final = 1_000_000
_NUMBER: Final = struct.Struct("q")
_ENTRY_BYTES: Final = 2 * _NUMBER.size
_SWEEP_EVERY_SECONDS: Final = 60
_EXPIRE_ONE_COMMIT_IN: Final = 8
_BATCH: Final = msgspec.json.Decoder(list[tuple[ReceiptKey, msgspec.Raw]])
_ANSWER: Final = msgspec.json.Decoder(Answer)

_IS_OF_WORLD: Final = receipts.c.world_id == bindparam("world")
_SAVE: Final = Prepared(insert(receipts))
_FIND: Final = select(receipts.c.answers).where(_IS_OF_WORLD, receipts.c.batch.in_(bindparam("batches")))
_IS_KEPT: Final = receipts.c.batch >= bindparam("oldest")
_KEPT: Final = select(receipts.c.batch, receipts.c.answers).where(_IS_OF_WORLD, _IS_KEPT).order_by(receipts.c.batch)
# A few at a time, or the first move after a crowd has left would wait for all its receipts to go.
_OLDEST: Final = select(receipts.c.world_id, receipts.c.batch).where(receipts.c.batch < bindparam("oldest"))
_SOME_OLDEST: Final = _OLDEST.limit(2 * _EXPIRE_ONE_COMMIT_IN).with_for_update(skip_locked=True)
_EXPIRE: Final = delete(receipts).where(tuple_(receipts.c.world_id, receipts.c.batch).in_(_SOME_OLDEST))


class Batch(NamedTuple):
    number: int
    answers: Mapping[ReceiptKey, Answer]
    makes_room: bool
    """Whether saving it also deletes old batches."""


def _oldest_kept() -> int:
    return int((clock.now() - KEPT_SECONDS) * _MICROSECONDS)


class ReceiptIndex:
    """For each player, the hashes of their moves' ids, each followed by its batch. It may list too much."""

    def __init__(self) -> None:
        self._by_player: dict[str, bytearray] = defaultdict(bytearray)
        self._latest = self._count = 0
        self._swept_at = time.monotonic()

    def batches_with(self, keys: Iterable[ReceiptKey]) -> set[int]:
        return {
            _NUMBER.unpack_from(entries, place + _NUMBER.size)[0]
            for player_id, move_id in keys
            if (entries := self._by_player.get(player_id))
            and (place := entries.rfind(_NUMBER.pack(hash(move_id)))) % _ENTRY_BYTES == 0
        }

    def new_batch(self, answers: Mapping[ReceiptKey, Answer]) -> Batch:
        if time.monotonic() > self._swept_at + _SWEEP_EVERY_SECONDS:
            self._sweep()
        self.add(max(self._latest + 1, int(clock.now() * _MICROSECONDS)), answers)
        self._count += 1
        return Batch(self._latest, answers, self._count % _EXPIRE_ONE_COMMIT_IN == 1)

    def add(self, batch: int, keys: Iterable[ReceiptKey]) -> None:
        self._latest, packed = batch, _NUMBER.pack(batch)
        for player_id, move_id in keys:
            self._by_player[player_id] += _NUMBER.pack(hash(move_id)) + packed

    def _sweep(self) -> None:
        self._swept_at, oldest = time.monotonic(), _oldest_kept()
        for player_id, entries in list(self._by_player.items()):
            with memoryview(entries).cast("q") as numbers:
                stale = bisect_left(numbers[1::2], oldest)
            del entries[: stale * _ENTRY_BYTES]
            if not entries:
                del self._by_player[player_id]


def index_receipts(connection: Connection, world_id: str) -> ReceiptIndex:
    index, wanted = ReceiptIndex(), {"world": world_id, "oldest": _oldest_kept()}
    for batch, answers in connection.execute(_KEPT.execution_options(yield_per=1000), wanted):
        index.add(batch, (key for key, _ in _read(answers, _BATCH)))
    return index


def _read(saved: bytes | msgspec.Raw, decoder: msgspec.json.Decoder[T]) -> T:
    try:
        return decoder.decode(saved)
    except ValueError as error:
        raise DamagedError("The saved answers of this world's latest moves are damaged, until they expire.") from error


def find_receipts(
    connection: Connection, world_id: str, batches: Collection[int], keys: Collection[ReceiptKey]
) -> dict[ReceiptKey, Answer]:
    return {
        key: _read(answer, _ANSWER)
        for answers in connection.scalars(_FIND, {"world": world_id, "batches": list(batches)})
        for key, answer in _read(answers, _BATCH)
        if key in keys
    }


def save_receipts(connection: Connection, world_id: str, batch: Batch) -> None:
    if batch.makes_room:
        connection.execute(_EXPIRE, {"oldest": _oldest_kept()})
    answers = msgspec.json.encode(list(batch.answers.items()))
    _SAVE.run(connection, {"world_id": world_id, "batch": batch.number, "answers": answers})
