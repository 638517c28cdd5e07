import hashlib

import numpy as np
import pytest

from harness.atlases import land_with_atlas, patchwork
from harness.reference.keyed import keyed_chest_spots, keyed_mines, neighbours_in
from harness.reference.rules import CHEST, EXPLODED, WATER
from terrasweep.grid import ChunkKey, Rect
from terrasweep.regions import DESERT, ICE, MOUNTAINS, PLAINS, ROUGH
from terrasweep.world.board import Board
from terrasweep.world.generators import densities_for
from terrasweep.world.keyed import KeyedGenerator
from terrasweep.world.mines import Minefield
from terrasweep.world.state import ChunkState, Progress, Tally

DENSITIES = {ICE: 0.12, MOUNTAINS: 0.20, DESERT: 0.10, ROUGH: 0.16, PLAINS: 0.13}
KEY = hashlib.sha256(b"a key").digest()


@pytest.fixture(scope="module")
def patched():
    """Land with its countries, and each cell's density. One chunk is all mountains."""
    rng, shape = np.random.default_rng(1), (512, 1024)
    cells, countries, terrains = rng.random(shape) < 0.9, patchwork(rng, shape, 4, [90]), patchwork(rng, shape, 5, [60])
    countries[:256, :256], terrains[:256, :256] = 1, MOUNTAINS
    densities = np.array([DENSITIES[terrain] for terrain in range(5)])[terrains]
    return land_with_atlas(cells, countries, terrains), cells, countries, densities


def minefield(land, key):
    return Minefield(land, KeyedGenerator(land, key, densities_for(land, None)))


def laid_bare(land, key):
    states = [(chunk, ChunkState(land.plane.chunk(chunk), np.zeros(1024, np.uint64))) for chunk in land.plane.chunks()]
    return Board.restore(land, minefield(land, key), Progress(Tally()), states, []).view(0, 0, land.width, land.height)


@pytest.mark.parametrize("key", [KEY, bytes(32)], ids=["a key", "zeros"])
def test_mines_numbers_and_chests_are_the_twins(patched, key):
    land, cells, countries, densities = patched
    mines = keyed_mines(key, cells, densities)
    numbers = neighbours_in(mines)
    chests = keyed_chest_spots(key, densities) & (numbers == 0)
    expected = np.select([~cells, mines, chests], [WATER, EXPLODED, CHEST], numbers.astype(int))
    assert (expected == CHEST).sum() > 20
    np.testing.assert_array_equal(laid_bare(land, key), expected)
    assert minefield(land, key).by_country().tolist() == np.bincount(countries[mines]).tolist()


def test_each_terrain_has_its_density_and_each_country_expects_it(patched):
    land, cells, countries, densities = patched
    mines = laid_bare(land, KEY) == EXPLODED
    for density in DENSITIES.values():
        assert mines[cells & (densities == density)].mean() == pytest.approx(density, abs=0.006)
    expected = np.bincount(countries[cells], densities[cells])
    np.testing.assert_allclose(minefield(land, KEY).expected_by_country(), expected)


@pytest.mark.parametrize("byte", [0, 31])
def test_keys_that_differ_in_one_bit_share_mines_and_chests_only_by_chance(patched, byte):
    land, other = patched[0], bytearray(KEY)
    other[byte] ^= 1
    ours, theirs = laid_bare(land, KEY), laid_bare(land, bytes(other))
    assert (theirs[:256, :256][ours[:256, :256] == EXPLODED] == EXPLODED).mean() == pytest.approx(0.2, abs=0.015)
    assert not ((ours == CHEST) & (theirs == CHEST)).any()


def test_no_two_chunks_of_earth_share_their_mines(earth):
    mines, sahara = minefield(earth, KEY), [ChunkKey(x, y) for x in range(48, 56) for y in (17, 18, 19)]
    windows = np.array([mines.window(Rect(*chunk.first_cell, 256, 256)).ravel() for chunk in sahara])
    assert np.abs(np.corrcoef(windows) - np.eye(len(sahara))).max() < 0.05
