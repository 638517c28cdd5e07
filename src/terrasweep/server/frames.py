"""The few WebSocket frames that a crowd sends and gets, as RFC 6455 lays them out. `websockets` reads all others."""

import struct
from typing import Final

_WHOLE_TEXT, _WHOLE_BINARY, _PING, _PONG = 0x81, 0x82, 0x89, 0x8A
_IS_MASKED: Final = 0x80
_LONGEST_SHORT: Final = 125
_HEAD_BYTES: Final = 6
"""Of a client's short frame: its kind, its length and its mask."""


def frame(message: str | bytes) -> bytes:
    """Frames a message as a server sends it: in one piece, and unmasked."""
    kind, payload = (_WHOLE_TEXT, message.encode()) if isinstance(message, str) else (_WHOLE_BINARY, message)
    if len(payload) <= _LONGEST_SHORT:
        return struct.pack(">BB", kind, len(payload)) + payload
    if len(payload) < 1 << 16:
        return struct.pack(">BBH", kind, 126, len(payload)) + payload
    return struct.pack(">BBQ", kind, 127, len(payload)) + payload


def split_short_text(data: bytes) -> tuple[str, bytes] | None:
    """Returns the message that `data` starts with and what follows it, if that is short, whole and ASCII."""
    if len(data) < _HEAD_BYTES or data[0] != _WHOLE_TEXT:
        return None
    size = data[1] - _IS_MASKED
    if not 0 <= size <= _LONGEST_SHORT or (end := _HEAD_BYTES + size) > len(data):
        return None
    mask = (data[2:_HEAD_BYTES] * 32)[:size]
    text = (int.from_bytes(data[_HEAD_BYTES:end]) ^ int.from_bytes(mask)).to_bytes(size)
    return (text.decode(), data[end:]) if text.isascii() else None


def are_whole_messages(data: bytes) -> bool:
    """Whether a client's bytes, which start between two messages, surely end between two."""
    end = 0
    while end + _HEAD_BYTES <= len(data) and data[end] in (_WHOLE_TEXT, _WHOLE_BINARY, _PING, _PONG):
        size = data[end + 1] - _IS_MASKED
        if not 0 <= size <= _LONGEST_SHORT + 1:
            return False
        end += _HEAD_BYTES + (size if size <= _LONGEST_SHORT else 2 + int.from_bytes(data[end + 2 : end + 4]))
    return end == len(data)
