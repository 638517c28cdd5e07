"""Finds the maps in a file, a zip or a folder, and lays a map's parts out in a scratch folder under fixed names.

GDAL then sees nothing but those parts, however they were named and whatever lay beside them.
"""

import gzip
import hashlib
import lzma
import os
import re
import shutil
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property, partial
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import IO, Final, NamedTuple, cast

from terrasweep.errors import SourceError
from terrasweep.landbuild import limits
from terrasweep.landbuild.formats import ALL_FORMATS, HEAD, Format, advice_by_suffix, format_of
from terrasweep.landbuild.wording import listed

_GZIP: Final = b"\x1f\x8b"
_SIDECARS: Final = {Format.SHAPEFILE: (".shx", ".dbf", ".prj", ".cpg"), Format.GEOPACKAGE: (".gpkg-wal",)}
_MAP_SUFFIXES: Final = (".shp", ".gpkg", ".fgb", ".kml", ".geojson", ".topojson", ".esrijson")
_MAYBE_MAPS: Final = (".json", ".geojsonl", ".geojsons")
_MAP_WORD: Final = re.compile(
    rb'"(features?|featurecollection|geometries|coordinates|topology|arcs|geometrytype)"', re.IGNORECASE
)
_GEODATABASE_TABLE: Final = re.compile(r"a[0-9a-f]{8}\.gdbtabl[ex](\.cdf|\.sdc)?")
_GEODATABASE_CATALOGUE: Final = "a00000001.gdbtable"


class Staged(NamedTuple):
    path: Path
    format: Format


class Source:
    """What the user named. Its members are the files of a zip or a folder, or else a file and those beside it."""

    def __init__(self, path: Path, archive: zipfile.ZipFile | None) -> None:
        self._path, self._archive = path, archive
        self._folder = path if path.is_dir() else path.parent
        self._is_lone = archive is None and not path.is_dir()
        self._staged: list[str] = []

    def maps(self) -> list[str]:
        """Returns the names of its maps. That of a File Geodatabase is its folder's."""
        if self._is_lone:
            if _suffix(self._path.name) in _SIDECARS[Format.SHAPEFILE]:
                raise SourceError("it is only a part of a shapefile, so name the .shp")
            if _GEODATABASE_TABLE.fullmatch(self._path.name.lower()) or self._path.name == "gdb":
                raise SourceError("it is only a part of a File Geodatabase, so name its folder")
            return [self._path.name]
        names = self._members
        if _GEODATABASE_CATALOGUE in map(str.lower, names):
            return ["."]
        texts = [name for name in names if _suffix(name) in _MAYBE_MAPS]
        maps = [name for name in names if _suffix(name) in _MAP_SUFFIXES]
        maps += [_folder_of(name) for name in names if _base_of(name) == _GEODATABASE_CATALOGUE]
        # Other JSON beside a map is its metadata.
        if maps := maps + [name for name in texts if _MAP_WORD.search(self._head(name).replace(b"\0", b""))] or texts:
            return maps
        if advice := next(filter(None, map(advice_by_suffix, names)), None):
            raise SourceError(f"it holds {advice}" + ", once you have unzipped this" * bool(self._archive))
        raise SourceError(f"it holds no {ALL_FORMATS}, " + (f"only {listed(names)}" if names else "nor anything else"))

    def stage(self, name: str, scratch: Path) -> Staged:
        if not self._is_lone and name not in self._members:
            (path := scratch / "map.gdb").mkdir()
            tables = [each for each in self._members if _folder_of(each) == name]
            self._lay_out(
                {path / _base_of(each): each for each in tables if _GEODATABASE_TABLE.fullmatch(_base_of(each))}
            )
            return Staged(path, Format.GEODATABASE)
        if self._archive:
            limits.check_bytes(self._size(name))
        format_ = format_of(self._head(name), name if self._archive else str(self._folder / name))
        parts = {format_.value: name} | (_sidecars(name, format_, self._members) if format_ in _SIDECARS else {})
        self._lay_out({scratch / f"map{suffix}": part for suffix, part in parts.items()})
        return Staged(scratch / f"map{format_.value}", format_)

    def sha256(self) -> str:
        """Returns the hash of the file that was named, such as a whole zip, or of a folder's files that were read."""
        digest = hashlib.sha256()
        for path in [self._path / name for name in sorted(self._staged)] if self._path.is_dir() else [self._path]:
            with path.open("rb") as file:
                for block in _blocks(file):
                    digest.update(block)
        return digest.hexdigest()

    @cached_property
    def _members(self) -> list[str]:
        if self._is_lone:
            return [each.name for each in self._folder.iterdir() if each.is_file()]
        if self._archive:
            return [name for name in self._archive.namelist() if not _is_clutter(name)]
        found = (Path(folder, name) for folder, _, names in os.walk(self._folder) for name in names)
        paths = list(islice(found, limits.MOST_FILES + 1))
        if len(paths) > limits.MOST_FILES:
            raise SourceError(f"it holds over {limits.MOST_FILES:,} files, so name the map inside it")
        names = (path.relative_to(self._folder).as_posix() for path in paths if path.is_file())
        return sorted(name for name in names if not _is_clutter(name))

    def _size(self, name: str) -> int:
        return self._archive.getinfo(name).file_size if self._archive else (self._folder / name).stat().st_size

    @contextmanager
    def _open(self, name: str) -> Iterator[IO[bytes]]:
        """Opens a member, and unpacks it if it is gzipped."""
        with self._archive.open(name) if self._archive else (self._folder / name).open("rb") as file:
            is_gzipped = file.read(len(_GZIP)) == _GZIP
            file.seek(0)
            if not is_gzipped:
                yield file
                return
            try:
                with gzip.open(file) as unpacked:
                    yield cast(IO[bytes], unpacked)
            except (gzip.BadGzipFile, zlib.error, EOFError) as error:
                raise SourceError("it is not a whole gzip file: it is cut short or damaged") from error

    def _head(self, name: str) -> bytes:
        with self._open(name) as file:
            return file.read(HEAD)

    def _lay_out(self, parts: dict[Path, str]) -> None:
        # A zip's member is never read past its stated size, so a false one cannot get round this.
        limits.check_bytes(sum(map(self._size, parts.values())))
        self._staged += parts.values()
        written = 0
        for target, name in parts.items():
            with self._open(name) as file:
                if not self._archive and not isinstance(file, gzip.GzipFile):
                    _link(target, self._folder / name)
                    continue
                with target.open("wb") as copy:
                    for block in _blocks(file):  # A gzip states no size that can be trusted.
                        limits.check_bytes(written := written + len(block))
                        copy.write(block)


