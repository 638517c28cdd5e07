"""Ten times Earth's cells, beside Earth. Every command whose peak is taken starts with no compiled kernel."""

import os
import statistics
import subprocess
import sys
import tempfile
import tracemalloc
from collections.abc import Iterator
from pathlib import Path

from benchmarks.build import earth_polygons
from benchmarks.rows import ROOT, Row, agree, timed
from harness.reference.rules import mine_roll
from harness.server import SAHARA, Planet, Server
from harness.usage import resident_bytes
from terrasweep.landbuild import rasterize
from terrasweep.world.maskfile import MaskFile

EARTH, TENFOLD = 25_088, 79_360
LAND_CELLS = {EARTH: 103_305_897, TENFOLD: 1_033_702_612}
MB = 1e6
_MOVES = 600
_DENSITY = 0.16

_BUILD = """
import atexit, runpy
from harness.usage import resident_bytes
atexit.register(lambda: print(resident_bytes(peak=True)))
runpy.run_path("scripts/build_land.py", run_name="__main__")
"""

_SOLVE = """
import sys, time
from harness.usage import resident_bytes
from terrasweep import LandMask, World
x, y, width, turns = map(int, sys.argv[1:5])
seconds, revealed = {LandMask.load(folder): [] for folder in sys.argv[5:]}, {}
for land in [*seconds] * turns:  # In turns, so that the machine's moods fall on both.
    start, world = time.process_time(), World(land, 7)
    world.reveal(x * land.width // width, y * land.width // width)
    world.solve()
    seconds[land].append(time.process_time() - start)
    revealed[land] = world.revealed
print(*revealed.values(), *(sorted(each)[turns // 2] for each in seconds.values()), resident_bytes(peak=True))
"""


def _environment(cache: Path) -> dict[str, str]:
    return os.environ | {"NUMBA_CACHE_DIR": str(cache)}


def _peak_of(script: str, cache: Path, *arguments: str) -> float:
    command = [sys.executable, "-c", script, *arguments]
    return int(subprocess.check_output(command, cwd=ROOT, env=_environment(cache)).split()[-1]) / MB


def _build(width: int, folder: Path) -> float:
    """Peak MB of the whole command."""
    return _peak_of(_BUILD, folder / "build-cache", f"--width={width}", f"--out={folder / 'land'}")


def _growing_part(width: int, polygons: tuple[list, list]) -> tuple[float, float]:
    """Seconds and peak bytes from polygons to the file's bytes. Start-up and reading would hide any growth."""

    def work() -> MaskFile:
        land = rasterize(*polygons, width)
        return MaskFile.encode(land.grid, land.plane.bands(), land.land_cells, [])

    _, seconds = timed(work, runs=3)
    tracemalloc.start()
    work()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return seconds, peak


def _sahara(width: int) -> tuple[int, int]:
    return SAHARA[0] * width // EARTH, SAHARA[1] * width // EARTH


def _solve(folders: dict[int, Path]) -> Iterator[Row]:
    cache, first_dig = folders[TENFOLD] / "solve-cache", [str(number) for number in (*SAHARA, EARTH)]
    small, large = (str(folder / "land") for folder in folders.values())
    yield Row("Tenfold: solve, peak memory", "MB", _peak_of(_SOLVE, cache, *first_dig, "1", large), most=600)
    command = [sys.executable, "-c", _SOLVE, *first_dig, "7", small, large]
    output = subprocess.check_output(command, cwd=ROOT, env=_environment(cache))
    small_cells, cells, small_seconds, seconds, _ = map(float, output.split())
    agree("how many times the cells were solved", 10, round(cells / small_cells))
    yield Row("Tenfold: a solve's time, times Earth's", "×", seconds / small_seconds, most=12)


def _serve(width: int, folder: Path) -> Server:
    return Server(folder / "data", "--land", folder / "land", env=_environment(folder / "serve-cache"))


def _move_milliseconds(planets: dict[int, Planet]) -> dict[int, float]:
    """The planets take turns, so that the machine's moods fall on both."""
    seconds: dict[int, list[float]] = {width: [] for width in planets}
    for move in range(_MOVES):
        for width, planet in planets.items():
            x, y = _sahara(width)
            cell = (x + move % 25 * 16, y + move // 25 * 16)
            if mine_roll(7, *cell) < _DENSITY * 2**32:
                continue  # Three blasts would put the player down.
            seconds[width].append(timed(lambda planet=planet, cell=cell: planet.move("reveal", *cell))[1])
    return {width: 1000 * statistics.median(each) for width, each in seconds.items()}


def _flood_and_look(server: Server) -> float:
    planet = server.planet(seed=7, density=0.05)
    planet.move("reveal", *_sahara(TENFOLD))
    _, seconds = timed(planet.settled)
    agree("whether a continent opened", True, planet.summary()["revealed"] > 300_000_000)
    for level in range(9, 0, -1):
        x, y = (cell // (256 << level) for cell in _sahara(TENFOLD))
        planet.tile(f"overview/{level}/{x}/{y}.png").raise_for_status()
    planet.cells(*_sahara(TENFOLD), 1024, 1024)
    return seconds


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        folders = {width: Path(scratch, str(width)) for width in LAND_CELLS}
        peaks = {width: _build(width, folder) for width, folder in folders.items()}
        yield Row("Tenfold: build, peak memory", "MB", peaks[TENFOLD], most=600)
        polygons = earth_polygons()
        (small_seconds, small_peak), (seconds, peak) = (_growing_part(width, polygons) for width in LAND_CELLS)
        yield Row("Tenfold: build memory, times Earth's", "×", peak / small_peak, most=10)
        yield Row("Tenfold: build time, times Earth's", "×", seconds / small_seconds, most=10)
        yield from _solve(folders)
        with _serve(EARTH, folders[EARTH]) as small, _serve(TENFOLD, folders[TENFOLD]) as large:
            planets = {EARTH: small.planet(seed=7, density=_DENSITY), TENFOLD: large.planet(seed=7, density=_DENSITY)}
            agree(
                "land cells", LAND_CELLS, {width: planet.summary()["land_cells"] for width, planet in planets.items()}
            )
            moves = _move_milliseconds(planets)
            yield Row("Earth: a dig over HTTP, committed", "ms", moves[EARTH])
            # A tenth is allowed for noise.
            yield Row("Tenfold: a dig's time, times Earth's", "×", moves[TENFOLD] / moves[EARTH], most=1.1)
            yield Row("Tenfold: a served continent's flood", "s", _flood_and_look(large), most=10)
            yield Row(
                "Tenfold: serve and play, peak memory",
                "MB",
                resident_bytes(large.process.pid, peak=True) / MB,
                most=600,
            )
