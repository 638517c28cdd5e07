"""The whole build: read, size, rasterize, write."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from terrasweep.errors import SourceError
from terrasweep.grid import Grid
from terrasweep.landbuild import limits
from terrasweep.landbuild.bounds import Bounds
from terrasweep.landbuild.changes import compare
from terrasweep.landbuild.earth import build_earth
from terrasweep.landbuild.earth_sources import EarthSources
from terrasweep.landbuild.geography import build_atlas, read_geography
from terrasweep.landbuild.outputs import write_outputs
from terrasweep.landbuild.progress import Progress
from terrasweep.landbuild.rings import Rings
from terrasweep.landbuild.scan import Crossings, TooManyCrossingsError, bands
from terrasweep.landbuild.shapes import Skipped
from terrasweep.landbuild.sizing import NoLandError, grid_for_target
from terrasweep.landbuild.sources import Reading, read_layer
from terrasweep.landbuild.summary import Summary
from terrasweep.landbuild.where import NoMatchError
from terrasweep.landbuild.wording import listed, printable
from terrasweep.world.atlasfile import ATLAS_NAME, AtlasFile
from terrasweep.world.land import LandMask
from terrasweep.world.maskfile import MaskFile, Source


def build_land(
    land_files: Sequence[Path],
    lake_files: Sequence[Path],
    folder: Path,
    *,
    size: Grid | int,
    reading: Reading,
    bounds: Bounds | None,
    progress: Progress,
    geography_folder: Path | None = None,
    towns_file: Path | None = None,
) -> Summary:
    """Builds a mask from map files, and writes it to `folder`. `size` is a grid, or the land cells to aim for."""
    inputs = _Inputs(progress)
    land = inputs.read("land", land_files, reading)
    lakes = inputs.read("lakes", lake_files, replace(reading, where={}))
    inputs.check_layer(reading.layer)
    names = printable(listed([str(path) for path in land_files]))
    if bounds:
        land, lakes = bounds.touching(land), Rings.concatenated([lakes, bounds.sea_around()])
        if not land.polygon_count:
            raise SourceError(f"There is no land of {names} inside --bounds, whose order is west, south, east, north.")
    try:
        grid = size if isinstance(size, Grid) else grid_for_target(land, lakes, size)
        mask, too_small = _rasterize(land, lakes, grid, progress)
    except NoLandError as error:
        checks = "".join(f", or check {flag}" for flag, on in (("--lakes", lake_files), ("--bounds", bounds)) if on)
        raise SourceError(f"There is no land of {names} {error}: give a larger --width{checks}.") from error
    except TooManyCrossingsError as error:
        everything = printable(listed([str(path) for path in (*land_files, *lake_files)]))
        raise SourceError(f"The edges of {everything} {error}: simplify them or give a smaller --width.") from error
    rows = progress.track(mask.plane.bands(), "Compressing", grid.chunks_down)
    mask_file = MaskFile.encode(grid, rows, mask.land_cells, inputs.sources)
    others = {}
    if geography_folder:
        geography, sources = read_geography(geography_folder, progress)
        atlas_file = AtlasFile.encode(build_atlas(mask, geography, progress), mask_file.info.sha256, sources)
        others[ATLAS_NAME] = atlas_file.gzipped
        if towns_file:
            land_with_atlas = LandMask.from_files(mask_file, atlas_file)
            others |= build_earth(
                EarthSources(land_with_atlas, mask_file.info.sha256, geography_folder, towns_file, progress)
            )
    changes = compare(mask, mask_file, folder)
    write_outputs(mask, mask_file, others, folder)
    return Summary(mask, folder, land.polygon_count, too_small, inputs.skipped, changes, inputs.notices)


def _rasterize(land: Rings, lakes: Rings, grid: Grid, progress: Progress) -> tuple[LandMask, int]:
    """Returns the mask, and how many land polygons hold no cell's centre."""
    shores, lake_shores = (Crossings(rings, grid, limits.MOST_CROSSINGS) for rings in (land, lakes))
    mask = LandMask.from_bands(grid, progress.track(bands(shores, lake_shores, grid), "Rasterizing", grid.chunks_down))
    if mask.land_cells == 0:
        raise NoLandError(grid)
    return mask, land.polygon_count - shores.count_filled_polygons()


class _Inputs:
    """Reads the files, and keeps what the summary and `land.json` say of them."""

    def __init__(self, progress: Progress) -> None:
        self.sources: list[Source] = []
        self.skipped = Skipped()
        self.notices: list[str] = []
        self._progress = progress
        self._without_layer: list[tuple[Path, str]] = []

    def read(self, role: str, paths: Sequence[Path], reading: Reading) -> Rings:
        found, unmatched = [], []
        for path in paths:
            try:
                layer = read_layer(path, (), reading, self._progress)
            except NoMatchError as error:
                unmatched.append(error)
                self.notices.append(printable(f"In {path}, no feature matches --where."))
                continue
            found.append(layer.rings)
            self.sources.append(Source(role, printable(path.name), layer.sha256))
            self.skipped += layer.skipped
            self.notices += layer.notices
            if layer.other_name is not None:
                self._without_layer.append((path, layer.other_name))
        if unmatched and not found:
            raise unmatched[0]
        return Rings.concatenated(found)

    def check_layer(self, wanted: str | None) -> None:
        """Refuses a `--layer` that fits no file. Where it fits some, notes each file that was read despite it."""
        for path, name in self._without_layer:
            if len(self._without_layer) == len(self.sources):
                raise SourceError(printable(f"Cannot read {path}: it has no layer {wanted} for --layer, only {name}."))
            self.notices.append(printable(f"In {path}, the only layer is {name}, which was read despite --layer."))
