"""Ways in which one address asks for all that it can get, and a school behind one.

The server must trust 127.0.0.1 as a proxy, as each client names its address in a header.
"""

import asyncio
import itertools
import json
import random
import re
import time
from collections import Counter
from contextlib import AsyncExitStack, asynccontextmanager, closing
from pathlib import Path

from websockets.asyncio.client import connect

import terrasweep
from harness.saves import query
from harness.server import SAHARA

GREEDY, HONEST, SCHOOL = "192.0.2.1", "192.0.2.2", "192.0.2.3"
_WEB = Path(terrasweep.__file__).parent / "web"
_SET_UP = (f"198.51.100.{number}" for number in itertools.cycle(range(1, 250)))


class Line:
    """One HTTP connection. A library would take more of the two cores than the server does."""

    def __init__(self, port, address):
        self.port, self._reader, self._writer = port, None, None
        self.sockets = AsyncExitStack()
        self.headers = {"Host": "127.0.0.1", "X-Forwarded-For": address, "Accept-Encoding": "gzip"}

    async def ask(self, method, path, body=None):
        """The status and the body."""
        if not self._reader or self._reader.at_eof():
            self.close()
            self._reader, self._writer = await asyncio.open_connection("127.0.0.1", self.port)
        content = b"" if body is None else json.dumps(body).encode()
        headers = "".join(f"{name}: {value}\r\n" for name, value in self.headers.items())
        self._writer.write(f"{method} {path} HTTP/1.1\r\n{headers}Content-Length: {len(content)}\r\n\r\n".encode())
        self._writer.write(content)
        head = await self._reader.readuntil(b"\r\n\r\n")
        return int(head.split()[1]), await self._reader.readexactly(int(re.findall(rb"(?i)length: (\d+)", head)[0]))

    def close(self):
        if self._writer:
            self._writer.close()

    async def post(self, path, body=None):
        status, answer = await self.ask("POST", path, body)
        assert status < 300, answer
        return json.loads(answer)

    async def sign_up(self):
        player = await self.post("/api/players")
        self.headers["Authorization"] = f"Bearer {player['token']}"
        return player["id"]

    def socket(self, server, world="earth"):
        headers = {name: self.headers[name] for name in ("X-Forwarded-For", "Authorization")}
        url = f"ws://127.0.0.1:{server.port}/api/worlds/{world}/live"
        return connect(url, additional_headers=headers, proxy=None, max_queue=None, open_timeout=60, close_timeout=0.1)


@asynccontextmanager
async def line_from(server, address):
    with closing(Line(server.port, address)) as line:
        async with line.sockets:
            yield line


async def empty_insights(server, line):
    player_id, world = await line.sign_up(), (await line.post("/api/worlds", {"seed": 7, "density": 0.5}))["id"]
    veteran = "INSERT INTO player_states (world_id, player_id, hp, xp, kits, shielded, down_until, ready_at)"
    query(server.data_dir, veteran + " VALUES (?, ?, 100, 1e6, 3, 0, 0, '{}')", world, player_id)
    moves = f"/api/worlds/{world}/moves"
    await line.post(moves, {"op": "reveal", "x": SAHARA[0], "y": SAHARA[1]})
    x, y = SAHARA[0] + 160, SAHARA[1]  # Where these numbers prove nothing.
    for across, down in itertools.product(range(-8, 9, 2), repeat=2):
        await line.post(moves, {"op": "reveal", "x": x + across, "y": y + down})
    insight = {"op": "insight", "x": x, "y": y}
    assert (await line.post(moves, insight))["result"] == "nothing"
    return lambda: line.ask("POST", moves, insight)


async def past_seasons(_server, line):
    seasons = json.loads((await line.ask("GET", "/api/seasons"))[1])
    past = itertools.cycle(random.sample([season["id"] for season in seasons], len(seasons)))
    return lambda: line.ask("GET", f"/api/worlds/{next(past)}")


async def scripts(_server, line):
    return lambda: line.ask("GET", "/page/planet.css")


async def health_checks(_server, line):
    return lambda: line.ask("GET", "/healthz")


async def large_classic_moves(_server, line):
    await line.sign_up()
    game = await line.post("/api/games", {"width": 100, "height": 100, "mines": 2000})
    await line.post(moves := f"/api/games/{game['id']}/moves", {"op": "reveal", "x": 50, "y": 50})
    return lambda: line.ask("POST", moves, {"op": "flag", "x": 0, "y": 0})


async def new_planets(_server, line):
    await line.sign_up()
    return lambda: line.ask("POST", "/api/worlds")


