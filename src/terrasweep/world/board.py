"""A planet in play: two bits of state a cell, and the rules that change them."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Final, Literal, Self, TypeAlias

import numpy as np

from terrasweep import codes
from terrasweep.grid import BLOCK, KEY_SHIFT, Cell, ChunkKey
from terrasweep.kernels.bits import Bytes, Keys, PlaneArrays
from terrasweep.kernels.flood import spread
from terrasweep.kernels.view import block_codes
from terrasweep.world.flood import Flood
from terrasweep.world.generators import Generator
from terrasweep.world.land import LandMask
from terrasweep.world.mines import Minefield
from terrasweep.world.plane import Plane, distinct
from terrasweep.world.state import Blocks, ChunkState, Progress, Tally

Result: TypeAlias = Literal["revealed", "exploded", "flagged", "unflagged", "nothing"]

_STANDS_FOR_A_MINE: Final = (codes.FLAGGED, codes.DEFUSED, codes.EXPLODED)
_LARGEST_BUDGET: Final = 2**62


class Board:
    """Not safe to share between threads, even to read: looking at cells fills the cache of mines."""

    def __init__(self, land: LandMask, mines: Minefield) -> None:
        self.land = land
        self.mines = mines
        self.opened = Plane(land.grid)
        self.marked = Plane(land.grid)
        self.craters = Plane(land.grid)
        """Follows from the state and the mines. Kept so that an overview needs no mines."""
        self.tally = Tally()
        self.floods: list[Flood] = []
        self._changed: list[Keys] | None = None

    @classmethod
    def restore(
        cls,
        land: LandMask,
        generator: Generator,
        progress: Progress,
        chunks: Iterable[tuple[ChunkKey, ChunkState]],
        journal: Iterable[Blocks],
    ) -> Self:
        """A saved planet, which from here on keeps track of its changes for `take_changes`."""
        board = cls(land, Minefield(land, generator, progress.first_dig, progress.mines))
        board.tally = replace(progress.tally)
        board.floods = [Flood(saved) for saved in progress.floods]
        board._changed = []
        for chunk, state in chunks:
            board.opened.set_chunk(chunk, state.opened)
            board.marked.set_chunk(chunk, state.marked)
        for blocks in journal:
            board.opened.set_blocks(blocks.keys, blocks.opened)
            board.marked.set_blocks(blocks.keys, blocks.marked)
        if board.tally.exploded:
            for chunk in board.opened.chunks():
                revealed = board.opened.chunk(chunk) & ~board.marked.chunk(chunk)
                board.craters.set_chunk(chunk, revealed & board.mines.chunk(chunk))
        return board

    @property
    def nbytes(self) -> int:
        """Without the land, which planets share."""
        return sum(part.nbytes for part in (self.opened, self.marked, self.craters, self.mines))

    def progress(self) -> Progress:
        floods = tuple(flood.save() for flood in self.floods)
        return Progress(self.mines.count(), replace(self.tally), self.mines.first_dig, floods)

    def chunk_state(self, chunk: ChunkKey) -> ChunkState:
        return ChunkState(self.opened.chunk(chunk).copy(), self.marked.chunk(chunk).copy())

    def take_changes(self) -> Blocks:
        """The blocks that changed since the last call, as they are now."""
        keys = distinct(np.concatenate(self._changed)) if self._changed else np.empty(0, np.uint32)
        self._changed = []
        return Blocks(keys, self.opened.blocks(keys), self.marked.blocks(keys))

    def reveal(self, cell: Cell, player_id: str | None = None) -> Result:
        if not self._is_hidden_land(cell):
            return "nothing"
        if self.mines.first_dig is None:
            self.mines.dig_first(cell)
        return self._open([cell], player_id)

    def flag(self, cell: Cell) -> Result:
        if not self.land.plane.has(cell) or self.opened.has(cell):
            return "nothing"
        self._toggle(self.marked, cell)
        is_flagged = self.marked.has(cell)
        self.tally.flagged += 1 if is_flagged else -1
        return "flagged" if is_flagged else "unflagged"

    def chord(self, cell: Cell, player_id: str | None = None) -> Result:
        around = self._codes_around(cell)
        # A code that is not a number is above 8, which no count of neighbours reaches.
        if around.pop(cell) != sum(code in _STANDS_FOR_A_MINE for code in around.values()):
            return "nothing"
        return self._open([near for near, code in around.items() if code == codes.HIDDEN], player_id)

    def advance(self, flood: Flood, budget: int) -> int:
        """Opens `budget` cells and at most the rest of a block, unless the flood ends first."""
        budget = min(budget, _LARGEST_BUDGET)
        total = 0
        while total < budget and not flood.is_over:
            flood.make_room()
            start = flood.head
            flood.head, flood.tail, count, stalled = spread(
                self._ground(), self.mines.arrays, flood.queue, start, flood.tail, budget - total
            )
            total += count
            if count and self._changed is not None:
                taken = flood.queue[start : flood.head]
                self._changed.append(taken[:, 0].compress(taken[:, 1] != 0).astype(np.uint32))
            if stalled:
                key = flood.queue.item(flood.head, 0)
                self.opened.own_chunk(Cell.first_of_block(key).chunk)
                self.mines.load_around(key)
        flood.opened += total
        self.tally.revealed += total
        if flood.is_over:
            self.floods.remove(flood)
        return total

    def block_codes(self, keys: Keys) -> Bytes:
        """What a player sees of each block, in shape (blocks, 8, 8)."""
        rows = np.empty((len(keys), BLOCK), np.uint64)
        done = 0
        while (done := block_codes(self._ground(), self.mines.arrays, keys, done, rows)) < len(keys):
            self.mines.load_around(keys.item(done))
        return rows.view(np.uint8).reshape(-1, BLOCK, BLOCK)

    def view(self, x: int, y: int, w: int, h: int) -> Bytes:
        """What a player sees of a window between the poles, in shape (h, w). `x` wraps."""
        x %= self.land.width
        columns = np.arange(x // BLOCK, (x + w - 1) // BLOCK + 1, dtype=np.uint32) % (self.land.width // BLOCK)
        rows = np.arange(y // BLOCK, (y + h - 1) // BLOCK + 1, dtype=np.uint32)
        keys = np.bitwise_or.outer(rows << KEY_SHIFT, columns).ravel()
        # A block's row of eight codes moves as one word.
        words = self.block_codes(keys).view(np.uint64).reshape(len(rows), len(columns), BLOCK)
        cells = np.ascontiguousarray(words.transpose(0, 2, 1)).view(np.uint8).reshape(len(rows) * BLOCK, -1)
        return np.ascontiguousarray(cells[y % BLOCK :, x % BLOCK :][:h, :w])

    def _open(self, cells: list[Cell], player_id: str | None) -> Result:
        result: Result = "revealed" if cells else "nothing"
        reached: list[Cell] = []
        for cell in cells:
            self._toggle(self.opened, cell)
        for cell in cells:
            around = self._codes_around(cell)
            if around[cell] == codes.EXPLODED:
                self.craters.toggle(cell)
                self.tally.exploded += 1
                result = "exploded"
            else:
                self.tally.revealed += 1
            if around[cell] == 0:
                reached += [near for near, code in around.items() if code == codes.HIDDEN]
        if reached:
            self.floods.append(Flood.reaching(reached, player_id))
        return result

    def _is_hidden_land(self, cell: Cell) -> bool:
        return self.land.plane.has(cell) and not self.opened.has(cell) and not self.marked.has(cell)

    def _codes_around(self, cell: Cell) -> dict[Cell, int]:
        cells = self.land.grid.square_around(cell, 1)
        window = self.view(cells[0].x, cells[0].y, 3, len(cells) // 3)
        return dict(zip(cells, window.ravel().tolist(), strict=True))

    def _toggle(self, plane: Plane, cell: Cell) -> None:
        plane.toggle(cell)
        if self._changed is not None:
            self._changed.append(np.array([cell.block_key], np.uint32))

    def _ground(self) -> tuple[PlaneArrays, PlaneArrays, PlaneArrays]:
        return self.land.plane.arrays, self.opened.arrays, self.marked.arrays
