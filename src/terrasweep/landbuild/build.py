"""The whole build: read, size, rasterize, write."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path

from terrasweep.errors import SourceError
from terrasweep.grid import Grid
from terrasweep.landbuild.geography import build_atlas, read_geography
from terrasweep.landbuild.outputs import write_outputs
from terrasweep.landbuild.rings import Rings, rings_of
from terrasweep.landbuild.scan import scan
from terrasweep.landbuild.sizing import grid_for_target
from terrasweep.landbuild.sources import read_layer
from terrasweep.world.atlasfile import AtlasFile
from terrasweep.world.land import LandMask
from terrasweep.world.maskfile import MaskFile, Source


def build_land(
    land_files: Sequence[Path],
    lake_files: Sequence[Path],
    folder: Path,
    *,
    grid: Grid | None,
    target_cells: int,
    geography_folder: Path | None = None,
) -> LandMask:
    """Builds on `grid`, or without one on the grid that gives about `target_cells` land cells."""
    land, land_sources = _read("land", land_files)
    lakes, lake_sources = _read("lakes", lake_files)
    mask = scan(land, lakes, grid or grid_for_target(land, lakes, target_cells))
    if mask.land_cells == 0:
        raise SourceError(f"No cell of the {mask.width}×{mask.height} grid is land, so nothing was written.")
    mask_file = MaskFile.encode(mask.grid, mask.plane, mask.land_cells, land_sources + lake_sources)
    atlas_file = None
    if geography_folder:
        geography, sources = read_geography(geography_folder)
        atlas_file = AtlasFile.encode(build_atlas(mask, geography), mask_file.info.sha256, sources)
    write_outputs(mask, mask_file, atlas_file, folder)
    return mask


def _read(role: str, paths: Sequence[Path]) -> tuple[Rings, list[Source]]:
    layers = [read_layer(path) for path in paths]
    sources = [Source(role, path.name, layer.sha256) for path, layer in zip(paths, layers, strict=True)]
    return rings_of(chain.from_iterable(layer.polygons for layer in layers)), sources
