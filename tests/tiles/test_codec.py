import zlib

import numpy as np

from terrasweep.grid import ChunkKey
from terrasweep.tiles.codec import encode_close, encode_patch


def nibbles(packed):
    return [code for byte in packed for code in (byte % 16, byte // 16)]


def numbers(packed, size):
    return [int.from_bytes(packed[at : at + size], "little") for at in range(0, len(packed), size)]


def test_a_close_tile_is_a_header_and_deflated_rows_of_two_codes_a_byte():
    codes = np.random.default_rng(1).integers(15, size=(256, 256), dtype=np.uint8)
    body = encode_close(codes, 2**40 + 3)
    assert (body[:4], numbers(body[4:12], 8)) == (b"TSC\x01", [2**40 + 3])
    assert nibbles(zlib.decompress(body[12:])) == codes.ravel().tolist()


def test_a_patch_is_a_header_then_the_places_then_the_codes_of_its_blocks():
    codes = np.random.default_rng(1).integers(15, size=(3, 8, 8), dtype=np.uint8)
    body = encode_patch(ChunkKey(1023, 511), 5, 2**40, np.array([0, 258, 1023], np.uint32), codes)
    assert (body[:4], numbers(body[4:8], 2), numbers(body[8:24], 8)) == (b"TSP\x01", [1023, 511], [5, 2**40])
    assert numbers(body[24:30], 2) == [0, 258, 1023]
    assert nibbles(body[30:]) == codes.ravel().tolist()
