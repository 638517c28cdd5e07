"""Writes an indexed PNG. Pillow takes three to four times as long, most of a tile's cost."""

import struct
import zlib
from typing import Final

import numpy as np

from terrasweep.kernels.bits import Bytes

_SIGNATURE: Final = b"\x89PNG\r\n\x1a\n"
_BITS_A_PIXEL: Final = 8
_INDEXED_COLOUR: Final = 3


def _section(kind: bytes, content: bytes) -> bytes:
    return struct.pack(">I", len(content)) + kind + content + struct.pack(">I", zlib.crc32(kind + content))


def indexed_png(pixels: Bytes, palette: bytes) -> bytes:
    """Encodes pixels that are indexes into `palette`, which has three bytes a colour. Index 0 is transparent."""
    height, width = pixels.shape
    rows = np.zeros((height, 1 + width), np.uint8)  # Each starts with its filter: none.
    rows[:, 1:] = pixels
    compressor = zlib.compressobj(1, strategy=zlib.Z_RLE)
    sections = (
        _section(b"IHDR", struct.pack(">IIBBxxx", width, height, _BITS_A_PIXEL, _INDEXED_COLOUR)),
        _section(b"PLTE", palette),
        _section(b"tRNS", b"\0"),
        _section(b"IDAT", compressor.compress(rows.data) + compressor.flush()),
        _section(b"IEND", b""),
    )
    return _SIGNATURE + b"".join(sections)
