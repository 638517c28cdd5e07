"""Games on a real server. Their mines come from the twin, and a ranked game's seed from the server's file."""

import json
from contextlib import contextmanager

from websockets.sync.client import connect

from harness.reference.classic import Twin, drawn, fewest_reveals
from harness.saves import query
from terrasweep import clock
from terrasweep.protocol.classic import Setup

FIRST = (0, 0)
BOARD = {"width": 9, "height": 8, "mines": 20}
"""So dense that no first click wins it."""


class _Game:
    def __init__(self, server, client, route, settings, seed):
        self.client, self.setup = client or server.player(), Setup(**BOARD | settings)
        self.made = self.client.post(route, json=BOARD | settings)
        assert self.made.status_code == 201, self.made.text
        self.id = self.made.json()["id"]
        self.path = f"/api/games/{self.id}"
        if seed:
            query(server.data_dir, "UPDATE games SET seed = ? WHERE id = ?", seed, self.id)
        ((self.seed,),) = query(server.data_dir, "SELECT seed FROM games WHERE id = ?", self.id)
        self.mines = drawn(self.setup, self.seed, FIRST)

    def shown(self):
        return self.client.get(self.path).raise_for_status().json()

    def replay(self):
        return self.client.get(f"/page/games/{self.id}/replay")

    def bbbv(self):
        return len(list(fewest_reveals(self.setup, self.mines)))

    def winning_cells(self):
        """From the first cell, and the last of them wins."""
        twin, cells = Twin(self.setup, self.mines), [FIRST]
        twin.play("reveal", FIRST)
        return cells + [cell for cell in fewest_reveals(self.setup, self.mines) if cell not in twin.opened]


class Ranked(_Game):
    def __init__(self, server, client=None, seed=None, **settings):
        super().__init__(server, client, "/api/games", settings, seed)

    def send(self, op, x, y, **more):
        return self.client.post(f"{self.path}/moves", json={"op": op, "x": x, "y": y, **more})

    def move(self, op, x, y, **more):
        return self.send(op, x, y, **more).raise_for_status().json()

    def win(self):
        return [self.move("reveal", *cell) for cell in self.winning_cells()][-1]

    @contextmanager
    def live(self, client=None):
        client = client or self.client
        headers = {
            name: client.headers[name] for name in ("authorization", "x-forwarded-for") if name in client.headers
        }
        address = str(client.base_url.copy_with(scheme="ws", path=f"{self.path}/live"))
        with connect(address, additional_headers=headers, proxy=None, max_queue=None) as socket:
            yield Socket(socket)


class Socket:
    def __init__(self, socket):
        self.socket = socket
        self.first = self.receive()

    def send(self, op, x, y, **more):
        self.socket.send(json.dumps({"op": op, "x": x, "y": y, **more}))

    def receive(self):
        return json.loads(self.socket.recv(timeout=30))

    def move(self, op, x, y, **more):
        self.send(op, x, y, **more)
        return self.receive()


class Instant(_Game):
    def __init__(self, server, client=None, seed=None, **settings):
        super().__init__(server, client, "/page/instant-games", settings, seed)
        self._data_dir = server.data_dir

    def start(self, x=FIRST[0], y=FIRST[1]):
        return self.client.post(f"/page/instant-games/{self.id}/start", json={"x": x, "y": y})

    def began_ago(self, ms):
        """By the server's clock."""
        now, change = clock.moment(), "UPDATE games SET started_at = ?, started_counter = ? WHERE id = ?"
        query(self._data_dir, change, now.time - ms / 1000, now.counter - ms / 1000, self.id)

    def winning_log(self, ms=0):
        return [["reveal", *cell, ms if place else 0] for place, cell in enumerate(self.winning_cells())]

    def log(self, actions, status="won"):
        return self.client.post(f"/page/instant-games/{self.id}/log", json={"status": status, "actions": actions})

    def win(self, ms):
        actions = self.winning_log(ms)
        self.start().raise_for_status()
        self.began_ago(max(ms - 1500, 0))  # A log may be 2 s off either way, so this leaves a slow machine 3.5 s.
        return self.log(actions).raise_for_status().json()
