import zlib

import numpy as np
import pytest

from terrasweep.grid import ChunkKey
from terrasweep.protocol.codec import Patch, decode_close, encode_close, two_to_a_byte


def nibbles(packed):
    return [code for byte in packed for code in (byte % 16, byte // 16)]


def numbers(packed, size):
    return [int.from_bytes(packed[at : at + size], "little") for at in range(0, len(packed), size)]


@pytest.mark.parametrize("runs", [[(65_536, 35)], [(1, 4049), (300, 8), (65_234, 4049), (1, 0)]])
def test_a_close_tile_is_a_header_then_deflated_two_codes_a_byte_and_runs_of_regions(runs):
    codes = np.random.default_rng(1).integers(15, size=(256, 256), dtype=np.uint8)
    regions = np.concatenate([np.full(*run, np.uint16) for run in runs]).reshape(256, 256)
    body = encode_close(codes, regions, 2**40 + 3)
    assert (body[:4], numbers(body[4:12], 8)) == (b"TSC\x01", [2**40 + 3])
    content = zlib.decompress(body[12:])
    assert nibbles(content[:32_768]) == codes.ravel().tolist()
    assert numbers(content[32_768:], 2) == [number for length, region in runs for number in (length - 1, region)]
    version, decoded = decode_close(body)
    assert (version, decoded.tolist()) == (2**40 + 3, codes.tolist())


def test_a_patch_is_a_header_then_the_places_then_the_codes_of_its_blocks():
    codes = np.random.default_rng(1).integers(15, size=(3, 8, 8), dtype=np.uint8)
    patch = Patch(ChunkKey(1023, 511), 5, 2**40, np.array([0, 258, 1023], "<u2").tobytes(), two_to_a_byte(codes))
    body = patch.encode()
    assert (body[:4], numbers(body[4:8], 2), numbers(body[8:24], 8)) == (b"TSP\x01", [1023, 511], [5, 2**40])
    assert numbers(body[24:32], 2) == [3, 0, 258, 1023]
    assert nibbles(body[32:]) == codes.ravel().tolist()
    assert list(Patch.all_in(body * 2)) == [patch, patch]
