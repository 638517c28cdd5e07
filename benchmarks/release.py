"""What a move, a flood, a search, a frame and a server's memory cost, beside the last release. The two take turns."""

import random
import statistics
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks import page
from benchmarks.last_release import RELEASE, release_environment
from benchmarks.rows import MIB, Row, agree, percentile
from harness.browser import QUIET
from harness.live import live
from harness.server import SAHARA, Server
from harness.tables import seeded_mines
from harness.usage import cpu_seconds, resident_bytes
from terrasweep import LandMask
from terrasweep.grid import Cell

_A_FIFTH_MORE = 1 / 1.2
_MOVES = 1500
_SEARCHED = ("Berlin", "San Jose", "Springfield Illinois", "Deutschland", "Москва", "South Sudan", "Sao Paulo")


def _in_turns(servers: list[Server], work: Callable[[Server], tuple[object, float]], turns: int) -> list[float]:
    """Each server's median cost. `work` returns what it did, and its cost."""
    results = [[work(server) for server in servers] for _ in range(turns)]
    for (ours, _), (theirs, _) in results:
        agree("what was played", ours, theirs)
    return [statistics.median(cost for _, cost in each) for each in zip(*results, strict=True)]


def _moves(server: Server) -> tuple[int, float]:
    """Digs that are known to be safe, and flags, one at a time over a socket: so each has a commit of its own."""
    (x, y), side = (13_200, 2_600), 384
    planet, mines = server.planet(seed=7), seeded_mines(LandMask.earth(), 7, None)
    cells = random.Random(7).sample([(x + dx, y + dy) for dx in range(side) for dy in range(side)], _MOVES)
    moves = [("flag" if mines.has(Cell(*cell)) else "reveal", *cell) for cell in cells]
    with live(planet.client, planet.id) as socket:
        before = cpu_seconds(server.process.pid)
        for move in moves:
            socket.move(*move)
        seconds = cpu_seconds(server.process.pid) - before
    return planet.settled()["revealed"], 1e6 * seconds / _MOVES


def _flood(server: Server) -> tuple[int, float]:
    planet = server.planet(seed=7, density=0.05)
    with live(planet.client, planet.id) as socket:
        before = cpu_seconds(server.process.pid)
        planet.move("reveal", *SAHARA)
        while socket.next_of("tick")["world"]["flooding"]:
            pass
        seconds = cpu_seconds(server.process.pid) - before
    return planet.summary()["revealed"], seconds


def _memory(server: Server) -> float:
    """After a visit that uses all that a server holds. The release answers 404 to the newer routes."""
    planet = server.planet(seed=7)
    planet.move("reveal", *SAHARA)
    planet.tile("overview/7/0/0.png").raise_for_status()
    for path in ("places?q=s", "places?q=san+jose", "districts/1"):
        planet.client.get(f"{planet.path}/{path}")
    return resident_bytes(server.process.pid) / MIB


def _search(server: Server) -> Iterator[Row]:
    """Queries come as they are typed. The release has no search, so the peer is two of our own uncached tiles."""
    planet = server.planet(seed=7)
    queries = [name[:end] for name in _SEARCHED for end in range(1, len(name) + 1)] * 4
    planet.client.get(f"{planet.path}/places", params={"q": "a"}).raise_for_status()  # It loads the index.
    before = cpu_seconds(server.process.pid)
    for query in queries:
        planet.client.get(f"{planet.path}/places", params={"q": query}).raise_for_status()
    between = cpu_seconds(server.process.pid)
    tiles = [f"mid/{x}/{y}.png" for x in range(48, 78) for y in range(8, 20)]
    for tile in tiles:
        planet.tile(tile).raise_for_status()
    search, tile_cost = (between - before) / len(queries), (cpu_seconds(server.process.pid) - between) / len(tiles)
    yield Row("A search: the server's processor time", "ms", 1000 * search, "two uncached tiles", 2000 * tile_cost, 1)


def _frames(servers: list[Server]) -> Iterator[Row]:
    if page.CHROMIUM is None:
        yield Row("Script a frame", "ms", None, RELEASE)
        return
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=page.CHROMIUM, args=QUIET)
        planets = {server: page.flooded_planet(server) for server in servers}
        for lod in page.ZOOMS:
            samples: dict[str, dict[Server, list[float]]] = defaultdict(lambda: {server: [] for server in servers})
            for order in (servers, servers[::-1]):  # Each goes first once.
                # They take turns sample by sample, so that a busy spell of the machine falls on both.
                for turn in zip(*(page.frames_of(browser, each, planets[each], lod) for each in order), strict=True):
                    for server, (activity, frames) in zip(order, turn, strict=True):
                        samples[activity][server] += [own for own, _ in frames]
            for activity, by_server in samples.items():
                ours, theirs = (percentile(frames, 95) for frames in by_server.values())
                yield Row(f"Script a frame, p95: {lod}, {activity}", "ms", ours, RELEASE, theirs, _A_FIFTH_MORE)


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if (environment := release_environment()) is None:
            yield Row("Costs beside the last release", "", None, RELEASE)
            return
        with Server(folder / "ours") as ours, Server(folder / "theirs", env=environment) as theirs:
            servers = [ours, theirs]
            yield Row(
                "A server's memory, more than the last release's", "MiB", _memory(ours) - _memory(theirs), most=57
            )
            for work, unit, play, turns in (("A move", "µs", _moves, 7), ("A continent's flood", "s", _flood, 5)):
                our_cost, their_cost = _in_turns(servers, play, turns)
                yield Row(f"{work}: the server's processor time", unit, our_cost, RELEASE, their_cost, _A_FIFTH_MORE)
            yield from _search(ours)
            yield from _frames(servers)
