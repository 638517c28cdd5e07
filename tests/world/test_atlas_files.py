import gzip

import numpy as np
import pytest

from harness.answers import assert_sentence
from harness.atlases import land_with_atlas, patchwork, regions_of, write_land
from harness.masks import write_mask
from terrasweep import LandMask, TerrasweepError

CELLS = np.random.default_rng(1).random((256, 512)) < 0.9


@pytest.fixture(scope="module")
def land():
    rng = np.random.default_rng(2)
    return land_with_atlas(CELLS, patchwork(rng, CELLS.shape, 9, [50]), patchwork(rng, CELLS.shape, 5, [70]))


def test_an_atlas_loads_as_it_was_written(land, tmp_path):
    loaded = LandMask.load(write_land(tmp_path, land))
    assert loaded.atlas.countries == land.atlas.countries
    np.testing.assert_array_equal(regions_of(loaded), regions_of(land))


def test_the_atlas_of_another_mask_is_ignored(land, tmp_path):
    loaded = LandMask.load(write_mask(write_land(tmp_path, land), ~CELLS))
    assert loaded.atlas.countries == {}
    assert not regions_of(loaded).any()


def rezipped(change):
    return lambda zipped: gzip.compress(change(gzip.decompress(zipped)), 1)


def overwriting(table, item):
    """Damages the first item of one of the four tables."""

    def change(content):
        text = content[8 : 8 + int.from_bytes(content[4:8], "little")]
        rows = int(text.partition(b'"entry_rows":')[2].partition(b",")[0])
        start = 8 + len(text) + {"slots": 0, "offsets": 4, "entries": 16 + 2048, "regions": 16 + rows * 2048}[table]
        return content[:start] + item + content[start + len(item) :]

    return rezipped(change)


DAMAGES = {
    "half": (lambda zipped: zipped[: len(zipped) // 2], "is truncated or damaged"),
    "no trailer": (lambda zipped: zipped[:-4], "is truncated or damaged"),
    "empty": (lambda zipped: b"", "is truncated or damaged"),
    "wrong checksum": (lambda zipped: zipped[:-8] + bytes(8), "is truncated or damaged"),
    "not zipped": (gzip.decompress, "is truncated or damaged"),
    "a byte short": (rezipped(lambda content: content[:-1]), "ends early"),
    "a byte long": (rezipped(lambda content: content + b"\0"), "do not fit together"),
    "another file": (rezipped(lambda content: b"PNG" + content[3:]), "is not an atlas"),
    "newer": (rezipped(lambda content: b"TSA\2" + content[4:]), "has format 2"),
    "no list of countries": (rezipped(lambda content: content.replace(b"countries", b"continent")), "damaged"),
    "a row too far": (overwriting("slots", b"\xff\xff\0\0"), "do not fit together"),
    "a negative row": (overwriting("slots", b"\xff" * 4), "do not fit together"),
    "an offset too far": (overwriting("offsets", b"\xff\xff\xff\x7f"), "do not fit together"),
    "an entry too far": (overwriting("entries", b"\xff\xff"), "do not fit together"),
    "no such country": (overwriting("regions", b"\xf0\xff"), "do not fit together"),
    "no such terrain": (overwriting("regions", b"\x17\0"), "do not fit together"),
    "no last part": (rezipped(lambda content: content[:-1] + b"\0"), "do not fit together"),
}


@pytest.mark.parametrize("name", DAMAGES)
def test_a_damaged_cut_or_newer_atlas_is_refused_by_name_in_a_sentence(land, tmp_path, name):
    (damage, cause), path = DAMAGES[name], write_land(tmp_path, land) / "atlas.bin.gz"
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(TerrasweepError, match=f"atlas.bin.gz .*{cause}") as refusal:
        LandMask.load(tmp_path)
    assert_sentence(str(refusal.value))


def test_an_atlas_that_cannot_be_read_is_named(tmp_path):
    (write_mask(tmp_path, CELLS) / "atlas.bin.gz").mkdir()
    with pytest.raises(TerrasweepError, match=r"Cannot read .*atlas\.bin\.gz"):
        LandMask.load(tmp_path)
