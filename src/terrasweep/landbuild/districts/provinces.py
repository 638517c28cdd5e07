"""Gives each land cell its province."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Final, NamedTuple, Protocol

import numpy as np

from terrasweep.grid import CHUNK, ChunkKey
from terrasweep.kernels.atlas import Regions
from terrasweep.kernels.bits import EMPTY_SLOT
from terrasweep.landbuild.geography import Inked
from terrasweep.landbuild.progress import Progress
from terrasweep.landbuild.rings import rings_of
from terrasweep.landbuild.scan import Crossings
from terrasweep.landbuild.sources import read_layer
from terrasweep.regions import COUNTRY_SHIFT
from terrasweep.world.land import LandMask

_FILE: Final = "ne_10m_admin_1_states_provinces_lakes.zip"


class Province(NamedTuple):
    country: int
    """The atlas's number."""
    name: str | None = None
    region: str | None = None
    """The larger part of its country that it belongs to, such as Greater London."""


class ProvinceMap(Protocol):
    all: list[Province]
    """By number. Number 0 is water."""

    def bands(self) -> Iterator[Regions | None]:
        """Yields each cell's province, a row of chunks at a time. A row with no land may be None."""


class Provinces:
    """Provinces by number. Number 0 is water, and each country has a nameless one for its land that is in no other."""

    def __init__(self, land: LandMask, named: list[Province], outlines: Inked) -> None:
        """The inks of `outlines` count the `named` from 1."""
        self.all = [Province(0), *named, *(Province(country) for country in range(len(land.atlas.countries) + 1))]
        self._countries = np.array([province.country for province in self.all], np.uint16)
        self._land, self._outlines, self._first_nameless = land, outlines, len(named) + 1

    def bands(self) -> Iterator[Regions]:
        """Yields each cell's province, a row of chunks at a time. Where the two differ, the atlas's country counts."""
        land = self._land
        crossings = Crossings(rings_of(self._outlines.polygons), land.grid)
        for chunk_y, land_bits in enumerate(land.plane.bands()):
            band = np.zeros((CHUNK, land.width), np.uint16)
            crossings.paint(band, chunk_y * CHUNK, self._outlines.inks, kept_bits=0)
            for chunk_x in np.flatnonzero(land.plane.slots[chunk_y] != EMPTY_SLOT).tolist():
                chunk = band[:, chunk_x * CHUNK :][:, :CHUNK]
                countries = land.atlas.regions_in(ChunkKey(chunk_x, chunk_y)) >> COUNTRY_SHIFT
                is_stray = (self._countries.take(chunk) != countries) | (chunk == 0)
                np.copyto(chunk, countries + self._first_nameless, where=is_stray)
            band *= np.unpackbits(land_bits, axis=1, bitorder="little")
            yield band


def read_provinces(folder: Path, land: LandMask, progress: Progress) -> Provinces:
    layer = read_layer(folder / _FILE, ("adm1_code", "adm0_a3", "name", "name_en", "region"), progress=progress)
    countries = {country.id: number for number, country in land.atlas.countries.items()}
    numbers = {row: number for number, row in enumerate(dict.fromkeys(layer.values), 1)}
    # An English name that two provinces share is wrong for one: the District of Columbia's is "Washington".
    uses = Counter((country, english) for _, country, _, english, _ in numbers)
    counts = Counter(country for _, country, name, _, _ in numbers if name)
    named = []
    for _, country, name, english, region in numbers:
        best = english if uses[country, english] == 1 else None
        # A country's only province is just the country again.
        best = (best or name or None) if counts[country] > 1 else None
        named.append(Province(countries.get(country, 0), best, region or None))
    inks = np.array([numbers[row] for row in layer.values], np.uint16)
    return Provinces(land, named, Inked(layer.rings.to_polygons(), inks))
