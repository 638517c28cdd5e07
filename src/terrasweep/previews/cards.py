"""Puts a picture together: a map or a board, under a caption, as a JPEG."""

import io
from typing import Final

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFilter

from terrasweep.codes import FLAGGED, HIDDEN, WATER
from terrasweep.kernels.bits import Bytes
from terrasweep.previews.cells import draw_cells
from terrasweep.previews.framing import CAPTION_TOP, CLOSE_ZOOM, HEIGHT, WIDTH, Caption, Frame, Progress, Scenery
from terrasweep.previews.ground import GRASS, SPACE, outline_district, paint_ground, paint_progress, paint_sea
from terrasweep.previews.labels import print_lines, print_names
from terrasweep.previews.lettering import WEB, fitted, font

_MARGIN: Final = 40
_BRAND: Final = (24, 24, 352, 88)
_LOCATOR: Final = (224, 112)
_LARGEST_CELL: Final = 56
_PARCHMENT: Final = "#f3e6be"


def draw_map(caption: Caption, scenery: Scenery, frame: Frame, progress: Progress, district: int = 0) -> bytes:
    """`district` is one to outline."""
    picture, is_part = paint_ground(scenery, frame), frame.grid.is_fitted or frame.cells.w < frame.grid.width / 3
    paint_progress(picture, scenery, frame, progress)
    if scenery.labels and is_part:
        print_lines(picture, scenery.labels, frame)
    if progress.codes is not None:
        draw_cells(picture, progress.codes, CLOSE_ZOOM)
    if district and frame.level == 0:
        outline_district(picture, scenery, frame, district)
    if scenery.labels and is_part and progress.codes is None:
        print_names(picture, scenery.labels, frame, [_BRAND])
    _add_brand(picture)
    is_on_earth = is_part and scenery.relief and not scenery.land.is_own
    return _finish(picture, caption, _locator(scenery, frame) if is_on_earth else None)


def draw_board(caption: Caption, codes: Bytes) -> bytes:
    """Draws a classic board as an island. It is given codes, so it can show no mine that has not gone off."""
    rows, columns = codes.shape
    size = min((WIDTH - 2 * _MARGIN) // columns, (CAPTION_TOP - _MARGIN) // rows, _LARGEST_CELL)
    corner = (WIDTH - columns * size) // 2, (CAPTION_TOP - rows * size) // 2

    def mask_of(cells: NDArray[np.bool_]) -> Image.Image:
        return Image.fromarray(cells).convert("L").resize((columns * size, rows * size), Image.Resampling.NEAREST)

    land, shore = mask_of(codes != WATER), Image.new("L", (WIDTH, HEIGHT))
    board = Image.new("RGB", land.size, _PARCHMENT)
    board.paste(GRASS, mask=mask_of(np.isin(codes, (HIDDEN, FLAGGED))))
    draw_cells(board, codes, size)
    shore.paste(land, corner)
    picture = paint_sea(shore.reduce(10).filter(ImageFilter.GaussianBlur(7)).resize(shore.size).point(lambda x: 2 * x))
    picture.paste("#8fd0e8", mask=shore.filter(ImageFilter.BoxBlur(4)).point(lambda share: 200 * (share > 0)))
    picture.paste(board, corner, land)
    with Image.open(WEB / "app" / "icon-192.png") as icon:
        return _finish(picture, caption, icon.resize((96, 96), Image.Resampling.NEAREST))


def _add_brand(picture: Image.Image) -> None:
    pen = ImageDraw.Draw(picture, "RGBA")
    pen.rounded_rectangle(_BRAND, 14, f"{SPACE}e6")
    pen.text((_BRAND[0] + 72, _BRAND[1] + 21), "Terrasweep", "white", font(24))
    with Image.open(WEB / "app" / "icon-192.png") as icon:
        small = icon.resize((48, 48), Image.Resampling.NEAREST)
    picture.paste(small, (_BRAND[0] + 12, _BRAND[1] + 8), small)


def _locator(scenery: Scenery, frame: Frame) -> Image.Image:
    """A small planet, with a mark where the frame is."""
    whole = Frame(frame.grid, 0, 0, _LOCATOR[0] / frame.grid.width, _LOCATOR)
    picture = paint_ground(scenery, whole).convert("RGBA")
    x = (frame.left + WIDTH / 2 / frame.zoom) % frame.grid.width * whole.zoom
    y = (frame.top + CAPTION_TOP / 2 / frame.zoom) * whole.zoom
    pen = ImageDraw.Draw(picture)
    pen.rectangle((0, 0, picture.width - 1, picture.height - 1), outline="#9db6c8", width=2)
    pen.rectangle((x - 6, y - 6, x + 6, y + 6), "#f0402f", "white", 2)
    return picture


def _finish(picture: Image.Image, caption: Caption, badge: Image.Image | None) -> bytes:
    pen, room = ImageDraw.Draw(picture), WIDTH - 2 * _MARGIN
    pen.rectangle((0, CAPTION_TOP, WIDTH, HEIGHT), SPACE)
    pen.rectangle((0, CAPTION_TOP, WIDTH, CAPTION_TOP + 3), "#ffd23e")
    if badge:
        room -= badge.width
        picture.paste(badge, (WIDTH - 20 - badge.width, (CAPTION_TOP + 4 + HEIGHT - badge.height) // 2), badge)
    headline, size = fitted(caption.headline, room, (48, 40, 32, 24))
    for drop, ink in ((4, "#5a2e04"), (0, "#ffd23e")):
        pen.text((_MARGIN, CAPTION_TOP + 54 - size // 2 + drop), headline, ink, font(size))
    detail, size = fitted(caption.detail, room, (24, 16))
    pen.text((_MARGIN, CAPTION_TOP + 107 - size // 2), detail, "#f1f5f8", font(size))
    encoded = io.BytesIO()
    picture.save(encoded, "JPEG", quality=82, subsampling=0)
    return encoded.getvalue()
