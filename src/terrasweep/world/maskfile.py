"""A built mask as it is stored: `land.bin.gz` and the `land.json` that describes it."""

import gzip
import hashlib
import io
import struct
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Final, Self

import msgspec
import numpy as np

from terrasweep.errors import BadInputError, MaskError
from terrasweep.grid import CHUNK, PLANET, Grid, Placement
from terrasweep.kernels.bits import Bytes
from terrasweep.world.plane import ChunkRow, Plane

PLANET_FORMAT: Final = 1
FITTED_FORMAT: Final = 2
"""Format 1 with a placement. A planet's mask has no need of it, and so keeps its hash."""
BITS_NAME: Final = "land.bin.gz"
INFO_NAME: Final = "land.json"


class Source(msgspec.Struct, frozen=True):
    role: str
    name: str
    sha256: str


class _Versioned(msgspec.Struct, frozen=True):
    format: int


class MaskInfo(_Versioned, frozen=True, omit_defaults=True):
    width: int
    height: int
    land_cells: int
    sha256: str
    sources: object = ()
    """The maps that it was built from. Only people read this, so other tools may describe theirs in any way."""
    placement: Placement = PLANET
    title: str = ""
    credit: str = ""

    @property
    def grid(self) -> Grid:
        return Grid(self.width, self.height, self.placement)


def _format_of(grid: Grid) -> int:
    return FITTED_FORMAT if grid.is_fitted else PLANET_FORMAT


def _hashed_before_bits(grid: Grid) -> bytes:
    """Saves keep a mask under its hash, so the same bits in another shape or place must have another."""
    edges = msgspec.structs.astuple(grid.placement)
    return struct.pack("<2q4d", grid.width, grid.height, *edges) if grid.is_fitted else b""


def earth_folder() -> Path:
    """Returns where Earth's mask is: inside an installed package, or in a checkout's `data`."""
    package = Path(__file__).parents[1]
    return package / "earth" if (package / "earth").is_dir() else package.parents[1] / "data"


@dataclass(frozen=True)
class MaskFile:
    info: MaskInfo
    gzipped: bytes
    origin: str
    """Where it came from, for errors."""

    @classmethod
    def read(cls, folder: Path) -> Self:
        try:
            text, gzipped = (folder / INFO_NAME).read_bytes(), (folder / BITS_NAME).read_bytes()
        except OSError as error:
            raise MaskError(f"Cannot read {error.filename}: {error.strerror}.") from error
        return cls(parse_info(text, str(folder / INFO_NAME)), gzipped, str(folder / BITS_NAME))

    @classmethod
    def encode(cls, grid: Grid, bands: Iterable[Bytes], land_cells: int, sources: Iterable[Source]) -> Self:
        digest, buffer = hashlib.sha256(_hashed_before_bits(grid)), io.BytesIO()
        # No name and no time in the header, so that the same land gives the same bytes.
        with gzip.GzipFile(filename="", mode="wb", fileobj=buffer, mtime=0, compresslevel=6) as stream:
            for band in bands:
                bits = band.tobytes()
                digest.update(bits)
                stream.write(bits)
        info = MaskInfo(
            _format_of(grid), grid.width, grid.height, land_cells, digest.hexdigest(), list(sources), grid.placement
        )
        return cls(info, buffer.getvalue(), BITS_NAME)

    def titled(self, title: str, credit: str) -> Self:
        return replace(self, info=msgspec.structs.replace(self.info, title=title, credit=credit))

    def info_json(self) -> bytes:
        return msgspec.json.format(msgspec.json.encode(self.info)) + b"\n"

    def decode(self) -> Plane:
        plane, land_cells = Plane.from_rows(self.info.grid, map(ChunkRow.of_band, self._checked_bands()))
        if land_cells != self.info.land_cells:
            raise self._mismatch(f"it has {land_cells:,} land cells, not {self.info.land_cells:,}")
        return plane

    def check(self) -> None:
        """Raises `MaskError` if the bits are damaged, as `decode` does, but without loading a kernel."""
        for _ in self._checked_bands():
            pass

    def _checked_bands(self) -> Iterator[Bytes]:
        grid = self.info.grid
        digest = hashlib.sha256(_hashed_before_bits(grid))
        band = np.empty((CHUNK, grid.width // 8), np.uint8)
        size = f"{grid.width}×{grid.height} cells"
        try:
            with gzip.open(io.BytesIO(self.gzipped)) as stream:
                for _ in range(grid.chunks_down):
                    if stream.readinto(band.data) < band.nbytes:
                        raise self._mismatch(f"it is truncated, with fewer bits than {size}")
                    digest.update(band.data)
                    yield band
                if stream.read(1):
                    raise self._mismatch(f"it has more bits than {size}")
        except EOFError as error:
            raise MaskError(f"{self.origin} is truncated: its gzip stream ends early.") from error
        except (gzip.BadGzipFile, zlib.error) as error:
            raise MaskError(f"{self.origin} is damaged or not a gzip file: {error}.") from error
        if digest.hexdigest() != self.info.sha256:
            raise self._mismatch("its SHA-256 differs")

    def _mismatch(self, cause: str) -> MaskError:
        return MaskError(f"{self.origin} does not match its {INFO_NAME}: {cause}.")


def parse_info(text: bytes, origin: str) -> MaskInfo:
    try:
        version = msgspec.json.decode(text, type=_Versioned).format
        if version not in (PLANET_FORMAT, FITTED_FORMAT):
            raise MaskError(f"{origin} has format {version}, and this Terrasweep reads only formats 1 and 2.")
        info = msgspec.json.decode(text, type=MaskInfo)
        if version != _format_of(info.grid):
            raise BadInputError("Format 2 has a placement on a part of the planet, and format 1 has none.")
        if info.height != info.grid.height:
            raise BadInputError("The width must be twice the height.")
    except (msgspec.DecodeError, UnicodeError, RecursionError, BadInputError) as error:
        raise MaskError(f"{origin} does not describe a mask: {str(error).rstrip('.')}.") from error
    return info
