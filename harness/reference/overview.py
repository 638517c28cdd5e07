"""Overview pixels from what a player sees."""

import numpy as np

from harness.reference.rules import EXPLODED, FLAGGED, HIDDEN, WATER
from terrasweep.kernels.paint import CRATER, DUG_SHADES, FIRST_DUG, FIRST_LAND, FLAG, LAND_SHADES, SEA


def land_in(codes, left=0, top=0):
    """Three rows: the x, y and code of every land cell in a window."""
    ys, xs = np.nonzero(codes != WATER)
    return np.array([xs + left, ys + top, codes[ys, xs]])


def naive_overview(land_cells, level, tile_x, tile_y):
    xs, ys, codes = land_cells
    xs, ys = xs // 2**level, ys // 2**level
    inside = (xs // 256 == tile_x) & (ys // 256 == tile_y)
    pixels = ys % 256 * 256 + xs % 256
    land, dug, flags, craters = (
        np.bincount(pixels[inside & kind], minlength=256 * 256).reshape(256, 256)
        for kind in (True, (codes != HIDDEN) & (codes != FLAGGED), codes == FLAGGED, codes == EXPLODED)
    )
    dug_shade = FIRST_DUG - 1 + np.ceil(DUG_SHADES * dug / np.maximum(land, 1))
    land_shade = FIRST_LAND - 1 + np.ceil(LAND_SHADES * land / 4**level)
    return np.select([craters > 0, flags > 0, dug > 0, land > 0], [CRATER, FLAG, dug_shade, land_shade], SEA)
