"""Opens the cells of a board whose mines are laid, and finds how hard that board is."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from terrasweep.codes import DEFUSED, EXPLODED, HIDDEN, MAX_NUMBER, WATER
from terrasweep.grid import Cell
from terrasweep.kernels.classic import has_coin_toss, open_cell, play_by_logic
from terrasweep.kernels.deduce import ROWS
from terrasweep.solver.deductions import steps_around
from terrasweep.solver.odds import mine_odds

Mines: TypeAlias = NDArray[np.bool_]
"""Whether each cell is a mine, in the board's shape."""


class Field:
    def __init__(self, mines: Mines, water: NDArray[np.bool_] | None = None) -> None:
        height, width = mines.shape
        self.mines = mines
        self._mine_count = int(np.count_nonzero(mines))
        self._never_opened = self._mine_count + (0 if water is None else int(np.count_nonzero(water)))
        self._stride = width + 2
        self._steps = steps_around(self._stride)
        truth = np.zeros((height + 2, self._stride), np.uint8)
        truth[1:-1, 1:-1] = mines
        tall = truth[:-2] + truth[1:-1] + truth[2:]
        truth[1:-1, 1:-1] = np.where(mines, EXPLODED, tall[:, :-2] + tall[:, 1:-1] + tall[:, 2:])
        padded = np.full_like(truth, WATER)
        self.codes = padded[1:-1, 1:-1]
        self.codes[:] = HIDDEN if water is None else np.where(water, WATER, HIDDEN)
        self._truth, self._codes = truth.reshape(-1), padded.reshape(-1)
        self._scratch = np.zeros(padded.size, np.int64)

    @property
    def is_cleared(self) -> bool:
        return int(np.count_nonzero(self.codes > MAX_NUMBER)) == self._never_opened

    @property
    def is_truthful(self) -> bool:
        is_open = (self._codes <= MAX_NUMBER) | (self._codes == EXPLODED)
        return np.array_equal(self._codes[is_open], self._truth[is_open]) and WATER not in self.codes[self.mines]

    def open(self, x: int, y: int) -> None:
        """Opens a hidden cell, and floods from a zero. An open or flagged cell stays as it is."""
        self._open((y + 1) * self._stride + x + 1)

    def open_zeros(self) -> int:
        """Opens every zero with its flood, and returns the clicks that it took."""
        return sum(map(self._open, np.flatnonzero(self._truth == 0).tolist()))

    def follow_numbers(self) -> int:
        """Plays all that the numbers prove, and returns what `play_by_logic` does. Proven mines are left defused."""
        table, frontier = np.zeros((ROWS, self._codes.size), np.int8), np.zeros_like(self._scratch)
        return play_by_logic(self._codes, self._truth, self._steps, table, self._scratch, frontier)

    def clear_by_logic(self) -> bool:
        """Plays only certain moves, and returns whether they clear the board."""
        if has_coin_toss(self._codes, self._truth, self._stride):
            return False  # Finding this out by playing would take an exact count at the very end.
        while True:
            undecided = self.follow_numbers()
            if self.is_cleared:
                return True
            mines_left = self._mine_count - np.count_nonzero(self.codes == DEFUSED)
            # With mines and room to spare beyond the frontier, their number proves nothing.
            if 0 <= undecided < mines_left <= np.count_nonzero(self.codes == HIDDEN) - undecided:
                return False
            odds = mine_odds(self.codes, self._mine_count)
            if odds is None or not (safe := np.argwhere(odds == 0).tolist()):
                return False
            for y, x in safe:
                self.open(x, y)

    def _open(self, index: int) -> bool:
        if is_hidden := self._codes.item(index) == HIDDEN:
            open_cell(self._codes, self._truth, self._steps, self._scratch, index)
        return bool(is_hidden)


def bbbv(mines: Mines, water: NDArray[np.bool_] | None = None) -> int:
    """Returns a board's 3BV: the fewest reveals that clear it."""
    field = Field(mines, water)
    return field.open_zeros() + int(np.count_nonzero((field.codes == HIDDEN) & ~mines))


def needs_no_guess(mines: Mines, first: Cell) -> bool:
    field = Field(mines)
    field.open(*first)
    return field.clear_by_logic()
