"""Tells a file's format from its first bytes, as downloads are often misnamed, and names those that are not read."""

import re
import shlex
from enum import Enum
from pathlib import PurePosixPath
from typing import Final, NamedTuple

from terrasweep.errors import SourceError


class Format(Enum):
    SHAPEFILE = ".shp"
    GEOPACKAGE = ".gpkg"
    FLATGEOBUF = ".fgb"
    GEODATABASE = ".gdb"
    KML = ".kml"
    JSON = ".geojson"
    """GeoJSON, TopoJSON or Esri JSON, which only the whole text tells apart."""


HEAD: Final = 4096
"""How many of a file's first bytes are looked at."""
ALL_FORMATS: Final = "shapefile, GeoJSON, TopoJSON, Esri JSON, KML, GeoPackage, FlatGeobuf or File Geodatabase"

_MAGIC: Final = {b"\0\0\x27\x0a": Format.SHAPEFILE, b"SQLite format 3\0": Format.GEOPACKAGE, b"fgb": Format.FLATGEOBUF}
# Byte order marks, the zeros of UTF-16, and the separator of GeoJSON sequences.
_BEFORE_TEXT: Final = b"\xef\xbb\xbf\xff\xfe\0\x1e \t\r\n"
_KML_ROOT: Final = re.compile(rb"<(\w+:)?kml[\s>]")


class _Other(NamedTuple):
    name: str
    suffixes: str
    start: bytes = rb"(?!)"
    """A pattern for its first bytes."""
    command: str = "ogr2ogr map.gpkg {}"


_TRACE: Final = "gdal_polygonize {} map.gpkg"
_OTHERS: Final = (
    _Other("a VRT", ".vrt", rb"[^\0]*<OGRVRTDataSource"),
    _Other("OpenStreetMap XML", ".osm", rb"[^\0]*<osm[\s>]", "ogr2ogr map.gpkg {} multipolygons"),
    _Other("OpenStreetMap PBF", ".pbf", rb".{6}OSMHeader", "ogr2ogr map.gpkg {} multipolygons"),
    _Other("GPX", ".gpx", rb"[^\0]*<gpx[\s>]"),
    _Other("GML", ".gml", rb"[^\0]*<[^>]*opengis\.net/gml"),
    _Other("GeoParquet", ".parquet .geoparquet", rb"PAR1"),
    _Other("GeoArrow", ".arrow .feather", rb"ARROW1"),
    _Other("PMTiles", ".pmtiles", rb"PMTiles"),
    _Other("MBTiles", ".mbtiles", rb"SQLite format 3\0.{52}MPBX"),
    _Other("SpatiaLite", ".sqlite .spatialite"),
    _Other("a MapInfo table", ".tab", rb"!table"),
    _Other("MapInfo MIF", ".mif", rb"(?i:version\s+\d+\s+charset)"),
    _Other("an ArcInfo export", ".e00", rb"EXP +[01] "),
    _Other("a Personal Geodatabase", ".mdb", rb".{4}Standard Jet DB"),
    _Other("DXF", ".dxf", rb"\s*0\s+SECTION"),
    _Other("DWG", ".dwg", rb"AC10\d\d"),
    _Other("DGN", ".dgn"),
    _Other("a CSV table", ".csv .tsv"),
    _Other("a TIFF raster", ".tif .tiff", rb"II[*+]\0|MM\0[*+]", _TRACE),
    _Other("a NetCDF raster", ".nc", rb"CDF[\x01\x02]|\x89HDF", _TRACE),
    _Other("a picture", ".png .jpg .jpeg", rb"\x89PNG|\xff\xd8\xff", _TRACE),
    _Other("a zip within a zip, a gzip or a folder", ".zip .kmz", rb"PK\x03\x04", "unzip {} -d map"),
    _Other("a tar archive", ".tar .tgz", rb".{257}ustar", "mkdir map && tar -xf {} -C map"),
    _Other("a 7-Zip archive", ".7z", rb"7z\xbc\xaf", "7z x {} -omap"),
    _Other("a RAR archive", ".rar", rb"Rar!", "unrar x {} map/"),
    _Other("compressed with bzip2", ".bz2", rb"BZh\d", "bunzip2 {}"),
    _Other("compressed with xz", ".xz", rb"\xfd7zXZ", "unxz {}"),
    _Other("compressed with Zstandard", ".zst", rb"\x28\xb5\x2f\xfd", "unzstd {}"),
)


def format_of(head: bytes, name: str) -> Format:
    """Returns the format of a file that starts with `head`, or refuses it. `name` is the file's, for the refusal."""
    text = head.lstrip(_BEFORE_TEXT).replace(b"\0", b"").lower()
    if text.startswith((b"{", b"[")):
        return Format.JSON
    if text.startswith(b"<") and _KML_ROOT.search(text):
        return Format.KML
    if text.startswith(b"<") and any(tag in text for tag in (b"<html", b"doctype html", b"<body", b"<error")):
        raise SourceError("it is an HTML page and not a map, as when a download fails")
    for other in _OTHERS:
        if re.match(other.start, head, re.DOTALL):
            raise SourceError(f"it is {_advice(other, name)}")
    for magic, format_ in _MAGIC.items():
        if head.startswith(magic):
            return format_
    if not head:
        raise SourceError("it is empty")
    advice = advice_by_suffix(name)
    raise SourceError(f"it is {advice}" if advice else f"it is not a {ALL_FORMATS}, nor a zip of one")


def advice_by_suffix(name: str) -> str | None:
    """Returns the name of a format that is not read, and how to convert it, if a file's suffix is that of one."""
    suffix = PurePosixPath(name).suffix.lower()
    return next((_advice(other, name) for other in _OTHERS if suffix in other.suffixes.split()), None)


def _advice(other: _Other, name: str) -> str:
    command = other.command.format(shlex.quote(name))
    return f"{other.name}, which is not read, so run `{command}` and give what that makes"
