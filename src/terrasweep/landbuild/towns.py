"""Reads the towns of GeoNames, and puts each on a land cell."""

import csv
import gzip
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Final, NamedTuple

from terrasweep.errors import SourceError
from terrasweep.grid import Cell
from terrasweep.regions import COUNTRY_SHIFT
from terrasweep.world.land import LandMask

_REACH: Final = 3
"""How many cells a town may move, as coasts and borders are drawn less exactly than towns are placed."""
_CELLS_TO_THE_WEST: Final = {"4407066": 2, "2820256": 1}
"""St. Louis and Ulm, by id. Natural Earth draws each one's river on its wrong side, and so in the wrong province."""


class Town(NamedTuple):
    name: str
    other_names: list[str]
    population: int
    timezone: str
    spot: Cell
    """The cell under its longitude and latitude, which may be water, or just over a border."""
    cell: Cell
    """The nearest land within reach, in its own country if that is within reach."""
    country: int
    """The atlas's number for the country of `cell`."""


def read_towns(path: Path, land: LandMask, countries: Mapping[str, set[int]]) -> list[Town]:
    """Returns the towns on or beside land, largest first. `countries` has the atlas's numbers by two-letter code."""
    try:
        with gzip.open(path, "rt", encoding="utf-8", newline="") as file:
            rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE, restval="")
            towns = [town for row in rows if (town := _town(row, land, countries.get(row["country"], set())))]
    except KeyError as error:
        raise SourceError(f"Cannot read {path}: it has no column {error}.") from error
    except (OSError, EOFError, ValueError, csv.Error, zlib.error) as error:
        raise SourceError(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}.") from error
    return sorted(towns, key=lambda town: -town.population)


def _town(row: Mapping[str, str], land: LandMask, own_countries: set[int]) -> Town | None:
    def country_at(cell: Cell) -> int:
        return land.atlas.region_at(cell) >> COUNTRY_SHIFT

    x, y = (float(row["lon"]) + 180) / 360 * land.width, (90 - float(row["lat"])) / 180 * land.height
    x -= _CELLS_TO_THE_WEST.get(row["id"], 0)
    cell = spot = Cell(int(x) % land.width, min(int(y), land.height - 1))
    if not (land.plane.has(spot) and country_at(spot) in own_countries):
        near = [cell for cell in land.grid.square_around(spot, _REACH) if land.plane.has(cell)]
        if not near:
            return None
        near = [cell for cell in near if country_at(cell) in own_countries] or near
        cell = min(near, key=lambda cell: land.grid.distance_squared(cell, x - 0.5, y - 0.5))
    other_names = row["other_names"].split("|") if row["other_names"] else []
    return Town(row["name"], other_names, int(row["population"]), row["timezone"], spot, cell, country_at(cell))
