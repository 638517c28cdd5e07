"""A client of the live socket, and a reader of the close tiles and patches that go with it."""

import json
import struct
import zlib
from collections import deque
from contextlib import contextmanager

import numpy as np
from websockets.sync.client import connect


@contextmanager
def live(client, world_id, headers=None):
    """A socket to the server of the HTTP `client`, as the same player unless `headers` are given."""
    if headers is None:
        headers = {name: value for name, value in client.headers.items() if name == "authorization"}
    address = str(client.base_url.copy_with(scheme="ws", path=f"/api/worlds/{world_id}/live"))
    with connect(address, additional_headers=headers, proxy=None, max_queue=None) as socket:
        yield Live(socket)


class Live:
    def __init__(self, socket):
        self.socket = socket
        self._unread = deque()
        self.hello = self.receive()

    def send(self, kind, **fields):
        self.socket.send(json.dumps({"type": kind, **fields}))

    def receive(self):
        """The next message as a dict. A patch has the type `patch`."""
        if not self._unread:
            self._unread += decode_message(self.socket.recv(timeout=30))
        return self._unread.popleft()

    def next_of(self, *kinds):
        while (message := self.receive())["type"] not in kinds:
            pass
        return message

    def move(self, op, x, y, **more):
        self.send("move", op=op, x=x, y=y, **more)
        return self.next_of("answer", "error")

    def watch(self, chunks):
        self.send("watch", chunks=chunks)
        answer = self.next_of("watching", "error")
        assert answer["type"] == "watching", answer
        return answer["chunks"]


def decode_close(body):
    """The tile's version and its codes."""
    magic, version = struct.unpack_from("<4sQ", body)
    assert magic == b"TSC\x01"
    return version, _codes(zlib.decompress(body[12:])[:32_768]).reshape(256, 256)


def decode_regions(body):
    """Those of a close tile."""
    extra_cells, regions = np.frombuffer(zlib.decompress(body[12:])[32_768:], "<u2").reshape(-1, 2).T
    return regions.repeat(extra_cells.astype(int) + 1).reshape(256, 256)


def decode_message(message):
    """A list of dicts, as several patches can share a message."""
    return [json.loads(message)] if isinstance(message, str) else list(_patches(message))


def _patches(body):
    while body:
        magic, x, y, previous, version, count = struct.unpack_from("<4sHHQQH", body)
        assert magic == b"TSP\x01"
        places, end = np.frombuffer(body, "<u2", count, 26).tolist(), 26 + 34 * count
        blocks = dict(zip(places, _codes(body[26 + 2 * count : end]).reshape(-1, 8, 8), strict=True))
        yield {"type": "patch", "chunk": (x, y), "previous": previous, "version": version, "blocks": blocks}
        body = body[end:]


def apply_patch(codes, patch):
    for place, block in patch["blocks"].items():
        row, column = divmod(place, 32)
        codes[row * 8 : row * 8 + 8, column * 8 : column * 8 + 8] = block


def _codes(packed):
    pairs = np.frombuffer(packed, np.uint8)
    return np.stack([pairs & 15, pairs >> 4], axis=1).ravel()


def send_flag_and_reveal(socket, cell, ids=("flag", "reveal")):
    for op, move_id in zip(("flag", "reveal"), ids, strict=True):
        socket.send("move", op=op, x=int(cell[0]), y=int(cell[1]), id=move_id)
    return [socket.next_of("answer", "error") for _ in ids]
