"""Builds a map's relief pack from Earth's colours and the map's own coast."""

import io
import math
from functools import lru_cache, partial
from typing import Final

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter

from terrasweep.grid import CHUNK, ChunkKey, TileKey
from terrasweep.kernels.bits import Bytes
from terrasweep.landbuild.custom.rasters import gather
from terrasweep.landbuild.custom.underlay import Underlay
from terrasweep.landbuild.lookups import is_land, land_in
from terrasweep.landbuild.relief import blank_tile, coast_bits, coast_shares, land_tile, webp
from terrasweep.tiles import palette
from terrasweep.world.land import LandMask
from terrasweep.world.packs import BLANK, encode_pack

_MARGIN: Final = 3
"""The pixels around a piece of Earth's picture that resizing it reads."""
_SEA_SIDE: Final = 1024
_OPEN_SEA: Final = 48
"""The grey that the page turns into the blue which it paints beyond a fitted grid."""
_SHELVES: Final = ((1 / 30, 140), (1 / 200, 130))
"""The glows that make shallows: each one's width as a share of the land's, and its brightness."""
_CACHED_TILES: Final = 64


def build_relief(land: LandMask, underlay: Underlay, land_sha256: str) -> bytes:
    pyramid = _Pyramid(land, underlay)
    pyramid.add(TileKey(land.grid.top_level, 0, 0))
    return encode_pack(land_sha256, {"sea.webp": _sea(land), f"{BLANK}.webp": blank_tile(), **pyramid.entries})


class _Pyramid:
    """Paints the tiles that have land, each after the four under it."""

    def __init__(self, land: LandMask, underlay: Underlay) -> None:
        self.entries: dict[str, bytes] = {}
        self._land, self._underlay, self._pack = land, underlay, underlay.pack("relief")
        self._earths_tile = lru_cache(_CACHED_TILES)(self._read_tile)
        levels = range(land.grid.top_level + 1)
        self._with_land = {TileKey(n, x >> n, y >> n) for x, y in land.plane.chunks() for n in levels}

    def add(self, tile: TileKey) -> NDArray[np.uint32]:
        """Returns the land cells in each of the tile's pixels."""
        level, x, y = tile
        if tile not in self._with_land:
            return np.zeros((CHUNK, CHUNK), np.uint32)
        if level == 0:
            return land_in(self._land, ChunkKey(x, y)).astype(np.uint32)
        finer = np.block([[self.add(TileKey(level - 1, 2 * x + i, 2 * y + j)) for i in (0, 1)] for j in (0, 1)])
        counts: NDArray[np.uint32] = finer[::2, ::2] + finer[::2, 1::2] + finer[1::2, ::2] + finer[1::2, 1::2]
        coast = coast_bits(finer.astype(np.uint8)) if level == 1 else coast_shares(counts, level)
        across, down = (-(-cells >> level) for cells in (self._land.width, self._land.height))
        coast = coast[: down - y * CHUNK, : across - x * CHUNK]
        self.entries[f"{level}/{x}/{y}.webp"] = land_tile(self._colours(tile, coast.shape), coast, level)
        return counts

    def _colours(self, tile: TileKey, shape: tuple[int, ...]) -> Bytes:
        earth, pixel = self._underlay.earth.grid, self._underlay.steps * 2**tile.level
        level = min(max(math.floor(math.log2(pixel.min()) + 1e-9), 1), earth.top_level)
        corner = np.array(self._underlay.on_earth(*(CHUNK * n << tile.level for n in tile[1:]))) / 2**level
        size = pixel * shape[::-1] / 2**level
        first, last = np.floor(corner).astype(int) - _MARGIN, np.ceil(corner + size).astype(int) + _MARGIN
        xs, ys = map(np.arange, first, last)
        piece = np.full((len(ys), len(xs), 3), list(palette.GRASS), np.uint8)
        xs, ys = xs % (earth.width >> level), ys.clip(0, (earth.height >> level) - 1)
        gather(xs, ys, partial(self._earths_tile, level), piece)
        box = (*(corner - first).tolist(), *(corner - first + size).tolist())
        return np.asarray(Image.fromarray(piece).resize((shape[1], shape[0]), Image.Resampling.BICUBIC, box))

    def _read_tile(self, level: int, key: ChunkKey) -> Bytes | None:
        with Image.open(io.BytesIO(self._pack.read(f"{level}/{key.x}/{key.y}.webp"))) as image:
            return np.asarray(image.convert("RGB")) if image.width > 1 else None


def _sea(land: LandMask) -> bytes:
    """Earth's own would be pale wherever the map leaves land out, so this is a glow around the map's."""
    step = max(land.width, land.height) / _SEA_SIDE
    step = land.width / math.ceil(land.width / step)  # The page takes the scale from the width.
    ys, xs = np.mgrid[step / 2 : land.height : step, step / 2 : land.width : step]
    shore = Image.fromarray(is_land(land, np.column_stack((xs.ravel(), ys.ravel()))).reshape(xs.shape)).convert("L")
    to_edge = np.minimum(np.minimum(xs, land.width - xs), np.minimum(ys, land.height - ys)) / step
    sea = np.full(xs.shape, float(_OPEN_SEA))
    for share, brightness in _SHELVES:
        radius = max(max(land.box.w, land.box.h) / step * share, 1)
        glow = np.sqrt(np.asarray(shore.filter(ImageFilter.GaussianBlur(radius))) / 255) * brightness
        # It fades towards a fitted grid's edges, which would otherwise show as a frame.
        sea += glow * np.minimum(to_edge / (3 * radius), 1) ** 2 if land.grid.is_fitted else glow
    return webp(Image.fromarray(sea.clip(0, 255).astype(np.uint8)), 90)
