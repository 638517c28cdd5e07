"""Writes a 16-colour PNG. Pillow takes three to four times as long, most of a tile's cost."""

import struct
import zlib
from typing import Final

import numpy as np

from terrasweep.kernels.bits import Bytes
from terrasweep.tiles.palette import Palette

_SIGNATURE: Final = b"\x89PNG\r\n\x1a\n"
_BITS_A_PIXEL: Final = 4
_INDEXED_COLOUR: Final = 3


def _section(kind: bytes, content: bytes) -> bytes:
    return struct.pack(">I", len(content)) + kind + content + struct.pack(">I", zlib.crc32(kind + content))


def indexed_png(pixels: Bytes, palette: Palette) -> bytes:
    """`pixels` are indexes into the palette, in rows of even length."""
    height, width = pixels.shape
    pairs = pixels.view("<u2")
    rows = np.zeros((height, 1 + width // 2), np.uint8)  # Each starts with its filter: none.
    rows[:, 1:] = pairs << _BITS_A_PIXEL | pairs >> 8
    compressor = zlib.compressobj(1, strategy=zlib.Z_RLE)
    sections = (
        _section(b"IHDR", struct.pack(">IIBBxxx", width, height, _BITS_A_PIXEL, _INDEXED_COLOUR)),
        _section(b"PLTE", b"".join(palette.colours)),
        _section(b"tRNS", b"\xff" * palette.transparent + b"\0"),
        _section(b"IDAT", compressor.compress(rows.data) + compressor.flush()),
        _section(b"IEND", b""),
    )
    return _SIGNATURE + b"".join(sections)
