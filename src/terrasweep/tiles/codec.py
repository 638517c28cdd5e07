"""Close tiles and patches: cell codes as they travel to the page. `docs/api.md` has the layouts."""

import struct
import zlib
from typing import Final

import numpy as np

from terrasweep.grid import ChunkKey
from terrasweep.kernels.atlas import Regions
from terrasweep.kernels.bits import Bytes, Keys

_FORMAT: Final = 1
_CLOSE_HEADER: Final = struct.Struct("<3sBQ")
_PATCH_HEADER: Final = struct.Struct("<3sBHHQQ")


def _two_to_a_byte(codes: Bytes) -> bytes:
    pairs = codes.reshape(-1).view("<u2")
    packed: Bytes = (pairs | pairs >> 4).astype("u1")
    return packed.tobytes()


def _runs(regions: Regions) -> bytes:
    cells = regions.reshape(-1)
    lasts = np.append(np.flatnonzero(cells[1:] != cells[:-1]), len(cells) - 1)
    return np.column_stack((np.diff(lasts, prepend=-1) - 1, cells[lasts])).astype("<u2").tobytes()


def encode_close(codes: Bytes, regions: Regions, version: int) -> bytes:
    return _CLOSE_HEADER.pack(b"TSC", _FORMAT, version) + zlib.compress(_two_to_a_byte(codes) + _runs(regions), 1)


def encode_patch(chunk: ChunkKey, previous: int, version: int, places: Keys, codes: Bytes) -> bytes:
    """The blocks at `places` that take a chunk from version `previous` to `version`."""
    header = _PATCH_HEADER.pack(b"TSP", _FORMAT, chunk.x, chunk.y, previous, version)
    return header + places.astype("<u2").tobytes() + _two_to_a_byte(codes)
