"""The built Earth as it lies under another map: its terrain, its countries and their provinces."""

import math
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Final, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from terrasweep.errors import MaskError
from terrasweep.grid import CHUNK, Cell, ChunkKey
from terrasweep.kernels.atlas import Regions
from terrasweep.kernels.bits import EMPTY_SLOT
from terrasweep.kernels.scanline import Integers, Points
from terrasweep.landbuild.custom.division import Share
from terrasweep.landbuild.custom.rasters import INSIDE, REACH, enlarge, gather, spread
from terrasweep.landbuild.lookups import land_in
from terrasweep.landbuild.progress import Progress
from terrasweep.regions import TERRAIN_BITS
from terrasweep.world.districtfile import DistrictFile
from terrasweep.world.districts import DistrictMap
from terrasweep.world.land import LandMask
from terrasweep.world.maskfile import MaskFile, earth_folder
from terrasweep.world.packs import Pack, PackName, file_name_of

_BORDER_DOUBT: Final = 2
"""Within so many of Earth's cells, land may be on either side of a border."""
_LEAST_COVERED: Final = 1 / 3
"""With less of its land under the map, and only along its border, a province is a neighbour and no part of it."""
_CACHED_CHUNKS: Final = 256


class _Axis(NamedTuple):
    """How the columns, or the rows, of one of the map's chunks lie on Earth's."""

    samples: Integers
    """Those of Earth to read, with a margin of `REACH`: all of them under a finer map, and else one for each cell."""
    places: NDArray[np.float64]
    """Where each cell's centre lies among the samples."""

    @property
    def nearest(self) -> Integers:
        """Each cell's sample, not counting the margin."""
        return np.rint(self.places).astype(np.int64) - REACH


def _axis(first_centre: float, step: float) -> _Axis:
    if step >= 1:
        samples = np.floor(first_centre + step * np.arange(-REACH, CHUNK + REACH)).astype(np.int64)
        return _Axis(samples, np.arange(CHUNK, dtype=np.float64) + REACH)
    places = first_centre - 0.5 + step * np.arange(CHUNK)
    samples = np.arange(math.floor(places[0]) - REACH, math.floor(places[-1]) + 2 + REACH)
    return _Axis(samples, places - samples[0])


@cache
def _earths_districts() -> tuple[DistrictMap, str]:
    """Returns them with the hash of Earth's mask."""
    info, file = MaskFile.read(earth_folder()).info, DistrictFile.read(earth_folder())
    if (districts := file.decode(info, LandMask.earth()) if file else None) is None:
        raise _missing(DistrictFile.NAME)
    return districts, info.sha256


