"""Builds `places.zip`: the search's tables of countries, provinces and towns, and the towns of each time zone."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Final, NamedTuple

import msgspec
import numpy as np
import shapely
from numpy.typing import NDArray

from terrasweep.grid import Cell, Grid
from terrasweep.landbuild.earth_sources import EarthSources
from terrasweep.landbuild.place_names import COUNTRY_NAMES, OLD_ZONES, PROVINCE_NAMES, REGION_NAMES, respellings
from terrasweep.landbuild.sources import read_layer
from terrasweep.landbuild.towns import Town
from terrasweep.regions import COUNTRY_SHIFT
from terrasweep.world.atlas import Atlas
from terrasweep.world.land import LandMask
from terrasweep.world.packs import encode_pack
from terrasweep.world.placefile import HOMES, NamedPlace, PlaceTables, pack_xz
from terrasweep.world.places import PlaceIndex
from terrasweep.world.spelling import key_of

_LANGUAGES: Final = "ar bn de el es fa fr he hi hu id it ja ko nl pl pt ru sv tr uk ur vi zh zht".split()  # noqa: SIM905
_COUNTRY_MAIN: Final = ("NAME", "NAME_LONG", "ADMIN", "NAME_EN")
_COUNTRY_OTHER: Final = (
    *("ABBREV", "ISO_A2_EH", "ISO_A3_EH", "FORMAL_EN", "FORMAL_FR", "NAME_CIAWF", "NAME_SORT", "NAME_ALT"),
    *(f"NAME_{language.upper()}" for language in _LANGUAGES),
)
_PROVINCE_MAIN: Final = ("name_en", "name")
_PROVINCE_OTHER: Final = ("name_alt", "name_local", "gn_name", *(f"name_{language}" for language in _LANGUAGES))
_BLANKS: Final = ("", "None", "-99")
_KIND_OF_PROVINCE: Final = re.compile(r"( Autonomous)? (County|Krai|Oblast|Okrug|Prefecture|Province|Region|Republic)$")
_AIRPORT_CODE: Final = re.compile("[A-Z]{3}")

_KNOWN_BY_POSTAL_CODES: Final = {"AUS", "BRA", "CAN", "USA"}
_GROUPS: Final = dict.fromkeys(("BEL", "GBR"), "geonunit") | dict.fromkeys(("ESP", "FRA", "ITA"), "region")
"""By country, the field that groups its provinces into places that are better known, such as Scotland or Tuscany."""
COUNTRY_BONUS: Final = 1_000_000
"""Added to a country's population, so that the smallest still comes before its namesakes."""
_LEAST_PIECE: Final = 0.05
"""An island with less than this share of the area of a province's largest piece is left out of its box."""
_HOMES_A_ZONE: Final = 8
_HOMES_APART: Final = 30
"""In cells, so that Brooklyn is not offered beside New York."""

_Row = Mapping[str, str]


class _Province(NamedTuple):
    row: _Row
    country: int
    polygons: list[shapely.Polygon]
    towns: list[Town]
    """The largest first."""


def build_places(sources: EarthSources) -> bytes:
    return encode_places(list_places(sources), _homes(sources.towns), sources.land.atlas, sources.land_sha256)


def encode_places(
    places: Sequence[NamedPlace], homes: Mapping[str, Sequence[Town]], atlas: Atlas, land_sha256: str
) -> bytes:
    tables = PlaceTables.of(places, atlas)
    index = PlaceIndex(tables)
    numbers = {(place.name, place.cell): number for number, place in enumerate(places, 1) if place.kind == "town"}
    found = {zone: [index.place(numbers[town.name, town.cell]) for town in towns] for zone, towns in homes.items()}
    return encode_pack(land_sha256, tables.encode() | {HOMES: pack_xz(msgspec.json.encode(found))})


def list_places(sources: EarthSources) -> list[NamedPlace]:
    """Returns the countries, the provinces and the towns. Neighbours stay together, which packs well."""
    land, places = sources.land, _countries(sources)
    provinces = _read_provinces(sources)
    strays = _share_out(sources.towns, provinces, land.grid)
    groups = {}
    for group in _groups(provinces):
        if place := _province(group, group.country, land):
            places.append(place)
            groups[group.country, group.row["name"]] = len(places)
    towns = [_town(town, town.country) for town in strays]
    for province in sources.progress.track(provinces, "Listing places", len(provinces)):
        parent = groups.get((province.country, _group_of(province)), province.country)
        place = _province(province, parent, land)
        own = [_town(town, len(places) + 1 if place else parent) for town in province.towns]
        if place and own:
            place, own[0] = _put_namesake_first(place, own[0])
        places += [place] if place else []
        towns += own
    return places + towns


