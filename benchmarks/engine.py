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
from benchmarks.last_release import RELEASE, release_environment
from benchmarks.rows import MIB, ROOT, Row, agree, timed
from harness.server import SAHARA
from terrasweep import LandMask, World

SEED, DENSITY = 7, 0.05
BUDGET, SMALL_BUDGET = 10_000_000, 20_000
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


def _beside_the_release(revealed: int, mines: int) -> Iterator[Row]:
    """Each side runs the same script, in turns, and gives its best time."""
    works = [f"Flood in budgets of {budget:,}" for budget in (BUDGET, SMALL_BUDGET)] + ["Count a new planet's mines"]
    if (release := release_environment()) is None:
        yield from (Row(work, "s", None, RELEASE) for work in works)
        return
    script = ROOT / "benchmarks" / "peers" / "released_engine.py"
    command = [sys.executable, script, json.dumps([SEED, DENSITY, *SAHARA, [BUDGET, SMALL_BUDGET]])]
    runs = np.array(
        [[json.loads(subprocess.check_output(command, env=each)) for each in (None, release)] for _ in range(2)]
    )
    agree("cells revealed and mines", True, bool((runs[..., 0] == (revealed, revealed, mines)).all()))
    for work, ours, theirs in zip(works, *runs[..., 1].min(axis=0).tolist(), strict=True):
        yield Row(work, "s", ours, RELEASE, theirs)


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


def _mines_on(land: NDArray[np.bool_]) -> NDArray[np.bool_]:
    (x, y), (height, width) = SAHARA, land.shape
    columns = _hash32(np.arange(1, width + 1, dtype=np.uint32))
    rows = _hash32(np.arange(1, height + 1, dtype=np.uint32) * np.uint32(374761393)) ^ np.uint32(SEED)
    mines = np.array([_hash32(columns ^ row) < int(DENSITY * 2**32) for row in rows]) & land
    mines[y - 2 : y + 3, x - 2 : x + 3] = False
    return mines


def _flood_with_opencv(land: NDArray[np.uint8], mines: NDArray[np.uint8], dig: tuple[int, int]) -> int:
    """Finds the zeros, fills them from the first dig, and grows that by a cell. It works in place where it can."""
    import cv2

    around = np.ones((3, 3), np.uint8)
    cells = cv2.dilate(mines, around)
    cv2.subtract(land, cells, cells)
    cv2.floodFill(cells, None, dig, 2, flags=8)
    cv2.threshold(cells, 1, 1, cv2.THRESH_BINARY, cells)
    cv2.dilate(cells, around, cells)
    return cv2.countNonZero(cv2.bitwise_and(cells, land, cells))


def _time_opencv(land: NDArray[np.bool_]) -> tuple[int, float]:
    """It knows no date line, so its Earth is turned to have that in the Atlantic."""
    shift = -land.shape[1] * 150 // 360
    turned = [np.roll(each, shift, axis=1).view(np.uint8) for each in (land, _mines_on(land))]
    return timed(lambda: _flood_with_opencv(*turned, (SAHARA[0] + shift, SAHARA[1])), runs=5)


def _flood_with_scipy(land: NDArray[np.bool_]) -> int:
    """Lays the mines, labels the zeros, joins labels over the date line, and grows the first dig's by a cell."""
    from scipy import ndimage, sparse

    (x, y), mines = SAHARA, _mines_on(land)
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
    if baseline := _baseline(land):
        agree("cells revealed and mines", (world.revealed, mines), (baseline["revealed"], baseline["mines"]))
    cells, with_scipy, with_opencv = cells_of(land).view(bool), None, None
    if find_spec("scipy"):
        revealed, with_scipy = timed(lambda: _flood_with_scipy(cells))
        agree("cells revealed", world.revealed, revealed)
    if find_spec("cv2"):
        revealed, with_opencv = _time_opencv(cells)
        agree("cells revealed", world.revealed, revealed)
    _, flood = timed(lambda: _flood(land), runs=9)
    _, count = timed(lambda: _count(land), runs=15)
    work = f"Flood {world.revealed:,} cells"
    yield Row(work, "s", flood, "OpenCV", with_opencv, least_ratio=7)
    yield Row(work, "s", flood, BASELINE, baseline.get("flood_seconds"), least_ratio=20)
    yield Row(work, "s", flood, "scipy.ndimage.label", with_scipy, least_ratio=15)
    yield Row("Count a new planet's mines", "s", count, BASELINE, baseline.get("count_seconds"), least_ratio=28)
    yield from _beside_the_release(world.revealed, mines)

    used = int(subprocess.check_output([sys.executable, "-m", "benchmarks.engine_memory"], cwd=ROOT))
    dense = land.width * land.height * 3 / 8
    yield Row("Engine memory, 1 million cells dug", "MiB", used / MIB, "dense arrays", dense / MIB, least_ratio=4)
