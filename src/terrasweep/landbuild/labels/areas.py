"""The names of countries, provinces, seas, lakes and landforms: where each would stand, and from which zoom."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, Final, NamedTuple

import numpy as np
import shapely
from shapely import affinity

from terrasweep.grid import Grid
from terrasweep.landbuild.labels.layers import Feature, Layers
from terrasweep.landbuild.labels.lettering import in_lines, length_of
from terrasweep.landbuild.labels.lines import province_starts
from terrasweep.landbuild.labels.placing import Label, Wish
from terrasweep.world.label_zooms import LAST_STEP, NEVER, step_when

_ASPECT: Final = 2.5
"""A name is wider than high, so an area is searched for room as if it were this much narrower."""
_SPOTS: Final = 12
_GONE_AT_PIXELS: Final = 1700
"""A name goes when its area is so wide that it no longer says where anything is."""
_ALL_COUNTRIES_STEP: Final = 3
_LONGEST_NAME: Final = 44
_LANDFORMS: Final = {"Range/mtn", "Desert", "Plateau", "Basin", "Plain", "Peninsula", "Island"}
_WATERS: Final = {"ocean", "sea", "gulf", "bay", "strait", "sound", "channel", "lagoon", "fjord", "inlet", "reef"}


class _Style(NamedTuple):
    kind: str
    sizes: tuple[int, ...]
    fill: float
    """How much of the room across its area a name may take when it comes in."""
    gap: int
    turn: int
    """How many steps later than its zoom it chooses its place."""
    may_tilt: bool = False


_OCEAN: Final = _Style("ocean", (10, 13, 16), 0.8, 6, -8)
_SEA: Final = _Style("sea", (12, 14), 0.9, 6, -4, may_tilt=True)
_COUNTRY: Final = _Style("country", (10, 12, 15), 1.1, 4, -7)
_PROVINCE: Final = _Style("province", (10, 11, 13), 0.6, 6, 0)
_LANDFORM: Final = _Style("landform", (12, 14), 0.6, 6, -1, may_tilt=True)


class _Room(NamedTuple):
    spots: list[tuple[int, int]]
    """The best first."""
    cells: float
    """How long a name can be at the best."""
    angle: int


def area_wishes(layers: Layers, town_names: set[str], grid: Grid) -> Iterator[Wish]:
    world = partial(step_when, grid.width)
    yield from _country_wishes(layers.countries, grid)
    taken = town_names | set(map(_country_name, layers.countries))
    names, starts = _province_names(layers.provinces), province_starts(layers.provinces, grid)
    for province, name, start in zip(layers.provinces, names, starts, strict=True):
        # A small province that is called after its town would only say the town's name twice.
        is_large = province.shape.area > (grid.width / 150) ** 2
        if name and (is_large or taken.isdisjoint((name, province.fields["name"]))):
            yield from province_wish(name, province.shape, max(start + 2, world(4400)))
    taken.update(names)
    for sea in layers.seas:
        if (name := sea.fields["name"]) and sea.fields["featurecla"] == "ocean":
            water = shapely.Polygon(_largest_part(sea.shape).exterior)
            yield from _wish(name.upper(), water, _OCEAN, world(500))
        elif name and sea.fields["featurecla"] in _WATERS:
            yield from _wish(name.title() if name.isupper() else name, sea.shape, _SEA, world(1100))
    for lake in layers.lakes:
        if name := lake.fields["name"]:
            yield from _wish(name, lake.shape, _SEA, world(1100))
    for landform in layers.landforms:
        if (name := landform.fields["NAME_EN"]) and name not in taken and landform.fields["FEATURECLA"] in _LANDFORMS:
            yield from _wish(name[0].upper() + name[1:], landform.shape, _LANDFORM, world(2000))


def province_wish(name: str, shape: Any, earliest: int) -> Iterator[Wish]:
    return _wish(name.upper(), shape, _PROVINCE, earliest)


def goal_wish(name: str, shape: Any, earliest: int) -> Iterator[Wish]:
    """For a country or a region of another map than Earth."""
    return _wish(name.upper(), shape, _COUNTRY, earliest, max(earliest, _ALL_COUNTRIES_STEP))


def _country_wishes(countries: Sequence[Feature], grid: Grid) -> Iterator[Wish]:
    world = partial(step_when, grid.width)
    outlines = shapely.simplify([country.shape for country in countries], 2, preserve_topology=False)
    for at, country in enumerate(countries):
        people = country.fields["POP_EST"]
        earliest = world(500 if people > 10**7 else 700)
        # An island is named long before its name would fit on it, once there is sea enough around it.
        others, main = np.delete(outlines, at), _largest_part(country.shape)
        sea = float(np.nanmin(shapely.distance(main.centroid, others), initial=grid.width))
        is_island = not any(main.intersects(other.shape) for other in countries if other is not country)
        wanted = world(2400 if people > 200_000 else 4500 if people > 10_000 else 16_000)
        latest = max(step_when(sea, 14), wanted) if is_island else _ALL_COUNTRIES_STEP
        yield from _wish(_country_name(country).upper(), country.shape, _COUNTRY, earliest, latest, is_island)


def _country_name(country: Feature) -> str:
    """Natural Earth's short name, unless that is cut short, as "Dem. Rep. Congo" is."""
    short, long, english = (str(country.fields[field]) for field in ("NAME", "NAME_LONG", "NAME_EN"))
    if "." not in short:
        return min(short, long, key=len)
    return english if "." in long or "/" in long else long