class Underlay:
    def __init__(self, land: LandMask, progress: Progress) -> None:
        districts, self._sha256 = _earths_districts()
        self._land, self._districts, self.earth = land, districts, districts.land
        self.steps: Points = np.divide(land.grid.cell_degrees, self.earth.grid.cell_degrees)
        """The width and the height of one of the map's cells, in Earth's."""

        # The built Earth knows its provinces only through its districts.
        pairs, numbers = np.unique([districts.countries, districts.provinces], axis=1, return_inverse=True)
        self.shares = [
            Share(country.id, country.name, districts.province_names[province])
            for number, province in pairs.T.tolist()
            if (country := self.earth.atlas.countries.get(number))
        ]
        self._share_of_district = np.maximum(numbers - (pairs.shape[1] - len(self.shares) - 1), 0).astype(np.uint16)
        self._shares_at = self._reader(lambda chunk: self._share_of_district.take(districts.numbers_in(chunk)))
        self._terrains_at = self._reader(
            lambda chunk: ((self.earth.atlas.regions_in(chunk) & TERRAIN_BITS) + 1) * land_in(self.earth, chunk)
        )
        self._is_under = self._find_shares(progress)
        self.country_ids = {share.id for share, is_so in zip(self.shares, self._is_under[1:], strict=True) if is_so}
        """Of the countries that lie under the map."""

    def pack(self, name: PackName) -> Pack:
        if (pack := Pack.open(earth_folder(), name, self._sha256)) is None:
            raise _missing(file_name_of(name))
        return pack

    def shares_in(self, chunk: ChunkKey) -> Regions:
        """Gives the cells of one of the map's chunks their places in `shares`, from 1, or 0 in Earth's open sea."""
        columns, rows = self._axes(chunk)
        numbers = self._sample(columns, rows, self._shares_at)
        return self._lay(numbers * self._is_under.take(numbers), chunk, columns, rows)

    def terrains_in(self, chunk: ChunkKey) -> Regions:
        columns, rows = self._axes(chunk)
        return np.maximum(self._lay(self._sample(columns, rows, self._terrains_at), chunk, columns, rows), 1) - 1

    def has_province_of(self, cell: Cell) -> bool:
        """Whether the province of one of Earth's cells lies under the map."""
        return bool(self._is_under[self._share_of_district[self._districts.number_at(cell)]])

    def on_map(self, points: Points) -> Points:
        """Turns rows of x and y in Earth's cells into the map's, on the side of the date line that is nearest it."""
        box = self._land.grid.placement
        longitudes, latitudes = self.earth.grid.to_degrees(*points.T)
        longitudes += 360 * np.rint(((box.west + box.east) / 2 - longitudes) / 360)
        return np.column_stack(self._land.grid.to_cells(longitudes, latitudes))

    def on_earth(self, x: float, y: float) -> tuple[float, float]:
        return self.earth.grid.to_cells(*self._land.grid.to_degrees(x, y))

    def _reader(self, read: Callable[[ChunkKey], Regions]) -> Callable[[ChunkKey], Regions | None]:
        slots = self.earth.plane.slots
        return lru_cache(_CACHED_CHUNKS)(lambda key: None if slots[key.y, key.x] == EMPTY_SLOT else read(key))

    def _axes(self, chunk: ChunkKey) -> tuple[_Axis, _Axis]:
        x, y = self.on_earth(chunk.x * CHUNK + 0.5, chunk.y * CHUNK + 0.5)
        return _axis(x, self.steps[0]), _axis(y, self.steps[1])

    def _sample(self, columns: _Axis, rows: _Axis, read: Callable[[ChunkKey], Regions | None]) -> Regions:
        numbers = np.zeros((len(rows.samples), len(columns.samples)), np.uint16)
        gather(columns.samples % self.earth.width, rows.samples.clip(0, self.earth.height - 1), read, numbers)
        return numbers

    def _lay(self, numbers: Regions, chunk: ChunkKey, columns: _Axis, rows: _Axis) -> Regions:
        # Under a finer map every sample counts, as each cell lies between four.
        is_wanted = land_in(self._land, chunk) if self.steps.min() >= 1 else np.ones(numbers[INSIDE].shape, np.bool_)
        return enlarge(spread(numbers, is_wanted), columns.places, rows.places)

    def _find_shares(self, progress: Progress) -> NDArray[np.bool_]:
        """Says of each share whether it lies under the map. Else France would get slivers of all its neighbours."""
        cells, is_deep = np.zeros(len(self.shares) + 1), np.zeros(len(self.shares) + 1, np.bool_)
        chunks = self._land.plane.chunks()
        for chunk in progress.track(chunks, "Finding the land on Earth", len(chunks)):
            (columns, rows), is_land = self._axes(chunk), land_in(self._land, chunk)
            numbers = self._sample(columns, rows, self._shares_at)
            under, is_clear = (
                each[INSIDE][rows.nearest][:, columns.nearest][is_land] for each in (numbers, _is_clear(numbers))
            )
            if not under.any():  # An islet that Earth lacks goes with the nearest coast.
                under, is_clear = self._lay(numbers, chunk, columns, rows)[is_land], np.zeros_like(is_clear)
            cells += np.bincount(under, minlength=len(cells))
            is_deep[under[is_clear]] = True
        cells[0] = 0
        sizes = np.bincount(self._share_of_district, self._districts.land_cells)
        is_under = is_deep | (cells * self.steps.prod() >= _LEAST_COVERED * sizes) | (cells == cells.max())
        return np.asarray(is_under & (cells > 0))


def _is_clear(numbers: Regions) -> NDArray[np.bool_]:
    """Says of each cell whether it is far from all other numbers but 0."""
    highest = np.pad(numbers, _BORDER_DOUBT)
    lowest = highest - 1  # In which 0 has become the highest of all.
    for axis in (0, 1):
        highest, lowest = (
            np.moveaxis(sliding_window_view(each, 2 * _BORDER_DOUBT + 1, axis), -1, 0) for each in (highest, lowest)
        )
        highest, lowest = np.maximum.reduce(highest.copy()), np.minimum.reduce(lowest.copy())
    return np.asarray(highest == lowest + 1)


def _missing(name: str) -> MaskError:
    return MaskError(f"The Earth in {earth_folder()} has no {name} of its own: restore that, or give --no-earth.")
