"""Prints how much a fresh process grows when it loads Earth and digs 20,000 cells in each of 50 places."""

import random

from harness.usage import resident_bytes
from terrasweep.grid import Cell
from terrasweep.runtime.warm_up import warm_up
from terrasweep.world.board import Board
from terrasweep.world.generators import SeededGenerator, densities_for
from terrasweep.world.land import LandMask
from terrasweep.world.mines import Minefield

PLACES, CELLS_A_PLACE = 50, 20_000


def main() -> None:
    warm_up()
    before = resident_bytes()
    land = LandMask.earth()
    board = Board(land, Minefield(land, SeededGenerator(land, 7, densities_for(land, 0.05))))
    board.mines.count()
    places, chance = 0, random.Random(7)
    while places < PLACES:
        floods = len(board.floods)
        board.reveal(Cell(chance.randrange(land.width), chance.randrange(land.height)))
        # Each flood is left unfinished, so its queue counts too.
        places += any(board.advance(flood, CELLS_A_PLACE) >= CELLS_A_PLACE for flood in board.floods[floods:])
    print(resident_bytes() - before)


if __name__ == "__main__":
    main()
