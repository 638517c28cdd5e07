"""Calls every kernel that serving needs, on a tiny planet, which compiles it or loads it from the cache."""

from collections.abc import Callable
from functools import cache
from typing import Final

import numpy as np

from terrasweep.classic.field import needs_no_guess
from terrasweep.codes import HIDDEN
from terrasweep.grid import CHUNK, WIDTH_STEP, Cell, ChunkKey, Grid, TileKey
from terrasweep.solver.deductions import Deductions, Spot
from terrasweep.tiles.mercator import XyzTile
from terrasweep.tiles.pictures import paint
from terrasweep.tiles.progress import marks_of
from terrasweep.tiles.xyz import xyz_png
from terrasweep.world.atlas import Atlas
from terrasweep.world.board import Board
from terrasweep.world.districts import DistrictMap
from terrasweep.world.generators import SeededGenerator, densities_for
from terrasweep.world.land import LandMask
from terrasweep.world.mines import Minefield
from terrasweep.world.plane import ChunkRow, Plane
from terrasweep.world.solve import Solve
from terrasweep.world.state import Progress, Tally

_GRID: Final = Grid(WIDTH_STEP)
_CHUNK: Final = ChunkKey(0, 0)
_NONE_CLEARED: Final = np.zeros(1, bool)


@cache
def _land() -> LandMask:
    plane = Plane(_GRID)
    plane.own_chunk(_CHUNK)[:] = 2**64 - 1
    return LandMask(_GRID, plane, CHUNK * CHUNK, Atlas.of_plains(_GRID))


def _new_board(density: float = 0) -> Board:
    mines = Minefield(_land(), SeededGenerator(_land(), 0, densities_for(_land(), density)))
    return Board.restore(_land(), mines, Progress(Tally()), [], [])


def _load_maps() -> None:
    ChunkRow.of_band(np.zeros((CHUNK, CHUNK // 8), np.uint8))
    atlas, cells = _land().atlas, _land().plane.chunk(_CHUNK)
    atlas.count(_CHUNK, cells, atlas.new_totals())
    atlas.select(_CHUNK, cells, atlas.regions_of_country(0))
    atlas.regions_in(_CHUNK)


def _count_mines() -> None:
    _new_board(0.1).mines.count()


def _dig() -> None:
    board = _new_board()
    board.reveal(Cell(0, 0))
    board.advance(board.floods[0], 1)
    board.view(0, 0, 1, 1)


def _paint() -> None:
    board = _new_board()
    for level in (0, 1):
        paint(board, _NONE_CLEARED, TileKey(level, 0, 0))
    xyz_png(board, _NONE_CLEARED, XyzTile(0, 0, 0))


def _mark_progress() -> None:
    marks_of(_new_board(), _NONE_CLEARED, DistrictMap.none(_GRID), _NONE_CLEARED, TileKey(0, 0, 0))


def _run_crews() -> None:
    board = _new_board()
    board.opened.toggle(Cell(0, 0))
    board.solve(Solve(_GRID, pairs=True), 1)
    DistrictMap.none(_GRID).near(np.zeros((1, 2), np.uint64), 1)


def _deduce() -> None:
    Deductions(np.full((1, 1), HIDDEN, np.uint8)).verdict(Spot(0, 0))
    needs_no_guess(np.zeros((1, 1), bool), Cell(0, 0))


HALVES: Final[tuple[tuple[Callable[[], None], ...], ...]] = (
    (_count_mines, _run_crews, _deduce),
    (_load_maps, _dig, _paint, _mark_progress),
)
"""Two lists of steps that take about as long to compile. The first step of each is all that the first picture needs."""


def warm_up() -> None:
    for steps in HALVES:
        for step in steps:
            step()
