"""The engine's public face. It checks what callers pass, and leaves the rules to the board."""

import sys

import numpy as np
from numpy.typing import NDArray

from terrasweep.errors import BadInputError
from terrasweep.grid import whole_number
from terrasweep.kernels.threads import THREADS
from terrasweep.world.board import Board
from terrasweep.world.generators import SeededGenerator, densities_for
from terrasweep.world.land import LandMask
from terrasweep.world.mines import Minefield
from terrasweep.world.solve import Solve


class World:
    """A game of Minesweeper on a land mask, for one thread at a time."""

    def __init__(self, land: LandMask, seed: int, density: float | None = None) -> None:
        """Starts a game whose mines follow from `seed`. With no `density`, each terrain has its own."""
        if not isinstance(land, LandMask):
            raise BadInputError(f"The land must be a LandMask, as from LandMask.load, not {type(land).__name__}.")
        self._grid = land.grid
        self._board = Board(land, Minefield(land, SeededGenerator(land, seed, densities_for(land, density), THREADS)))

    @property
    def revealed(self) -> int:
        """How many safe cells are open."""
        return self._board.tally.revealed

    @property
    def flooding(self) -> bool:
        """Whether a flood is waiting for `step`."""
        return bool(self._board.floods)

    def count_mines(self) -> int:
        """The exact number of mines, flagged and exploded ones included. Only the first call takes time."""
        return self._board.mines.count()

    def reveal(self, x: int, y: int) -> str:
        """Opens a chest, or hidden land and queues its flood. Returns `revealed`, `exploded`, `chest` or `nothing`."""
        return self._board.reveal(self._grid.cell(x, y))

    def flag(self, x: int, y: int) -> str:
        """Toggles a flag. Returns `flagged`, `unflagged` or `nothing`."""
        return self._board.flag(self._grid.cell(x, y))

    def chord(self, x: int, y: int) -> str:
        """Reveals the hidden neighbours of a number whose mines are all accounted for. Returns as `reveal`."""
        return self._board.chord(self._grid.cell(x, y))

    def step(self, budget: int) -> int:
        """Spreads the floods, oldest first. Returns the cells opened: at most `budget` + 256."""
        budget = whole_number("budget", budget)
        if budget < 0:
            raise BadInputError(f"The budget must not be negative, and is {budget}.")
        opened = 0
        while opened < budget and self._board.floods:
            opened += self._board.advance(self._board.floods[0], budget - opened)
        return opened

    def solve(self, pairs: bool = False) -> int:
        """Plays every move that one number proves, or with `pairs` two, until none is left. Returns the cells opened.

        It opens the safe cells and flags the mines, and trusts no flag. The cells of waiting floods count too.
        """
        if not isinstance(pairs, bool | np.bool_):
            raise BadInputError(f"`pairs` must be True or False, not {pairs!r}.")
        before = self.revealed
        self.step(sys.maxsize)
        self._board.solve(Solve(self._grid, pairs=bool(pairs)), sys.maxsize)
        return self.revealed - before

    def view(self, x: int, y: int, w: int, h: int) -> NDArray[np.uint8]:
        """What a player sees, one code a cell, in shape (h, w). `x` wraps at the date line."""
        x, y, w, h = whole_number("x", x), whole_number("y", y), whole_number("w", w), whole_number("h", h)
        self._grid.check_window(y, w, h)
        return self._board.view(x, y, w, h)
