"""Puts the lines and the names in tiles. docs/formats.md lays them out."""

import gzip
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import msgspec

from terrasweep.grid import Grid, TileKey
from terrasweep.landbuild.earth_sources import EarthSources
from terrasweep.landbuild.labels.areas import area_wishes
from terrasweep.landbuild.labels.layers import Layers, read_layers
from terrasweep.landbuild.labels.lines import (
    Lines,
    cut_into_tiles,
    find_country_borders,
    find_province_borders,
    find_rivers,
)
from terrasweep.landbuild.labels.placing import Label, Wish, place
from terrasweep.landbuild.labels.rivers import river_wishes
from terrasweep.landbuild.labels.towns import town_wishes, worth_showing
from terrasweep.landbuild.towns import Town
from terrasweep.world.label_zooms import LEVELS, step_when
from terrasweep.world.land import LandMask
from terrasweep.world.packs import BLANK, encode_pack


def build_labels(sources: EarthSources) -> bytes:
    layers = read_layers(sources.folder, sources.land.grid)
    return encode_pack(sources.land_sha256, label_entries(layers, sources.towns, sources.land))


def label_entries(layers: Layers, towns: Sequence[Town], land: LandMask) -> dict[str, bytes]:
    """Every tile has an entry, even an empty one, so that a page never asks for one in vain."""
    towns = worth_showing(towns)
    lines = (
        find_rivers(layers.rivers, land),
        find_province_borders(layers.provinces, land.grid),
        find_country_borders(layers.countries, land.grid),
    )
    wishes = [
        *area_wishes(layers, {town.name for town in towns}, land.grid),
        *river_wishes(layers.rivers, land),
        *town_wishes(towns, land.width, step_when(land.width, 1500)),
    ]
    return _entries("lines", _line_tiles(lines, towns, land)) | _entries("names", _name_tiles(wishes, land.grid))


def sparse_entries(
    lines: Sequence[Lines], wishes: Sequence[Wish], towns: Sequence[Town], land: LandMask
) -> dict[str, bytes]:
    """For a map that may be mostly water. One entry stands for all the empty tiles of each kind."""
    drawn = ((tile, own) for tile, own in _line_tiles(lines, towns, land) if own["lines"] or own["towns"])
    named = ((tile, own) for tile, own in _name_tiles(wishes, land.grid) if own)
    blanks = {"lines": {"unit": 1, "lines": [], "towns": []}, "names": []}
    entries = {f"{folder}/{BLANK}.json.gz": _packed(content) for folder, content in blanks.items()}
    return entries | _entries("lines", drawn) | _entries("names", named)


def _entries(folder: str, tiles: Iterable[tuple[TileKey, Any]]) -> dict[str, bytes]:
    return {f"{folder}/{tile.level}/{tile.x}/{tile.y}.json.gz": _packed(content) for tile, content in tiles}


def _packed(content: object) -> bytes:
    return gzip.compress(msgspec.json.encode(content), mtime=0)


def _line_tiles(everything: Sequence[Lines], towns: Sequence[Town], land: LandMask) -> Iterator[tuple[TileKey, Any]]:
    """Each level has all the lines of its zooms. The last also has the towns, for the close view's houses."""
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


def _name_tiles(wishes: Sequence[Wish], grid: Grid) -> Iterator[tuple[TileKey, Any]]:
    """A name is only in the level at which it comes in. The page reads every level up to its zoom's."""
    rows = defaultdict[TileKey, list[Label]](list)
    for labels in place(wishes, grid):
        first = labels[0]
        level = next(level for level in LEVELS if first.start < level.until)
        rows[TileKey(level.number, first.x // level.side, first.y // level.side)] += labels
    for level in LEVELS:
        for tile in level.tiles(grid):
            yield tile, sorted(rows[tile], key=lambda label: label.start)