@contextmanager
def open_source(path: Path) -> Iterator[Source]:
    if path.exists() and not path.is_file() and not path.is_dir():
        raise SourceError("it is not a regular file")
    if path.is_dir() or not _is_zip(path):
        yield Source(path, None)
        return
    try:
        with ExitStack() as stack:
            try:
                archive = stack.enter_context(zipfile.ZipFile(path))
            except ValueError as error:
                raise zipfile.BadZipFile from error
            if any(member.flag_bits & 1 for member in archive.infolist()):
                raise SourceError("it needs a password, so unzip it first")
            yield Source(path, archive)
    except NotImplementedError as error:
        raise SourceError("it is compressed in a way that Python cannot read, so unzip it first") from error
    except (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError) as error:
        raise SourceError("it is not a whole zip archive: it is cut short or damaged") from error


def _is_zip(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(2) == b"PK"


def _blocks(file: IO[bytes]) -> Iterator[bytes]:
    return iter(partial(file.read, 2**20), b"")


def _link(link: Path, path: Path) -> None:
    try:
        link.symlink_to(path.resolve())
    except OSError:  # Windows allows links only to some users.
        shutil.copyfile(path, link)


def _sidecars(name: str, format_: Format, siblings: Iterable[str]) -> dict[str, str]:
    """Returns the files that belong with a map's own, by suffix. Any of them may be gzipped."""
    plain = name[:-3] if name.lower().endswith(".gz") else name
    stem = plain.removesuffix(PurePosixPath(plain).suffix)
    # Sorted so that where names differ only in case or in .gz, the one spelt as the map is comes last and wins.
    alike = sorted(siblings, key=lambda each: (each.startswith(stem), each.endswith(".gz") == name.endswith(".gz")))
    by_lower = {each.lower().removesuffix(".gz"): each for each in alike}
    wanted = {suffix: (stem + suffix).lower() for suffix in _SIDECARS[format_]}
    return {suffix: by_lower[lower] for suffix, lower in wanted.items() if lower in by_lower}


def _is_clutter(name: str) -> bool:
    parts = name.replace("\\", "/").upper().split("/")
    return "__MACOSX" in parts or parts[-1].startswith("._") or not parts[-1]


def _suffix(name: str) -> str:
    return PurePosixPath(name.lower().removesuffix(".gz")).suffix


def _folder_of(name: str) -> str:
    return str(PurePosixPath(name.replace("\\", "/")).parent)


def _base_of(name: str) -> str:
    return PurePosixPath(name.replace("\\", "/")).name.lower()
