"""Builds a map's labels pack: its own borders and names, with Earth's rivers and towns."""

import gzip
import math
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Final

import msgspec
import numpy as np
import shapely

from terrasweep.grid import CHUNK, Grid
from terrasweep.kernels.bits import Slots
from terrasweep.landbuild.custom.outlines import edges_between, joined, shapes_of
from terrasweep.landbuild.custom.underlay import Underlay
from terrasweep.landbuild.labels.areas import goal_wish, province_wish
from terrasweep.landbuild.labels.lines import PROVINCE_PIXELS, Kind, Lines
from terrasweep.landbuild.labels.pack import sparse_entries
from terrasweep.landbuild.labels.placing import Label, Wish
from terrasweep.landbuild.labels.towns import town_wishes, worth_showing
from terrasweep.landbuild.towns import Town
from terrasweep.world.districts import DistrictMap
from terrasweep.world.label_zooms import LAST_STEP, LEVELS, STEPS_TO_DOUBLE, step_when
from terrasweep.world.land import LandMask
from terrasweep.world.packs import encode_pack

# These say how many pixels wide the whole land is when something comes in, at the earliest.
_BORDERS_FROM: Final = 60
_NAMES_FROM: Final = 200
_PROVINCES_FROM: Final = 250
_TOWNS_FROM: Final = 300
_MOST_ENLARGED: Final = 32
"""On a map with more cells than this to one of Earth's, rivers would plainly be in the wrong place."""


class _LineTile(msgspec.Struct):
    unit: float
    lines: list[list[int]]


def build_labels(
    districts: DistrictMap, runs: Slots, towns: Sequence[Town], underlay: Underlay | None, land_sha256: str
) -> bytes:
    """`runs` are those of the districts."""
    land, towns = districts.land, worth_showing(towns)
    side = max(land.box.w, land.box.h)
    edges, numbers = edges_between(runs, land.grid)
    is_border = np.not_equal(*districts.countries[numbers])
    is_inner = np.not_equal(*districts.provinces[numbers]) & ~is_border
    sizes = np.bincount(districts.provinces, districts.land_cells)[1:]
    middling = float(np.median(sizes)) ** 0.5 if len(sizes) else side
    province_start = min(max(step_when(middling, PROVINCE_PIXELS), step_when(side, _PROVINCES_FROM)), LAST_STEP)
    lines = [_rivers(land, underlay)] if underlay and underlay.steps.min() * _MOST_ENLARGED >= 1 else []
    for kind, own, start in (
        (Kind.PROVINCE, edges[is_inner], province_start),
        (Kind.COUNTRY, edges[is_border], step_when(side, _BORDERS_FROM)),
    ):
        if len(own):
            lines.append(Lines(kind, shapes := joined(own), np.full(len(shapes), start)))
    wishes = [
        *_area_wishes(districts, runs, step_when(side, _NAMES_FROM), province_start + 2),
        *town_wishes(towns, 360 / land.grid.cell_degrees[1], step_when(side, _TOWNS_FROM)),
    ]
    if land.grid.is_fitted:
        wishes = [
            wish._replace(options=[(_inside(label, land.grid), gap) for label, gap in wish.options]) for wish in wishes
        ]
    return encode_pack(land_sha256, sparse_entries(lines, wishes, towns, land))


def _inside(label: Label, grid: Grid) -> Label:
    """Holds a name back until it fits on the grid, as the page prints nothing beyond a fitted one."""
    rooms = (label.x, label.y, grid.width - label.x, grid.height - label.y)
    fits_from = max(step_when(cells, abs(pixels)) for cells, pixels in zip(rooms, label.box, strict=True))
    return label._replace(start=max(label.start, fits_from))


def _area_wishes(districts: DistrictMap, runs: Slots, goal_start: int, province_start: int) -> Iterator[Wish]:
    """An area that is all the map has needs no name on it."""
    goals, provinces = districts.land.atlas.countries, districts.province_names
    for number, shape in shapes_of(runs, districts.countries) if len(goals) > 1 else ():
        yield from goal_wish(goals[number].name, shape, goal_start)
    for number, shape in shapes_of(runs, districts.provinces) if len(provinces) > 2 else ():
        yield from province_wish(provinces[number] or "", shape, province_start)


def _rivers(land: LandMask, underlay: Underlay) -> Lines:
    """Reads them from Earth's finest tiles. Each comes in at the scale at which it does there."""
    pack, earth, level = underlay.pack("labels"), underlay.earth.grid, LEVELS[-1]
    later = round(STEPS_TO_DOUBLE * math.log2(underlay.steps[1]))
    tiles = set()
    for chunk in land.plane.chunks():
        corner = np.array(underlay.on_earth(*chunk.first_cell))
        first, last = (np.array([corner, corner + underlay.steps * CHUNK]) // CHUNK).astype(int)
        tiles |= {
            (x % earth.chunks_across >> level.number, min(y, earth.chunks_down - 1) >> level.number)
            for x, y in product(*map(range, first, last + 1))
        }
    shapes, starts = [], []
    for x, y in sorted(tiles):
        content = gzip.decompress(pack.read(f"lines/{level.number}/{x}/{y}.json.gz"))
        tile, corner = msgspec.json.decode(content, type=_LineTile), np.array([x, y]) * level.side
        # A tile's lines run on past its edges. Its pieces are moved as one, so that none is torn at the date line.
        size = np.minimum(level.side, (earth.width, earth.height) - corner)
        middle = underlay.on_map(corner[None] + size / 2)[0]
        for kind, start, *moves in tile.lines:
            if kind == Kind.RIVER and start + later <= LAST_STEP:
                line = shapely.LineString(np.reshape(moves, (-1, 2)).cumsum(axis=0) * tile.unit)
                for piece in shapely.get_parts(shapely.clip_by_rect(line, 0, 0, *size)):
                    shapes.append(
                        shapely.LineString((shapely.get_coordinates(piece) - size / 2) / underlay.steps + middle)
                    )
                    starts.append(start + later)
    pieces, owners = shapely.get_parts(
        shapely.clip_by_rect(np.array(shapes, object), 0, 0, land.width, land.height), return_index=True
    )
    return Lines(Kind.RIVER, pieces, np.array(starts, np.int64)[owners])
