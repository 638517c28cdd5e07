"""Reads a shapefile, with the checks and repairs that GDAL leaves out."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Final

import numpy as np

from terrasweep.errors import SourceError
from terrasweep.landbuild import limits
from terrasweep.landbuild.ogr import RINGS_APART, DamagedFileError, NotTextError, open_table
from terrasweep.landbuild.shapes import Table

_HEADER: Final = 100
_RECORD_HEADER: Final = 8
_STATED_LENGTH: Final = slice(24, 28)
_STATED_ROWS: Final = slice(4, 8)
_CODE_PAGE: Final = slice(29, 30)
_LONGEST_PRJ: Final = 2**16
_ANY_BYTES: Final = "iso-8859-1"
"""The encoding for when no field is wanted, in which no name of one can fail."""


@contextmanager
def open_shapefile(path: Path, fields: Sequence[str], *, rings_apart: bool = True) -> Iterator[Table]:
    """Checks and opens a shapefile. `path` is in a scratch folder, as GDAL may write a lost index anew."""
    limits.check_points(path.stat().st_size // limits.POINT_BYTES)
    index = path.with_suffix(".shx")
    has_index = index.exists()
    # GDAL reads the features past a cut as empty ones, which would drop land without a word.
    if _is_cut(path):
        raise SourceError("it is cut short" + ("" if has_index else ", so its missing .shx cannot be restored"))
    if has_index and _is_cut(index):
        raise SourceError("its .shx is cut short or damaged, so delete that to have it restored")
    crs = _take(path.with_suffix(".prj"))  # GDAL would take one that it cannot parse for none.
    encoding, advice = _encoding(path) if fields else (_ANY_BYTES, "")
    settings = {"SHAPE_RESTORE_SHX": not has_index, **(RINGS_APART if rings_apart else {})}
    try:
        with open_table(path, "ESRI Shapefile", fields, settings, encoding=encoding) as table:
            _check_rows(path.with_suffix(".dbf"), (index.stat().st_size - _HEADER) // 8)
            _check_records(path, index)
            yield table._replace(crs=crs, is_wound=rings_apart, encoding_advice=advice)
    except NotTextError as error:
        raise SourceError(f"{error}: {advice}") from error
    except DamagedFileError as error:
        if has_index:
            raise
        raise SourceError(f"its .shx is missing and cannot be restored, as {error}") from error


def _encoding(path: Path) -> tuple[str | None, str]:
    """Returns the encoding of the fields, or None to leave it to GDAL, and what to check if they come out wrong."""
    try:
        name = _take(path.with_suffix(".cpg")).decode("utf-8-sig").strip("\0 \t\r\n")
    except UnicodeDecodeError as error:
        raise SourceError("its .cpg is not UTF-8 text, so save that as UTF-8") from error
    if name:
        # GDAL knows the many ways to spell a code page, but not a byte order mark, or Windows's number for UTF-8.
        path.with_suffix(".cpg").write_text("UTF-8" if name == "65001" else name, "utf-8")
        return None, f"check that its text is in {name[:20]}, as its .cpg says"
    table = path.with_suffix(".dbf")
    names_code_page = table.exists() and any(_head(table, _HEADER)[_CODE_PAGE])
    advice = "it has no .cpg, so write one beside it that names the encoding of its text, such as UTF-8, 1252 or 1251"
    return None if names_code_page else "utf-8", advice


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
                raise DamagedFileError.at(f"shape {number:,} of {len(starts):,} is blank")


def _take(path: Path) -> bytes:
    """Reads a small part of the shapefile, if it is there, and removes it from the scratch folder."""
    if not path.exists():
        return b""
    content = _head(path, _LONGEST_PRJ)
    path.unlink()
    return content
