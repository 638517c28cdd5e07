"""An atlas as it is stored: `atlas.bin.gz`. `docs/formats.md` has the layout."""

from collections.abc import Iterable
from typing import Self

import msgspec
import numpy as np

from terrasweep.grid import BLOCKS_IN_CHUNK
from terrasweep.regions import TERRAIN_BITS, TERRAINS
from terrasweep.world.atlas import Atlas, Country
from terrasweep.world.maskfile import MaskInfo, Source
from terrasweep.world.regionmap import stays_in_bounds
from terrasweep.world.tablefile import Count, TableFile, read_array


class _Contents(msgspec.Struct, frozen=True, omit_defaults=True):
    land_sha256: str
    entry_rows: Count
    parts: Count
    countries: list[Country]
    sources: object = ()
    has_regions: bool = False


class AtlasFile(TableFile):
    NAME, KIND, MAGIC, FORMAT = "atlas.bin.gz", "an atlas", b"TSA", 1

    @classmethod
    def encode(cls, atlas: Atlas, land_sha256: str, sources: Iterable[Source]) -> Self:
        _, entries, regions, _ = atlas.arrays
        countries = list(atlas.countries.values())
        contents = _Contents(land_sha256, len(entries), len(regions), countries, list(sources), atlas.has_regions)
        return cls._pack(contents, atlas.arrays)

    def decode(self, land: MaskInfo) -> Atlas | None:
        """Unpacks and checks the atlas. Returns None if it is for other land, left by an earlier build."""
        with self._open(_Contents) as (contents, stream):
            if contents.land_sha256 != land.sha256:
                return None
            grid = land.grid
            arrays = (
                read_array(stream, (grid.chunks_down, grid.chunks_across, 2), np.int32),
                read_array(stream, (contents.entry_rows, BLOCKS_IN_CHUNK), np.uint16),
                regions := read_array(stream, contents.parts, np.uint16),
                read_array(stream, contents.parts, np.uint64),
            )
            atlas = Atlas(arrays, dict(enumerate(contents.countries, 1)), self._sha256(), contents.has_regions)
            fits = stays_in_bounds(arrays, len(atlas.every_region)) and (regions & TERRAIN_BITS).max() < TERRAINS
            if stream.read(1) or not fits:
                raise self._misfit()
            return atlas
