"""The largest crowd that one server holds with a p99 under 100 ms, on an aged Earth."""

import asyncio
import gc
import random
import resource
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import httpx
import uvloop

from benchmarks.aged import FEW, dig_half_of_earth
from benchmarks.crowd import key_in_folder, secret_mines
from benchmarks.light_bots import Bot, frame, moves_by_logic
from benchmarks.rows import Row, agree, percentile
from harness.aged import write_aged_save
from harness.server import Server
from harness.usage import cpu_seconds
from terrasweep import LandMask
from terrasweep.grid import CHUNK, ChunkKey, Rect
from terrasweep.world.mines import Minefield
from terrasweep.world.windows import unpack_chunk

SIZES = range(1500, 6001, 500)
_WARM_UP_SECONDS, _SECONDS = 4, 20
_MOST_P99 = 100
_VIEW = 48
_ARRIVING_TOGETHER = 20
_BEAT_SECONDS = 0.002


class _Player(NamedTuple):
    bot: Bot
    moves: Iterator[tuple[str, int, int]]


def _free_views(dug: set[ChunkKey]) -> list[Rect]:
    """All land, undug, and in a random order."""
    land, corners = LandMask.earth().plane, range(0, CHUNK - _VIEW, _VIEW)
    views = [
        Rect(chunk.first_cell.x + x, chunk.first_cell.y + y, _VIEW, _VIEW)
        for chunk in land.chunks()
        if chunk not in dug and (cells := unpack_chunk(land.chunk(chunk))).any()
        for x in corners
        for y in corners
        if cells[y : y + _VIEW, x : x + _VIEW].all()
    ]
    random.Random(7).shuffle(views)
    return views


class _Crowd:
    def __init__(self, server: Server, mines: Minefield, views: list[Rect]) -> None:
        self.players: list[_Player] = []
        self.waits: list[float] = []
        self.results: Counter[str] = Counter()
        self._server, self._mines, self._views = server, mines, views

    async def grow(self, size: int) -> None:
        async with httpx.AsyncClient(base_url=self._server.url, trust_env=False, timeout=60) as client:
            while len(self.players) < size:
                self.players += await asyncio.gather(*(self._arrive(client) for _ in range(_ARRIVING_TOGETHER)))
                await self._settle(self.players[-_ARRIVING_TOGETHER:])

    async def play(self, seconds: int) -> None:
        """Each player points at a cell, and half a second later plays it. Their seconds are spread evenly."""
        size, start = len(self.players), time.monotonic()
        aimed: dict[int, tuple[str, int, int]] = {}
        for turn in range(size * seconds):
            if (due := start + turn / size) > time.monotonic():
                await asyncio.sleep(_BEAT_SECONDS)
            pointer, mover = (turn + size // 2) % size, turn % size
            _, x, y = aimed[pointer] = next(self.players[pointer].moves)
            self.players[pointer].bot.transport.write(frame({"type": "cursor", "x": x, "y": y}))
            move = aimed.pop(mover, None) or next(self.players[mover].moves)
            self._send(self.players[mover].bot, move, min(due, time.monotonic()))
            if turn % 20 == 0:
                await asyncio.sleep(0)  # A generator that is behind must still read its answers.
        await self._settle(self.players)

    async def _arrive(self, client: httpx.AsyncClient) -> _Player:
        token = (await client.post("/api/players", json={})).raise_for_status().json()["token"]
        client.cookies.clear()
        moves: list[tuple[str, int, int]] = []
        while len(moves) < (needed := (_WARM_UP_SECONDS + _SECONDS + 2) * len(SIZES)):
            moves = moves_by_logic(self._mines, view := self._views.pop(), needed)
        bot = Bot(token, self.waits, self.results)
        await asyncio.get_running_loop().create_connection(lambda: bot, "127.0.0.1", self._server.port)
        await bot.greeted.wait()
        bot.transport.write(frame({"type": "watch", "chunks": [[view.x // CHUNK, view.y // CHUNK]]}))
        self._send(bot, moves[0], time.monotonic())  # A newcomer's first dig is a landing.
        return _Player(bot, iter(moves))

    def _send(self, bot: Bot, move: tuple[str, int, int], due: float) -> None:
        bot.due.append(due)
        bot.transport.write(frame({"type": "move", "op": move[0], "x": move[1], "y": move[2], "id": f"{due:.6f}"}))

    async def _settle(self, players: list[_Player]) -> None:
        async with asyncio.timeout(60):
            while any(player.bot.due for player in players):  # noqa: ASYNC110
                await asyncio.sleep(0.01)


async def _find_largest(server: Server, dug: set[ChunkKey]) -> list[Row]:
    server.client().get("/api/worlds/earth").raise_for_status()
    crowd = _Crowd(server, secret_mines(key_in_folder(server.data_dir)), _free_views(dug))
    rows, largest = [], 0
    for size in SIZES:
        await crowd.grow(size)
        await crowd.play(_WARM_UP_SECONDS)
        crowd.waits.clear()
        before = cpu_seconds(server.process.pid)
        await crowd.play(_SECONDS)
        cost, p99 = (cpu_seconds(server.process.pid) - before) / len(crowd.waits), 1000 * percentile(crowd.waits, 99)
        agree("the moves answered", size * _SECONDS, len(crowd.waits))
        agree("the mistakes", 0, sum(crowd.results[each] for each in ("exploded", "wrong_flag", "refused")))
        rows.append(Row(f"{size:,} bots: move to answer, p99", "ms", p99))
        rows.append(Row(f"{size:,} bots: the server's processor time a move", "µs", 1e6 * cost))
        if p99 >= _MOST_P99:
            break
        largest = size
    for player in crowd.players:
        player.bot.transport.close()
    return [*rows, Row(f"The largest crowd with a p99 under {_MOST_P99} ms", "players", largest, least=5000)]


def measure() -> Iterator[Row]:
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    with tempfile.TemporaryDirectory() as scratch:
        young, aged = Path(scratch, "young"), Path(scratch, "aged")
        dug = dig_half_of_earth(young)
        write_aged_save(aged, young, FEW)
        gc.disable()  # The generator's own pauses would count as the server's.
        try:
            with Server(aged) as server:
                yield from uvloop.run(_find_largest(server, dug))
        finally:
            gc.enable()
