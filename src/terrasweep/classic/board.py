"""A classic board's moves, and how they end it."""

import numpy as np
from numpy.typing import NDArray

from terrasweep.classic.field import Field, Mines
from terrasweep.codes import EXPLODED, FLAGGED, HIDDEN, WATER
from terrasweep.grid import Cell
from terrasweep.kernels.bits import Bytes
from terrasweep.protocol.classic import GameOp, Setup, Status


class Board:
    def __init__(
        self, setup: Setup, codes: Bytes | None = None, mines: Mines | None = None, *, survives_blasts: bool = False
    ) -> None:
        """The `codes` may hold water, which gives the board a shape."""
        self.setup = setup
        self._survives_blasts = survives_blasts
        self.codes = np.full((setup.height, setup.width), HIDDEN, np.uint8) if codes is None else codes.copy()
        self._field: Field | None = None
        if mines is not None:
            self.lay(mines)

    @property
    def mines(self) -> Mines | None:
        return self._field.mines if self._field else None

    @property
    def water(self) -> NDArray[np.bool_]:
        return np.equal(self.codes, WATER)

    @property
    def blasts(self) -> int:
        return int(np.count_nonzero(self.codes == EXPLODED))

    @property
    def status(self) -> Status:
        if self._field is None:
            return "ready"
        if self.blasts and not self._survives_blasts:
            return "lost"
        is_flagged = self.setup.win_by_flags and np.array_equal(self.codes == FLAGGED, self._field.mines)
        return "won" if is_flagged or self._field.is_cleared else "playing"

    @property
    def is_over(self) -> bool:
        return self.status in ("won", "lost")

    def fits_its_mines(self) -> bool:
        """Whether each open cell shows what the mines make it, and none of them lies in the water."""
        return self._field is not None and self._field.is_truthful

    def needs_mines(self, op: GameOp, cell: Cell) -> bool:
        return self._field is None and op == "reveal" and self.codes.item(cell.y, cell.x) == HIDDEN

    def lay(self, mines: Mines) -> None:
        self._field = Field(mines, self.water)
        self._field.codes[:] = self.codes
        self.codes = self._field.codes

    def play(self, op: GameOp, cell: Cell) -> None:
        """Plays a move. The board must not be over, and must have been given mines if it `needs_mines`."""
        code = self.codes.item(cell.y, cell.x)
        if op == "flag" and code in (HIDDEN, FLAGGED):
            self.codes[cell.y, cell.x] = FLAGGED if code == HIDDEN else HIDDEN
        elif op == "reveal" and self._field:
            self._field.open(*cell)
        elif op == "chord" and self._field:
            left, top = max(cell.x - 1, 0), max(cell.y - 1, 0)
            around = self.codes[top : cell.y + 2, left : cell.x + 2]
            if code < HIDDEN and np.count_nonzero((around == FLAGGED) | (around == EXPLODED)) == code:
                for row, column in np.ndindex(around.shape):
                    self._field.open(left + column, top + row)
