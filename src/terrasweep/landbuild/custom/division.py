"""A map's land, shared out among its goals and their provinces."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from terrasweep.grid import CHUNK, ChunkKey
from terrasweep.kernels.atlas import Regions
from terrasweep.landbuild.districts.provinces import Province
from terrasweep.landbuild.lookups import land_in
from terrasweep.landbuild.packing import RegionPacker
from terrasweep.landbuild.progress import Progress
from terrasweep.world.land import LandMask
from terrasweep.world.regionmap import RegionMap
from terrasweep.world.spelling import words_of


class Share(NamedTuple):
    """A goal, or one of its provinces."""

    id: str
    name: str
    province: str | None = None


def bands_of(land: LandMask, paint: Callable[[ChunkKey], Regions]) -> Iterator[Regions | None]:
    """Yields each row of chunks with the numbers of its land and 0 on water, or None if it has no land."""
    rows = {y: list(chunks) for y, chunks in groupby(land.plane.chunks(), lambda chunk: chunk.y)}
    for y in range(land.grid.chunks_down):
        band = np.zeros((CHUNK, land.width), np.uint16)
        for chunk in rows.get(y, ()):
            band[:, chunk.x * CHUNK :][:, :CHUNK] = paint(chunk) * land_in(land, chunk)
        yield band if y in rows else None


def _name_order(name: str) -> list[bytes | int]:
    """Orders names in any script, whatever their case and accents, and puts Ward 2 before Ward 10."""
    parts = re.split(rb"([0-9]+)", b" ".join(words_of(name)))
    return [int(part) if part.isdigit() else part for part in parts]


class Division:
    """Numbers each land cell with its share, from 1. The number after the last share's is land that lies in none."""

    def __init__(
        self, land: LandMask, shares: Sequence[Share], paint: Callable[[ChunkKey], Regions], progress: Progress
    ) -> None:
        """`paint` gives a chunk's cells their shares, or 0."""
        self._land, packer, rest = land, RegionPacker(land), len(shares) + 1
        bands = bands_of(land, lambda chunk: np.where((numbers := paint(chunk)) > 0, numbers, rest))
        for chunk_y, band in enumerate(progress.track(bands, "Sharing out the land", land.grid.chunks_down)):
            if band is not None:
                packer.add_band(chunk_y, band)
        self._map = RegionMap(packer.arrays())
        cells = np.zeros(rest + 1, np.int64)
        for chunk in land.plane.chunks():
            self._map.count(chunk, land.plane.chunk(chunk), cells)
        self.cells_in_none = cells.item(rest)
        found = {(share.id, share.name) for share, count in zip(shares, cells[1:rest], strict=True) if count}
        self.goals = sorted(found, key=lambda goal: (_name_order(goal[1]), goal[1], goal[0]))
        """The id and name of each goal that has a cell, in the order in which the atlas numbers them."""
        numbers = {id_: number for number, (id_, _) in enumerate(self.goals, 1)}
        self.all = [Province(0), *(Province(numbers.get(share.id, 0), share.province) for share in shares), Province(0)]
        self._goal_numbers = np.array([province.country for province in self.all], np.uint16)

    def goals_in(self, chunk: ChunkKey) -> Regions:
        return self._goal_numbers.take(self._map.regions_in(chunk))

    def bands(self) -> Iterator[Regions | None]:
        return bands_of(self._land, self._map.regions_in)