def _names_in(row: _Row, fields: Iterable[str]) -> list[str]:
    return [name for field in fields for name in row.get(field, "").split("|") if name not in _BLANKS]


def _countries(sources: EarthSources) -> list[NamedPlace]:
    fields = ("ADM0_A3", "POP_EST", *_COUNTRY_MAIN, *_COUNTRY_OTHER)
    layer = read_layer(sources.folder / "ne_10m_admin_0_countries.zip", fields, progress=sources.progress)
    rows = {values[0]: dict(zip(fields, values, strict=True)) for values in layer.values}
    places = []
    for country in sources.land.atlas.countries.values():
        row = rows[country.id]
        name = row["ADMIN"] if "." in country.name else country.name  # The atlas's can be as short as "S. Sudan".
        weight = max(int(float(row["POP_EST"])), 0) + COUNTRY_BONUS
        main, other = _names_in(row, _COUNTRY_MAIN) + respellings(name), _names_in(row, _COUNTRY_OTHER)
        other += _names_in(COUNTRY_NAMES, [country.id])
        places.append(NamedPlace(name, "country", 0, weight, country.heart, country.box, main, other, [country.id]))
    return places


def _read_provinces(sources: EarthSources) -> list[_Province]:
    fields = ("adm1_code", "adm0_a3", "iso_3166_2", "postal", "geonunit", "region", *_PROVINCE_MAIN, *_PROVINCE_OTHER)
    layer = read_layer(sources.folder / "ne_10m_admin_1_states_provinces_lakes.zip", fields, progress=sources.progress)
    countries = {country.id: number for number, country in sources.land.atlas.countries.items()}
    polygons = defaultdict(list)
    for values, polygon in zip(layer.values, layer.rings.to_polygons(), strict=True):
        polygons[values].append(polygon)
    rows = [(dict(zip(fields, values, strict=True)), polygons[values]) for values in sorted(polygons)]
    # The District of Columbia's English name is "Washington", as is the state's.
    namesakes = Counter((row["adm0_a3"], row["name_en"]) for row, _ in rows)
    for row, _ in rows:
        if namesakes[row["adm0_a3"], row["name_en"]] > 1:
            row["name_en"], row["name_alt"] = row["name"], f"{row['name_en']}|{row['name_alt']}"
    # A country's only province would be the country again.
    counts = Counter(row["adm0_a3"] for row, _ in rows if row["name"] not in _BLANKS and row["adm0_a3"] in countries)
    return [_Province(row, countries[row["adm0_a3"]], own, []) for row, own in rows if counts[row["adm0_a3"]] > 1]


def _share_out(towns: Sequence[Town], provinces: Sequence[_Province], grid: Grid) -> list[Town]:
    """Gives each town to the nearest province of its country, and returns those whose country has none."""
    pieces: dict[int, list[tuple[shapely.Polygon, _Province]]] = defaultdict(list)
    towns_of: dict[int, list[Town]] = defaultdict(list)
    strays: list[Town] = []
    for province in provinces:
        pieces[province.country] += [(polygon, province) for polygon in province.polygons]
    for town in towns:
        (towns_of[town.country] if town.country in pieces else strays).append(town)
    for country, own in towns_of.items():
        polygons = np.array([polygon for polygon, _ in pieces[country]])
        middles = (np.array([town.cell for town in own]) + 0.5) * (360 / grid.width, -360 / grid.width) + (-180, 90)
        points, owners = np.asarray(shapely.points(middles)), np.full(len(own), -1)
        polygon_numbers, inside = shapely.STRtree(points).query(polygons, "intersects")
        np.maximum.at(owners, inside, polygon_numbers)
        owners[owners < 0] = shapely.STRtree(polygons).nearest(points[owners < 0])
        for town, owner in zip(own, owners.tolist(), strict=True):
            pieces[country][owner][1].towns.append(town)
    return strays


def _group_of(province: _Province) -> str:
    return province.row.get(_GROUPS.get(province.row["adm0_a3"], ""), "")


def _groups(provinces: Iterable[_Province]) -> Iterator[_Province]:
    members = defaultdict(list)
    for province in provinces:
        members[province.country, _group_of(province)].append(province)
    for (country, name), own in members.items():
        if name not in _BLANKS and len(own) > 1:
            polygons = [polygon for province in own for polygon in province.polygons]
            towns = [town for province in own for town in province.towns]
            yield _Province({"name": name, "name_en": REGION_NAMES.get(name, name)}, country, polygons, towns)


