"""Writes an indexed PNG. With ISA-L's deflate it takes a quarter of zlib's time, and Pillow is slower still."""

import struct
from functools import lru_cache
from typing import Final

import numpy as np
from isal import isal_zlib

from terrasweep.kernels.bits import Bytes

_SIGNATURE: Final = b"\x89PNG\r\n\x1a\n"
_BITS_A_PIXEL: Final = 8
_INDEXED_COLOUR: Final = 3


def _section(kind: bytes, content: bytes) -> bytes:
    return struct.pack(">I", len(content)) + kind + content + struct.pack(">I", isal_zlib.crc32(kind + content))


_END: Final = _section(b"IEND", b"")


@lru_cache(maxsize=8)
def _head(height: int, width: int, palette: bytes) -> bytes:
    size = _section(b"IHDR", struct.pack(">IIBBxxx", width, height, _BITS_A_PIXEL, _INDEXED_COLOUR))
    return _SIGNATURE + size + _section(b"PLTE", palette) + _section(b"tRNS", b"\0")


def indexed_png(pixels: Bytes, palette: bytes) -> bytes:
    """Encodes pixels that are indexes into `palette`, which has three bytes a colour. Index 0 is transparent."""
    height, width = pixels.shape
    rows = np.zeros((height, 1 + width), np.uint8)  # Each starts with its filter: none.
    rows[:, 1:] = pixels
    return _head(height, width, palette) + _section(b"IDAT", isal_zlib.compress(rows.data, 1)) + _END
