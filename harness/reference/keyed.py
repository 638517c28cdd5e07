"""The shared Earth's mines and chests as `docs/rules.md` gives them, counting through AES blocks by itself."""

import math

import numpy as np
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from harness.reference.chests import zeros_a_chest

MINES, CHESTS = 0, 1


def _stream(key, chunk_x, chunk_y, purpose, count):
    first = chunk_x.to_bytes(2, "big") + chunk_y.to_bytes(2, "big") + bytes([purpose])
    counters = b"".join(first + number.to_bytes(11, "big") for number in range(count // 4))
    return np.frombuffer(Cipher(algorithms.AES(key), modes.ECB()).encryptor().update(counters), "<u4")


def _rolls(key, shape, purpose):
    """For each cell of a planet: its own roll for a mine, or its block's for a chest."""
    y, x = np.indices((256, 256))
    block = y // 8 * 32 + x // 8
    index = block * 64 + y % 8 * 8 + x % 8 if purpose == MINES else block
    across, down = range(shape[1] // 256), range(shape[0] // 256)
    return np.block([[_stream(key, x, y, purpose, index.max() + 1)[index] for x in across] for y in down])


def _by_density(densities, limit):
    values, places = np.unique(densities, return_inverse=True)
    return np.array([limit(value) for value in values.tolist()])[places].reshape(densities.shape)


def keyed_mines(key, is_land, densities):
    """`densities` has one for each cell."""
    return is_land & (_rolls(key, is_land.shape, MINES) < _by_density(densities, lambda d: math.floor(d * 2**32)))


def keyed_chest_spots(key, densities):
    """A spot has a chest if it is a zero."""
    rolls, (y, x) = _rolls(key, densities.shape, CHESTS), np.indices(densities.shape)
    return (rolls % 64 == y % 8 * 8 + x % 8) & (rolls < _by_density(densities, lambda d: 2**38 // zeros_a_chest(d)))


def neighbours_in(cells):
    """For each cell, how many of the eight around it are among `cells`."""
    padded = np.pad(cells, ((1, 1), (0, 0))).astype(np.uint8)
    return sum(np.roll(padded, (dy, dx), (0, 1)) for dy in (-1, 0, 1) for dx in (-1, 0, 1) if dx or dy)[1:-1]
