import gzip
import hashlib

import numpy as np
import pytest

from harness.masks import cells_of, write_mask
from harness.reference.rules import WATER
from terrasweep import LandMask, TerrasweepError, World

CELLS = np.random.default_rng(1).random((512, 1024)) < 0.5
CELLS[:256, :256] = True
CELLS[256:, 512:768] = False


def test_earth_is_the_reference_mask(earth):
    digest = hashlib.sha256()
    for band in earth.plane.bands():
        digest.update(band.tobytes())
    assert (earth.width, earth.height, earth.land_cells) == (25_088, 12_544, 103_305_897)
    assert digest.hexdigest() == "3f6d13d1d20bf6a9ddfbbb4c963d37643f24d802bc3e5055c60a73fd308cf2e6"


def test_a_mask_from_another_tool_loads_with_every_cell_in_its_place(tmp_path):
    mask = LandMask.load(str(write_mask(tmp_path, CELLS, sources={"drawn": "by a test"}, note="an unknown field")))
    assert (mask.width, mask.height, mask.land_cells) == (1024, 512, CELLS.sum())
    np.testing.assert_array_equal(World(mask, 1).view(0, 0, 1024, 512) != WATER, CELLS)
    np.testing.assert_array_equal(cells_of(mask), CELLS)


def rezipped(change):
    return lambda zipped: gzip.compress(change(gzip.decompress(zipped)))


@pytest.mark.parametrize(
    ("name", "damage", "cause"),
    [
        ("land.bin.gz", lambda zipped: zipped[: len(zipped) // 2], "is truncated"),
        ("land.bin.gz", lambda zipped: zipped[:-4], "is truncated"),
        ("land.bin.gz", lambda zipped: b"", "is truncated"),
        ("land.bin.gz", lambda zipped: zipped[:-8] + bytes(8), "is damaged"),
        ("land.bin.gz", gzip.decompress, "not a gzip file"),
        ("land.bin.gz", rezipped(lambda bits: bits[:-1]), "fewer bits than 1024×512"),
        ("land.bin.gz", rezipped(lambda bits: bits + b"\0"), "more bits than 1024×512"),
        ("land.bin.gz", rezipped(lambda bits: bits[::-1]), "SHA-256 differs"),
        ("land.json", lambda text: text[:-9], "does not describe a mask"),
        ("land.json", lambda text: b"[]", "does not describe a mask"),
        ("land.json", lambda text: b'{"format": 1}', "missing required field"),
        ("land.json", lambda text: b'{"format": 3, "size": "new"}', "has format 3"),
    ],
)
def test_a_damaged_file_is_refused_by_name_with_the_cause(tmp_path, name, damage, cause):
    path = write_mask(tmp_path, CELLS) / name
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(TerrasweepError, match=f"{name} .*{cause}"):
        LandMask.load(tmp_path)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"land_cells": 5}, "land cells, not 5"),
        ({"width": 512, "height": 256}, "more bits than 512×256"),
        ({"width": 1536, "height": 768}, "fewer bits than 1536×768"),
        ({"height": 256}, "twice the height"),
        ({"width": 1000, "height": 500}, "multiple of 512"),
        ({"width": "1024"}, "width"),
    ],
)
def test_a_description_that_does_not_fit_the_bits_is_refused_with_the_cause(tmp_path, fields, cause):
    with pytest.raises(TerrasweepError, match=cause):
        LandMask.load(write_mask(tmp_path, CELLS, **fields))


@pytest.mark.parametrize("name", ["land.json", "land.bin.gz"])
def test_a_missing_file_is_named(tmp_path, name):
    (write_mask(tmp_path, CELLS) / name).unlink()
    with pytest.raises(TerrasweepError, match=f"Cannot read .*{name}: No such file"):
        LandMask.load(tmp_path)