def _province(province: _Province, parent: int, land: LandMask) -> NamedPlace | None:
    """Returns None for one with no name, or no land."""
    row, polygons = province.row, np.array(sorted(province.polygons, key=lambda polygon: -polygon.area))
    cell = _cell_inside(polygons, province.country, land) or next((town.cell for town in province.towns), None)
    if not (cell and (main := _names_in(row, _PROVINCE_MAIN))):
        return None
    other = _names_in(row, _PROVINCE_OTHER + ("postal",) * (row.get("adm0_a3") in _KNOWN_BY_POSTAL_CODES))
    other += _names_in(PROVINCE_NAMES, [row.get("iso_3166_2", "")])
    # Half, as GeoNames lists a city's boroughs beside the city.
    weight = sum(town.population for town in province.towns) // 2
    box, bare = _box(polygons, land.grid), _KIND_OF_PROVINCE.sub("", main[0])
    return NamedPlace(main[0], "province", parent, weight, cell, box, [*main, *respellings(main[0]), bare], other)


def _cell_inside(polygons: NDArray[Any], country: int, land: LandMask) -> Cell | None:
    for polygon in polygons:
        x, y = _in_cells(shapely.get_coordinates(polygon.point_on_surface()), land.grid)[0].astype(int).tolist()
        for cell in (cell for reach in range(3) for cell in land.grid.square_around(Cell(x, y), reach)):
            if land.plane.has(cell) and land.atlas.region_at(cell) >> COUNTRY_SHIFT == country:
                return cell
    return None


def _in_cells(degrees: NDArray[np.float64], grid: Grid) -> NDArray[np.float64]:
    cells: NDArray[np.float64] = (degrees - (-180, 90)) * (grid.width / 360, -grid.width / 360)
    return cells


def _box(polygons: NDArray[Any], grid: Grid) -> tuple[int, int, int, int]:
    """The cells around the larger polygons, of which the largest is first. It may run over the date line."""
    bounds = shapely.bounds(polygons[shapely.area(polygons) >= polygons[0].area * _LEAST_PIECE])
    bounds[:, ::2] += 360 * np.round((bounds[0, 0] - bounds[:, :1]) / 360)
    corners = _in_cells(bounds.reshape(-1, 2), grid).clip((-np.inf, 0), (np.inf, grid.height - 1)).astype(int)
    (left, top), (right, bottom) = corners.min(axis=0).tolist(), corners.max(axis=0).tolist()
    return left % grid.width, top, min(right - left + 1, grid.width), bottom - top + 1


def _town(town: Town, parent: int) -> NamedPlace:
    initials = "".join(word[0] for word in town.name.split())  # "NYC" is a name.
    codes = [name for name in town.other_names if _AIRPORT_CODE.fullmatch(name) and name != initials]
    other = [name for name in town.other_names if name not in codes]
    return NamedPlace(town.name, "town", parent, town.population, town.cell, None, respellings(town.name), other, codes)


def _put_namesake_first(province: NamedPlace, town: NamedPlace) -> tuple[NamedPlace, NamedPlace]:
    """Whoever types "São Paulo" or "Roma" means the city, and only then the province that is named for it."""
    keys = {key_of(name.encode()) for name in (*province.main_names, *province.other_names)}
    shared = [name for name in (town.name, *town.other_names) if key_of(name.encode()) in keys]
    if not shared or (town.name not in shared and 2 * town.weight < province.weight):  # Such as Oklahoma.
        return province, town
    weight = min(province.weight, max(town.weight - 1, 0))
    return province._replace(weight=weight), town._replace(main_names=[*town.main_names, *shared])


def _homes(towns: Iterable[Town]) -> dict[str, list[Town]]:
    """Each time zone's towns: the one that it is named for, and then its largest that lie apart."""
    by_zone = defaultdict(list)
    for town in towns:
        by_zone[town.timezone].append(town)
    homes = {zone: _homes_in(zone, own) for zone, own in sorted(by_zone.items()) if zone}
    return homes | {old: homes[new] for old, new in OLD_ZONES.items() if new in homes}


def _homes_in(zone: str, towns: list[Town]) -> list[Town]:
    key = key_of(zone.rpartition("/")[2].encode())
    namesakes = (town for town in towns if any(key_of(name.encode()) == key for name in (town.name, *town.other_names)))
    return spaced_out([next(namesakes, towns[0]), *towns])


def spaced_out(towns: Iterable[Town]) -> list[Town]:
    """Returns the first few towns that lie apart."""
    homes: list[Town] = []
    for town in towns:
        if len(homes) < _HOMES_A_ZONE and all(math.dist(town.cell, home.cell) > _HOMES_APART for home in homes):
            homes.append(town)
    return homes
