"""Far tiles of district numbers, against the district of every cell."""

from itertools import product

import numpy as np
import pytest

from harness.atlases import patchwork
from harness.districts import districts_of
from harness.masks import mask_of
from terrasweep.grid import CHUNK, TileKey
from terrasweep.tiles.districts import numbers_in_tile

WIDTH = 4608
"""It has five levels, and the last tiles of each far one are cut short."""


@pytest.fixture(scope="module")
def geography():
    rng, numbers = np.random.default_rng(5), np.zeros((WIDTH // 2, WIDTH), np.int32)
    numbers[-300:, -700:] = patchwork(rng, (300, 700), 4, (40, 9, 1)) * rng.integers(1, 4, (1, 700))
    numbers[rng.integers(WIDTH // 2, size=400), rng.integers(WIDTH, size=400)] = rng.integers(1, 30, 400)  # Islets.
    return numbers, districts_of(mask_of(numbers > 0), numbers)


@pytest.mark.parametrize("level", range(1, 6))
def test_each_pixel_with_land_has_the_district_of_one_of_its_cells_and_any_other_has_none(geography, level):
    numbers, districts = geography
    side = 1 << level
    height, width = (length // side for length in numbers.shape)
    picture = np.zeros((height + CHUNK, width + CHUNK), np.int32)
    for y, x in product(range(0, height, CHUNK), range(0, width, CHUNK)):
        picture[y : y + CHUNK, x : x + CHUNK] = numbers_in_tile(districts, TileKey(level, x // CHUNK, y // CHUNK))
    y, x = np.nonzero(numbers)
    possible = set(zip((y // side).tolist(), (x // side).tolist(), numbers[y, x].tolist(), strict=True))
    shown = {(y, x, picture[y, x]) for y, x in np.argwhere(picture).tolist()}
    assert shown <= possible
    assert len(shown) == len({(y, x) for y, x, _ in possible})
