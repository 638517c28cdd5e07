"""A server with a million players beside one with 100,000, each with planets, games and Earth half dug."""

import statistics
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing
from pathlib import Path

import numpy as np
from sqlalchemy import update

from benchmarks.rows import Row, agree, timed
from harness.aged import TOKEN, write_aged_save
from harness.server import Server
from terrasweep.game.areas import Areas
from terrasweep.grid import ChunkKey
from terrasweep.protocol.live import Mark
from terrasweep.storage.activity import save_sightings
from terrasweep.storage.blobs import pack_areas
from terrasweep.storage.masks import Masks
from terrasweep.storage.planets import PlanetStore
from terrasweep.storage.schema import worlds
from terrasweep.storage.sqlite import SqliteDatabase
from terrasweep.world.atlasfile import AtlasFile
from terrasweep.world.maskfile import MaskFile, earth_folder
from terrasweep.world.state import ChunkState

FEW, MANY = 100_000, 1_000_000
_IDLE_SECONDS = 20
_ROUNDS = 9
_CACHED_SECONDS = 2.1
"""A little longer than the server keeps a leaderboard."""


def dig_half_of_earth(folder: Path) -> set[ChunkKey]:
    """Makes a save whose season is half dug, and returns the chunks that are."""
    masks = Masks(MaskFile.read(earth_folder()), AtlasFile.read(earth_folder()))
    with closing(SqliteDatabase(folder)) as database:
        store = PlanetStore(database, masks)
        world_id, land, states, revealed = store.current_season(), masks.current, {}, 0
        mines = store.load(world_id).game.board.mines
        for chunk in land.plane.chunks():
            opened = land.plane.chunk(chunk) & ~mines.chunk(chunk)
            states[chunk] = 1, ChunkState(opened, np.zeros_like(opened))
            revealed += int(np.unpackbits(opened.view(np.uint8)).sum())
            if revealed > (land.land_cells - mines.count()) / 2:
                break
        store.save_chunks(world_id, 0, states)
        countries = pack_areas(Areas.recount(store.load(world_id).game.board).counts())
        with database.writing() as connection:
            connection.execute(update(worlds).values(version=1, revealed=revealed, countries=countries))
    return set(states)


def _upgrade(folder: Path) -> float:
    """Returns the seconds that it took."""
    database, seconds = timed(lambda: SqliteDatabase(folder))
    with closing(database), database.writing() as connection:
        for n in range(1, 101):
            save_sightings(connection, "earth-1", n, [Mark(f"{n:016x}", "", n, n, "revealed")])
    return seconds


def _cpu_seconds(server: Server) -> float:
    """Of all its threads, to the nanosecond. The process's own account is in steps of 10 ms."""
    return time.clock_gettime(~server.process.pid << 3 | 2)  # Linux's id for that process's CPU clock.


def _pair(work: str, unit: str, few: float, many: float) -> Iterator[Row]:
    yield Row(f"{work}, {FEW:,} players", unit, few)
    yield Row(f"{work}, {MANY:,} players", unit, many, most=2 * few)


def _idle(servers: list[Server]) -> Iterator[Row]:
    before = [_cpu_seconds(server) for server in servers]
    time.sleep(_IDLE_SECONDS)
    shares = [100 * (_cpu_seconds(server) - was) / _IDLE_SECONDS for server, was in zip(servers, before, strict=True)]
    yield from _pair("Idle CPU", "% of a core", *shares)


def _reads(servers: list[Server]) -> Iterator[Row]:
    clients, earth = [server.client() for server in servers], "/api/worlds/earth"
    country = clients[0].get(f"{earth}/countries").json()[0]["id"]
    reads = {  # Each with how to tell that its answer is a full one.
        "The season's leaderboard": (f"{earth}/leaderboard", lambda rows: len(rows) == 100),
        "Today's leaderboard": (f"{earth}/leaderboard?period=today", lambda rows: len(rows) == 100),
        "A country's leaderboard": (f"{earth}/leaderboard?country={country}", lambda rows: len(rows) == 100),
        "The classic leaderboard": ("/api/leaderboard?width=9&height=9&mines=10", lambda rows: len(rows) == 10),
        "A player's rank": (f"{earth}/rank", lambda rank: rank["players"] > rank["rank"] > 100),
        "Activity": (f"{earth}/activity", lambda recent: len(recent["places"]) > 90 and len(recent["cleared"]) > 0),
    }
    ms = {(work, client): [] for work in reads for client in clients}
    for _ in range(_ROUNDS):
        time.sleep(_CACHED_SECONDS)
        for client in clients:
            client.headers["Authorization"] = f"Bearer {TOKEN}"
            client.get("/healthz")  # Its connection may have lapsed.
        for (work, client), taken in ms.items():
            path, is_full = reads[work]
            response = client.get(path).raise_for_status()
            agree(f"whether {path} is full", True, is_full(response.json()))
            taken.append(1000 * response.elapsed.total_seconds())
    for work in reads:
        yield from _pair(work, "ms", *(statistics.median(ms[work, client]) for client in clients))


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as stack:
        young, folders = Path(scratch, "young"), {size: Path(scratch, str(size)) for size in (FEW, MANY)}
        dig_half_of_earth(young)
        for size, folder in folders.items():
            write_aged_save(folder, young, size)
            yield Row(f"Upgrade a save from schema 6, {size:,} players", "s", _upgrade(folder))
        servers = [stack.enter_context(Server(folder)) for folder in folders.values()]
        for server in servers:
            server.client().get("/api/worlds/earth").raise_for_status()
        yield from _reads(servers)
        yield from _idle(servers)
