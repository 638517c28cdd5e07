"""So many viewers on the same chunks that their patches are merged, and sent in rounds."""

import random
from contextlib import ExitStack

import numpy as np

from harness.homeland import CONTINENT_CHUNKS, Digger
from harness.live import apply_patch, decode_close, live
from harness.server import Planet
from terrasweep import codes


class Onlooker:
    """Keeps chunks current as `docs/api.md` says to, and counts the times that it had to fetch one again."""

    def __init__(self, socket, earth):
        self.socket, self._earth = socket, earth
        self.tiles, self.fetched_again = {}, 0

    def look_at(self, chunks):
        self.socket.send("watch", chunks=chunks)
        added = {(x, y): version for x, y, version in self.hear_until("watching")["chunks"]}
        assert added.keys() == set(chunks) - self.tiles.keys()
        self.tiles = {chunk: self.tiles.get(chunk) or self._fetch(chunk) for chunk in chunks}
        assert all(self.tiles[chunk][0] >= version for chunk, version in added.items())

    def hear_until(self, kind):
        while True:
            message = self.socket.receive()
            assert message["type"] != "error", message
            if message["type"] == "patch":
                self._patch(message)
            if message["type"] == kind:
                return message

    def catch_up(self, versions):
        while any(version < versions[chunk] for chunk, (version, _) in self.tiles.items()):
            self.hear_until("patch")

    def code_at(self, x, y):
        return self.tiles[x // 256, y // 256][1][y % 256, x % 256]

    def _patch(self, patch):
        version, cells = self.tiles[patch["chunk"]]
        if patch["previous"] <= version < patch["version"]:
            apply_patch(cells, patch)
            self.tiles[patch["chunk"]] = patch["version"], cells
        elif version < patch["previous"]:
            self.tiles[patch["chunk"]] = self._fetch(patch["chunk"])
            self.fetched_again += 1

    def _fetch(self, chunk):
        return decode_close(self._earth.tile("close/{}/{}.bin".format(*chunk)).content)


def test_in_a_crowd_movers_see_their_move_before_its_answer_and_every_picture_ends_as_the_cells(homeland, ground):
    earth, chance = Planet(homeland.client(), "earth"), random.Random(1)
    with ExitStack() as sockets:
        clients = [Digger(homeland).client for _ in range(6)] + [earth.client] * 50
        crowd = [Onlooker(sockets.enter_context(live(client, "earth")), earth) for client in clients]
        movers, wanderers = crowd[:6], crowd[6:16]
        for onlooker in crowd:
            onlooker.look_at(CONTINENT_CHUNKS)
        for mover in movers:
            mover.socket.send("move", op="reveal", x=100, y=100)
            mover.hear_until("answer")
        for _ in range(60):
            cells = []
            for mover in movers:
                kind = chance.choice(["mine", "number", "zero"])
                cells.append(ground.take(kind, chance.choice((1, 2))))
                mover.socket.send("move", op="flag" if kind == "mine" else "reveal", x=cells[-1][0], y=cells[-1][1])
            chance.choice(wanderers).look_at(chance.sample(CONTINENT_CHUNKS, chance.randint(1, 3)))
            for mover, cell in zip(movers, cells, strict=True):
                if mover.hear_until("answer")["result"] != "nothing":
                    assert mover.code_at(*cell) != codes.HIDDEN
        earth.settled()
        versions = {(x, y): decode_close(earth.tile(f"close/{x}/{y}.bin").content)[0] for x, y in CONTINENT_CHUNKS}
        truth = {(x, y): earth.cells(x * 256, y * 256, 256, 256) for x, y in CONTINENT_CHUNKS}
        for onlooker in crowd:
            onlooker.catch_up(versions)
            assert all(np.array_equal(cells, truth[chunk]) for chunk, (_, cells) in onlooker.tiles.items())
    assert [onlooker.fetched_again for onlooker in crowd] == [0] * len(crowd)
