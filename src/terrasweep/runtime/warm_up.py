"""Compiles or loads every kernel that serving needs, so that no request waits for one."""

import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress

import numpy as np

from terrasweep.classic.field import needs_no_guess
from terrasweep.codes import HIDDEN
from terrasweep.grid import CHUNK, WIDTH_STEP, Cell, ChunkKey, Grid, TileKey
from terrasweep.kernels.jit import CACHE_FOLDER, runs_from_cache
from terrasweep.solver.deductions import Deductions, Spot
from terrasweep.tiles.mercator import XyzTile
from terrasweep.tiles.pictures import paint
from terrasweep.tiles.progress import marks_of
from terrasweep.tiles.xyz import xyz_png
from terrasweep.world.board import Board
from terrasweep.world.districts import DistrictMap
from terrasweep.world.generators import SeededGenerator, densities_for
from terrasweep.world.land import LandMask
from terrasweep.world.mines import Minefield
from terrasweep.world.solve import Solve
from terrasweep.world.state import Progress, Tally


def load_kernels(before_compiling: Callable[[], None]) -> None:
    """Loads the kernels from numba's cache. Another process fills that, as the compiler never gives its 150 MB back."""
    if runs_from_cache(warm_up):
        return
    before_compiling()
    if CACHE_FOLDER is not None:
        with suppress(OSError):
            command = [sys.executable, "-P", "-c", f"from {__name__} import warm_up; warm_up()"]
            subprocess.run(command, stderr=subprocess.DEVNULL, check=False)
    warm_up()


def warm_up() -> None:
    grid, chunk = Grid(WIDTH_STEP), ChunkKey(0, 0)
    land = LandMask.from_bands(grid, [np.full((CHUNK, grid.width // 8), 0xFF, np.uint8)])
    mines = Minefield(land, SeededGenerator(land, 0, densities_for(land, 0.01)))
    board = Board.restore(land, mines, Progress(Tally()), [], [])
    board.reveal(Cell(0, 0))
    board.advance(board.floods[0], 1)
    board.floods.clear()
    board.solve(Solve(grid, pairs=True), 1)
    DistrictMap.none(grid).near(np.zeros((1, 2), np.uint64), 1)
    for level in (0, 1):
        paint(board, np.zeros(1, bool), TileKey(level, 0, 0))
    marks_of(board, np.zeros(1, bool), DistrictMap.none(grid), np.zeros(1, bool), TileKey(0, 0, 0))
    xyz_png(board, np.zeros(1, bool), XyzTile(0, 0, 0))
    land.atlas.count(chunk, land.plane.chunk(chunk), land.atlas.new_totals())
    land.atlas.select(chunk, land.plane.chunk(chunk), land.atlas.regions_of_country(0))
    Deductions(np.full((1, 1), HIDDEN, np.uint8)).verdict(Spot(0, 0))
    needs_no_guess(np.zeros((1, 1), bool), Cell(0, 0))