async def tiles(_server, line):
    return lambda: line.ask("GET", f"/xyz/earth/9/{random.randrange(250, 400)}/{random.randrange(120, 230)}.png")


async def cursors(server, line):
    await line.sign_up()
    socket = await line.sockets.enter_async_context(line.socket(server))

    async def point_and_wait():
        for _ in range(200):
            await socket.send(json.dumps({"type": "cursor", "x": 5, "y": 5}))
        await (await socket.ping())
        await asyncio.sleep(0.1)  # Or the server would hang up on the pings.
        return 200, b""

    return point_and_wait


@asynccontextmanager
async def greedy_address(server, way, clients=8):
    """Each client asks again as soon as it is answered. Yields the count of each status."""
    statuses = Counter()

    async def keep_asking(ask):
        while True:
            statuses[(await ask())[0]] += 1

    async with AsyncExitStack() as stack:
        lines = [await stack.enter_async_context(line_from(server, GREEDY)) for _ in range(clients)]

        async def set_up(line):
            # Only the cursors' socket is kept from this step, so only it is opened as the greedy address.
            line.headers["X-Forwarded-For"] = GREEDY if way is cursors else next(_SET_UP)
            ask = await way(server, line)
            line.headers["X-Forwarded-For"] = GREEDY
            return ask

        asks = await asyncio.gather(*map(set_up, lines))
        tasks = [asyncio.create_task(keep_asking(ask)) for ask in asks]
        try:
            yield statuses
        finally:
            for task in tasks:
                if task.done():
                    task.result()
                task.cancel()


async def play_flags(socket, cell, seconds, moves_a_second=1, cursors_a_move=0):
    """Returns each move's wait, and a count of what came down the socket."""
    waits, heard, start = [], Counter(), time.monotonic() + random.random() / moves_a_second
    await socket.send(json.dumps({"type": "watch", "chunks": [[cell[0] // 256, cell[1] // 256]]}))
    for turn in range(round(seconds * moves_a_second * (cursors_a_move + 1))):
        await asyncio.sleep(start + turn / moves_a_second / (cursors_a_move + 1) - time.monotonic())
        if turn % (cursors_a_move + 1):
            await socket.send(json.dumps({"type": "cursor", "x": cell[0], "y": cell[1] + turn % 3}))
            continue
        sent_at, kind = time.monotonic(), None
        await socket.send(json.dumps({"type": "move", "op": "flag", "x": cell[0], "y": cell[1], "id": str(turn)}))
        while kind not in ("answer", "error"):
            message = await socket.recv()
            heard[kind := "patch" if isinstance(message, bytes) else json.loads(message)["type"]] += 1
        waits.append(time.monotonic() - sent_at)
    return waits, heard


async def open_the_page(line):
    """Asks for what a browser's first visit does, with a new player and their planet, and then the shared Earth."""

    async def get(paths):
        async def get_some(paths):
            with closing(Line(line.port, line.headers["X-Forwarded-For"])) as other:
                for path in paths:
                    assert (await other.ask("GET", path))[0] == 200, path

        await asyncio.gather(*(get_some(paths[start::6]) for start in range(6)))

    files = [path.relative_to(_WEB) for path in _WEB.rglob("*.*") if path.suffix not in (".css", ".ts")]
    files = ["kit.css", "planet.css", *(file for file in files if "classic" not in str(file))]
    await get([f"/page/{file}" for file in files])
    await line.sign_up()
    for world in (await line.post("/api/worlds"))["id"], "earth":
        tiles = [f"/tiles/{world}/overview/4/{x}/{y}.png" for x in range(7) for y in range(4)]
        await get([f"/page/worlds/{world}/atlas", f"/api/worlds/{world}/countries", *tiles])


async def school(server, pupils, joining_seconds, playing_seconds, cell_of, arrive=Line.sign_up):
    """Each pupil arrives, and then makes a move and five cursors a second.

    Returns the moves' waits, a count of what came down the sockets, and the seconds until the last pupil was in.
    """
    start, joined = time.monotonic(), []
    end = start + joining_seconds + playing_seconds

    async def pupil(number):
        await asyncio.sleep(number * joining_seconds / pupils)
        async with line_from(server, SCHOOL) as line:
            await arrive(line)
        async with line.socket(server) as socket:
            joined.append(time.monotonic() - start)
            return await play_flags(socket, cell_of(number), max(end - time.monotonic(), 1), cursors_a_move=5)

    results = await asyncio.gather(*map(pupil, range(pupils)))
    waits = [wait for waits, _ in results for wait in waits]
    return waits, sum((heard for _, heard in results), Counter()), max(joined)
