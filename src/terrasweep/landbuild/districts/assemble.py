"""Makes a district map out of runs: stretches of one row, each given as (row, start, end, district)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from terrasweep.grid import CHUNK, Cell, Grid
from terrasweep.kernels.bits import Slots
from terrasweep.kernels.scanline import Integers
from terrasweep.landbuild.packing import RegionPacker
from terrasweep.regions import COUNTRY_SHIFT
from terrasweep.world.districts import DistrictMap
from terrasweep.world.land import LandMask
from terrasweep.world.regionmap import RegionMap


class Label(NamedTuple):
    """What a district's cells do not tell of it."""

    name: str
    heart: Cell
    province: int = 0
    population: int = 0


class Layout(NamedTuple):
    """What `assemble` takes."""

    runs: Slots
    labels: Sequence[Label]
    province_names: Sequence[str]


def assemble(land: LandMask, runs: Slots, labels: Sequence[Label], province_names: Sequence[str]) -> DistrictMap:
    """The runs cover the land, row by row from west to east. Labels and provinces are numbered from 1."""
    rows, starts, ends, numbers = runs.T
    names = [label.name.encode() for label in labels]
    chunks = _chunks(runs, land.grid)
    return DistrictMap(
        land,
        _packed(land, runs),
        land_cells=np.bincount(numbers, ends - starts).astype(np.int64),
        populations=np.array([0, *(label.population for label in labels)], np.int64),
        countries=np.array([0, *(land.atlas.region_at(label.heart) >> COUNTRY_SHIFT for label in labels)], np.uint16),
        provinces=np.array([0, *(label.province for label in labels)], np.uint16),
        hearts=np.array([(0, 0), *(label.heart for label in labels)], np.int32),
        boxes=boxes_of(rows, starts, ends, numbers, land.grid),
        name_ends=np.cumsum([0, *map(len, names)], dtype=np.int32),
        names=np.frombuffer(b"".join(names), np.uint8),
        chunk_ends=np.bincount(chunks[:, 0]).cumsum(dtype=np.int32),
        chunks=chunks[:, 1:].astype(np.uint16),
        province_names=[None, *province_names],
    )


def _packed(land: LandMask, runs: Slots) -> RegionMap:
    packer = RegionPacker(land)
    for chunk_y in range(land.grid.chunks_down):
        first, last = np.searchsorted(runs[:, 0], (chunk_y * CHUNK, (chunk_y + 1) * CHUNK))
        if first == last:
            continue
        rows, starts, _, numbers = runs[first:last].T
        # Each run goes on over the water after it, where numbers mean nothing.
        lengths = np.diff(rows % CHUNK * land.width + starts, prepend=0, append=CHUNK * land.width)
        packer.add_band(chunk_y, np.append(0, numbers).astype(np.uint16).repeat(lengths).reshape(CHUNK, -1))
    return RegionMap(packer.arrays())


def boxes_of(rows: Slots, starts: Slots, ends: Slots, numbers: Slots, grid: Grid) -> Slots:
    """Returns x, y, width and height by number. A box runs over the date line where that makes it narrower."""

    def extent(lows: Slots, highs: Slots) -> Slots:
        low, high = np.full(numbers.max() + 1, 2 * grid.width, np.int32), np.zeros(numbers.max() + 1, np.int32)
        np.minimum.at(low, numbers, lows)
        np.maximum.at(high, numbers, highs)
        return np.where(high > 0, [low, high - low], 0)

    turn = np.where((starts < grid.width // 2) & (not grid.is_fitted), grid.width, 0).astype(np.int32)
    plain, turned = extent(starts, ends), extent(starts + turn, ends + turn)
    (x, w), (y, h) = np.where(turned[1] < plain[1], turned, plain), extent(rows, rows + 1)
    return np.column_stack((x, y, w, h))


def _chunks(runs: Slots, grid: Grid) -> Integers:
    """Returns each district's chunks, as sorted rows of district, x and y."""
    rows, starts, ends, numbers = runs.T
    firsts, lasts = starts // CHUNK, (ends - 1) // CHUNK
    shape = (numbers.max() + 1, grid.chunks_across, grid.chunks_down)
    keys = []
    for step in range((lasts - firsts).max() + 1):
        reach = firsts + step <= lasts
        keys.append(np.ravel_multi_index((numbers[reach], firsts[reach] + step, rows[reach] // CHUNK), shape))
    return np.column_stack(np.unravel_index(np.unique(np.concatenate(keys)), shape))
