"""State as bytes. `docs/formats.md` has the layouts, which the schema version covers."""

import zlib

import numpy as np

from terrasweep.game.countries import CountryCounts
from terrasweep.kernels.bits import Words
from terrasweep.world.state import Blocks, ChunkState

_BLOCK = np.dtype([("key", "<u4"), ("opened", "<u8"), ("marked", "<u8")])
BYTES_A_BLOCK = _BLOCK.itemsize


def pack_blocks(blocks: Blocks) -> bytes:
    records = np.empty(len(blocks.keys), _BLOCK)
    records["key"], records["opened"], records["marked"] = blocks
    return records.tobytes()


def unpack_blocks(blob: bytes) -> Blocks:
    records = np.frombuffer(blob, _BLOCK)
    return Blocks(records["key"], records["opened"], records["marked"])


def pack_chunk(state: ChunkState) -> bytes:
    compressor = zlib.compressobj(1, strategy=zlib.Z_RLE)
    return compressor.compress(np.array(state, "<u8").tobytes()) + compressor.flush()


def unpack_chunk(blob: bytes) -> ChunkState:
    return ChunkState(*np.frombuffer(zlib.decompress(blob), "<u8").reshape(2, -1))


def pack_countries(counts: CountryCounts) -> bytes:
    return zlib.compress(np.array(counts, "<i8").tobytes(), 1)


def unpack_countries(blob: bytes) -> CountryCounts:
    mines, revealed, cleared = np.frombuffer(zlib.decompress(blob), "<i8").reshape(3, -1)
    return CountryCounts(mines, revealed, cleared != 0)


def pack_queue(waiting: Words) -> bytes:
    return waiting.astype("<u8", copy=False).tobytes()


def unpack_queue(blob: bytes) -> Words:
    return np.frombuffer(blob, "<u8").reshape(-1, 2)
