import numpy as np
import pytest

from terrasweep.errors import BadInputError
from terrasweep.grid import MAX_WIDTH, Cell, Grid, TileKey, whole_number


@pytest.mark.parametrize("width", [0, -512, 256, 768, 513, MAX_WIDTH + 512])
def test_a_width_is_a_positive_multiple_of_512_up_to_the_widest(width):
    with pytest.raises(BadInputError, match=f"multiple of 512 .* not {width}"):
        Grid(width)


@pytest.mark.parametrize(("width", "level"), [(512, 1), (1024, 2), (1536, 3), (2048, 3), (25_088, 7), (MAX_WIDTH, 10)])
def test_the_top_level_is_the_first_at_which_one_tile_holds_the_planet(width, level):
    assert Grid(width).top_level == level


def test_a_tile_exists_when_any_of_it_is_on_the_grid():
    grid = Grid(1536)
    candidates = [TileKey(level, x, y) for level in range(-1, 6) for x in range(-1, 8) for y in range(-1, 8)]
    sizes = {0: (6, 3), 1: (3, 2), 2: (2, 1), 3: (1, 1)}
    expected = {(level, x, y) for level, (across, down) in sizes.items() for x in range(across) for y in range(down)}
    assert set(filter(grid.has_tile, candidates)) == expected


def test_a_square_wraps_at_the_date_line_and_stops_at_the_poles():
    assert Grid(512).square_around(Cell(0, 0), 1) == [(511, 0), (0, 0), (1, 0), (511, 1), (0, 1), (1, 1)]
    assert Grid(512).square_around(Cell(511, 255), 1) == [(x, y) for y in (254, 255) for x in (510, 511, 0)]


def test_a_cell_knows_its_chunk_block_and_bit():
    cell = Cell(2 * 256 + 3 * 8 + 5, 256 + 4 * 8 + 6)
    assert (cell.chunk, cell.block_in_chunk, cell.bit) == ((2, 1), 4 * 32 + 3, 1 << 6 * 8 + 5)


def test_the_last_block_of_the_widest_grid_has_a_32_bit_key_that_leads_back_to_it():
    key = Cell(MAX_WIDTH - 1, MAX_WIDTH // 2 - 1).block_key
    assert key < 2**32
    assert Cell.first_of_block(key) == (MAX_WIDTH - 8, MAX_WIDTH // 2 - 8)


def test_a_numpy_integer_becomes_a_plain_one_that_cannot_overflow():
    assert whole_number("x", np.uint8(255)) + 1 == 256


@pytest.mark.parametrize("value", [1.0, 1.5, True, np.True_, "7", None, float("nan")])
def test_only_integers_are_whole_numbers(value):
    with pytest.raises(BadInputError, match="The x must be a whole number"):
        whole_number("x", value)
