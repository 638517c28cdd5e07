"""Makes progress tiles, which the page lays over the relief. `terrasweep.kernels.progress` has their meaning."""

from typing import Final

import numpy as np
from isal import isal_zlib
from numpy.typing import NDArray

from terrasweep.codes import HIDDEN
from terrasweep.grid import CHUNK, TileKey
from terrasweep.kernels.bits import Bytes
from terrasweep.kernels.progress import paint_progress
from terrasweep.tiles.cache import EncodedTile
from terrasweep.world.board import Board
from terrasweep.world.districts import DistrictMap

UNTOUCHED: Final = EncodedTile.of(b"", 0)


def marks_of(
    board: Board, countries: NDArray[np.bool_], district_map: DistrictMap, districts: NDArray[np.bool_], tile: TileKey
) -> Bytes:
    """Returns a tile's pixels. `countries` and `districts` say, by number, which are cleared."""
    planes = (board.land.plane.arrays, board.opened.arrays, board.marked.arrays, board.craters.arrays)
    areas = (board.land.atlas.arrays, countries), (district_map.arrays, districts)
    marks = np.full((CHUNK, CHUNK), HIDDEN, np.uint8)
    paint_progress(planes, areas, (tile.level, tile.x, tile.y), marks)
    return marks


def encode_marks(marks: Bytes) -> bytes:
    return isal_zlib.compress(marks.data, 1)
