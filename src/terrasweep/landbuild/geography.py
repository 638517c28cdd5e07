"""Builds the atlas of a mask from Natural Earth's countries, regions and ice."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from terrasweep import regions
from terrasweep.grid import CHUNK
from terrasweep.kernels.atlas import Regions
from terrasweep.kernels.bits import Slots
from terrasweep.kernels.survey import trace_countries
from terrasweep.landbuild.packing import RegionPacker
from terrasweep.landbuild.pieces import describe_countries
from terrasweep.landbuild.progress import SILENT, Progress
from terrasweep.landbuild.rings import rings_of
from terrasweep.landbuild.scan import Crossings
from terrasweep.landbuild.sources import read_layer
from terrasweep.regions import COUNTRY_SHIFT, NO_COUNTRY, TERRAIN_BITS
from terrasweep.world.atlas import Atlas
from terrasweep.world.land import LandMask
from terrasweep.world.maskfile import Source

_FILES: Final = {
    "countries": "ne_10m_admin_0_countries.zip",
    "terrain": "ne_10m_geography_regions_polys.zip",
    "ice": "ne_10m_glaciated_areas.zip",
}
_TERRAIN_OF_CLASS: Final = {
    "Plateau": regions.ROUGH,
    "Foothills": regions.ROUGH,
    "Tundra": regions.ROUGH,
    "Wetlands": regions.ROUGH,
    "Desert": regions.DESERT,
    "Range/mtn": regions.MOUNTAINS,
}


class Inked(NamedTuple):
    """Polygons in degrees, each with its terrain or its country's number. Where they overlap, the last wins."""

    polygons: NDArray[Any]
    inks: Regions


class Geography(NamedTuple):
    terrain: Inked
    countries: Inked
    names: list[tuple[str, str]]
    """Each country's id and name, from number 1 on."""


def read_geography(folder: Path, progress: Progress) -> tuple[Geography, list[Source]]:
    countries = read_layer(folder / _FILES["countries"], ("ADM0_A3", "NAME"), progress=progress)
    features = read_layer(folder / _FILES["terrain"], ("FEATURECLA",), progress=progress)
    ice = read_layer(folder / _FILES["ice"], progress=progress)
    names = sorted({(id_, name) for id_, name in countries.values}, key=lambda country: name_order(country[1]))
    numbers: dict[tuple[str, ...], int] = {country: number for number, country in enumerate(names, 1)}
    classes = [_TERRAIN_OF_CLASS.get(name, regions.PLAINS) for (name,) in features.values]
    terrains = np.array(classes + [regions.ICE] * len(ice.values), np.uint16)
    # Terrains are numbered by rank, so sorting lets ice cover mountains, and so on down.
    order = np.argsort(terrains, kind="stable")[np.count_nonzero(terrains == regions.PLAINS) :]
    geography = Geography(
        Inked(np.concatenate((features.rings.to_polygons(), ice.rings.to_polygons()))[order], terrains[order]),
        Inked(countries.rings.to_polygons(), np.array([numbers[country] for country in countries.values], np.uint16)),
        names,
    )
    layers = zip(_FILES.items(), (countries, features, ice), strict=True)
    return geography, [Source(role, name, layer.sha256) for (role, name), layer in layers]


def name_order(name: str) -> str:
    return unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().casefold()


def build_atlas(land: LandMask, geography: Geography, progress: Progress = SILENT) -> Atlas:
    return atlas_of_bands(land, _paint(land, geography), geography.names, progress)


def atlas_of_bands(
    land: LandMask, bands: Iterable[Regions | None], names: Sequence[tuple[str, str]], progress: Progress
) -> Atlas:
    """Each band has the terrains and countries of a row of chunks, and may be None if that has no land."""
    packer = RegionPacker(land)
    found = describe_countries(_survey(land, bands, packer, progress), land.grid, names)
    slots, entries, old_regions, words = packer.arrays()
    # Countries too small to hold a cell drop out, and the numbers close up.
    numbers = np.zeros(len(names) + 1, np.uint16)
    numbers[list(found)] = range(1, len(found) + 1)
    new_regions = numbers[old_regions >> COUNTRY_SHIFT] << COUNTRY_SHIFT | old_regions % (1 << COUNTRY_SHIFT)
    return Atlas((slots, entries, new_regions, words), dict(enumerate(found.values(), 1)))


def _survey(land: LandMask, bands: Iterable[Regions | None], packer: RegionPacker, progress: Progress) -> Slots:
    """Fills the packer, and returns the countries' runs."""
    above = np.full(land.width, NO_COUNTRY, np.uint16)
    band_runs = np.empty((CHUNK * land.width, 4), np.int32)  # Room for the worst case, of which little is touched.
    runs: list[Slots] = []
    painted = progress.track(bands, "Mapping terrain and countries", land.grid.chunks_down)
    for chunk_y, (band, land_bits) in enumerate(zip(painted, land.plane.bands(), strict=True)):
        if band is None:
            above[:] = NO_COUNTRY
            continue
        count = trace_countries(band, np.ascontiguousarray(land_bits), above, band_runs)
        runs.append(band_runs[:count] + np.array([chunk_y * CHUNK, 0, 0, 0], np.int32))
        packer.add_band(chunk_y, band)
    return np.concatenate(runs)


def _paint(land: LandMask, geography: Geography) -> Iterator[Regions]:
    terrain = Crossings(rings_of(geography.terrain.polygons), land.grid)
    countries = Crossings(rings_of(geography.countries.polygons), land.grid)
    country_inks = np.left_shift(geography.countries.inks, COUNTRY_SHIFT)
    band = np.empty((CHUNK, land.width), np.uint16)
    for top in range(0, land.height, CHUNK):
        band[:] = regions.PLAINS
        terrain.paint(band, top, geography.terrain.inks, kept_bits=0)
        countries.paint(band, top, country_inks, kept_bits=TERRAIN_BITS)
        yield band
