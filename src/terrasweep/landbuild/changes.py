"""Compares a new mask with the one that it replaces."""

from pathlib import Path
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from terrasweep.errors import MaskError
from terrasweep.grid import BLOCK, BLOCKS_ACROSS_CHUNK, CHUNK
from terrasweep.kernels.bits import FULL_SLOT
from terrasweep.world.land import LandMask
from terrasweep.world.maskfile import MaskFile

_REACH: Final = 10
"""Cells count as near a place within this many degrees of it, each way."""


class Change(NamedTuple):
    cells: int
    latitude: float = 0
    longitude: float = 0
    """With `latitude`, the place that has the most changed cells near it."""
    cells_near: int = 0


def compare(new: LandMask, new_file: MaskFile, folder: Path) -> tuple[Change, Change] | None:
    """Returns the land that was gained and lost, or None unless `folder` holds a sound mask on the same grid."""
    try:
        old_file = MaskFile.read(folder)
        if old_file.info.grid != new.grid:
            return None
        if old_file.gzipped == new_file.gzipped:
            return Change(0), Change(0)
        old = old_file.decode()
    except MaskError:
        return None
    gained, lost = np.zeros((2, 180, 360), np.int64)
    for chunk_y, (old_slots, new_slots) in enumerate(zip(old.slots, new.plane.slots, strict=True)):
        columns = np.flatnonzero((old_slots != new_slots) | (new_slots > FULL_SLOT))
        before, after = old.words[old_slots[columns]], new.plane.words[new_slots[columns]]
        for by_degree, words in ((gained, after & ~before), (lost, before & ~after)):
            chunks, blocks = np.nonzero(words)
            y = chunk_y * CHUNK + blocks // BLOCKS_ACROSS_CHUNK * BLOCK + BLOCK // 2
            x = columns[chunks] * CHUNK + blocks % BLOCKS_ACROSS_CHUNK * BLOCK + BLOCK // 2
            longitudes, latitudes = new.grid.to_degrees(x, y)
            degree = (90 - latitudes).astype(np.intp), (longitudes + 180).astype(np.intp)
            np.add.at(by_degree, degree, np.bitwise_count(words[chunks, blocks]))
    return _locate(gained), _locate(lost)


def _locate(by_degree: NDArray[np.int64]) -> Change:
    if not by_degree.any():
        return Change(0)
    offsets = np.arange(-_REACH, _REACH + 1)
    padded = np.pad(by_degree, ((_REACH, _REACH), (0, 0)))
    across = np.sum([np.roll(padded, offset, axis=1) for offset in offsets], axis=0)
    near = np.sum([across[_REACH + offset :][:180] for offset in offsets], axis=0)
    row, column = divmod(int(near.argmax()), 360)
    window = padded[row : row + len(offsets)].take(column + offsets, axis=1, mode="wrap")
    y = row + 0.5 + np.average(offsets, weights=window.sum(axis=1))
    x = column + 0.5 + np.average(offsets, weights=window.sum(axis=0))
    return Change(int(by_degree.sum()), float(90 - y), float(x % 360 - 180), int(window.sum()))
