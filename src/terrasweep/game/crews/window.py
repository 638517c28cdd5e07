"""The ground in and around one district, small enough that a set of its cells is one whole number."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Final, TypeAlias

import numpy as np
from numpy.typing import NDArray

from terrasweep.grid import BLOCK, BLOCKS_ACROSS_CHUNK, BLOCKS_IN_CHUNK, KEY_SHIFT, Cell, ChunkKey, Grid, Rect
from terrasweep.kernels.bits import Words

Cells: TypeAlias = int
"""A bit for each cell of a window, row by row, so that sets combine with `&`, `|` and `~`."""

_MARGIN_BLOCKS: Final = 2
_CHUNK_SHAPE: Final = (BLOCKS_ACROSS_CHUNK, BLOCKS_ACROSS_CHUNK)


class Window:
    """A box's blocks and a margin. It may cross the date line, and nothing lies past the poles."""

    def __init__(self, grid: Grid, box: Rect) -> None:
        self._grid = grid
        left, top = box.x // BLOCK - _MARGIN_BLOCKS, box.y // BLOCK - _MARGIN_BLOCKS
        right = (box.x + box.w - 1) // BLOCK + 1 + _MARGIN_BLOCKS
        bottom = (box.y + box.h - 1) // BLOCK + 1 + _MARGIN_BLOCKS
        self._shape = bottom - top, right - left
        self._left, self._top, self._width = left * BLOCK, top * BLOCK, (right - left) * BLOCK
        self._parts = [
            (ChunkKey(x % grid.chunks_across, y), (rows, columns), (own_rows, own_columns))
            for y, rows, own_rows in _cut_at_chunks(top, bottom)
            if 0 <= y < grid.chunks_down
            for x, columns, own_columns in _cut_at_chunks(left, right)
        ]
        self._inside = self._columns(1, self._width - 1)
        """Leaves out the first and last columns, through which a shift would pass from row to row."""
        self.box = self._columns(box.x - self._left, box.x - self._left + box.w)
        """The box's columns. On a narrow planet the margin can show them a second time."""

    def read(self, words_of: Callable[[ChunkKey], Words | None]) -> Cells:
        blocks = np.zeros(self._shape, np.uint64)
        for chunk, in_chunk, in_window in self._parts:
            if (words := words_of(chunk)) is not None:
                blocks[in_window] = words.reshape(_CHUNK_SHAPE)[in_chunk]
        rows = blocks.view(np.uint8).reshape(*self._shape, BLOCK).transpose(0, 2, 1)
        return int.from_bytes(rows.tobytes(), "little") & self._inside

    def by_chunk(self, cells: Cells) -> dict[ChunkKey, Words]:
        blocks = self._blocks_of(cells)
        words: dict[ChunkKey, Words] = defaultdict(lambda: np.zeros(BLOCKS_IN_CHUNK, np.uint64))
        for chunk, in_chunk, in_window in self._parts:
            words[chunk].reshape(_CHUNK_SHAPE)[in_chunk] |= blocks[in_window]
        return words

    def by_block(self, cells: Cells) -> Words:
        """Returns a row for each block that has some of the cells: its key, and those cells."""
        blocks = self._blocks_of(cells)
        rows, columns = blocks.nonzero()
        found = np.empty((len(rows), 2), np.uint64)
        xs, ys = (columns + self._left // BLOCK) % (self._grid.width // BLOCK), rows + self._top // BLOCK
        found[:, 0], found[:, 1] = ys << KEY_SHIFT | xs, blocks[rows, columns]
        return found

    def grow(self, cells: Cells, steps: int = 1) -> Cells:
        """Returns the cells, and those within so many steps of them."""
        for _ in range(steps):
            cells |= cells << 1 | cells >> 1
            cells = (cells | cells << self._width | cells >> self._width) & self._inside
        return cells

    def fill(self, seeds: Cells, within: Cells) -> Cells:
        """Returns the cells `within` that are joined to the seeds among them."""
        cells, before = seeds & within, 0
        while cells != before:
            before, cells = cells, self.grow(cells) & within
        return cells

    def only(self, cell: Cell) -> Cells:
        """Returns the set of one cell of the box."""
        margin = _MARGIN_BLOCKS * BLOCK
        column = (cell.x - self._left - margin) % self._grid.width + margin
        return 1 << ((cell.y - self._top) * self._width + column)

    def places(self, cells: Cells) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """Returns the cells' x and y. Beside the date line, x runs on past the grid."""
        bits = np.unpackbits(self._bytes_of(cells), bitorder="little").view(np.bool_)
        rows, columns = np.divmod(bits.nonzero()[0], self._width)
        return columns + self._left, rows + self._top

    def nearest(self, cells: Cells, to: Cell | None = None, most: int = 1) -> list[Cell]:
        """Lists the cells that are nearest to one, or else to their own middle."""
        xs, ys = self.places(cells)
        to = to or Cell(int(xs.sum()) // len(xs), int(ys.sum()) // len(ys))
        distances = self._grid.distance_squared(to, xs, ys)
        order = [distances.argmin()] if most == 1 else distances.argsort(kind="stable")[:most]
        return [Cell(xs.item(index) % self._grid.width, ys.item(index)) for index in order]

    def _columns(self, start: int, stop: int) -> Cells:
        row = ((1 << stop) - (1 << start)).to_bytes(self._shape[1], "little")
        return int.from_bytes(row * (self._shape[0] * BLOCK), "little")

    def _blocks_of(self, cells: Cells) -> Words:
        rows = self._bytes_of(cells).reshape(self._shape[0], BLOCK, -1)
        return np.ascontiguousarray(rows.transpose(0, 2, 1)).view(np.uint64)[..., 0]

    def _bytes_of(self, cells: Cells) -> NDArray[np.uint8]:
        return np.frombuffer(cells.to_bytes(self._shape[0] * self._width, "little"), np.uint8)


def _cut_at_chunks(start: int, stop: int) -> Iterator[tuple[int, slice, slice]]:
    """Cuts a span of blocks. Each part is a chunk's number, the blocks' places in it, and their places in the span."""
    for chunk in range(start // BLOCKS_ACROSS_CHUNK, (stop - 1) // BLOCKS_ACROSS_CHUNK + 1):
        first = chunk * BLOCKS_ACROSS_CHUNK
        low, high = max(start, first), min(stop, first + BLOCKS_ACROSS_CHUNK)
        yield chunk, slice(low - first, high - first), slice(low - start, high - start)
