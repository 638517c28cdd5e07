from itertools import product

from hypothesis import given
from hypothesis import strategies as st

from terrasweep.grid import ChunkKey, Grid, TileKey
from terrasweep.tiles.cache import EncodedTile, TileCache
from terrasweep.tiles.versions import TileVersions


def tile(size, version=1):
    return EncodedTile.of(bytes(size), version)


def kept(cache, keys):
    return [key for key in keys if cache.get(key, 1)]


def test_a_tile_is_served_only_at_its_version():
    cache = TileCache(10_000)
    cache.put("a", tile(10, version=3))
    assert [cache.get("a", version) for version in (2, 3, 4)] == [None, tile(10, version=3), None]


def test_the_least_recently_used_tile_goes_first():
    cache = TileCache(35_000)
    for key in "abc":
        cache.put(key, tile(10_000))
    cache.get("a", 1)
    cache.put("d", tile(10_000))
    assert kept(cache, "abcd") == ["a", "c", "d"]


def test_replacing_a_tile_frees_its_room():
    cache = TileCache(25_000)
    for key in "a" + "b" * 50:
        cache.put(key, tile(10_000))
    assert kept(cache, "ab") == ["a", "b"]


def test_empty_tiles_count_against_the_bound_too():
    cache = TileCache(10_000)
    for key in range(1000):
        cache.put(key, tile(0))
    assert 0 < len(kept(cache, range(1000))) < 100


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 12_000))))
def test_the_cache_never_holds_more_than_its_bound_and_keeps_the_newest_tile_that_fits(puts):
    cache = TileCache(10_000)
    for key, size in puts:
        cache.put(key, tile(size))
        assert sum(len(cache.get(held, 1).body) for held in kept(cache, range(10))) <= 10_000
        assert cache.get(key, 1) == tile(size) or size > 9000


def test_an_etag_is_quoted_and_follows_the_bytes_alone():
    assert tile(10, version=1).etag == tile(10, version=2).etag != tile(11).etag
    assert tile(10).etag[0] == tile(10).etag[-1] == '"'


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 2), st.integers(1, 9)), max_size=20))
def test_a_tiles_version_is_the_latest_of_its_chunks_in_whatever_order_they_came(changes):
    versions = TileVersions(Grid(1536))
    for x, y, version in changes:
        versions.advance([ChunkKey(x, y)], version)
    for level, x, y in product(range(4), range(6), range(3)):
        latest = max((v for cx, cy, v in changes if (cx >> level, cy >> level) == (x, y)), default=0)
        assert versions.of_tile(TileKey(level, x, y)) == latest
        assert level > 0 or versions.of_chunk(ChunkKey(x, y)) == latest
