"""An atlas as it is stored: `atlas.bin.gz`. `docs/formats.md` has the layout."""

import gzip
import hashlib
import io
import struct
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Final, Self

import msgspec
import numpy as np

from terrasweep.errors import MaskError
from terrasweep.grid import BLOCKS_IN_CHUNK, Grid
from terrasweep.kernels.bits import ALL
from terrasweep.regions import TERRAIN_BITS, TERRAINS
from terrasweep.world.atlas import Atlas, Country
from terrasweep.world.maskfile import MaskInfo, Source

ATLAS_NAME: Final = "atlas.bin.gz"

_MAGIC: Final = b"TSA"
_FORMAT: Final = 1
_HEADER: Final = struct.Struct("<3sBI")
_READ_BYTES: Final = 1 << 16

_Count = Annotated[int, msgspec.Meta(ge=1, lt=1 << 26)]


class _Contents(msgspec.Struct, frozen=True):
    land_sha256: str
    entry_rows: _Count
    parts: _Count
    countries: list[Country]
    sources: object = ()


@dataclass(frozen=True)
class AtlasFile:
    gzipped: bytes
    origin: str
    """Where it came from, for errors."""

    @classmethod
    def read(cls, folder: Path) -> Self | None:
        try:
            return cls((folder / ATLAS_NAME).read_bytes(), str(folder / ATLAS_NAME))
        except FileNotFoundError:
            return None
        except OSError as error:
            raise MaskError(f"Cannot read {error.filename}: {error.strerror}.") from error

    @classmethod
    def encode(cls, atlas: Atlas, land_sha256: str, sources: Iterable[Source]) -> Self:
        _, entries, regions, _ = atlas.arrays
        contents = _Contents(land_sha256, len(entries), len(regions), list(atlas.countries.values()), list(sources))
        text = msgspec.json.encode(contents)
        pieces = [_HEADER.pack(_MAGIC, _FORMAT, len(text)), text, *(array.tobytes() for array in atlas.arrays)]
        return cls(gzip.compress(b"".join(pieces), compresslevel=6, mtime=0), ATLAS_NAME)

    def decode(self, land: MaskInfo) -> Atlas | None:
        """Unpacks and checks the atlas. Returns None if it is for other land, left by an earlier build."""
        try:
            with gzip.open(io.BytesIO(self.gzipped)) as stream:
                return self._decode(stream, land)
        except (EOFError, gzip.BadGzipFile, zlib.error, struct.error, msgspec.DecodeError, UnicodeError) as error:
            raise MaskError(f"{self.origin} is truncated or damaged: {str(error).rstrip('.')}.") from error

    def _decode(self, stream: gzip.GzipFile, land: MaskInfo) -> Atlas | None:
        magic, version, length = _HEADER.unpack(stream.read(_HEADER.size))
        if magic != _MAGIC:
            raise MaskError(f"{self.origin} is not an atlas.")
        if version != _FORMAT:
            raise MaskError(f"{self.origin} has format {version}, and this Terrasweep reads only format {_FORMAT}.")
        contents = msgspec.json.decode(stream.read(length), type=_Contents)
        if contents.land_sha256 != land.sha256:
            return None
        grid = Grid(land.width)
        arrays = (
            np.empty((grid.chunks_down, grid.chunks_across, 2), np.int32),
            np.empty((contents.entry_rows, BLOCKS_IN_CHUNK), np.uint16),
            np.empty(contents.parts, np.uint16),
            np.empty(contents.parts, np.uint64),
        )
        for array in arrays:
            _fill(array.reshape(-1).view(np.uint8).data, stream)
        atlas = Atlas(arrays, dict(enumerate(contents.countries, 1)), hashlib.sha256(self.gzipped).hexdigest())
        if stream.read(1) or not _stays_in_bounds(atlas):
            raise MaskError(f"{self.origin} is damaged: its tables do not fit together.")
        return atlas


def _fill(target: memoryview, stream: gzip.GzipFile) -> None:
    # In small reads, as each one is first made as a copy.
    for start in range(0, len(target), _READ_BYTES):
        piece = target[start : start + _READ_BYTES]
        if stream.readinto(piece) < len(piece):
            raise EOFError("it ends early")


def _stays_in_bounds(atlas: Atlas) -> bool:
    """Whether every index in the atlas fits the array that it points into. Kernels check none."""
    slots, entries, regions, words = atlas.arrays
    rows, offsets = slots[..., 0], slots[..., 1]
    return bool(
        slots.min() >= 0
        and rows.max() < len(entries)
        and (entries.max(axis=1)[rows] < len(words) - offsets).all()
        and words[-1] == ALL
        and regions.max() < len(atlas.every_region)
        and (regions & TERRAIN_BITS).max() < TERRAINS
    )
