"""What a bot sees of one place, and what it can tell from that. It reads only codes."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from terrasweep.codes import CHEST, DEFUSED, EXPLODED, FLAGGED, HIDDEN, MAX_NUMBER
from terrasweep.grid import Cell, Rect
from terrasweep.solver.deductions import MINE, SAFE, Deductions
from terrasweep.world.board import Board

Mask = NDArray[np.bool_]


def count_around(chosen: Mask) -> NDArray[np.uint8]:
    """For each cell, how many of the 3×3 cells around it are chosen."""
    padded = np.zeros((chosen.shape[0] + 2, chosen.shape[1] + 2), np.uint8)
    padded[1:-1, 1:-1] = chosen
    tall = padded[:-2] + padded[1:-1] + padded[2:]
    return tall[:, :-2] + tall[:, 1:-1] + tall[:, 2:]


def widen(chosen: Mask, steps: int = 1) -> Mask:
    for _ in range(steps):
        chosen = count_around(chosen) > 0
    return chosen


class Sight:
    """A window of codes. `noted_mines` are those that the bot has worked out before, as a player would flag them."""

    def __init__(self, board: Board, rect: Rect, noted_mines: Iterable[Cell] = ()) -> None:
        self._rect, self._width = rect, board.land.width
        self.codes = board.view(*rect)
        self.unopened = (self.codes == HIDDEN) | (self.codes == FLAGGED)
        self._numbers = np.where(self.codes == CHEST, 0, self.codes)
        self._is_number = self._numbers <= MAX_NUMBER
        self._is_number[[0, -1]] = self._is_number[:, [0, -1]] = False  # They count cells outside the window.
        self._noted = self.mask_of(noted_mines)

    @cached_property
    def plain_mines(self) -> Mask:
        """The mines that are open or noted, or that a single number proves."""
        suspects = self.unopened | (self.codes == DEFUSED) | (self.codes == EXPLODED)
        proven = widen(self._is_number & (count_around(suspects) == self._numbers))
        return suspects & (proven | self._noted | ~self.unopened)

    @cached_property
    def undecided(self) -> Mask:
        return self.unopened & ~self.plain_mines

    @cached_property
    def safe_by_one_number(self) -> Mask:
        return self.undecided & widen(self._is_number & (count_around(self.plain_mines) == self._numbers))

    @cached_property
    def beside_a_number(self) -> Mask:
        return widen(self._is_number)

    @cached_property
    def risks(self) -> NDArray[np.float64]:
        """A rough chance of a mine for each cell: the worst that any one number beside it gives."""
        owed = (self._numbers - count_around(self.plain_mines)) * self._is_number
        shares = np.pad(owed / np.maximum(count_around(self.undecided), 1), 1)
        return np.lib.stride_tricks.sliding_window_view(shares, (3, 3)).max(axis=(2, 3))

    def place_of(self, cell: Cell) -> Mask:
        """The undecided cells that are joined to one, or that share a number with those."""
        place, size = widen(self.mask_of([cell]), 2) & self.undecided, 0
        while size < (size := int(place.sum())):
            place = widen(place, 2) & self.undecided
        return place

    def proven(self, among: Mask) -> tuple[Mask, Mask]:
        """The safe cells and the mines that any numbers prove together."""
        verdicts = Deductions(self.codes).verdicts(among & self.undecided & self.beside_a_number)
        return verdicts == SAFE, verdicts == MINE

    def mask_of(self, cells: Iterable[Cell]) -> Mask:
        mask = np.zeros(self.codes.shape, bool)
        for x, y in cells:
            row, column = y - self._rect.y, (x - self._rect.x) % self._width
            if 0 <= row < self._rect.h and column < self._rect.w:
                mask[row, column] = True
        return mask

    def cells(self, chosen: Mask, near: Cell) -> list[Cell]:
        """The chosen cells, nearest first."""
        rows, columns = np.nonzero(chosen)
        xs, ys = (columns + self._rect.x) % self._width, rows + self._rect.y
        across = np.abs(xs - near.x)
        order = np.argsort(np.minimum(across, self._width - across) ** 2 + (ys - near.y) ** 2, kind="stable")
        return list(map(Cell, xs[order].tolist(), ys[order].tolist()))
