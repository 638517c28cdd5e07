"""Reads a shapefile, with the checks and repairs that GDAL leaves out."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Final

import numpy as np

from terrasweep.errors import SourceError
from terrasweep.landbuild import limits
from terrasweep.landbuild.files import Format
from terrasweep.landbuild.nesting import with_stray_holes
from terrasweep.landbuild.ogr import open_table
from terrasweep.landbuild.shapes import Table

_HEADER: Final = 100
_RECORD_HEADER: Final = 8
_STATED_LENGTH: Final = slice(24, 28)
_STATED_ROWS: Final = slice(4, 8)
_LONGEST_PRJ: Final = 2**16


@contextmanager
def open_shapefile(path: Path, fields: Sequence[str]) -> Iterator[Table]:
    """Checks and opens a shapefile. `path` is in a scratch folder, as GDAL may write a lost index anew."""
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
            _check_records(path, index)
            yield table._replace(crs=crs, regroup=with_stray_holes)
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
    """Refuses a .dbf that has not one row for each shape, as GDAL would stop at the end of the shorter."""
    if table.exists() and (rows := int.from_bytes(_head(table, _HEADER)[_STATED_ROWS], "little")) != shapes:
        raise SourceError(f"its parts do not belong together: the .dbf has {rows:,} rows for {shapes:,} shapes")


def _check_records(path: Path, index: Path) -> None:
    """Refuses the blank records that a stopped download leaves, which GDAL would read as null shapes."""
    starts = np.fromfile(index, ">u4", offset=_HEADER)[::2]  # In words of two bytes.
    with path.open("rb") as file:
        for number, start in enumerate(starts.tolist(), 1):
            file.seek(2 * start)
            if not any(file.read(_RECORD_HEADER)):
                raise SourceError(f"it is cut short or damaged (shape {number:,} of {len(starts):,} is blank)")


def _take_crs(path: Path) -> str:
    """Reads a .prj and removes it from the scratch folder, as GDAL takes one that it cannot parse for none."""
    if not path.exists():
        return ""
    content = _head(path, _LONGEST_PRJ)
    path.unlink()
    return content.decode(json.detect_encoding(content), "replace").strip("\0 \t\r\n")
