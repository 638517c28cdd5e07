"""What one address can take under the default limits, what a school behind one gets, and the memory of many floods."""

import asyncio
import tempfile
import time
from collections.abc import Iterator
from contextlib import AsyncExitStack
from pathlib import Path

from benchmarks.rows import Row, agree, percentile
from harness import greed
from harness.commands import output_of
from harness.saves import query
from harness.server import SAHARA, Server, wait_until
from harness.usage import cpu_seconds, resident_bytes

_WAYS = {
    "insights that find nothing": (greed.empty_insights, 32),
    "past seasons in turn": (greed.past_seasons, 8),
    "a script": (greed.scripts, 32),
    "health checks": (greed.health_checks, 32),
    "100×100 classic moves": (greed.large_classic_moves, 32),
    "new planets": (greed.new_planets, 8),
    "new tiles": (greed.tiles, 8),
    "cursors": (greed.cursors, 32),
}
_SEASONS = 24
"""More than stay in memory."""
_SECONDS = 20
_PUPILS = 200
_FLOODS = 58


async def _beside_an_honest_player(server: Server, way: object, clients: int) -> tuple[float, list[float]]:
    """The server's share of a core, and the honest player's waits."""
    async with greed.line_from(server, greed.HONEST) as line:
        await line.sign_up()
        world = (await line.post("/api/worlds"))["id"]
        async with line.socket(server, world) as socket:

            async def play(seconds: float) -> tuple[float, list[float]]:
                before, start = cpu_seconds(server.process.pid), time.monotonic()
                waits, heard = await greed.play_flags(socket, SAHARA, seconds, moves_a_second=10)
                agree("the honest player's refusals", 0, heard["error"])
                return (cpu_seconds(server.process.pid) - before) / (time.monotonic() - start), waits

            alone, _ = await play(3)
            async with greed.greedy_address(server, way, clients):
                share, waits = await play(_SECONDS)
    return share - alone, waits


def _greed(server: Server) -> Iterator[Row]:
    for _ in range(_SEASONS):
        server.stop()
        output_of("new-season", "--data-dir", server.data_dir)
        server.start()
        server.client().get("/api/worlds/earth").raise_for_status()
    for name, (way, clients) in _WAYS.items():
        share, waits = asyncio.run(_beside_an_honest_player(server, way, clients))
        yield Row(f"One address, {name}: its share of a core", "%", 100 * share, most=25)
        yield Row("Meanwhile, an honest player's move, p99", "ms", 1000 * percentile(waits, 99))


def _school(server: Server) -> Iterator[Row]:
    def cell_of(pupil: int) -> tuple[int, int]:
        return 2000 + 64 * (pupil % 40), 7000

    waits, heard, seconds = asyncio.run(greed.school(server, _PUPILS, 50, 30, cell_of, greed.open_the_page))
    yield Row(f"A school of {_PUPILS}, who come within 50 s: until the last plays", "s", seconds, most=60)
    yield Row(f"A school: moves refused, of {len(waits):,}", "", heard["error"], most=0)
    yield Row("A school: move to answer, median", "ms", 1000 * percentile(waits, 50))
    yield Row("A school: move to answer, p99", "ms", 1000 * percentile(waits, 99))


def _floods(server: Server) -> Iterator[Row]:
    """With no rates, so that they come as fast as they can, and with a socket on each, which keeps it open."""

    async def flood_all() -> None:
        async with greed.line_from(server, greed.GREEDY) as line, AsyncExitStack() as sockets:
            await line.sign_up()
            worlds = [(await line.post("/api/worlds", {"seed": 7, "density": 0.08}))["id"] for _ in range(_FLOODS)]
            for world in worlds:
                await sockets.enter_async_context(line.socket(server, world))
                await line.post(f"/api/worlds/{world}/moves", {"op": "reveal", "x": SAHARA[0], "y": SAHARA[1]})
            await asyncio.to_thread(wait_until, lambda: flooding() <= _FLOODS // 2, 600)

    def flooding() -> int:
        time.sleep(0.5)
        return query(server.data_dir, "SELECT count(DISTINCT world_id) FROM floods")[0][0]

    asyncio.run(flood_all())
    yield Row(
        f"{_FLOODS} floods at once: peak memory", "MB", resident_bytes(server.process.pid, peak=True) / 1e6, most=600
    )
    server.stop()
    server.start()
    wait_until(lambda: not flooding(), 600)
    yield Row(
        "The other half, after a restart: peak memory",
        "MB",
        resident_bytes(server.process.pid, peak=True) / 1e6,
        most=600,
    )
    opened = query(server.data_dir, "SELECT DISTINCT revealed > 30000000, count(DISTINCT revealed) FROM worlds")
    agree("every flood's end", [(1, 1)], opened)


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        with Server(Path(folder, "greed"), "--trusted-proxy", "127.0.0.1", limited=True) as server:
            yield from _school(server)
            yield from _greed(server)
        with Server(Path(folder, "floods")) as server:
            yield from _floods(server)
