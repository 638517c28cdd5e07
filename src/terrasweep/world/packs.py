"""A pack is a zip of a map's scenery, such as `relief.zip`, that is read an entry at a time."""

import hashlib
import io
import re
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Final, Literal, Self, TypeAlias

import msgspec

from terrasweep.errors import MaskError

PackName: TypeAlias = Literal["relief", "labels", "places"]

BLANK: Final = "blank"
"""The name of an entry that stands for all the tiles which its folder leaves out."""

_TILE: Final = re.compile(r"\d{1,2}/\d{1,4}/\d{1,4}(?=\.)")
_FORMAT: Final = 1
_MANIFEST: Final = "pack.json"


class _Manifest(msgspec.Struct, frozen=True):
    format: int
    land_sha256: str = ""


def file_name_of(pack: PackName) -> str:
    return f"{pack}.zip"


def encode_pack(land_sha256: str, entries: Mapping[str, bytes]) -> bytes:
    """The same entries give the same bytes. They are stored as they are, so that a server has nothing to unpack."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in sorted(
            {**entries, _MANIFEST: msgspec.json.encode(_Manifest(_FORMAT, land_sha256))}.items()
        ):
            entry = zipfile.ZipInfo(name)  # Its date is always 1980.
            entry.create_system = 3  # It would differ on Windows.
            archive.writestr(entry, content)
    return buffer.getvalue()


class Pack:
    def __init__(self, path: Path) -> None:
        try:
            with path.open("rb") as file:
                self.sha256 = hashlib.file_digest(file, "sha256").hexdigest()
            self._archive = zipfile.ZipFile(path)
            if any(each.compress_type != zipfile.ZIP_STORED for each in self._archive.infolist()):
                raise zipfile.BadZipFile("an entry is compressed")
            if damaged := self._archive.testzip():
                raise zipfile.BadZipFile(f"{damaged} does not match its checksum")
            manifest = msgspec.json.decode(self._archive.read(_MANIFEST), type=_Manifest)
        except OSError as error:
            raise MaskError(f"Cannot read {path}: {error.strerror}.") from error
        except (zipfile.BadZipFile, EOFError, KeyError, NotImplementedError, RuntimeError, ValueError) as error:
            raise MaskError(f"{path} is truncated or damaged: {str(error).rstrip('.')}.") from error
        if manifest.format != _FORMAT:
            raise MaskError(f"{path} has format {manifest.format}, and this Terrasweep reads only format {_FORMAT}.")
        self.land_sha256, self._names = manifest.land_sha256, set(self._archive.namelist())

    @classmethod
    def open(cls, folder: Path, name: PackName, land_sha256: str) -> Self | None:
        """Returns None if the folder has no such pack, or one for other land, left by an earlier build."""
        path = folder / file_name_of(name)
        return pack if path.exists() and (pack := cls(path)).land_sha256 == land_sha256 else None

    def read(self, entry: str) -> bytes:
        """Raises `KeyError` if there is no such entry."""
        return self._archive.read(entry if entry in self._names else _TILE.sub(BLANK, entry, 1))
