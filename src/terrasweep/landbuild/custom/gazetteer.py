"""Moves Earth's towns and provinces onto a map, and builds its `places.zip`."""

import math
from collections import Counter, defaultdict
from itertools import product
from typing import Final

import msgspec
import numpy as np

from terrasweep.grid import Cell
from terrasweep.kernels.scanline import Integers
from terrasweep.landbuild.custom.underlay import Underlay
from terrasweep.landbuild.lookups import is_land
from terrasweep.landbuild.place_names import respellings
from terrasweep.landbuild.places import COUNTRY_BONUS, encode_places, spaced_out
from terrasweep.landbuild.towns import Town
from terrasweep.protocol.places import Place
from terrasweep.regions import COUNTRY_SHIFT
from terrasweep.world.land import LandMask
from terrasweep.world.placefile import ANY_ZONE, HOMES, KINDS, NamedPlace, PlaceTables, unpack_xz

_LEAST_REACH: Final = 2
"""A town may move to land within so many of the map's cells, or within most of one of Earth's if that is further."""
_TRIES: Final = sorted(product(np.linspace(-1, 1, 9).tolist(), repeat=2), key=lambda way: math.hypot(*way))


class Gazetteer:
    """Earth's places keep their numbers here, until they are listed for the map."""

    def __init__(self, land: LandMask, underlay: Underlay) -> None:
        self._land, self._underlay, self._pack = land, underlay, underlay.pack("places")
        self._tables = tables = PlaceTables.decode(self._pack.read)
        self._countries = np.arange(len(tables.kinds))
        while (is_part := self._countries > len(tables.country_ids)).any():
            self._countries[is_part] = tables.parents[self._countries[is_part]]
        self._ids = ["", *tables.country_ids]
        cells = self._settle(np.flatnonzero(tables.kinds == KINDS.index("town")))
        self._places = tables.places({*range(1, len(tables.boxes) // 4), *cells})
        self._towns = {
            number: self._town(self._places[number], cells[number])
            for number in sorted(cells, key=lambda number: (-self._places[number].weight, number))
        }
        self.towns = list(self._towns.values())
        """The largest first."""

    def encode(self, land_sha256: str) -> bytes:
        by_cell = {(town.name, self._places[number].cell): town for number, town in self._towns.items()}
        earths = msgspec.json.decode(unpack_xz(self._pack.read, HOMES), type=dict[str, list[Place]])
        homes = {ANY_ZONE: spaced_out(self.towns)}
        for zone, towns in earths.items():
            if own := [by_cell[each.name, each.cell] for each in towns if (each.name, each.cell) in by_cell]:
                homes[zone] = spaced_out([*own, *homes[ANY_ZONE]])
        places = self._in_regions() if self._land.atlas.has_regions else self._in_countries()
        return encode_places(places, homes, self._land.atlas, land_sha256)

    def _settle(self, numbers: Integers) -> dict[int, Cell]:
        """Finds each town the nearest land of its country, and leaves out those that have none within reach."""
        land, underlay, tables = self._land, self._underlay, self._tables
        is_under = np.array([not id_ or id_ in underlay.country_ids for id_ in self._ids])
        numbers = numbers[is_under[self._countries[numbers]]]
        spots = underlay.on_map(np.column_stack((tables.xs[numbers], tables.ys[numbers])) + 0.5)
        reach, cells = np.maximum(0.75 / underlay.steps, _LEAST_REACH), dict[int, Cell]()
        for way in _TRIES:
            points = spots + reach * way
            is_waiting = np.ones(len(numbers), np.bool_)
            is_near = ((points >= 0) & (points < (land.width, land.height))).all(axis=1) & is_land(land, points)
            for at, number in zip(np.flatnonzero(is_near).tolist(), numbers[is_near].tolist(), strict=True):
                if self._suits(number, cell := Cell(*points[at].astype(int).tolist()), has_moved=any(way)):
                    cells[number], is_waiting[at] = cell, False
            numbers, spots = numbers[is_waiting], spots[is_waiting]
        return cells

    def _suits(self, number: int, cell: Cell, *, has_moved: bool) -> bool:
        # Or the towns across the river would move in.
        if has_moved and not self._underlay.has_province_of(
            Cell(self._tables.xs.item(number), self._tables.ys.item(number))
        ):
            return False
        atlas, own = self._land.atlas, self._ids[self._countries[number]]
        country = atlas.countries.get(atlas.region_at(cell) >> COUNTRY_SHIFT)
        return atlas.has_regions or not own or (country is not None and country.id == own)

    def _town(self, place: NamedPlace, cell: Cell) -> Town:
        country = self._land.atlas.region_at(cell) >> COUNTRY_SHIFT
        return Town(place.name, list(place.other_names), place.weight, "", cell, cell, country)

    def _in_regions(self) -> list[NamedPlace]:
        people = Counter[int]()
        for town in self.towns:
            people[town.country] += town.population
        regions = [
            NamedPlace(
                each.name,
                "country",
                0,
                min(people[number], 2**31) + COUNTRY_BONUS,
                each.heart,
                each.box,
                respellings(each.name),
            )
            for number, each in self._land.atlas.countries.items()
        ]
        towns = (self._places[n]._replace(parent=town.country, cell=town.cell) for n, town in self._towns.items())
        return [*regions, *towns]

    def _in_countries(self) -> list[NamedPlace]:
        """Lists the countries, the provinces that have a town on the map, and the towns."""
        places, numbers = list[NamedPlace](), dict[int, int]()
        for country in self._land.atlas.countries.values():
            numbers[old := self._ids.index(country.id)] = len(places) + 1
            places.append(self._places[old]._replace(cell=country.heart, box=country.box))
        towns_of = defaultdict[int, list[Town]](list)
        for number, town in self._towns.items():
            while (number := self._places[number].parent) >= len(self._ids):
                towns_of[number].append(town)
        for old, towns in sorted(towns_of.items()):  # A group of provinces comes before its members.
            place, numbers[old] = self._places[old], len(places) + 1
            places.append(place._replace(parent=numbers[place.parent], cell=towns[0].cell, box=self._box(old)))
        for old, town in self._towns.items():
            place = self._places[old]
            places.append(place._replace(parent=numbers.get(place.parent, town.country), cell=town.cell))
        return places

    def _box(self, number: int) -> tuple[int, int, int, int]:
        """Returns as much of a province's box as is on the grid."""
        grid, box = self._land.grid, self._tables.boxes.reshape(-1, 4)[number].astype(np.float64)
        size = box[2:] / self._underlay.steps
        middle = self._underlay.on_map(box[None, :2] + box[2:] / 2)[0]
        corners = np.array([middle - size / 2, middle + size / 2])
        if grid.is_fitted:
            corners = corners.clip(0, (grid.width - 1, grid.height - 1))
        (left, top), (right, bottom) = np.floor(corners).astype(int).tolist()
        top, bottom = max(top, 0), min(bottom, grid.height - 1)
        return left % grid.width, top, min(right - left + 1, grid.width), bottom - top + 1
