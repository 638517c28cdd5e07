"""Where on a planet the land is."""

import numpy as np
from numpy.typing import NDArray

from terrasweep.grid import BLOCK, BLOCKS_ACROSS_CHUNK, Rect
from terrasweep.world.plane import Plane


def box_around(plane: Plane, *, wraps: bool = True) -> Rect:
    """Returns the least rectangle with every set bit, or with none the whole grid. It may wrap, if that is allowed."""
    has_column, has_row = _occupied(plane)
    columns, rows, width = has_column.nonzero()[0], has_row.nonzero()[0], len(has_column)
    if not len(rows):
        return Rect(0, 0, width, len(has_row))
    # The box starts after the widest gap. The first is the one over the date line, and wins a tie.
    gaps = np.diff(columns, prepend=columns[-1] - width) - 1
    widest = int(gaps.argmax()) if wraps else 0
    return Rect(columns.item(widest), rows.item(0), width - gaps.item(widest), rows.item(-1) + 1 - rows.item(0))


def _occupied(plane: Plane) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
    """Returns, for each column and each row, whether it has a bit set."""
    unite = np.bitwise_or.reduce
    blocks = plane.words.reshape(-1, BLOCKS_ACROSS_CHUNK, BLOCKS_ACROSS_CHUNK)
    # Each byte of a word is a row of its block. These have a bit for each column or row of a chunk.
    columns = unite(unite(blocks, axis=1).view(np.uint8).reshape(len(blocks), -1, BLOCK), axis=2)
    rows = np.packbits(unite(blocks, axis=2).view(np.uint8), axis=1, bitorder="little")
    return (
        np.unpackbits(unite(columns[plane.slots], axis=0), bitorder="little"),
        np.unpackbits(unite(rows[plane.slots], axis=1), bitorder="little"),
    )
