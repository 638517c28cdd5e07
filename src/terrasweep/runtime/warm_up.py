"""Compiles or loads every kernel that serving needs, so that no request waits for one."""

import numpy as np

from terrasweep.grid import CHUNK, WIDTH_STEP, Cell, Grid, TileKey
from terrasweep.tiles.pictures import paint
from terrasweep.world.board import Board
from terrasweep.world.generators import SeededGenerator
from terrasweep.world.land import LandMask
from terrasweep.world.mines import Minefield
from terrasweep.world.plane import Plane


def warm_up() -> None:
    grid = Grid(WIDTH_STEP)
    land = LandMask(grid, *Plane.from_bands(grid, [np.full((CHUNK, grid.width // 8), 0xFF, np.uint8)]))
    board = Board(land, Minefield(land, SeededGenerator(0, 0.01)))
    board.reveal(Cell(0, 0))
    board.advance(board.floods[0], 1)
    paint(board, TileKey(1, 0, 0))
