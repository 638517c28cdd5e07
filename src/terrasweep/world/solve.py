"""The queue of one solve, which can stop after any cell and go on later."""

from collections.abc import Iterable
from typing import Final

import numpy as np

from terrasweep.grid import BLOCK, Cell, ChunkKey, Grid
from terrasweep.kernels.bits import Words
from terrasweep.kernels.lattice import STRIDE
from terrasweep.kernels.solve import MOST_PUSHES, MOST_SQUARES_IN_CHUNK, Work, queue_squares
from terrasweep.kernels.squares import BLOCKS
from terrasweep.world.plane import Plane

_LEAST_ROOM: Final = 1024
_PLAYED_ROWS: Final = 4096


class Solve:
    """A run of the moves that the numbers prove, which `Board.solve` plays. `work.queue[head:tail]` are its squares.

    The queue only keeps the wave's order, since a run looks over the board again before it ends. So it ends at the
    same cells from any queue, an empty one too, and takes in whatever else was played meanwhile.
    """

    def __init__(
        self, grid: Grid, *, pairs: bool = False, within: Iterable[tuple[ChunkKey, Words]] | None = None
    ) -> None:
        """Starts a run. It plays only the cells `within`, if given."""
        self.pairs = pairs
        self.allowed: Plane | None = None
        if within is not None:
            self.allowed = Plane(grid)
            for chunk, cells in within:
                self.allowed.set_chunk(chunk, cells)
        self.proofs = Plane(grid)
        """The mines that pairs proved. They follow from the board, so they are not saved."""
        self.undos_seen = 0
        self.is_over = False
        """Whether it had no move left when it was last played. Playing it again takes up any new ones."""
        self.opened = 0
        self.last_cell: Cell | None = None
        """One of the cells that it played last, on a board that keeps track of changes."""
        self.head = self.tail = 0
        squares = (grid.height // BLOCK // STRIDE + 1, -(-grid.width // BLOCK // STRIDE))
        self.work = Work(
            queue=np.empty(0, np.uint32),
            is_waiting=np.zeros(squares, np.bool_),
            unplayed=np.zeros(BLOCKS, np.uint64),
            scratch=np.empty(BLOCKS, np.uint64),
            played=np.empty((_PLAYED_ROWS, 3), np.uint64),
        )

    @property
    def nbytes(self) -> int:
        return sum(part.nbytes for part in (*self.work, self.proofs, self.allowed) if part is not None)

    def note_last_cell(self, rows: int) -> None:
        """Finds `last_cell` in the rows that a kernel wrote. Those that its budget did not cover are empty."""
        for row in reversed(range(rows)):
            key, opened, flagged = self.work.played[row].tolist()
            if opened | flagged:
                self.last_cell = Cell.last_among(key, opened | flagged)
                return

    def make_room(self) -> None:
        if self.tail + MOST_PUSHES > len(self.work.queue):
            self._refill()

    def look_over(self, opened: Plane) -> None:
        """Fills an empty queue with every square in which there may be a move."""
        cells = self.allowed or opened
        self._refill(room=MOST_SQUARES_IN_CHUNK * len(cells.chunks()))
        self.tail = queue_squares(cells.arrays, self.work, self.tail)

    def _refill(self, room: int = 0) -> None:
        waiting = self.work.queue[self.head : self.tail]
        self.head, self.tail = 0, len(waiting)
        self.work = self.work._replace(queue=np.empty(4 * self.tail + room + _LEAST_ROOM, np.uint32))
        self.work.queue[: self.tail] = waiting
