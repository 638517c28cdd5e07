"""A crowd on the shared Earth: 2,000 sockets that each make a move a second, on loopback."""

import asyncio
import gc
import os
import random
import resource
import sqlite3
import statistics
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import AsyncExitStack, closing
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import uvloop
from sqlalchemy import select

from benchmarks.last_release import RELEASE, release_environment
from benchmarks.rows import MIB, Row, agree, percentile
from harness.server import Server
from harness.usage import cpu_seconds, resident_bytes
from terrasweep import LandMask
from terrasweep.client import Client, Live
from terrasweep.grid import CHUNK, ChunkKey, Rect
from terrasweep.solver.deductions import touches
from terrasweep.storage.database import Database
from terrasweep.storage.schema import worlds
from terrasweep.storage.sqlite import FILE_NAME
from terrasweep.world.generators import densities_for
from terrasweep.world.keyed import KeyedGenerator
from terrasweep.world.mines import Minefield
from terrasweep.world.windows import unpack_chunk

PLAYERS, SECONDS = 2000, 60
WARM_UP_SECONDS = 5
_SETTLING_SECONDS = 4
_ARRIVING_TOGETHER = 10
_OWN_VIEW = 48
_HIMALAYA = ChunkKey(72, 15)
"""The first of the 2×2 chunks of the crowded view."""
_SHARES = {"mine": 0.15, "zero": 0.05, "number": 0.8}

Moves = list[tuple[str, int, int]]


class Script(NamedTuple):
    view: Rect
    moves: Moves


def key_in(database: Database) -> bytes:
    with closing(database), database.reading() as connection:
        return connection.scalar(select(worlds.c.key).order_by(worlds.c.season.desc()))


def key_in_folder(folder: Path) -> bytes:
    """By plain SQL, which reads the last release's save too."""
    with closing(sqlite3.connect(folder / FILE_NAME)) as connection:
        return connection.execute("SELECT key FROM worlds ORDER BY season DESC").fetchone()[0]


def secret_mines(key: bytes) -> Minefield:
    """From the key in the server's own save. Bots that guessed would be down for most of the minute."""
    land = LandMask.earth()
    return Minefield(land, KeyedGenerator(land, key, densities_for(land, None)))


