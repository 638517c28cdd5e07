"""Close tiles and patches: cell codes as they travel. `docs/api.md` has the layouts."""

import struct
import zlib
from collections.abc import Iterator
from typing import Final, NamedTuple, Self

import numpy as np
from isal import isal_zlib
from numpy.typing import NDArray

from terrasweep.errors import TerrasweepError
from terrasweep.grid import BLOCK, BLOCKS_ACROSS_CHUNK, CHUNK, ChunkKey

Codes = NDArray[np.uint8]

_FORMAT: Final = 1
_CLOSE_HEADER: Final = struct.Struct("<3sBQ")
_PATCH_HEADER: Final = struct.Struct("<3sBHHQQH")
PLACE_BYTES: Final = 2
BLOCK_BYTES: Final = BLOCK * BLOCK // 2


def two_to_a_byte(codes: Codes) -> bytes:
    pairs = codes.reshape(-1).view("<u2")
    packed: Codes = (pairs | pairs >> 4).astype("u1")
    return packed.tobytes()


def _one_to_a_byte(packed: bytes) -> Codes:
    pairs = np.frombuffer(packed, np.uint8).astype("<u2")
    codes: Codes = ((pairs | pairs << 4) & 0x0F0F).view(np.uint8)
    return codes


def encode_runs(regions: NDArray[np.uint16]) -> bytes:
    cells = regions.reshape(-1)
    lasts = np.append(np.flatnonzero(cells[1:] != cells[:-1]), len(cells) - 1)
    return np.column_stack((np.diff(lasts, prepend=-1) - 1, cells[lasts])).astype("<u2").tobytes()


def encode_close(codes: Codes, regions: NDArray[np.uint16], version: int) -> bytes:
    body = isal_zlib.compress(two_to_a_byte(codes) + encode_runs(regions), 1)
    return _CLOSE_HEADER.pack(b"TSC", _FORMAT, version) + body


def decode_close(body: bytes) -> tuple[int, Codes]:
    """Returns the version and the codes of the chunk in a close tile."""
    magic, layout, version = _CLOSE_HEADER.unpack_from(body)
    _check(magic + bytes([layout]), b"TSC")
    packed = zlib.decompress(body[_CLOSE_HEADER.size :])[: CHUNK * CHUNK // 2]
    return version, _one_to_a_byte(packed).reshape(CHUNK, CHUNK)


class Patch(NamedTuple):
    """The blocks that bring a chunk to `version`, from `previous` or any version between the two."""

    chunk: ChunkKey
    previous: int
    version: int
    places: bytes
    blocks: bytes

    def encode(self) -> bytes:
        count = len(self.places) // PLACE_BYTES
        header = _PATCH_HEADER.pack(b"TSP", _FORMAT, *self.chunk, self.previous, self.version, count)
        return header + self.places + self.blocks

    @classmethod
    def all_in(cls, message: bytes) -> Iterator[Self]:
        start = 0
        while start < len(message):
            magic, layout, x, y, previous, version, count = _PATCH_HEADER.unpack_from(message, start)
            _check(magic + bytes([layout]), b"TSP")
            places = start + _PATCH_HEADER.size
            blocks = places + count * PLACE_BYTES
            start = blocks + count * BLOCK_BYTES
            yield cls(ChunkKey(x, y), previous, version, message[places:blocks], message[blocks:start])

    def apply_to(self, codes: Codes) -> None:
        rows, columns = np.divmod(np.frombuffer(self.places, "<u2"), BLOCKS_ACROSS_CHUNK)
        by_block = codes.reshape(BLOCKS_ACROSS_CHUNK, BLOCK, BLOCKS_ACROSS_CHUNK, BLOCK)
        by_block[rows, :, columns] = _one_to_a_byte(self.blocks).reshape(-1, BLOCK, BLOCK)


def _check(start: bytes, magic: bytes) -> None:
    if start != magic + bytes([_FORMAT]):
        raise TerrasweepError("The server sent cells in a format that this Terrasweep does not know.")
