"""Builds the relief pack: a pyramid of pictures of the land, and one of the sea. `docs/formats.md` has the layout."""

import io
from collections.abc import Iterator
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from terrasweep.errors import SourceError
from terrasweep.grid import CHUNK, ChunkKey, Grid, TileKey
from terrasweep.kernels.bits import EMPTY_SLOT, Bytes
from terrasweep.landbuild.colouring import FLAT, SIZE, Colouring, Evidence, Field, colour_earth
from terrasweep.landbuild.earth_sources import EarthSources
from terrasweep.regions import DESERT, ICE, TERRAIN_BITS
from terrasweep.world.land import LandMask
from terrasweep.world.packs import encode_pack

SOURCE: Final = "shaded-relief.jpg"
ALL_LAND: Final = 15
"""A pixel's *coast* is its share of land, out of this. At level 1 it has a bit for each of its four cells instead."""
ALPHA_STEP: Final = 8
"""The coast travels as alpha, down from opaque in these steps. A canvas would lose the colour of a clear pixel."""

_SEA_SIZE: Final = (1280, 640)
_SAMPLE_STEP: Final = 4
_CONTRASTS: Final = {1: 0.0105, 2: 0.008, 3: 0.009}
_FAR_CONTRAST: Final = 0.0115
"""From afar, slopes that face both ways cancel out. Level 1 needs more too, as the page enlarges it."""
_FIRST_WORLD_LEVEL: Final = 4
"""From here on the tiles are a visitor's first picture, so they are kept smaller."""
_SHADOW: Final = np.array([1.08, 1.0, 0.8], np.float32)
"""How fast red, green and blue fade on a slope. Shadows are cool, and sunlight warm."""


def build_relief(sources: EarthSources) -> bytes:
    land = sources.land
    colouring = colour_earth(_read_source(sources), _evidence(sources))
    entries = {"sea.webp": webp(colouring.shallows.resize(_SEA_SIZE, Image.Resampling.BILINEAR), 70)}
    coasts = dict(enumerate(_coasts(land), 1))
    tiles = [tile for level in coasts for tile in _tiles(land.grid, level)]
    for level, x, y in sources.progress.track(tiles, "Painting the relief", len(tiles)):
        coast = coasts[level][y * CHUNK : (y + 1) * CHUNK, x * CHUNK : (x + 1) * CHUNK]
        entries[f"{level}/{x}/{y}.webp"] = _tile(colouring, land.grid, TileKey(level, x, y), coast)
    return encode_pack(sources.land_sha256, entries)


def _read_source(sources: EarthSources) -> Image.Image:
    path = sources.folder / SOURCE
    try:
        with Image.open(path) as image:
            return image.convert("RGB")
    except (OSError, Image.DecompressionBombError) as error:
        raise SourceError(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}.") from error


def _evidence(sources: EarthSources) -> Evidence:
    land, side = sources.land, CHUNK // _SAMPLE_STEP
    samples = np.s_[_SAMPLE_STEP // 2 :: _SAMPLE_STEP, _SAMPLE_STEP // 2 :: _SAMPLE_STEP]
    is_land = np.vstack([cells[samples].copy() for cells in _bands(land)]).view(bool)
    terrains = np.zeros(is_land.shape, np.uint8)
    for y, x in np.argwhere(land.plane.slots != EMPTY_SLOT).tolist():
        regions = land.atlas.regions_in(ChunkKey(x, y))[samples]
        terrains[y * side : (y + 1) * side, x * side : (x + 1) * side] = regions & TERRAIN_BITS
    towns = np.zeros(SIZE[::-1], np.float32)
    for town in sources.towns:
        towns[town.cell.y * SIZE[1] // land.height, town.cell.x * SIZE[0] // land.width] += 1

    def share(is_so: Bytes) -> Field:
        return np.asarray(Image.fromarray(is_so.astype(np.float32)).resize(SIZE, Image.Resampling.BOX))

    return Evidence(share(is_land), share(is_land & (terrains == DESERT)), share(is_land & (terrains == ICE)), towns)


def _bands(land: LandMask) -> Iterator[Bytes]:
    return (np.unpackbits(band, axis=1, bitorder="little") for band in land.plane.bands())


def _coasts(land: LandMask) -> Iterator[Bytes]:
    """Yields the whole world's coast at each level from 1."""
    corners = np.vstack([coast_bits(cells) for cells in _bands(land)])
    yield corners
    counts: Bytes = np.bitwise_count(corners)
    for level in range(2, land.grid.top_level + 1):
        rows = np.add(counts[::2], counts[1::2], dtype=np.uint32)
        counts = rows[:, ::2] + rows[:, 1::2]
        yield coast_shares(counts, level)


def coast_bits(cells: Bytes) -> Bytes:
    """Returns level 1's coast, given a 1 for each land cell."""
    return np.asarray(cells[::2, ::2] | cells[::2, 1::2] << 1 | cells[1::2, ::2] << 2 | cells[1::2, 1::2] << 3)


def coast_shares(counts: NDArray[Any], level: int) -> Bytes:
    """Returns a higher level's coast, given each pixel's land cells. It rounds up, so that no island is lost."""
    shares: Bytes = ((counts * ALL_LAND + 4**level - 1) >> 2 * level).astype(np.uint8)
    return shares


def _tiles(grid: Grid, level: int) -> list[TileKey]:
    across, down = (-(-chunks >> level) for chunks in (grid.chunks_across, grid.chunks_down))
    return [TileKey(level, x, y) for y in range(down) for x in range(across)]


def _tile(colouring: Colouring, grid: Grid, tile: TileKey, coast: Bytes) -> bytes:
    """A tile at the grid's east or south edge is cut short there, and one with no land is a single pixel."""
    if not coast.any():
        return blank_tile()
    height, width = coast.shape

    def part_of(image: Image.Image) -> Field:
        scale = (image.width << tile.level) / grid.width
        left, top = tile.x * CHUNK * scale, tile.y * CHUNK * scale
        box = left, top, min(left + width * scale, image.width), min(top + height * scale, image.height)
        return np.asarray(image.resize((width, height), Image.Resampling.LANCZOS, box), np.float32)

    slopes = (part_of(colouring.shades) - FLAT) * _CONTRASTS.get(tile.level, _FAR_CONTRAST)
    # Steep slopes level off, so that a gentle hill shows and a mountain is neither black nor white.
    slopes /= 1 + np.abs(slopes) * np.where(slopes > 0, 1.9, 1.1).astype(np.float32)
    colours = part_of(colouring.colours) * (1 + slopes[..., None] * _SHADOW)
    return land_tile(colours.clip(0, 255).astype(np.uint8), coast, tile.level)


def land_tile(colours: Bytes, coast: Bytes, level: int) -> bytes:
    alpha = 255 - ALPHA_STEP * (ALL_LAND - coast)
    return webp(Image.fromarray(np.dstack((colours, alpha))), 78 if level < _FIRST_WORLD_LEVEL else 72)


def blank_tile() -> bytes:
    return webp(Image.new("RGBA", (1, 1), (0, 0, 0, 255 - ALPHA_STEP * ALL_LAND)), 0)


def webp(image: Image.Image, quality: int) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, "WEBP", quality=quality, method=3)
    return buffer.getvalue()
