"""The whole cut: from Earth's sources to plots, districts, names and the file."""

from collections import Counter
from collections.abc import Sequence
from typing import Final

import numpy as np

from terrasweep.errors import SourceError
from terrasweep.grid import Cell
from terrasweep.kernels.bits import Slots
from terrasweep.landbuild.districts.assemble import Label, Layout, assemble
from terrasweep.landbuild.districts.cutting import cut_districts
from terrasweep.landbuild.districts.growing import middles, numbered
from terrasweep.landbuild.districts.naming import Landmarks, Site, name_by_compass, name_districts, read_landmarks
from terrasweep.landbuild.districts.plots import Plots, cut_plots
from terrasweep.landbuild.districts.provinces import ProvinceMap, read_provinces
from terrasweep.landbuild.districts.zoning import Area, Zoning
from terrasweep.landbuild.earth_sources import EarthSources
from terrasweep.landbuild.progress import SILENT, Progress
from terrasweep.landbuild.towns import Town
from terrasweep.world.districtfile import DistrictFile
from terrasweep.world.districts import MOST_DISTRICTS
from terrasweep.world.land import LandMask

_EDGE_PENALTY: Final = 40.0
"""A heart moves up to so many cells from its district's centre to keep away from the edge."""


class TooManyDistrictsError(SourceError):
    def __init__(self) -> None:
        super().__init__(f"The land would have over {MOST_DISTRICTS:,} districts, which is the most.")


def build_districts(sources: EarthSources) -> bytes:
    """Returns `districts.bin.gz`."""
    provinces = read_provinces(sources.folder, sources.land, sources.progress)
    landmarks = read_landmarks(sources.folder, sources.progress)
    layout = lay_out_districts(sources.land, provinces, sources.towns, landmarks, sources.progress)
    return DistrictFile.encode(assemble(sources.land, *layout), sources.land_sha256).gzipped


def lay_out_districts(
    land: LandMask,
    provinces: ProvinceMap,
    towns: Sequence[Town],
    landmarks: Landmarks | None,
    progress: Progress = SILENT,
) -> Layout:
    """Towns come largest first. Districts are numbered from north to south. Only Earth has landmarks."""
    plots = cut_plots(land, progress.track(provinces.bands(), "Cutting districts", land.grid.chunks_down))
    town_plots = plots.at([town.cell for town in towns])
    zoning = Zoning(provinces.all, np.bincount(plots.provinces, plots.cells, len(provinces.all)))
    owners = cut_districts(plots, zoning, town_plots, [town.population for town in towns])
    numbers = numbered(owners)
    if numbers.max() > MOST_DISTRICTS:
        raise TooManyDistrictsError
    largest = dict(zip(numbers[town_plots][::-1].tolist(), reversed(towns), strict=True))
    hearts, is_island = _insides(plots, owners, numbers)
    hearts = [largest[number].cell if number in largest else heart for number, heart in enumerate(hearts, 1)]
    homes = plots.provinces[plots.at(hearts)].tolist()
    areas = [zoning.area_of(own, home) for own, home in zip(_shares(plots, numbers), homes, strict=True)]

    area_cells = Counter[Area]()
    for area, cells in zip(areas, np.bincount(numbers, plots.cells)[1:].tolist(), strict=True):
        area_cells[area] += int(cells)
    sites = [
        Site(heart, largest[number].name if number in largest else None, area, area_cells[area], is_island[number])
        for number, (heart, area) in enumerate(zip(hearts, areas, strict=True), 1)
    ]
    named = {area: number for number, area in enumerate(sorted(area for area in area_cells if area.name), 1)}
    names = name_districts(sites, landmarks, land) if landmarks else name_by_compass(sites, land)
    labels = [
        Label(name, site.heart, named.get(site.area, 0), max(largest[number].population, 1) if site.town else 0)
        for number, (name, site) in enumerate(zip(names, sites, strict=True), 1)
    ]
    return Layout(plots.runs_of(numbers), labels, [area.name for area in named])


def _insides(plots: Plots, owners: Slots, numbers: Slots) -> tuple[list[Cell], list[bool]]:
    """Returns a cell well inside each district and, by number, whether it touches no other."""
    touches_other, alike = np.zeros(len(plots), np.bool_), np.zeros(len(plots), np.uint8)
    for column in plots.neighbours.T:
        others = numbers[column]
        touches_other |= (others != numbers) & (others != 0)
        alike += others == numbers
    inner = middles(plots, owners, np.where(touches_other | (alike < 5), _EDGE_PENALTY, 0.0))
    is_island = np.bincount(numbers, touches_other) == 0
    return [Cell(x, y) for x, y in plots.anchors[inner].tolist()], is_island.tolist()


def _shares(plots: Plots, numbers: Slots) -> list[dict[int, int]]:
    """Returns each district's cells by province."""
    pairs, places = np.unique(numbers.astype(np.int64) << 16 | plots.provinces, return_inverse=True)
    shares: list[dict[int, int]] = [{} for _ in range(numbers.max() + 1)]
    for pair, cells in zip(pairs.tolist(), np.bincount(places, plots.cells).tolist(), strict=True):
        shares[pair >> 16][pair & 0xFFFF] = int(cells)
    return shares[1:]
