"""Looks up which cells of a mask are land, many at a time."""

import numpy as np
from numpy.typing import NDArray

from terrasweep.grid import BLOCK, KEY_SHIFT, ChunkKey
from terrasweep.kernels.scanline import Points
from terrasweep.world.land import LandMask
from terrasweep.world.windows import unpack_chunk


def land_in(land: LandMask, chunk: ChunkKey) -> NDArray[np.bool_]:
    return unpack_chunk(land.plane.chunk(chunk)).view(np.bool_)


def is_land(land: LandMask, points: Points) -> NDArray[np.bool_]:
    """`points` are rows of x and y. Columns wrap, and a point past a pole counts as on it."""
    x, y = np.floor(points).astype(np.int64).T
    x, y = x % land.width, y.clip(0, land.height - 1)
    words = land.plane.blocks((y // BLOCK << KEY_SHIFT | x // BLOCK).astype(np.uint32))
    return np.asarray(words >> (y % BLOCK * BLOCK + x % BLOCK).astype(np.uint64) & np.uint64(1), bool)
