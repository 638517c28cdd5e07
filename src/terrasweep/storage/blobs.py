"""Packs and unpacks a planet's state. `docs/formats.md` has the layouts, which the schema version covers."""

import zlib

import numpy as np
from isal import isal_zlib

from terrasweep.game.areas import AreaCounts
from terrasweep.kernels.bits import Words
from terrasweep.world.state import Blocks

_BLOCK = np.dtype([("key", "<u4"), ("opened", "<u8"), ("marked", "<u8")])
BYTES_A_BLOCK = _BLOCK.itemsize
_BYTES_A_QUEUE_ENTRY = 16
_CHECKSUM_BYTES = 4


def pack_blocks(blocks: Blocks) -> bytes:
    records = np.empty(len(blocks.keys), _BLOCK)
    records["key"], records["opened"], records["marked"] = blocks
    return _with_checksum(records.tobytes())


def unpack_blocks(blob: bytes) -> Blocks:
    records = np.frombuffer(_checked(blob, BYTES_A_BLOCK), _BLOCK)
    return Blocks(records["key"], records["opened"], records["marked"])


def pack_areas(counts: AreaCounts) -> bytes:
    return isal_zlib.compress(np.array(counts, "<i8").tobytes(), 1)


def unpack_areas(blob: bytes) -> AreaCounts:
    mines, revealed, cleared = np.frombuffer(zlib.decompress(blob), "<i8").reshape(3, -1)
    return AreaCounts(mines, revealed, cleared != 0)


def pack_queue(waiting: Words) -> bytes:
    return _with_checksum(waiting.astype("<u8", copy=False).tobytes())


def unpack_queue(blob: bytes) -> Words:
    return np.frombuffer(_checked(blob, _BYTES_A_QUEUE_ENTRY), "<u8").reshape(-1, 2)


def _with_checksum(records: bytes) -> bytes:
    """Appends a CRC-32. The blobs that are zlib streams need none, as zlib adds its own."""
    return records + zlib.crc32(records).to_bytes(_CHECKSUM_BYTES, "little")


def _checked(blob: bytes, record_bytes: int) -> memoryview:
    """Checks a blob's CRC-32, and returns its records. A blob from schema 6 has none, which shows in its length."""
    records = memoryview(blob)
    if len(blob) % record_bytes:
        records = records[:-_CHECKSUM_BYTES]
        if zlib.crc32(records) != int.from_bytes(blob[-_CHECKSUM_BYTES:], "little"):
            raise ValueError("a checksum differs")
    return records
