"""Paints a frame's land and sea, and what is dug there. The colours are those of the page's `state/inks.js`."""

import io
import math
import zlib
from collections.abc import Callable
from functools import cache
from typing import Final

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageOps
from PIL.Image import Resampling
from PIL.WebPImagePlugin import WebPImageFile

from terrasweep.codes import EXPLODED, FLAGGED, HIDDEN
from terrasweep.grid import BLOCK, CHUNK, KEY_SHIFT, ChunkKey, TileKey
from terrasweep.kernels.progress import GILDED, LAST_DETAILED_LEVEL
from terrasweep.previews.framing import CLOSE_ZOOM, Frame, Progress, Scenery
from terrasweep.tiles import palette
from terrasweep.tiles.districts import numbers_in_tile
from terrasweep.world.land import LandMask
from terrasweep.world.packs import Pack

GRASS: Final = f"#{palette.GRASS.hex()}"
SPACE: Final = "#0a1826"
TEAM_COLOURS: Final = bytes.fromhex(
    "f0493e 3f8cff b45cf5 12d6b0 ff6fc0 ff6f14 a3d13a 35d3ff 8579ff e0326f 17b84e b8c2d6"
)
_RIM: Final = "#6b3414"
_GRID_FROM_ZOOM: Final = 5
_COASTS: Final = [max(15 - round((255 - alpha) / 8), 0) for alpha in range(256)]
"""By a relief tile's alpha. `docs/formats.md` explains it."""
_LAND_SHARES: Final = [coast and 60 + 13 * coast for coast in _COASTS]
_LAND_SHARES_AT_LEVEL_1: Final = [round(coast.bit_count() * 255 / 4) for coast in _COASTS]


def paint_ground(scenery: Scenery, frame: Frame) -> Image.Image:
    if scenery.relief:
        colours, land = _relief(scenery.relief, frame)
    if frame.level == 0 or not scenery.relief:
        land = _mosaic(frame, frame.level, lambda tile: _land_in(scenery.land, tile), _edges_of(frame))
    if scenery.relief:
        shallows = _shallows(scenery.relief, frame)
    else:
        colours, shallows = Image.new("RGB", frame.size, GRASS), land.filter(ImageFilter.GaussianBlur(14))
    if _GRID_FROM_ZOOM <= frame.zoom < CLOSE_ZOOM:
        _rule(colours, int(frame.zoom))
    picture = paint_sea(shallows)
    picture.paste(colours, mask=land)
    return picture


def paint_sea(shallows: Image.Image) -> Image.Image:
    return ImageOps.colorize(shallows, "#143c63", "#3583a8", "#1b5783", midpoint=110)


def paint_progress(picture: Image.Image, scenery: Scenery, frame: Frame, progress: Progress) -> None:
    """Dug land is parchment with a rim, and cleared land is gold or a team's colour. The relief shows through."""

    def marks_in(tile: TileKey) -> Image.Image | None:
        deflated = progress.tiles.get(tile)
        return Image.frombytes("L", (CHUNK, CHUNK), zlib.decompress(deflated)) if deflated else None

    if not any(progress.tiles.values()):
        return
    marks, light = _mosaic(frame, frame.level, marks_in, Resampling.NEAREST, HIDDEN), picture.convert("L")
    dug = marks.point(lambda mark: 255 * (mark not in (HIDDEN, FLAGGED)))
    if frame.level > LAST_DETAILED_LEVEL:  # An evening's digging would be a speck.
        dug = _grown(dug, 1)
    picture.paste(_RIM, mask=_grown(dug, 1).point(lambda share: share * 0.6))
    picture.paste(ImageOps.colorize(light, "#cdb27e", "#fbf2d6", "#f1e3ba", 30, 185, 120), mask=dug)
    shadow = "#e8b426" if frame.zoom == CLOSE_ZOOM else "#b0740e"
    gold = ImageOps.colorize(light, shadow, "#ffe070", "#f8cc40", 40, 220, 150)
    if progress.teams:
        _colour_teams(gold, light, scenery, frame, progress)
    picture.paste(gold, mask=marks.point(lambda mark: 255 * (mark >= GILDED)))
    if frame.zoom < CLOSE_ZOOM:
        for code, colour in ((FLAGGED, palette.FLAG), (EXPLODED, palette.CRATER)):
            picture.paste(tuple(colour), mask=marks.point([255 * (mark == code) for mark in range(256)]))


def _colour_teams(gold: Image.Image, light: Image.Image, scenery: Scenery, frame: Frame, progress: Progress) -> None:
    by_district = np.frombuffer(progress.teams.ljust(len(scenery.districts) + 1, b"\0"), np.uint8)

    def teams_in(tile: TileKey) -> Image.Image | None:
        return Image.fromarray(by_district[numbers_in_tile(scenery.districts, tile)]) if progress.tiles[tile] else None

    teams = _mosaic(frame, frame.level, teams_in, Resampling.NEAREST)
    is_held = teams.point(lambda team: 255 * (team > 0))
    teams.putpalette(bytes(3) + TEAM_COLOURS)
    # From close up, numbers must be readable on it.
    under, share = (light.point(lambda _: 250), 0.6) if frame.zoom == CLOSE_ZOOM else (light, 0.15)
    gold.paste(Image.blend(teams.convert("RGB"), under.convert("RGB"), share), mask=is_held)


