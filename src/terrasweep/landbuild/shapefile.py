"""Reads a shapefile, with the checks and repairs that GDAL leaves out."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Final

import numpy as np
import shapely

from terrasweep.errors import SourceError
from terrasweep.landbuild import limits
from terrasweep.landbuild.files import Format
from terrasweep.landbuild.ogr import open_table
from terrasweep.landbuild.rings import signed_area
from terrasweep.landbuild.shapes import Polygon, Table

_HEADER: Final = 100
_STATED_LENGTH: Final = slice(24, 28)
_STATED_ROWS: Final = slice(4, 8)
_LONGEST_PRJ: Final = 2**16


@contextmanager
def open_shapefile(path: Path, fields: Sequence[str]) -> Iterator[Table]:
    """`path` is in a scratch folder, where GDAL may write an index in place of a lost one."""
    limits.check_points(path.stat().st_size // limits.POINT_BYTES)
    index = path.with_suffix(".shx")
    has_index = index.exists()
    # GDAL reads the features past a cut as empty ones, which would drop land without a word.
    if _is_cut(path):
        raise SourceError("it is cut short" + ("" if has_index else ", so its missing .shx cannot be restored"))
    if has_index and _is_cut(index):
        raise SourceError("its .shx is cut short or damaged, so delete that to have it restored")
    crs = _take_crs(path.with_suffix(".prj"))
    try:
        with open_table(path, Format.SHAPEFILE, fields) as table:
            _check_rows(path.with_suffix(".dbf"), (index.stat().st_size - _HEADER) // 8)
            yield table._replace(crs=crs, regroup=_with_stray_holes)
    except SourceError as error:
        if has_index or not str(error).startswith("it is cut short or damaged"):
            raise
        raise SourceError(f"its .shx is missing and cannot be restored, as {error}") from error


def _head(path: Path, size: int) -> bytes:
    with path.open("rb") as file:
        return file.read(size)


def _is_cut(path: Path) -> bool:
    header = _head(path, _HEADER)
    return len(header) < _HEADER or path.stat().st_size < 2 * int.from_bytes(header[_STATED_LENGTH], "big")


def _check_rows(table: Path, shapes: int) -> None:
    """GDAL stops at the end of the shorter of the two."""
    if table.exists() and (rows := int.from_bytes(_head(table, _HEADER)[_STATED_ROWS], "little")) != shapes:
        raise SourceError(f"its parts do not belong together: the .dbf has {rows:,} rows for {shapes:,} shapes")


def _take_crs(path: Path) -> str:
    """Kept from GDAL, which takes a .prj that it cannot parse for none at all."""
    if not path.exists():
        return ""
    content = _head(path, _LONGEST_PRJ)
    path.unlink()
    return content.decode(json.detect_encoding(content), "replace").strip("\0 \t\r\n")


def _with_stray_holes(polygons: list[Polygon]) -> list[Polygon]:
    """Gives holes back to their shells.

    Only its winding marks a ring as a hole. Where rings are unclosed or wound the other way, or a shell jumps the date
    line, GDAL finds no shell for a hole and makes land of it. The sign of each is a shell that runs anticlockwise.
    """
    areas = np.array([signed_area(polygon[0]) for polygon in polygons])
    if not (areas > 0).any():
        return polygons
    shells = np.array([shapely.Polygon(polygon[0]) for polygon in polygons])
    jumping = [n for n, polygon in enumerate(polygons) if 180 < np.abs(np.diff(polygon[0][:, 0])).max() <= 360]
    homes = np.arange(len(polygons))
    if jumping:
        homes[areas > 0] = jumping[0]
    tree = shapely.STRtree(shells)
    for outer in np.argsort(-np.abs(areas)):
        inner = tree.query(shells[outer])
        shapely.prepare(shells[outer])
        # By vertices, as GEOS will not compare rings that cross themselves.
        for n in inner[(np.abs(areas[inner]) < abs(areas[outer])) & (np.maximum(areas[inner], areas[outer]) > 0)]:
            if shapely.intersects_xy(shells[outer], polygons[n][0]).all():
                homes[n] = homes[outer]
    grouped: dict[int, Polygon] = {}
    for home, polygon in zip(homes.tolist(), polygons, strict=True):
        grouped.setdefault(home, []).extend(polygon)
    return list(grouped.values())