def _province_names(provinces: Sequence[Feature]) -> list[str]:
    """The English names, unless two of a country share one, as Washington and the District of Columbia do."""
    rows = [[province.fields[field] for field in ("adm0_a3", "name_en", "name")] for province in provinces]
    counts = Counter((country, english) for country, english, _ in rows)
    return [(counts[country, english] == 1 and english) or own or "" for country, english, own in rows]


def _wish(
    name: str, shape: Any, style: _Style, earliest: int, latest: int = NEVER, is_at_sea: bool = False
) -> Iterator[Wish]:
    """Yields one wish, or none. A name that does not fit its area by step `latest` then stands beside it."""
    if len(name) > _LONGEST_NAME:
        return
    polygon = _largest_part(shape)
    if latest == NEVER and step_when(polygon.length / 2, 5 * len(name)) > LAST_STEP:
        return
    room, side = _room_in(polygon, style.may_tilt), polygon.area**0.5
    text = name.replace(" ", "\n") if style is _OCEAN else name if room.angle and len(name) < 22 else in_lines(name)
    cells = style.fill * (max(room.cells, shape.area**0.5) if style is _COUNTRY else room.cells)
    end = max(step_when(side, _GONE_AT_PIXELS), earliest + 6)
    sizes = []
    for grown, size in enumerate(style.sizes):
        length = length_of(text, style.kind, size)
        start = max(step_when(cells, length * 1.7**grown), earliest + 3 * grown)
        sizes.append(Label(text, style.kind, size, 0, 0, start, NEVER if end > LAST_STEP else end, length))
    first = sizes[0]._replace(angle=room.angle)
    if first.start > latest + 4:
        first = first._replace(kind="island" if is_at_sea else style.kind, start=latest)
        yield Wish(latest - polygon.area / 1e9, [(option, style.gap) for option in _beside(first, polygon)])
    elif first.start <= LAST_STEP:
        # A worse spot must be the sooner by more than a step.
        options = [first._replace(x=x, y=y, start=first.start + (at > 0)) for at, (x, y) in enumerate(room.spots)]
        yield Wish(first.start + style.turn - side / 1e5, [(option, style.gap) for option in options], sizes[1:])


def _beside(label: Label, polygon: Any) -> Iterator[Label]:
    """Yields a label south, north, east and west of an area, pinned to its edge."""
    edge = shapely.get_coordinates(polygon.exterior) - (middle := shapely.get_coordinates(polygon.centroid)[0])
    aside, below = label.length // 2 + 6, (label.text.count("\n") + 1) * 6 + 5
    for east, south in ((0, 1), (0, -1), (1, 0), (-1, 0)):
        x, y = (
            (edge[np.argmax(edge @ (east, south) - 0.3 * abs(edge @ (south, east)))] + middle - 1e-6)
            .astype(int)
            .tolist()
        )
        yield label._replace(x=x, y=y, dx=east * aside, dy=south * below)


def _largest_part(shape: Any) -> Any:
    return max(shapely.get_parts(shape), key=lambda part: part.area)


def _room_in(polygon: Any, may_tilt: bool) -> _Room:
    plain = shapely.simplify(polygon, polygon.area**0.5 / 30)
    plain = shapely.Polygon(plain.exterior, [hole for hole in plain.interiors if _is_large(hole, plain)])
    level = _room_at(plain, 0)
    if not may_tilt:
        return level
    sides = np.diff(shapely.get_coordinates(shapely.oriented_envelope(plain))[:3], axis=0)
    east, south = max(sides.tolist(), key=lambda side: math.hypot(*side))
    angle = (round(math.degrees(math.atan2(south, east))) + 90) % 180 - 90
    tilted = _room_at(plain, min(max(angle, -70), 70))
    # Level text is the easiest to read, so a tilt has to gain much.
    return tilted if tilted.cells > 1.3 * level.cells else level


def _is_large(hole: Any, polygon: Any) -> bool:
    return bool(shapely.Polygon(hole).area > polygon.area / 200)


def _room_at(polygon: Any, angle: int) -> _Room:
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    to_narrow = np.array([[cos / _ASPECT, sin / _ASPECT], [-sin, cos]])
    narrow = affinity.affine_transform(polygon, [*to_narrow.ravel().tolist(), 0, 0])
    left, top, right, bottom = narrow.bounds
    points = np.mgrid[left:right:13j, top:bottom:13j].reshape(2, -1).T
    middle, inside = shapely.get_coordinates([narrow.centroid, narrow.point_on_surface()])
    points = np.vstack((middle, points))
    points = np.vstack((points[shapely.contains_xy(narrow, points)], inside))
    clearances = shapely.distance(narrow.boundary, shapely.points(points))
    best = np.argsort(0.2 * np.hypot(*(points - middle).T) - clearances, kind="stable")[:_SPOTS]
    best = best[clearances[best] >= 0.55 * clearances[best[0]]]
    spots = np.floor(points[best] @ np.linalg.inv(to_narrow).T + 1e-6).astype(int).tolist()
    return _Room([(x, y) for x, y in spots], 2 * _ASPECT * clearances[best[0]], angle)