def outline_district(picture: Image.Image, scenery: Scenery, frame: Frame, number: int) -> None:
    def cells_in(tile: TileKey) -> Image.Image:
        return Image.fromarray(scenery.districts.numbers_in(ChunkKey(tile.x, tile.y)) == number).convert("L")

    inside = _mosaic(frame, 0, cells_in, Resampling.NEAREST)
    picture.paste(SPACE, mask=inside.point(lambda share: 0 if share else 36))
    for colour, reach in ((SPACE, 4), ("white", 3)):
        picture.paste(colour, mask=ImageChops.subtract(_grown(inside, reach), inside))


def _rule(picture: Image.Image, step: int) -> None:
    pen, ink = ImageDraw.Draw(picture, "RGBA"), (0, 0, 0, 20 + 2 * step)
    for at in range(step - 1, picture.width, step):
        pen.line((at, 0, at, picture.height), ink)
        pen.line((0, at, picture.width, at), ink)


def _grown(mask: Image.Image, pixels: int) -> Image.Image:
    return mask.filter(ImageFilter.BoxBlur(pixels)).point(lambda share: 255 * (share > 0))


def _edges_of(frame: Frame) -> Resampling:
    return Resampling.NEAREST if frame.zoom >= 3 else Resampling.BILINEAR


def _mosaic(
    frame: Frame,
    level: int,
    picture_of: Callable[[TileKey], Image.Image | None],
    resampling: Resampling,
    fill: int | str = 0,
) -> Image.Image:
    """Lays the tiles of a level side by side, and stretches them to the frame. A `fill` with a name gives colour."""
    cells, side = frame.cells, 1 << level
    left, top = cells.x % side, cells.y % side
    box = left / side, top / side, (left + cells.w) / side, (top + cells.h) / side
    whole = Image.new("RGB" if isinstance(fill, str) else "L", (math.ceil(box[2]), math.ceil(box[3])), fill)
    for tile, corner in frame.tiles(level):
        if piece := picture_of(tile):
            whole.paste(piece, ((corner.x + left) // side, (corner.y + top) // side))
    return whole.resize(frame.size, resampling, box)


def _relief(pack: Pack, frame: Frame) -> tuple[Image.Image, Image.Image]:
    """Returns the land's colours, and how much of each pixel is land."""
    level = min(max(math.ceil(-math.log2(frame.zoom) - 0.7), 1), frame.grid.top_level)
    shares = _LAND_SHARES if level > 1 else _LAND_SHARES_AT_LEVEL_1
    coasts: dict[TileKey, Image.Image] = {}

    def colours_in(tile: TileKey) -> Image.Image | None:
        picture = _read(pack, f"{level}/{tile.x}/{tile.y}")
        if picture.size == (1, 1):
            return None
        coasts[tile] = picture.convert("RGBA").getchannel("A").point(shares)
        return picture.convert("RGB")

    colours = _mosaic(frame, level, colours_in, Resampling.BICUBIC, GRASS)
    return colours, _mosaic(frame, level, coasts.get, Resampling.BILINEAR)


def _read(pack: Pack, name: str) -> Image.Image:
    return WebPImageFile(io.BytesIO(pack.read(f"{name}.webp")))  # `Image.open` would load every format's library.


@cache
def _sea_of(pack: Pack) -> Image.Image:
    return _read(pack, "sea").getchannel(0)


def _shallows(pack: Pack, frame: Frame) -> Image.Image:
    sea = _sea_of(pack)
    scale = sea.width / frame.grid.width
    left, top, width, height = (cells * scale for cells in frame.cells)
    if not frame.grid.is_fitted:
        sea, left = ImageChops.offset(sea, -math.floor(left), 0), left % 1
    box = left % 1, top % 1, left % 1 + width, top % 1 + height
    part = Image.new("L", (math.ceil(box[2]) + 1, math.ceil(box[3]) + 1), np.asarray(sea).min().item())
    part.paste(sea, (-math.floor(left), -math.floor(top)))
    return part.resize(frame.size, Resampling.BILINEAR, box)


def _land_in(land: LandMask, tile: TileKey) -> Image.Image:
    """Each pixel is its first cell."""
    side = CHUNK << tile.level
    xs = np.arange(tile.x * side, land.width, 1 << tile.level, dtype=np.uint32)[None, :CHUNK]
    ys = np.arange(tile.y * side, land.height, 1 << tile.level, dtype=np.uint32)[:CHUNK, None]
    keys = (ys // BLOCK << KEY_SHIFT | xs // BLOCK).astype(np.uint32)
    words = land.plane.blocks(keys.ravel()).reshape(keys.shape)
    return Image.fromarray((words >> (ys % BLOCK * BLOCK + xs % BLOCK) & 1).astype(np.uint8) * 255)
