"""Puts the lines and the names in tiles. docs/formats.md lays them out."""

import gzip
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from terrasweep.grid import Grid, TileKey
from terrasweep.landbuild.earth_sources import EarthSources
from terrasweep.landbuild.labels.areas import area_wishes
from terrasweep.landbuild.labels.layers import Layers, read_layers
from terrasweep.landbuild.labels.lines import cut_into_tiles, find_country_borders, find_province_borders, find_rivers
from terrasweep.landbuild.labels.placing import Label, place
from terrasweep.landbuild.labels.rivers import river_wishes
from terrasweep.landbuild.labels.towns import town_wishes, worth_showing
from terrasweep.landbuild.towns import Town
from terrasweep.world.label_zooms import LEVELS
from terrasweep.world.land import LandMask
from terrasweep.world.packs import encode_pack


def build_labels(sources: EarthSources) -> bytes:
    layers = read_layers(sources.folder, sources.land.grid)
    return encode_pack(sources.land_sha256, label_entries(layers, sources.towns, sources.land))


def label_entries(layers: Layers, towns: Sequence[Town], land: LandMask) -> dict[str, bytes]:
    """Every tile has an entry, even an empty one, so that a page never asks for one in vain."""
    towns = worth_showing(towns)
    return {
        f"{folder}/{tile.level}/{tile.x}/{tile.y}.json.gz": gzip.compress(msgspec.json.encode(content), mtime=0)
        for folder, tiles in (("lines", _line_tiles(layers, towns, land)), ("names", _name_tiles(layers, towns, land)))
        for tile, content in tiles
    }


def _line_tiles(layers: Layers, towns: Sequence[Town], land: LandMask) -> Iterator[tuple[TileKey, Any]]:
    """Each level has all the lines of its zooms. The last also has the towns, for the close view's houses."""
    everything = (
        find_rivers(layers.rivers, land),
        find_province_borders(layers.provinces, land.grid),
        find_country_borders(layers.countries, land.grid),
    )
    houses = _houses(towns, land.grid)
    for level in LEVELS:
        rows = defaultdict(list)
        for lines in everything:
            for tile, row in cut_into_tiles(lines, land, level):
                rows[tile].append(row)
        for tile in level.tiles(land.grid):
            yield tile, {"unit": level.unit, "lines": rows[tile], "towns": houses.get(tile, [])}


def _houses(towns: Sequence[Town], grid: Grid) -> dict[TileKey, list[tuple[int, int, int]]]:
    """Lists a town in each tile that its houses reach: its cell, from the tile's corner, and how far they spread."""
    level, tiles = LEVELS[-1], defaultdict(list)
    for town in sorted(towns, key=lambda town: (town.cell.y, town.cell.x)):
        (x, y), reach = town.cell, min(int((town.population / 60_000) ** 0.38), 7)
        columns, rows = (x - reach, x + reach), (y - reach, y + reach)
        corners = {(end - end % grid.width % level.side, row // level.side) for end in columns for row in rows}
        for left, tile_y in corners:
            tile = TileKey(level.number, left % grid.width // level.side, tile_y)
            tiles[tile].append((x - left, y - tile_y * level.side, reach))
    return tiles


def _name_tiles(layers: Layers, towns: Sequence[Town], land: LandMask) -> Iterator[tuple[TileKey, Any]]:
    """A name is only in the level at which it comes in. The page reads every level up to its zoom's."""
    wishes = [
        *area_wishes(layers, {town.name for town in towns}, land.grid),
        *river_wishes(layers.rivers, land),
        *town_wishes(towns, land.grid),
    ]
    rows = defaultdict[TileKey, list[Label]](list)
    for labels in place(wishes, land.grid):
        first = labels[0]
        level = next(level for level in LEVELS if first.start < level.until)
        rows[TileKey(level.number, first.x // level.side, first.y // level.side)] += labels
    for level in LEVELS:
        for tile in level.tiles(land.grid):
            yield tile, sorted(rows[tile], key=lambda label: label.start)
