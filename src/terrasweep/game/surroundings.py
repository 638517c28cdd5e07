"""What a player sees around a cell, for the skills and the solver."""

from functools import cached_property
from typing import Final

import numpy as np
from numpy.typing import NDArray

from terrasweep.codes import DEFUSED, FLAGGED, HIDDEN
from terrasweep.game.rules import Rules
from terrasweep.grid import Cell, Rect
from terrasweep.kernels.bits import Bytes
from terrasweep.solver.deductions import Spot
from terrasweep.world.board import Board

PROOF_REACH: Final = 32
"""How far beyond the cells in question the solver reads numbers."""


def view_for_solver(rules: Rules, board: Board, rect: Rect) -> Bytes:
    codes = board.view(*rect)
    if rules.judges_flags:
        codes[codes == FLAGGED] = DEFUSED  # Every flag there is true, so it is a mine that has been dealt with.
    return codes


class Surroundings:
    """A square of codes that holds the disc of `radius` around a cell, and `margin` more on every side."""

    def __init__(self, rules: Rules, board: Board, centre: Cell, radius: int, margin: int) -> None:
        reach = radius + margin
        self.rect = Rect(centre.x - reach, centre.y - reach, 2 * reach + 1, 2 * reach + 1)
        self.centre = Spot(reach, reach)
        self.codes = view_for_solver(rules, board, self.rect)
        self._radius = radius
        self._grid_width = board.land.width

    @property
    def hidden(self) -> NDArray[np.bool_]:
        """Which cells within the radius are hidden."""
        return np.equal(self.codes, HIDDEN) & (self._distances_squared <= self._radius**2)

    @property
    def hidden_or_flagged(self) -> NDArray[np.bool_]:
        return self.hidden | np.equal(self.codes, FLAGGED) & (self._distances_squared <= self._radius**2)

    def nearest(self, chosen: NDArray[np.bool_]) -> Spot | None:
        return next(iter(self.nearest_first(chosen, 1)), None)

    def nearest_first(self, chosen: NDArray[np.bool_], most: int) -> list[Spot]:
        indexes = np.flatnonzero(chosen)
        order = np.argsort(self._distances_squared.flat[indexes], kind="stable")
        return [Spot(*divmod(index, self.rect.w)) for index in indexes[order[:most]].tolist()]

    def cell_at(self, spot: Spot) -> Cell:
        return Cell((self.rect.x + spot.column) % self._grid_width, self.rect.y + spot.row)

    def cells(self, chosen: NDArray[np.bool_]) -> list[Cell]:
        return [self.cell_at(Spot(*spot)) for spot in np.argwhere(chosen).tolist()]

    @cached_property
    def _distances_squared(self) -> NDArray[np.int64]:
        squares = (np.arange(self.rect.w) - self.centre.column) ** 2
        return np.add.outer(squares, squares)
