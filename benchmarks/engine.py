"""The flood, the mine count and the engine's memory."""

import json
import shutil
import subprocess
import sys
from collections.abc import Iterator
from importlib.util import find_spec

import numpy as np
from numpy.typing import NDArray

from benchmarks.build import cells_of
from benchmarks.rows import MIB, ROOT, Row, agree, timed
from harness.server import SAHARA
from terrasweep import LandMask, World

SEED, DENSITY, BUDGET = 7, 0.05, 100_000
BASELINE = "per-cell JavaScript"


def _flood(land: LandMask) -> World:
    world = World(land, SEED, DENSITY)
    world.reveal(*SAHARA)
    while world.flooding:
        world.step(BUDGET)
    return world


def _count(land: LandMask) -> int:
    world = World(land, SEED, DENSITY)
    world.reveal(*SAHARA)
    return world.count_mines()


def _baseline(land: LandMask) -> dict[str, float]:
    if not shutil.which("node"):
        return {}
    files = [ROOT / "benchmarks" / "peers" / "per_cell_engine.mjs", ROOT / "data" / "land.bin.gz"]
    numbers = map(str, (land.width, land.height, SEED, DENSITY, *SAHARA))
    return json.loads(subprocess.check_output(["node", *files, *numbers]))


def _hash32(value: NDArray[np.uint32]) -> NDArray[np.uint32]:
    value = (value ^ value >> 16) * np.uint32(0x7FEB352D)
    value = (value ^ value >> 15) * np.uint32(0x846CA68B)
    return value ^ value >> 16


def _dilate(cells: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """By shifts, which is several times faster than scipy's own dilation."""
    wide = cells | np.roll(cells, 1, axis=1) | np.roll(cells, -1, axis=1)
    grown = wide.copy()
    grown[1:] |= wide[:-1]
    grown[:-1] |= wide[1:]
    return grown


def _flood_with_scipy(land: NDArray[np.bool_]) -> int:
    """Lays the mines, labels the zeros, joins labels over the date line, and grows the first dig's by a cell."""
    from scipy import ndimage, sparse

    (x, y), (height, width) = SAHARA, land.shape
    columns = _hash32(np.arange(1, width + 1, dtype=np.uint32))
    rows = _hash32(np.arange(1, height + 1, dtype=np.uint32) * np.uint32(374761393)) ^ np.uint32(SEED)
    mines = np.array([_hash32(columns ^ row) < int(DENSITY * 2**32) for row in rows]) & land
    mines[y - 2 : y + 3, x - 2 : x + 3] = False
    labels, count = ndimage.label(land & ~_dilate(mines), structure=np.ones((3, 3)))
    west = np.tile(labels[:, 0], 3)
    east = np.concatenate([np.roll(labels[:, -1], shift) for shift in (-1, 0, 1)])
    touch = (west > 0) & (east > 0)
    seam = sparse.coo_array((np.ones(touch.sum()), (west[touch], east[touch])), shape=(count + 1, count + 1))
    _, groups = sparse.csgraph.connected_components(seam, directed=False)
    return int(np.count_nonzero(_dilate((groups == groups[labels[y, x]])[labels]) & land))


def measure() -> Iterator[Row]:
    land = LandMask.earth()
    world, mines = _flood(land), _count(land)
    baseline = _baseline(land)
    if baseline:
        agree("cells revealed and mines", (world.revealed, mines), (baseline["revealed"], baseline["mines"]))
    with_scipy = None
    if find_spec("scipy"):
        cells = cells_of(land).view(bool)
        revealed, with_scipy = timed(lambda: _flood_with_scipy(cells))
        agree("cells revealed", world.revealed, revealed)
    _, flood = timed(lambda: _flood(land), runs=7)
    _, count = timed(lambda: _count(land), runs=9)
    work = f"Flood {world.revealed:,} cells"
    yield Row(work, "s", flood, BASELINE, baseline.get("flood_seconds"), least_ratio=20)
    yield Row(work, "s", flood, "scipy.ndimage.label", with_scipy, least_ratio=15)
    yield Row("Count a new planet's mines", "s", count, BASELINE, baseline.get("count_seconds"), least_ratio=12)

    used = int(subprocess.check_output([sys.executable, "-m", "benchmarks.engine_memory"], cwd=ROOT))
    dense = land.width * land.height * 3 / 8
    yield Row("Engine memory, 1 million cells dug", "MiB", used / MIB, "dense arrays", dense / MIB, least_ratio=4)
