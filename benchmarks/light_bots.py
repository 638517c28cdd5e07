"""Bots that cost so little that thousands can share two cores with their server. Their moves are worked out before."""

import asyncio
import struct
import time
from collections import Counter
from collections.abc import Iterator
from itertools import islice

import msgspec
import numpy as np

from terrasweep.grid import Rect
from terrasweep.world.mines import Minefield

_HANDSHAKE = (
    "GET /api/worlds/earth/live HTTP/1.1\r\nHost: 127.0.0.1\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\nAuthorization: Bearer {}\r\n\r\n"
)
_TEXT, _PING, _PONG = 0x81, 0x89, 0x8A


class _Reply(msgspec.Struct):
    result: str = "refused"


def _bits(cells: np.ndarray) -> int:
    return int.from_bytes(np.packbits(cells, bitorder="little").tobytes(), "little")


def moves_by_logic(mines: Minefield, view: Rect, count: int) -> list[tuple[str, int, int]]:
    """Plays a view that is all land by what single numbers prove. It starts at a zero, and again at one if stuck."""
    width, is_mine = view.w, mines.window(view)
    inside = _bits(np.pad(np.ones((view.h - 2, width - 2), bool), 1))

    def beside(cells: int) -> int:
        cells |= cells << 1 | cells >> 1
        return cells | cells << width | cells >> width

    def each(op: str, cells: int) -> Iterator[tuple[str, int, int]]:
        while cells:
            y, x = divmod(cells.bit_length() - 1, width)
            cells ^= 1 << y * width + x
            yield op, view.x + x, view.y + y

    def play() -> Iterator[tuple[str, int, int]]:
        unflagged, hidden, opened = _bits(is_mine), _bits(~is_mine), 0
        zeros = inside & ~beside(unflagged)
        while hidden & inside:
            flags = beside(opened & inside & ~beside(hidden)) & unflagged
            unflagged ^= flags
            yield from each("flag", flags)
            safe = beside(opened & inside & ~beside(unflagged)) & hidden
            fresh = 1 << (safe or hidden & zeros or hidden & inside).bit_length() - 1
            yield from each("reveal", fresh)
            while fresh:
                hidden, opened = hidden ^ fresh, opened | fresh
                fresh = beside(fresh & zeros) & hidden

    return list(islice(play(), count))


def frame(message: dict[str, object] | bytes, kind: int = _TEXT) -> bytes:
    """A short message as a client sends it. A mask of zeros leaves it as it is."""
    payload = message if isinstance(message, bytes) else msgspec.json.encode(message)
    return struct.pack(">BB4x", kind, 0x80 | len(payload)) + payload


class Bot(asyncio.Protocol):
    """A socket on the shared Earth that reads only its answers, and notes how long after `due` each one came."""

    def __init__(self, token: str, waits: list[float], results: Counter[str]) -> None:
        self.due: list[float] = []
        self.greeted = asyncio.Event()
        self._token, self._waits, self._results = token, waits, results
        self._unread = b""

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = transport
        transport.write(_HANDSHAKE.format(self._token).encode())

    def data_received(self, data: bytes) -> None:
        data, start = self._unread + data, 0
        if not self.greeted.is_set() and (start := data.find(b"\r\n\r\n") + 4) >= 4:
            self.greeted.set()
        while self.greeted.is_set() and start + 2 <= len(data):
            size, head = data[start + 1], 2
            if size >= 126:
                head = 4 if size == 126 else 10
                size = int.from_bytes(data[start + 2 : start + head])
            if (end := start + head + size) > len(data):
                break
            if data[start] == _PING:
                self.transport.write(frame(data[start + head : end], _PONG))
            elif data.startswith((b'{"type":"answer"', b'{"type":"error"'), start + head):
                self._waits.append(time.monotonic() - self.due.pop(0))
                self._results[msgspec.json.decode(data[start + head : end], type=_Reply).result] += 1
            start = end
        self._unread = data[start:] if self.greeted.is_set() else data
