import numpy as np
import pytest

from harness.masks import mask_of


@pytest.mark.parametrize(
    ("pieces", "box"),
    [
        ([(301, 77, 1, 1)], (301, 77, 1, 1)),
        ([(256, 256, 256, 256)], (256, 256, 256, 256)),
        ([(100, 300, 5, 9), (590, 3, 11, 2)], (100, 3, 501, 306)),
        ([(100, 300, 5, 9), (700, 3, 11, 2)], (700, 3, 429, 306)),
        ([(1019, 10, 5, 3), (0, 11, 2, 4)], (1019, 10, 7, 5)),
        ([(0, 500, 1024, 12)], (0, 500, 1024, 12)),
        ([], (0, 0, 1024, 512)),
    ],
)
def test_the_box_around_the_land_takes_the_shorter_way_round(pieces, box):
    cells = np.zeros((512, 1024), bool)
    for x, y, w, h in pieces:
        cells[y : y + h, x : x + w] = True
    assert mask_of(cells).box == box
