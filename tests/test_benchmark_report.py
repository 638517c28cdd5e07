import pytest

from benchmarks.report import table
from benchmarks.rows import Row, agree


@pytest.mark.parametrize(
    ("row", "cells"),
    [
        (Row("a", "s", 0.1, "b", 3, least_ratio=20), ["0.1 s", "b: 3 s", "30×", "≥ 20×", "met"]),
        (
            Row("a", "tiles/s", 600, "b", 1000, least_ratio=0.7),
            ["600 tiles/s", "b: 1,000 tiles/s", "0.6×", "≥ 0.7×", "NOT MET"],
        ),
        (Row("a", "s", 0.1, "b", None, least_ratio=20), ["0.1 s", "b: missing", "", "≥ 20×", "missing"]),
        (Row("a", "ms", 26, most=25), ["26 ms", "", "", "≤ 25 ms", "NOT MET"]),
        (Row("a", "ms", None, most=25), ["missing", "", "", "≤ 25 ms", "missing"]),
    ],
)
def test_a_row_shows_its_ratio_and_whether_it_met_its_target(row, cells):
    assert [cell.strip() for cell in table([row]).splitlines()[-1].split("|")[2:-1]] == cells


def test_sides_that_disagree_stop_the_run():
    with pytest.raises(SystemExit, match="disagree on mines: 1 against 2"):
        agree("mines", 1, 2)
