"""Between land masks and arrays of booleans, in shape (height, width)."""

import gzip
import hashlib
import json

import numpy as np

from terrasweep import LandMask
from terrasweep.grid import CHUNK, Grid


def packed(cells):
    return np.packbits(cells, axis=1, bitorder="little")


def mask_of(cells):
    grid = Grid(cells.shape[1])
    return LandMask.from_bands(grid, packed(cells).reshape(grid.chunks_down, CHUNK, -1))


def cells_of(mask):
    return np.unpackbits(np.concatenate(list(mask.plane.bands())), axis=1, bitorder="little").astype(bool)


def write_mask(folder, cells, **overrides):
    """Writes the two files of a mask without the product's help. `overrides` replace fields of `land.json`."""
    bits = packed(cells).tobytes()
    info = {
        "format": 1,
        "width": cells.shape[1],
        "height": cells.shape[0],
        "land_cells": int(cells.sum()),
        "sha256": hashlib.sha256(bits).hexdigest(),
        "sources": [],
    }
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "land.bin.gz").write_bytes(gzip.compress(bits, 1))
    (folder / "land.json").write_text(json.dumps(info | overrides))
    return folder


def words_of(chunk):
    """256×256 booleans as the words of a chunk."""
    return np.packbits(chunk.reshape(32, 8, 32, 8).transpose(0, 2, 1, 3), bitorder="little").view(np.uint64)
