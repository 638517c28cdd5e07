"""Solving the reference planet, beside a per-cell solver. Times are the processor's."""

import statistics
import time
from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

from benchmarks.peers import per_cell_solver
from benchmarks.rows import Row, T, agree
from harness.server import SAHARA
from terrasweep import LandMask, World
from terrasweep.codes import FLAGGED, HIDDEN, WATER
from terrasweep.grid import CHUNK, ChunkKey
from terrasweep.kernels.bits import Words
from terrasweep.world.windows import unpack_chunk

SEED = 7
_TURNS, _OUR_RUNS_A_TURN = 3, 3


def _timed(work: Callable[..., T], *arguments: object) -> tuple[T, float]:
    start = time.process_time()
    return work(*arguments), time.process_time() - start


def _solve(land: LandMask, pairs: bool = False) -> World:
    world = World(land, SEED)
    world.reveal(*SAHARA)
    world.solve(pairs=pairs)
    return world


def _unpacked(land: LandMask, words_of: Callable[[ChunkKey], Words]) -> NDArray[np.bool_]:
    cells = np.zeros((land.height, land.width), bool)
    for chunk in land.plane.chunks():
        cells[chunk.y * CHUNK :, chunk.x * CHUNK :][:CHUNK, :CHUNK] = unpack_chunk(words_of(chunk))
    return cells


def _check_every_cell(world: World, theirs: NDArray[np.uint16]) -> None:
    states = np.full(256, per_cell_solver.OPEN, np.uint8)
    states[[HIDDEN, FLAGGED, WATER]] = per_cell_solver.UNDECIDED, per_cell_solver.FLAGGED, per_cell_solver.WATER
    for top in range(0, len(theirs) - 2, CHUNK):
        ours = states[world.view(0, top, theirs.shape[1], CHUNK)]
        differing = np.count_nonzero(ours != per_cell_solver.states_of(theirs[top + 1 : top + 1 + CHUNK]))
        agree(f"how many cells differ, from row {top}", 0, differing)


def measure() -> Iterator[Row]:
    land = LandMask.earth()
    world = _solve(land)
    # The peer gets its mines and numbers for nothing, and we lay ours within our time.
    untouched = per_cell_solver.prepare(_unpacked(land, land.plane.chunk), _unpacked(land, world._board.mines.chunk))
    cells = untouched.copy()
    agree(
        "cells revealed and flagged",
        (world.revealed, world._board.tally.flagged),
        per_cell_solver.solve(cells, *SAHARA),
    )
    _check_every_cell(world, cells)
    ours, theirs, with_pairs = [], [], []
    for _ in range(_TURNS):  # In turns, so that the machine's moods fall on both.
        cells[:] = untouched
        theirs.append(_timed(per_cell_solver.solve, cells, *SAHARA)[1])
        ours += [_timed(_solve, land)[1] for _ in range(_OUR_RUNS_A_TURN)]
        paired, seconds = _timed(_solve, land, True)
        with_pairs.append(seconds)
    work = f"Solve {world.revealed:,} cells"
    yield Row(work, "s", statistics.median(ours), "per-cell numba", statistics.median(theirs), least_ratio=25)
    yield Row(f"Solve {paired.revealed:,} cells, with pairs", "s", statistics.median(with_pairs))
