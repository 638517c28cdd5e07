"""Names the districts that have no town, for the island, desert or province that they are part of."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import compress
from pathlib import Path
from typing import Any, Final, NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from terrasweep.grid import Cell, Grid
from terrasweep.landbuild.districts.zoning import Area
from terrasweep.landbuild.progress import Progress
from terrasweep.landbuild.sources import read_layer
from terrasweep.world.land import LandMask

_FILE: Final = "ne_10m_geography_regions_polys.zip"
_POINTS: Final = (
    ("north-west", "north", "north-east"),
    ("west", "centre", "east"),
    ("south-west", "south", "south-east"),
)
_MENDED: Final = {
    "Aru Islands": "Aru Islands",
    "Bear Is.": "Medvezhyi Islands",
    "Cheju I.": "Jeju",
    "TASMANIA": "Tasmania",
    "Utupua": "Utupua",
}
"""English names for the landmarks whose own are wrong in Natural Earth."""
_NO_AREA: Final = "Open land"
_MOST_BY_POINTS: Final = 12
"""With more pieces than this, the points of the compass would tell too few apart."""
_OFF_A_TOWN: Final = 200
"""Islets of no province are named for a town within so many cells."""


class Landmarks(NamedTuple):
    """Named natural regions: polygons in degrees, each with its name and Natural Earth's class."""

    polygons: NDArray[Any]
    names: list[str]
    classes: list[str]


class Site(NamedTuple):
    """What a district's name is made from."""

    heart: Cell
    town: str | None
    area: Area
    area_cells: int
    is_island: bool


def read_landmarks(folder: Path, progress: Progress) -> Landmarks:
    layer = read_layer(folder / _FILE, ("NAME", "NAME_EN", "FEATURECLA"), progress=progress)
    names = [_MENDED.get(name, english) for name, english, _ in layer.values]
    return Landmarks(layer.rings.to_polygons(), names, [kind for _, _, kind in layer.values])


def name_districts(sites: Sequence[Site], landmarks: Landmarks, land: LandMask) -> list[str]:
    """Returns each district's name. Those without a town have names that no other in their country has."""
    hearts = np.array([site.heart for site in sites])
    wholes = _wholes(sites, hearts, landmarks, land)
    members = defaultdict(list)
    for number, whole in enumerate(wholes):
        members[whole].append(number)
    names = [site.town or "" for site in sites]
    for (name, _), numbers in members.items():
        is_empty = np.array([not sites[number].town for number in numbers])
        endings = _endings(hearts[numbers], is_empty, land.grid) if len(numbers) > 1 else [""]
        for number, ending in zip(np.array(numbers)[is_empty].tolist(), endings, strict=False):
            names[number] = name + ending
    uses = Counter(zip(names, (site.area.country for site in sites), strict=True))
    return [
        name if site.town or uses[name, site.area.country] == 1 else f"{whole} {_position(site.heart, land.grid, 1)}"
        for name, site, (whole, _) in zip(names, sites, wholes, strict=True)
    ]


def name_by_compass(sites: Sequence[Site], land: LandMask) -> list[str]:
    """Returns names that suit a map of any scale: a district's town, or else such as "Texas (north 2)"."""
    members = defaultdict[Area, list[int]](list)
    for number, site in enumerate(sites):
        members[site.area].append(number)
    names = [site.town or "" for site in sites]
    for area, numbers in members.items():
        country = land.atlas.countries.get(area.country)
        whole = area.name or (country.name if country else _NO_AREA)
        points = _points(np.array([sites[number].heart for number in numbers]), land.grid)
        empty = {number: point for number, point in zip(numbers, points, strict=True) if not sites[number].town}
        uses, used = Counter(empty.values()), Counter[str]()
        for number, point in empty.items():
            used[point] += 1
            names[number] = f"{whole} ({point} {used[point]})" if uses[point] > 1 else f"{whole} ({point})"
        if len(numbers) == 1 and empty:
            names[numbers[0]] = whole
    return names


def _wholes(sites: Sequence[Site], hearts: NDArray[Any], landmarks: Landmarks, land: LandMask) -> list[tuple[str, int]]:
    """Returns the smallest named thing that each district is part of, with its country if it cannot lie in two."""
    scale = 360 / land.width
    sizes = shapely.area(landmarks.polygons) / scale**2
    points = np.asarray(shapely.points((hearts + 0.5) * (scale, -scale) + (-180, 90)))
    options: list[list[tuple[float, str, int]]] = [[] for _ in sites]
    for own, site in zip(options, sites, strict=True):
        if country := land.atlas.countries.get(site.area.country):
            size = site.area_cells if site.area.name else country.land_cells
            own.append((size, site.area.name or country.name, site.area.country))
    antarctica = [number for number, country in land.atlas.countries.items() if country.id == "ATA"]
    for landmark, number in shapely.STRtree(points).query(landmarks.polygons, "intersects").T.tolist():
        site, kind = sites[number], landmarks.classes[landmark]
        # The outline of a group of islands may take in a mainland's coast. Antarctica has only its natural regions.
        is_apt = site.is_island if kind == "Island group" else site.area.country in antarctica and kind != "Continent"
        if is_apt or kind in ("Island", "Desert"):
            options[number].append((sizes.item(landmark), landmarks.names[landmark], 0))
    towns = np.flatnonzero([bool(site.town) for site in sites])
    wholes = []
    for site, own in zip(sites, options, strict=True):
        is_stray = not site.area.country or (site.is_island and not site.area.name)
        if is_stray and not site.town and len(towns):
            distances = land.grid.distance_squared(site.heart, *hearts[towns].T)
            if distances.min() <= _OFF_A_TOWN**2:
                own.append((_OFF_A_TOWN**2, f"Islets off {sites[towns[distances.argmin()]].town}", 0))
        wholes.append(min(own)[1:] if own else ("Islets", 0))
    return wholes


def _points(hearts: NDArray[Any], grid: Grid) -> list[str]:
    """Returns the point of the compass at which each of a whole's districts lies."""
    offsets = hearts if grid.is_fitted else (hearts - hearts[0] + grid.width // 2) % grid.width - grid.width // 2
    offsets = offsets - (offsets.min(axis=0) + offsets.max(axis=0)) / 2
    # A narrow whole has no east and west to speak of.
    thirds = np.maximum(offsets.max(axis=0), offsets.max() / 2) / 3
    columns, rows = (1 + (offsets > thirds) - (offsets < -thirds)).T.tolist()
    return [_POINTS[row][column] for column, row in zip(columns, rows, strict=True)]


def _endings(hearts: NDArray[Any], is_empty: NDArray[np.bool_], grid: Grid) -> list[str]:
    """Tells apart the empty ones among a whole's districts: by the compass if that is enough, or else by position."""
    points = list(compress(_points(hearts, grid), is_empty))
    return [
        f" ({point})"
        if len(points) <= _MOST_BY_POINTS and points.count(point) == 1
        else f" {_position(heart, grid, 0)}"
        for point, heart in zip(points, map(Cell._make, hearts[is_empty].tolist()), strict=True)
    ]


def _position(cell: Cell, grid: Grid, decimals: int) -> str:
    north, east = 90 - (cell.y + 0.5) * 360 / grid.width, (cell.x + 0.5) * 360 / grid.width - 180
    return f"{abs(north):.{decimals}f}°{'NS'[north < 0]} {abs(east):.{decimals}f}°{'EW'[east < 0]}"
