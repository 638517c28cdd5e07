"""The queue of one flood, which can stop after any block and go on later, in another process too."""

from collections.abc import Iterable
from typing import Final, NamedTuple, Self

import numpy as np

from terrasweep.grid import Cell
from terrasweep.kernels.bits import Words
from terrasweep.kernels.flood import MOST_PUSHES

_LEAST_ROOM: Final = 64


class SavedFlood(NamedTuple):
    player_id: str | None
    opened: int
    waiting: Words
    is_blind: bool = False
    is_unpaid: bool = False


class Flood:
    """A flood under way. Each row of `queue[head:tail]` is a waiting block's key and the cells reached in it."""

    def __init__(self, saved: SavedFlood) -> None:
        self.player_id = saved.player_id
        self.is_blind = saved.is_blind
        """Whether it began at a dig beside no open cell."""
        self.is_unpaid = saved.is_unpaid
        """Whether its player gets no XP for it."""
        self.opened = saved.opened
        self._refill(saved.waiting)

    @classmethod
    def reaching(cls, cells: Iterable[Cell]) -> Self:
        blocks: dict[int, int] = {}
        for cell in cells:
            blocks[cell.block_key] = blocks.get(cell.block_key, 0) | cell.bit
        return cls(SavedFlood(None, 0, np.array(list(blocks.items()), np.uint64)))

    @property
    def is_over(self) -> bool:
        return self.head == self.tail

    def save(self) -> SavedFlood:
        waiting = self.queue[self.head : self.tail].copy()
        return SavedFlood(self.player_id, self.opened, waiting, self.is_blind, self.is_unpaid)

    def make_room(self) -> None:
        if self.tail + MOST_PUSHES > len(self.queue):
            self._refill(self.queue[self.head : self.tail])

    def _refill(self, waiting: Words) -> None:
        self.head, self.tail = 0, len(waiting)
        self.queue: Words = np.empty((4 * self.tail + _LEAST_ROOM, 2), np.uint64)
        self.queue[: self.tail] = waiting
