"""How the server answers while a continent floods, how fast it starts, and what many planets cost."""

import compileall
import itertools
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.rows import MIB, ROOT, Row, agree, percentile, timed
from harness.previews import at
from harness.server import SAHARA, Planet, Server
from harness.usage import cpu_seconds, resident_bytes

_FLOODS = 3
_STARTS = 7
_PREVIEW_ROUNDS = 5
_PLANETS = 1000
_FLOODED_PLANETS = 16


def _during_floods(server: Server) -> Iterator[Row]:
    other = server.planet(seed=1)
    other.tile("overview/3/0/0.png")
    moves, tiles, floods = [], [], []
    chance = random.Random(7)

    def probe_until_over(continent: Planet) -> None:
        continent.move("reveal", *SAHARA)
        for turn in range(100_000):
            moves.append(timed(lambda: other.move("flag", *SAHARA))[1])
            time.sleep(chance.uniform(0, 0.008))  # Or the tile would always come just after a commit.
            tiles.append(timed(lambda: other.tile("overview/3/0/0.png").raise_for_status())[1])
            if turn % 5 == 0 and not continent.summary()["flooding"]:
                return

    for _ in range(_FLOODS):
        continent = server.planet(seed=7, density=0.05)
        floods.append(timed(lambda continent=continent: probe_until_over(continent))[1])
        agree("cells revealed", 39_445_909, continent.summary()["revealed"])
    yield Row("A served continent's flood", "s", statistics.median(floods), most=10)
    yield Row("Meanwhile, a move on another planet, p99", "ms", 1000 * percentile(moves, 99), most=25)
    yield Row("Meanwhile, a cached tile, p99", "ms", 1000 * percentile(tiles, 99), most=25)


def _starting(server: Server) -> Iterator[Row]:
    compileall.compile_dir(ROOT / "src", quiet=1)  # As an install does. The environment may keep Python from it.
    seconds = []
    for _ in range(_STARTS):
        server.stop()
        seconds.append(timed(server.start)[1])
    yield Row("Start until healthy, compiled before", "s", statistics.median(seconds), most=2)
    command = [sys.executable, "-X", "importtime", "-m", "terrasweep", "--help"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
    yield Row("numba modules that --help imports", "", sum("numba" in line for line in imports), most=0)


def _many_planets(server: Server) -> Row:
    client = server.player()
    before, most = resident_bytes(server.process.pid), 0
    names = ["close/51/18.bin", "mid/51/18.png", "overview/2/12/4.png"]
    for seed, name in zip(range(_PLANETS), itertools.cycle(names)):
        planet = Planet(client, client.post("/api/worlds", json={"seed": seed}).json()["id"])
        agree("the first dig", "revealed", planet.move("reveal", *SAHARA))
        planet.tile(name).raise_for_status()
        most = max(most, resident_bytes(server.process.pid))
    return Row(f"Memory added by {_PLANETS:,} planets in turn, one dig each", "MiB", (most - before) / MIB, most=48)


def _flooded_planets(server: Server) -> Row:
    planets = [server.planet(seed=7, density=0.05) for _ in range(_FLOODED_PLANETS)]
    for planet in planets:
        planet.move("reveal", *SAHARA)
    agree("cells revealed", {39_445_909}, {planet.settled()["revealed"] for planet in planets})
    server.stop()
    server.start()
    before, most = resident_bytes(server.process.pid), 0
    for planet in planets * 3:
        planet.cells(*SAHARA, 1024, 1024)
        most = max(most, resident_bytes(server.process.pid))
    # The idle worlds' bound, the open world, and what the allocator has not yet given back.
    return Row(
        f"Memory added by {_FLOODED_PLANETS} planets in turn, a continent each", "MiB", (most - before) / MIB, most=128
    )


def _previews(server: Server) -> Iterator[Row]:
    planet, pid = server.planet(seed=7, density=0.05), server.process.pid
    planet.move("reveal", *SAHARA)
    planet.settled()
    views = ["", *(at(zoom, *SAHARA) for zoom in (0.5, 4, 20))] * _PREVIEW_ROUNDS
    memory, seconds = resident_bytes(pid), cpu_seconds(pid)
    pictures = [planet.client.get(f"/page/previews/world.jpg?world={planet.id}{view}") for view in views]
    yield Row("A link's picture, processor time", "ms", 1000 * (cpu_seconds(pid) - seconds) / len(views))
    yield Row(
        "The largest of them", "KB", max(len(each.raise_for_status().content) for each in pictures) / 1000, most=300
    )
    yield Row("Memory added by drawing pictures", "MiB", (resident_bytes(pid) - memory) / MIB)


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder)) as server:
        yield from _during_floods(server)
        yield from _starting(server)
        yield _many_planets(server)
        yield _flooded_planets(server)
        yield from _previews(server)
