"""Builds all that a map has beside its mask."""

from dataclasses import replace
from typing import Final, NamedTuple

import numpy as np

from terrasweep.grid import ChunkKey
from terrasweep.kernels.atlas import Regions
from terrasweep.landbuild.custom.division import Division, bands_of
from terrasweep.landbuild.custom.gazetteer import Gazetteer
from terrasweep.landbuild.custom.goals import Goals, divide
from terrasweep.landbuild.custom.labels import build_labels
from terrasweep.landbuild.custom.relief import build_relief
from terrasweep.landbuild.custom.underlay import Underlay
from terrasweep.landbuild.districts.assemble import assemble
from terrasweep.landbuild.districts.build import TooManyDistrictsError, lay_out_districts
from terrasweep.landbuild.geography import atlas_of_bands
from terrasweep.landbuild.progress import Progress
from terrasweep.landbuild.wording import counted, listed, printable
from terrasweep.regions import COUNTRY_SHIFT
from terrasweep.world.atlasfile import AtlasFile
from terrasweep.world.districtfile import DistrictFile
from terrasweep.world.districts import MOST_DISTRICTS
from terrasweep.world.land import LandMask
from terrasweep.world.packs import file_name_of

MOST_CELLS: Final = 200_000_000
"""The most land that is cut into districts, which takes about 10 bytes of memory a cell."""
_MOST_SHOWN: Final = 3


class Built(NamedTuple):
    files: dict[str, bytes]
    lines: list[str]
    """For the summary."""
    notices: list[str]


def build_custom(land: LandMask, sha256: str, goals: Goals | None, progress: Progress, *, on_earth: bool) -> Built:
    built, underlay = Built({}, [], []), Underlay(land, progress) if on_earth else None
    if underlay and not underlay.country_ids:
        built.lines.append("Earth has no country under it, so it has none of Earth's geography.")
        underlay = None
    if goals:
        division, notices = divide(land, goals, progress)
        built.notices.extend(goals.notices + notices)
    elif underlay:
        division = Division(land, underlay.shares, underlay.shares_in, progress)
    else:
        return built

    def paint(chunk: ChunkKey) -> Regions:
        regions: Regions = np.left_shift(division.goals_in(chunk), COUNTRY_SHIFT)
        return regions | underlay.terrains_in(chunk) if underlay else regions

    atlas = atlas_of_bands(land, bands_of(land, paint), division.goals, progress)
    land = replace(land, atlas=replace(atlas, has_regions=goals is not None))
    built.files[AtlasFile.NAME] = AtlasFile.encode(land.atlas, sha256, []).gzipped
    kind = ("region", "regions") if goals else ("country", "countries")
    has = f"It has {counted(len(division.goals), *kind)} ({listed([name for _, name in division.goals], _MOST_SHOWN)})"
    try:
        if land.land_cells > MOST_CELLS:
            raise TooManyDistrictsError
        built.lines.append(
            printable(f"{has}, {_add_districts(built.files, land, sha256, division, underlay, progress)}.")
        )
    except TooManyDistrictsError:
        built.lines.append(printable(f"{has}."))
        built.notices.append(
            f"A map may have {MOST_CELLS:,} land cells in {MOST_DISTRICTS:,} districts at most, so this one has no "
            "districts, towns or relief: to have them, lower --target-cells or --width."
        )
    return built


def _add_districts(
    files: dict[str, bytes],
    land: LandMask,
    sha256: str,
    division: Division,
    underlay: Underlay | None,
    progress: Progress,
) -> str:
    """Adds the districts and the scenery to `files`, and returns their counts in words."""
    gazetteer = Gazetteer(land, underlay) if underlay else None
    towns = gazetteer.towns if gazetteer else []
    layout = lay_out_districts(land, division, towns, None, progress)
    districts = assemble(land, *layout)
    files[DistrictFile.NAME] = DistrictFile.encode(districts, sha256).gzipped
    packs = {file_name_of("labels"): lambda: build_labels(districts, layout.runs, towns, underlay, sha256)}
    if underlay:
        packs[file_name_of("relief")] = lambda: build_relief(land, underlay, sha256)
    if gazetteer and towns:
        packs[file_name_of("places")] = lambda: gazetteer.encode(sha256)
    files |= {name: packs[name]() for name in progress.track(packs, "Drawing the scenery", len(packs))}
    return f"{counted(len(districts), 'district')} and {counted(len(towns), 'town')}"
