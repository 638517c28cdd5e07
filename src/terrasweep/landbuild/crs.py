"""Understands the CRS that a file or `--crs` names."""

import re
from typing import Final, NamedTuple

import rasterio
from rasterio.crs import CRS

from terrasweep.errors import BadInputError, SourceError

WGS84: Final = CRS.from_epsg(4326)
LATITUDE_FIRST: Final = "latlon"
ADVICE: Final = "so give the true one with --crs"

_CODE: Final = re.compile(r"(EPSG|ESRI|OGC):\w+(\+\d+)?", re.IGNORECASE)
# What GeoPackages and some .prj files say in place of nothing.
_UNDEFINED: Final = re.compile(r'\w+\["Undefined |\{B286C06B-|$', re.IGNORECASE)
_NAMES_A_FILE: Final = re.compile(
    r"PARAMETERFILE|PROJ4_GRIDS|GEOIDMODEL|(grids|init|file|model)\s*=\s*(?!@null[ \"])", re.I
)


class GivenCrs(NamedTuple):
    crs: CRS
    is_latitude_first: bool = False


def parse_crs_option(text: str) -> GivenCrs:
    if text.strip().lower() == LATITUDE_FIRST:
        return GivenCrs(WGS84, is_latitude_first=True)
    text = f"EPSG:{text}" if text.isdigit() else text.strip()
    try:
        with rasterio.Env():  # Without it, GDAL prints its complaints.
            return GivenCrs(CRS.from_proj4(text) if text.startswith("+") else _from_code_or_wkt(text))
    except ValueError as error:
        raise BadInputError(
            f"Give --crs a code such as EPSG:3857, a PROJ string, WKT or {LATITUDE_FIRST}, not {text!r}."
        ) from error


def parse_label(label: str | bytes) -> CRS | None:
    """Returns the CRS that a file gives, if any. The label cannot make PROJ open a file or an address."""
    try:
        text = label if isinstance(label, str) else label.decode("utf-8-sig").strip("\0 \t\r\n")
    except UnicodeDecodeError as error:
        raise SourceError("its .prj is not UTF-8 text, so save that as UTF-8, or give --crs") from error
    if _UNDEFINED.match(text):
        return None
    if _NAMES_A_FILE.search(text):
        raise SourceError(f"its CRS refers to another file, {ADVICE}")
    try:
        return _from_code_or_wkt(text)
    except ValueError as error:
        raise SourceError(f"its CRS is unknown ({text[:60]}), {ADVICE}") from error


def is_geographic(label: str | bytes) -> bool:
    return (own := _sound_label(label)) is not None and bool(own.is_geographic)


def overrules_projection(given: CRS, label: str | bytes) -> bool:
    """Whether `--crs` differs from a projection that the file names. Degrees are often only a file's default."""
    return (own := _sound_label(label)) is not None and own.is_projected and _horizontal(own) != _horizontal(given)


def _horizontal(crs: CRS) -> dict[str, object]:
    return {key: value for key, value in crs.to_dict().items() if key not in ("vunits", "geoidgrids", "geoid_crs")}


def _sound_label(label: str | bytes) -> CRS | None:
    try:
        return parse_label(label)
    except SourceError:
        return None


def _from_code_or_wkt(text: str) -> CRS:
    """Parses a code such as EPSG:3857, or WKT. Free text is kept from GDAL, which may take it for a path or URL."""
    return CRS.from_user_input(text.upper()) if _CODE.fullmatch(text) else CRS.from_wkt(text)
