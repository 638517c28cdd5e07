"""What the atlas's and the districts' files share: a gzipped header, a table of contents in JSON, and arrays."""

import gzip
import hashlib
import io
import struct
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, ClassVar, Final, Self, TypeVar

import msgspec
import numpy as np
from numpy.typing import DTypeLike, NDArray

from terrasweep.errors import MaskError

Count = Annotated[int, msgspec.Meta(ge=1, lt=1 << 26)]
"""The length of an array, as a table of contents gives it."""

_Contents = TypeVar("_Contents")
_HEADER: Final = struct.Struct("<3sBI")
_READ_BYTES: Final = 1 << 16


class _ForLand(msgspec.Struct, frozen=True):
    land_sha256: str


@dataclass(frozen=True)
class TableFile:
    NAME: ClassVar[str]
    KIND: ClassVar[str]
    """What such a file is, for errors."""
    MAGIC: ClassVar[bytes]
    FORMAT: ClassVar[int]

    gzipped: bytes
    origin: str
    """Where it came from, for errors."""

    @classmethod
    def read(cls, folder: Path) -> Self | None:
        try:
            return cls((folder / cls.NAME).read_bytes(), str(folder / cls.NAME))
        except FileNotFoundError:
            return None
        except OSError as error:
            raise MaskError(f"Cannot read {error.filename}: {error.strerror}.") from error

    def land_sha256(self) -> str:
        """Returns the hash of the mask that the file was built for."""
        with self._open(_ForLand) as (contents, _):
            return contents.land_sha256

    @classmethod
    def _pack(cls, contents: msgspec.Struct, arrays: Iterable[NDArray[Any]]) -> Self:
        text = msgspec.json.encode(contents)
        pieces = [_HEADER.pack(cls.MAGIC, cls.FORMAT, len(text)), text, *(array.tobytes() for array in arrays)]
        return cls(gzip.compress(b"".join(pieces), compresslevel=6, mtime=0), cls.NAME)

    @contextmanager
    def _open(self, kind: type[_Contents]) -> Iterator[tuple[_Contents, gzip.GzipFile]]:
        """Gives the table of contents and the stream after it, and reports any failure to read that as damage."""
        try:
            with gzip.open(io.BytesIO(self.gzipped)) as stream:
                magic, version, length = _HEADER.unpack(stream.read(_HEADER.size))
                if magic != self.MAGIC:
                    raise MaskError(f"{self.origin} is not {self.KIND}.")
                if version != self.FORMAT:
                    raise MaskError(
                        f"{self.origin} has format {version}, and this Terrasweep reads only format {self.FORMAT}."
                    )
                yield msgspec.json.decode(stream.read(length), type=kind), stream
        except (EOFError, gzip.BadGzipFile, zlib.error, struct.error, msgspec.DecodeError, UnicodeError) as error:
            raise MaskError(f"{self.origin} is truncated or damaged: {str(error).rstrip('.')}.") from error

    def _sha256(self) -> str:
        return hashlib.sha256(self.gzipped).hexdigest()

    def _misfit(self) -> MaskError:
        return MaskError(f"{self.origin} is damaged: its tables do not fit together.")


def read_array(stream: gzip.GzipFile, shape: int | tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    array = np.empty(shape, dtype)
    target = array.reshape(-1).view(np.uint8).data
    # In small reads, as each one is first made as a copy.
    for start in range(0, len(target), _READ_BYTES):
        piece = target[start : start + _READ_BYTES]
        if stream.readinto(piece) < len(piece):
            raise EOFError("it ends early")
    return array
