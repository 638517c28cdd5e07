"""Lays 8×8 blocks out as rectangles of cells."""

from collections.abc import Callable

import numpy as np

from terrasweep.grid import BLOCK, BLOCKS_ACROSS_CHUNK, CHUNK, KEY_SHIFT, Grid, Rect
from terrasweep.kernels.bits import Bytes, Keys, Words


def cut_window(grid: Grid, rect: Rect, read_blocks: Callable[[Keys], Bytes], past_poles: int) -> Bytes:
    """Returns a byte for each cell of `rect`, in shape (h, w). `read_blocks` gives them as (blocks, 8, 8)."""
    x, top, bottom = rect.x % grid.width, max(rect.y, 0), min(rect.y + rect.h, grid.height)
    columns = np.arange(x // BLOCK, (x + rect.w - 1) // BLOCK + 1, dtype=np.uint32) % (grid.width // BLOCK)
    rows = np.arange(top // BLOCK, (bottom - 1) // BLOCK + 1, dtype=np.uint32)
    blocks = read_blocks(np.bitwise_or.outer(rows << KEY_SHIFT, columns).ravel())
    cells = _side_by_side(blocks, len(columns))[top % BLOCK :, x % BLOCK :][: bottom - top, : rect.w]
    if len(cells) < rect.h:
        cells = np.pad(cells, ((top - rect.y, rect.y + rect.h - bottom), (0, 0)), constant_values=past_poles)
    return np.ascontiguousarray(cells)


def unpack_words(words: Words) -> Bytes:
    """Returns a byte for each bit, in shape (blocks, 8, 8)."""
    return np.unpackbits(words.view(np.uint8), bitorder="little").reshape(-1, BLOCK, BLOCK)


def unpack_chunk(words: Words) -> Bytes:
    return _side_by_side(unpack_words(words), BLOCKS_ACROSS_CHUNK).reshape(CHUNK, CHUNK)


def _side_by_side(blocks: Bytes, across: int) -> Bytes:
    # A block's row of eight bytes moves as one word.
    words = blocks.view(np.uint64).reshape(-1, across, BLOCK)
    return np.ascontiguousarray(words.transpose(0, 2, 1)).view(np.uint8).reshape(-1, across * BLOCK)