def _moves_in(mines: Minefield, rect: Rect, count: int, chance: np.random.Generator) -> Moves:
    """Right moves on distinct cells of a rectangle within one chunk."""
    chunk = ChunkKey(rect.x // CHUNK, rect.y // CHUNK)
    inside = np.s_[rect.y % CHUNK :, rect.x % CHUNK :]
    is_land = unpack_chunk(LandMask.earth().plane.chunk(chunk))[inside][: rect.h, : rect.w] == 1
    is_mine = mines.window(rect)
    kinds = {"mine": is_mine, "zero": is_land & ~touches(is_mine), "number": is_land & touches(is_mine) & ~is_mine}
    moves = [
        ("flag" if kind == "mine" else "reveal", rect.x + x, rect.y + y)
        for kind, cells in kinds.items()
        for y, x in chance.permutation(np.argwhere(cells))[: round(count * _SHARES[kind]) + 1].tolist()
    ]
    return [moves[i] for i in chance.permutation(len(moves))]


def scripts(mines: Minefield, players: int, together: int, moves: int) -> list[Script]:
    land, chance = LandMask.earth(), np.random.default_rng(7)
    crowded = [ChunkKey(_HIMALAYA.x + x, _HIMALAYA.y + y) for x in range(2) for y in range(2)]
    pool = [
        move
        for chunk in crowded
        for move in _moves_in(mines, Rect(*chunk.first_cell, CHUNK, CHUNK), together * moves // 4 + 1, chance)
    ]
    pool = [pool[i] for i in chance.permutation(len(pool))]
    planned = [Script(Rect(*_HIMALAYA.first_cell, 2 * CHUNK, 2 * CHUNK), pool[i::together]) for i in range(together)]
    views: set[Rect] = set()
    chunks = [chunk for chunk in land.plane.chunks() if chunk not in crowded]
    while len(planned) < players:
        corner = chunks[chance.integers(len(chunks))].first_cell
        x, y = (chance.integers(CHUNK // _OWN_VIEW, size=2) * _OWN_VIEW).tolist()
        view = Rect(corner.x + x, corner.y + y, _OWN_VIEW, _OWN_VIEW)
        if view not in views and len(own := _moves_in(mines, view, moves, chance)) >= moves:
            views.add(view)
            planned.append(Script(view, own))
    return planned


async def arrive(nobody: Client, sockets: AsyncExitStack, planned: list[Script]) -> list[Live]:
    async def arrive_one(script: Script) -> Live:
        live = await sockets.enter_async_context((await nobody.new_player()).live())
        await live.watch(*script.view)
        await live.move("reveal", script.view.x, script.view.y)
        return live

    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    crowd = []
    for first in range(0, len(planned), _ARRIVING_TOGETHER):
        crowd += await asyncio.gather(*map(arrive_one, planned[first : first + _ARRIVING_TOGETHER]))
    gc.disable()  # The generator's own pauses would count as the server's.
    sockets.callback(gc.enable)
    return crowd


async def start_playing(
    crowd: list[Live], planned: list[Script], seconds: int, waits: list[float], results: Counter[str]
) -> asyncio.Future[list[None]]:
    """Returns when the warm-up is over, with the rest of the play to await."""
    chance, start = random.Random(7), time.monotonic() + 0.5
    moves = (script.moves[: WARM_UP_SECONDS + seconds] for script in planned)
    playing = asyncio.gather(
        *(_play(*each, start + chance.random(), waits, results) for each in zip(crowd, moves, strict=True))
    )
    await asyncio.sleep(start + WARM_UP_SECONDS - time.monotonic())
    return playing


async def _play(live: Live, moves: Moves, start: float, waits: list[float], results: Counter[str]) -> None:
    for second, move in enumerate(moves):
        due = start + second
        await asyncio.sleep(due - time.monotonic())
        answer = await live.move(*move)
        if second >= WARM_UP_SECONDS:
            # From when the move was due, so that a late answer cannot hide the wait of the move behind it.
            waits.append(time.monotonic() - due)
            results[answer.result] += 1


async def _run(server: Server, name: str, together: int) -> list[Row]:
    async with Client(server.url) as nobody, AsyncExitStack() as sockets:
        await nobody.world()
        mines = secret_mines(key_in_folder(server.data_dir))
        planned = scripts(mines, PLAYERS, together, WARM_UP_SECONDS + SECONDS + 2)
        crowd = await arrive(nobody, sockets, planned)
        witness = crowd[0], planned[0].view
        await witness[0].view(*witness[1])
        waits: list[float] = []
        results: Counter[str] = Counter()
        playing = await start_playing(crowd, planned, SECONDS, waits, results)
        pids, memory = (server.process.pid, os.getpid()), []
        before, began = [cpu_seconds(pid) for pid in pids], time.monotonic()
        while not (await asyncio.wait([playing], timeout=1))[0]:
            memory.append(resident_bytes(server.process.pid) / MIB)
        await playing
        elapsed = time.monotonic() - began
        server_share, own_share = (
            50 * (cpu_seconds(pid) - was) / elapsed for pid, was in zip(pids, before, strict=True)
        )
        await asyncio.sleep(_SETTLING_SECONDS)
        agree(
            "a player's picture",
            True,
            np.array_equal(await witness[0].view(*witness[1]), await nobody.cells(*witness[1])),
        )
        agree("the moves answered", PLAYERS * SECONDS, len(waits))
        agree("the mistakes", 0, results["exploded"] + results["wrong_flag"])
    third = len(memory) // 3
    return [
        Row(f"{name}: the server's processor time a move", "µs", 1e6 * server_share / 50 * elapsed / len(waits)),
        Row(f"{name}: move to answer, p99", "ms", 1000 * percentile(waits, 99), most=100),
        Row(f"{name}: move to answer, median", "ms", 1000 * statistics.median(waits)),
        Row(f"{name}: move to answer, longest", "ms", 1000 * max(waits)),
        Row(f"{name}: moves that found their cell already open", "%", 100 * results["nothing"] / len(waits)),
        Row(f"{name}: server memory at the end", "MiB", memory[-1]),
        Row(f"{name}: its growth in the last 40 s", "MiB", memory[-1] - memory[third], most=16),
        Row(f"{name}: the server's share of both cores", "%", server_share),
        Row(f"{name}: the load generator's share", "%", own_share),
    ]


def _serve(name: str, together: int, environment: dict[str, str] | None = None) -> list[Row]:
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder), env=environment) as server:
        return uvloop.run(_run(server, name, together))


def measure() -> Iterator[Row]:
    cost, p99, *others = _serve("A crowd, spread out", 0)
    release = release_environment()
    their_cost, their_p99 = [row.ours for row in _serve(RELEASE, 0, release)[:2]] if release else (None, None)
    yield replace(cost, peer=RELEASE, theirs=their_cost, least_ratio=2)
    yield replace(p99, peer=RELEASE, theirs=their_p99)
    yield from others
    yield from _serve("A crowd, 500 in one view", 500)
