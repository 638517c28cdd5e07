"""The whole build: read, size, rasterize, write."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from terrasweep.errors import SourceError
from terrasweep.grid import Grid
from terrasweep.kernels.scanline import Integers
from terrasweep.landbuild import limits
from terrasweep.landbuild.bounds import Bounds, polygons_near, sea_around
from terrasweep.landbuild.changes import compare
from terrasweep.landbuild.custom.build import Built, build_custom
from terrasweep.landbuild.custom.goals import read_goals
from terrasweep.landbuild.earth import build_earth
from terrasweep.landbuild.earth_sources import EarthSources
from terrasweep.landbuild.geography import build_atlas, read_geography
from terrasweep.landbuild.inputs import Inputs, MapFile
from terrasweep.landbuild.outputs import remove_leftovers, write_outputs
from terrasweep.landbuild.progress import Progress
from terrasweep.landbuild.scan import Coasts, Scan, TooManyCrossingsError
from terrasweep.landbuild.sizing import NoLandError, grid_for_target
from terrasweep.landbuild.sources import Reading
from terrasweep.landbuild.summary import PolygonCounts, Summary
from terrasweep.landbuild.wording import listed, notice_of, printable
from terrasweep.world.atlasfile import AtlasFile
from terrasweep.world.land import LandMask
from terrasweep.world.maskfile import MaskFile


class Extras(NamedTuple):
    """What a map is to have beside its land."""

    regions: MapFile | None = None
    name_fields: Sequence[str] = ()
    on_earth: bool = True
    title: str = ""
    credit: str = ""
    natural_earth: Path | None = None
    """The folder of Earth's sources, to use in place of the built Earth."""
    towns_file: Path | None = None


def build_land(
    land_files: Sequence[MapFile],
    lake_files: Sequence[MapFile],
    folder: Path,
    *,
    size: Grid | int,
    reading: Reading,
    bounds: Sequence[Bounds],
    progress: Progress,
    extras: Extras,
) -> Summary:
    """Builds a mask from map files, and writes it to `folder`. `size` is a grid, or the land cells to aim for."""
    inputs = Inputs(land_files, lake_files, extras.regions, reading, progress)
    goals = read_goals(extras.regions, extras.name_fields, inputs) if extras.regions else None
    inputs.check_options()
    coasts, origins, names = Coasts.of(inputs.land, inputs.lakes), inputs.origins, _names(land_files)
    islands = origins[coasts.islands().owners]
    if bounds:
        if not len(near := polygons_near(coasts.land, bounds)):
            raise SourceError(f"There is no land of {names} inside --bounds, whose order is west, south, east, north.")
        coasts, origins = coasts._replace(land=coasts.land.take_polygons(near), sea=sea_around(bounds)), origins[near]
    try:
        grid = size if isinstance(size, Grid) else grid_for_target(coasts, bounds, size)
        mask, filled, idle_lakes = _rasterize(coasts, grid, progress)
    except NoLandError as error:
        checks = "".join(f", or check {flag}" for flag, on in (("--lakes", lake_files), ("--bounds", bounds)) if on)
        if {file.path for file in land_files} & {file.path for file in lake_files}:
            checks += ", as one file gives both land and lakes only as FILE,layer=NAME"
        raise SourceError(f"There is no land of {names} {error}{checks}.") from error
    except TooManyCrossingsError as error:
        everything = _names([*land_files, *lake_files])
        raise SourceError(f"The edges of {everything} {error}: simplify them or give a smaller --width.") from error
    rows = progress.track(mask.plane.bands(), "Compressing", grid.chunks_down)
    mask_file = MaskFile.encode(grid, rows, mask.land_cells, inputs.sources)
    mask_file = mask_file.titled(extras.title, extras.credit)
    if extras.natural_earth:
        built = Built(_build_geography(mask, mask_file, extras.natural_earth, extras.towns_file, progress), [], [])
    else:
        built = build_custom(mask, mask_file.info.sha256, goals, progress, on_earth=extras.on_earth)
    changes = compare(mask, mask_file, folder)
    write_outputs(mask, mask_file, built.files, folder)
    notices = inputs.notices + [
        notice_of(lake_files[n].path, "no lake cuts a cell out of the land") for n in idle_lakes
    ]
    notices += built.notices
    if removed := remove_leftovers(folder, built.files):
        notices.append(notice_of(folder, f"what an earlier build left has been removed: {listed(removed)}"))
    polygons = len(np.unique(origins))
    counts = PolygonCounts(polygons, polygons - len(np.unique(origins[filled])), len(np.intersect1d(islands, origins)))
    return Summary(mask, folder, counts, inputs.skipped, changes, built.lines, notices)


def _names(files: Sequence[MapFile]) -> str:
    return printable(listed([str(file.path) for file in files]))


def _rasterize(coasts: Coasts, grid: Grid, progress: Progress) -> tuple[LandMask, Integers, list[int]]:
    """Returns the mask, the land polygons that hold a cell's centre, and the files of lakes that cut nothing."""
    scan = Scan(coasts, grid, limits.MOST_CROSSINGS)
    mask = LandMask.from_rows(grid, progress.track(scan.rows(), "Rasterizing", grid.chunks_down))
    if mask.land_cells == 0:
        raise NoLandError(grid)
    return mask, scan.land.filled_polygons(), scan.idle_lakes()


def _build_geography(
    mask: LandMask, mask_file: MaskFile, folder: Path, towns_file: Path | None, progress: Progress
) -> dict[str, bytes]:
    """Returns the atlas, and with towns the districts and the scenery too, by their files' names."""
    geography, sources = read_geography(folder, progress)
    atlas_file = AtlasFile.encode(build_atlas(mask, geography, progress), mask_file.info.sha256, sources)
    files = {AtlasFile.NAME: atlas_file.gzipped}
    if towns_file:
        land = LandMask.from_files(mask_file, atlas_file)
        files |= build_earth(EarthSources(land, mask_file.info.sha256, folder, towns_file, progress))
    return files
