"""Web Mercator tiles. A pixel shows the cell under its centre, so the whole planet costs no more than a village."""

from typing import Final

import numpy as np
from numpy.typing import NDArray

from terrasweep.kernels.bits import Bytes
from terrasweep.kernels.paint import SEA, SHADES, paint_samples
from terrasweep.tiles import mercator, palette
from terrasweep.tiles.glyphs import DOTS, GLYPHS
from terrasweep.tiles.mercator import SIDE, Axis, XyzTile
from terrasweep.tiles.png import indexed_png
from terrasweep.world.board import Board

# What is added as cells grow, by their width in pixels.
_CODES_FROM: Final = 1
"""The least width at which numbers show. They need mines, and farther out a tile spans too many to lay."""
_EDGES_FROM: Final = 5
_GLYPHS_FROM: Final = 10

_EDGE_OF: Final = np.frombuffer(palette.XYZ_EDGES, np.uint8)
_DOTS_BY_CODE: Final = (GLYPHS * np.frombuffer(palette.XYZ_INKS, np.uint8)[:, None, None]).ravel()


def xyz_png(board: Board, cleared: NDArray[np.bool_], tile: XyzTile) -> bytes:
    """Paints and encodes a Web Mercator tile. `cleared` has an item for each country number."""
    land = board.land
    across, down = mercator.across(land.grid, tile), mercator.down(land.grid, tile)
    planes = (land.plane.arrays, board.opened.arrays, board.marked.arrays, board.craters.arrays)
    pixels = np.zeros((SIDE, SIDE), np.uint8)
    paint_samples(
        planes, (land.atlas.arrays, cleared), (across.cells, down.cells), np.zeros(SIDE + 1, np.int64), pixels
    )
    size = mercator.cell_pixels(land.grid, tile.z)
    if size >= _CODES_FROM and pixels.any():
        codes = _codes_under(board, across, down)
        pixels = (pixels // SHADES * SHADES + 1 + codes) * (pixels != SEA)
        if size >= _EDGES_FROM:
            _draw_edges(pixels, across, down)
        if size >= _GLYPHS_FROM:
            _draw_glyphs(pixels, codes, across, down, dot_pixels=int(size // _GLYPHS_FROM))
    return indexed_png(pixels, palette.XYZ)


def _codes_under(board: Board, across: Axis, down: Axis) -> Bytes:
    columns, rows = across.cells[1:], down.cells[1:]
    left, top = columns.item(0), rows.item(0)
    offsets = (columns - left) % board.land.width
    window = board.view(left, top, offsets.item(-1) + 1, rows.item(-1) + 1 - top)
    return window.take(offsets, axis=1).take(rows - top, axis=0)


def _draw_edges(pixels: Bytes, across: Axis, down: Axis) -> None:
    """Draws the grid's lines, on each cell's first column and row of pixels."""
    columns, rows = np.diff(across.cells).nonzero()[0], np.diff(down.cells).nonzero()[0]
    pixels[:, columns] = _EDGE_OF[pixels[:, columns]]
    pixels[rows] = _EDGE_OF[pixels[rows]]


def _draw_glyphs(pixels: Bytes, codes: Bytes, across: Axis, down: Axis, dot_pixels: int) -> None:
    """Draws numbers and marks on their cells. Dots are whole pixels, and stay square however tall a cell is."""
    columns, rows = (
        ((axis.from_middle[1:] + DOTS * dot_pixels // 2) // dot_pixels).clip(0, DOTS - 1) for axis in (across, down)
    )
    inks = _DOTS_BY_CODE.take(codes.astype(np.intp) * DOTS**2 + np.add.outer(rows * DOTS, columns))
    np.copyto(pixels, inks, where=inks != 0)
