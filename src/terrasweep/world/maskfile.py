"""A built mask as it is stored: `land.bin.gz` and the `land.json` that describes it."""

import gzip
import hashlib
import io
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Final, Self

import msgspec
import numpy as np

from terrasweep.errors import BadInputError, MaskError
from terrasweep.grid import CHUNK, Grid
from terrasweep.kernels.bits import Bytes
from terrasweep.world.plane import Plane

FORMAT: Final = 1
BITS_NAME: Final = "land.bin.gz"
INFO_NAME: Final = "land.json"


class Source(msgspec.Struct, frozen=True):
    role: str
    name: str
    sha256: str


class _Versioned(msgspec.Struct, frozen=True):
    format: int


class MaskInfo(_Versioned, frozen=True):
    width: int
    height: int
    land_cells: int
    sha256: str
    sources: object = ()
    """The maps that it was built from. Only people read this, so other tools may describe theirs in any way."""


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
        digest, buffer = hashlib.sha256(), io.BytesIO()
        # No name and no time in the header, so that the same land gives the same bytes.
        with gzip.GzipFile(filename="", mode="wb", fileobj=buffer, mtime=0, compresslevel=6) as stream:
            for band in bands:
                bits = band.tobytes()
                digest.update(bits)
                stream.write(bits)
        info = MaskInfo(FORMAT, grid.width, grid.height, land_cells, digest.hexdigest(), list(sources))
        return cls(info, buffer.getvalue(), BITS_NAME)

    def info_json(self) -> bytes:
        return msgspec.json.format(msgspec.json.encode(self.info)) + b"\n"

    def decode(self) -> Plane:
        plane, land_cells = Plane.from_bands(Grid(self.info.width), self._checked_bands())
        if land_cells != self.info.land_cells:
            raise self._mismatch(f"it has {land_cells:,} land cells, not {self.info.land_cells:,}")
        return plane

    def check(self) -> None:
        """Raises `MaskError` if the bits are damaged, as `decode` does, but without loading a kernel."""
        for _ in self._checked_bands():
            pass

    def _checked_bands(self) -> Iterator[Bytes]:
        grid, digest = Grid(self.info.width), hashlib.sha256()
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
        if version != FORMAT:
            raise MaskError(f"{origin} has format {version}, and this Terrasweep reads only format {FORMAT}.")
        info = msgspec.json.decode(text, type=MaskInfo)
        if info.height != Grid(info.width).height:
            raise BadInputError("The width must be twice the height.")
    except (msgspec.DecodeError, UnicodeError, RecursionError, BadInputError) as error:
        raise MaskError(f"{origin} does not describe a mask: {str(error).rstrip('.')}.") from error
    return info
