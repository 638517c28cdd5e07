"""Cuts a message to the size that NATS takes, and joins it again."""

import struct
from collections.abc import Iterator
from typing import Final

_HEADER: Final = struct.Struct("<QII")
"""The message's number, the piece's, and how many pieces there are."""


def cut(number: int, message: bytes, most_bytes: int) -> Iterator[bytes]:
    size = most_bytes - _HEADER.size
    starts = range(0, max(len(message), 1), size)
    for index, start in enumerate(starts):
        yield _HEADER.pack(number, index, len(starts)) + message[start : start + size]


class Joiner:
    """Joins each sender's pieces, which come in order or not at all. A message that lacks one is dropped whole."""

    def __init__(self) -> None:
        self._unfinished: dict[str, tuple[int, list[bytes]]] = {}

    def add(self, sender: str, piece: bytes) -> bytes | None:
        number, index, count = _HEADER.unpack_from(piece)
        earlier_number, pieces = self._unfinished.pop(sender, (None, []))
        if earlier_number != number:
            pieces = []
        if index != len(pieces):
            return None
        pieces.append(piece[_HEADER.size :])
        if len(pieces) == count:
            return b"".join(pieces)
        self._unfinished[sender] = number, pieces
        return None
