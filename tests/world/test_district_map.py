"""A district map answers as the array of numbers that it was made from, and its file refuses damage."""

import gzip
from dataclasses import replace

import numpy as np
import pytest

from harness.atlases import files_of, land_with_atlas, patchwork
from harness.districts import district_file_of, districts_of, numbers_of, square_districts, squares_of
from harness.masks import cells_of, words_of
from terrasweep.errors import MaskError
from terrasweep.grid import Cell, ChunkKey
from terrasweep.world.districtfile import DistrictFile
from terrasweep.world.districts import District, DistrictMap

SHAPE = (256, 512)


@pytest.fixture(scope="module")
def land():
    rng = np.random.default_rng(1)
    return land_with_atlas(patchwork(rng, SHAPE, 3, (40, 7, 1)) > 0, patchwork(rng, SHAPE, 4, (90,)))


@pytest.fixture(scope="module")
def stored(land):
    return district_file_of(square_districts(land, 45))


def decoded(file, land):
    return file.decode(files_of(land)[0].info, land)


def test_a_stored_map_answers_as_its_numbers(land, stored):
    numbers, districts, rng = squares_of(land, 45), decoded(stored, land), np.random.default_rng(2)
    assert len(districts) == numbers.max()
    assert (numbers_of(districts) == numbers).all()
    assert all(districts.number_at(Cell(x, y)) == numbers[y, x] for y, x in rng.integers(SHAPE, size=(500, 2)).tolist())
    chunk, own = ChunkKey(1, 0), numbers[:, 256:]
    some = (own > 0) & (rng.random(own.shape) < 0.3)
    districts.count(chunk, words_of(some), totals := districts.new_totals())
    assert (totals == np.bincount(own[some], minlength=len(totals))).all()
    for number in range(1, len(districts) + 1):
        district, (y, x) = districts.district(number), np.nonzero(numbers == number)
        assert district.land_cells == len(x)
        assert district.box == (x.min(), y.min(), np.ptp(x) + 1, np.ptp(y) + 1)
        assert district.chunks == [(column, 0) for column in np.unique(x // 256)]
        chosen, expected = districts.select(chunk, words_of(some), number), words_of(some & (own == number))
        assert (chosen == expected).all() if expected.any() else chosen is None


def test_a_district_over_the_date_line_is_described_whole():
    cells = np.zeros(SHAPE, bool)
    cells[10:13, :2] = cells[10:13, -5:] = True
    land = land_with_atlas(cells, cells.astype(int))
    built = districts_of(land, cells.astype(int), {1: "Waiyevo ☀"}, {1: "Northern"}, {1: 1200})
    district = decoded(district_file_of(built), land).district(1)
    assert district == District(
        1, "Waiyevo ☀", "Northern", "C1", (507, 10, 7, 3), (507, 11), 21, [(0, 0), (1, 0)], 1200
    )


def test_a_map_without_districts_has_none_anywhere(land):
    districts = DistrictMap.none(land.grid)
    districts.count(ChunkKey(0, 0), land.plane.chunk(ChunkKey(0, 0)), totals := districts.new_totals())
    assert (len(districts), districts.number_at(Cell(3, 4)), numbers_of(districts).any()) == (0, 0, False)
    assert totals.tolist() == [cells_of(land)[:, :256].sum()]


def test_districts_of_other_land_are_passed_over(stored, tmp_path):
    assert decoded(stored, land_with_atlas(np.ones(SHAPE, bool), np.ones(SHAPE, int))) is None
    assert DistrictFile.read(tmp_path) is None


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda raw: raw[:-9], "is truncated or damaged: it ends early"),
        (lambda raw: raw + b"\0", "is damaged: its tables do not fit together"),
        (lambda raw: b"TSA" + raw[3:], "is not a district map"),
        (lambda raw: b"TSD\x09" + raw[4:], "has format 9, and this Terrasweep reads only format 1"),
        (lambda raw: raw.replace(b"District 7", b"Distr\xffct 7"), "is truncated or damaged: 'utf-8'"),
    ],
)
def test_a_damaged_file_is_refused(land, stored, damage, message):
    with pytest.raises(MaskError, match=f"^here {message}"):
        decoded(DistrictFile(gzip.compress(damage(gzip.decompress(stored.gzipped))), "here"), land)


@pytest.mark.parametrize(
    "column", ["land_cells", "countries", "provinces", "hearts", "name_ends", "chunk_ends", "chunks"]
)
def test_a_column_that_points_nowhere_is_refused(land, stored, column):
    districts = decoded(stored, land)
    values = getattr(districts, column).copy()
    values[3] = 60_000
    with pytest.raises(MaskError, match="its tables do not fit together"):
        decoded(district_file_of(replace(districts, **{column: values})), land)
