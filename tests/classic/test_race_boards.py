"""The boards of the daily place and of district races, on the real Earth."""

import random
from statistics import median

import numpy as np
import pytest

from harness.districts import earths_districts
from harness.races import MONDAY, dailies, ms_toollib_clears, planned
from terrasweep.classic.field import Field, bbbv
from terrasweep.classic.races import plan_daily, plan_race
from terrasweep.codes import EXPLODED, HIDDEN, WATER
from terrasweep.grid import Cell


@pytest.fixture(scope="module")
def districts(earth):
    return earths_districts(earth)


@pytest.fixture(scope="module")
def year(districts):
    return list(dailies(districts, range(MONDAY, MONDAY + 366)))


def test_ms_toollib_clears_a_year_of_daily_boards_without_a_guess(year):
    assert [course.race.day for course in year if not ms_toollib_clears(course)] == []


def test_ms_toollib_is_stuck_where_there_is_a_guess(year):
    """A strip of two cells, of which the one number cannot tell which is the mine."""
    shape, mines = np.zeros((2, 5, 5), bool)
    shape[2, :3] = shape[1:4:2, 3] = mines[1, 3] = True
    assert not ms_toollib_clears(year[0]._replace(shape=shape, mines=mines, opening=Cell(0, 2)))


def test_each_day_is_another_real_district_cell_for_cell(year, districts):
    assert len({course.race.place.district for course in year}) == len(year)
    for course in year:
        district = districts.district(course.race.place.district)
        assert 300 <= course.shape.sum() <= district.land_cells <= 800
        assert not (course.mines & ~course.shape).any()
        if course.shape.sum() == district.land_cells and course.race.day % 10 == 0:
            x, y, w, h = district.box
            cells = [[districts.number_at(Cell(x + i, y + j)) == district.number for i in range(w)] for j in range(h)]
            assert course.shape.tolist() == cells


def test_the_week_grows_harder_from_monday_to_sunday(year):
    for measure in (lambda c: c.mines.sum() / c.shape.sum(), lambda c: bbbv(c.mines, ~c.shape)):
        by_weekday = [median(map(measure, year[weekday::7])) for weekday in range(7)]
        assert by_weekday == sorted(set(by_weekday))


def test_a_day_follows_from_its_seed_and_not_from_its_date(districts):
    one, same, other = (planned(plan_daily(districts, MONDAY, bytes([byte]) * 32)) for byte in (1, 1, 2))
    assert (one.race, one.mines.tolist()) == (same.race, same.mines.tolist())
    assert one.race.place != other.race.place


def test_any_district_makes_a_board_of_one_piece_that_needs_no_guess(districts):
    by_size, by_width = np.argsort(districts.land_cells)[1:], np.argsort(districts.boxes[:, 2])
    on_the_date_line = np.flatnonzero(districts.boxes[:, 0] + districts.boxes[:, 2] > districts.land.grid.width)
    chance = random.Random(1)
    extremes = np.concatenate([by_size[:200:40], by_size[-2:], by_width[-3:], on_the_date_line[:3]]).tolist()
    for number in extremes + chance.sample(range(1, len(districts) + 1), 25):
        course = planned(plan_race(districts, number, chance.randbytes(32)))
        assert 300 <= course.shape.sum() <= 800 or max(course.shape.shape) > 90, number
        assert ms_toollib_clears(course), number
        flood = Field(np.zeros_like(course.shape), ~course.shape)
        flood.open(*course.opening)
        assert flood.is_cleared, number


def test_a_blast_leaves_a_crater_that_a_chord_counts_and_water_takes_no_move(year):
    board = year[0].opened()
    y, x = next((y, x) for y, x in np.argwhere(board.codes == 1) if _hides_more_than_its_mine(board, x, y))
    around = np.s_[y - 1 : y + 2, x - 1 : x + 2]
    ((row, column),) = np.argwhere(board.mines[around])
    board.play("reveal", Cell(x - 1 + column, y - 1 + row))
    assert (board.status, board.blasts) == ("playing", 1)
    board.play("chord", Cell(x, y))
    assert (HIDDEN not in board.codes[around], np.count_nonzero(board.codes == EXPLODED)) == (True, 1)
    for op in ("flag", "reveal", "chord"):
        board.play(op, Cell(*np.argwhere(~year[0].shape)[0, ::-1]))
    assert np.array_equal(board.codes == WATER, ~year[0].shape)


def _hides_more_than_its_mine(board, x, y):
    return np.count_nonzero(board.codes[y - 1 : y + 2, x - 1 : x + 2] == HIDDEN) > 1
