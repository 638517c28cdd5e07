"""Finds the map in a file or a zip, and lays its parts out in a scratch folder under fixed names.

GDAL then sees nothing but those parts, however they were named and whatever lay beside them.
"""

import lzma
import re
import shutil
import zipfile
import zlib
from collections.abc import Iterable, Sequence
from enum import Enum
from pathlib import Path, PurePosixPath
from typing import Final, NamedTuple

from terrasweep.errors import SourceError
from terrasweep.landbuild import limits
from terrasweep.landbuild.wording import listed


class Format(Enum):
    SHAPEFILE = ".shp"
    GEOPACKAGE = ".gpkg"
    FLATGEOBUF = ".fgb"
    GEOJSON = ".geojson"


class Staged(NamedTuple):
    path: Path
    format: Format
    name: str
    """What the map was called, without a suffix."""
    was_chosen: bool
    """Whether `--layer` has been used up, on picking it from a zip."""


_HEAD: Final = 4096
_MAGIC: Final = {b"\0\0\x27\x0a": Format.SHAPEFILE, b"SQLite format 3\0": Format.GEOPACKAGE, b"fgb": Format.FLATGEOBUF}
_SIDECARS: Final = {Format.SHAPEFILE: (".shx", ".dbf", ".prj", ".cpg"), Format.GEOPACKAGE: (".gpkg-wal",)}
# Byte order marks, the zeros of UTF-16, and the separator of GeoJSON sequences.
_BEFORE_TEXT: Final = b"\xef\xbb\xbf\xff\xfe\0\x1e \t\r\n"
_MAYBE_GEOJSON: Final = (".json", ".geojsonl", ".geojsons")
_GEOJSON_WORD: Final = re.compile(rb'"(feature|features|featurecollection|geometries|coordinates)"', re.IGNORECASE)


def stage(path: Path, layer: str | None, scratch: Path) -> Staged:
    if path.exists() and not path.is_file():
        raise SourceError("it is a folder, so name a map inside it" if path.is_dir() else "it is not a regular file")
    with path.open("rb") as file:
        head = file.read(_HEAD)
    if head.startswith(b"PK"):
        try:
            with zipfile.ZipFile(path) as archive:
                return _unzip(archive, layer, scratch)
        except NotImplementedError as error:
            raise SourceError("it is compressed in a way that Python cannot read, so unzip it first") from error
        except (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, ValueError) as error:
            raise SourceError("it is not a whole zip archive: it is cut short or damaged") from error
    if path.suffix.lower() in _SIDECARS[Format.SHAPEFILE]:
        raise SourceError("it is only a part of a shapefile, so name the .shp")
    format_ = _format_of(head)
    siblings = [sibling.name for sibling in path.parent.iterdir()] if format_ in _SIDECARS else []
    parts = {suffix: path.with_name(name) for suffix, name in _parts(path.name, format_, siblings).items()}
    limits.check_bytes(sum(part.stat().st_size for part in parts.values()))
    for suffix, part in parts.items():
        try:
            (scratch / f"map{suffix}").symlink_to(part.resolve())
        except OSError:  # Windows allows links only to some users.
            shutil.copyfile(part, scratch / f"map{suffix}")
    return Staged(scratch / f"map{format_.value}", format_, path.stem, was_chosen=False)


def choose_layer(names: Sequence[str], wanted: str | None) -> str:
    if wanted is None:
        if len(names) > 1:
            raise SourceError(f"it has several layers ({listed(names)}), so choose one with --layer")
        return names[0]
    found = [name for name in names if name == wanted] or [name for name in names if is_called(name, wanted)]
    if not found:
        raise SourceError(f"it has no layer {wanted}, so give --layer one of {listed(names)}")
    if len(found) > 1:
        raise SourceError(f"it has several layers called {wanted} ({listed(found)}), so give --layer one in full")
    return found[0]


def is_called(name: str, wanted: str) -> bool:
    """Whether `wanted` names a layer, in any letter case, and with or without its folders and suffix."""
    path = PurePosixPath(name.replace("\\", "/").casefold())
    return wanted.casefold() in (str(path), str(path).removesuffix(path.suffix), path.name, path.stem)


def _format_of(head: bytes) -> Format:
    """Tells a file's format from its first bytes, as downloads are often misnamed."""
    for magic, format_ in _MAGIC.items():
        if head.startswith(magic):
            return format_
    text = head.lstrip(_BEFORE_TEXT).lower()
    if text.startswith((b"{", b"[")):
        return Format.GEOJSON
    if not head:
        raise SourceError("it is empty")
    if text.startswith(b"<") and any(tag in text for tag in (b"html", b"<body", b"<error")):
        raise SourceError("it is an HTML page and not a map, as when a download fails")
    raise SourceError("it is not a shapefile, GeoJSON, GeoPackage or FlatGeobuf, nor a zip of one")


def _parts(name: str, format_: Format, siblings: Iterable[str]) -> dict[str, str]:
    """Returns the map's own file and those that belong with it, by suffix."""
    stem = name.removesuffix(PurePosixPath(name).suffix)
    # Sorted so that where names differ only in case, the one spelt as the map is comes last and wins.
    by_lower = {each.lower(): each for each in sorted(siblings, key=lambda each: each.startswith(stem))}
    wanted = {suffix: (stem + suffix).lower() for suffix in _SIDECARS.get(format_, ())}
    return {format_.value: name} | {suffix: by_lower[lower] for suffix, lower in wanted.items() if lower in by_lower}


def _unzip(archive: zipfile.ZipFile, layer: str | None, scratch: Path) -> Staged:
    names = [name for name in archive.namelist() if not _is_clutter(name)]
    if any(member.flag_bits & 1 for member in archive.infolist()):
        raise SourceError("it needs a password, so unzip it first")
    texts = _ending(names, *_MAYBE_GEOJSON)
    maps = _ending(names, *(format_.value for format_ in Format))
    maps = maps + [name for name in texts if _is_geojson(archive, name)] or texts
    if not maps:
        held = f"only {listed(names)}" if names else "nor anything else"
        raise SourceError(f"it holds no shapefile, GeoJSON, GeoPackage or FlatGeobuf, {held}")
    name = choose_layer(maps, layer) if len(maps) > 1 else maps[0]
    limits.check_bytes(archive.getinfo(name).file_size)
    with archive.open(name) as file:
        format_ = _format_of(file.read(_HEAD))
    parts = _parts(name, format_, names)
    # A member is never read past its stated size, so a false one cannot get round this.
    limits.check_bytes(sum(archive.getinfo(part).file_size for part in parts.values()))
    for suffix, part in parts.items():
        with archive.open(part) as file, (scratch / f"map{suffix}").open("wb") as copy:
            shutil.copyfileobj(file, copy)
    was_chosen = len(maps) > 1 or (format_ != Format.GEOPACKAGE and layer is not None and is_called(name, layer))
    return Staged(scratch / f"map{format_.value}", format_, PurePosixPath(name).stem, was_chosen)


def _is_geojson(archive: zipfile.ZipFile, name: str) -> bool:
    """Whether a zip's JSON file looks like a map. Other JSON beside a map is its metadata."""
    with archive.open(name) as file:
        return bool(_GEOJSON_WORD.search(file.read(_HEAD).replace(b"\0", b"")))


def _is_clutter(name: str) -> bool:
    parts = name.replace("\\", "/").upper().split("/")
    return "__MACOSX" in parts or parts[-1].startswith("._") or not parts[-1]


def _ending(names: Iterable[str], *suffixes: str) -> list[str]:
    return [name for name in names if name.lower().endswith(suffixes)]
