"""What a picture shows: which part of a map, and under which words."""

import math
from collections.abc import Iterator, Mapping
from typing import Final, NamedTuple, Self

from terrasweep.grid import CHUNK, Cell, Grid, Rect, TileKey
from terrasweep.kernels.bits import Bytes
from terrasweep.world.districts import DistrictMap
from terrasweep.world.land import LandMask
from terrasweep.world.packs import Pack

WIDTH, HEIGHT = 1200, 630
"""The size that chats and feeds show whole."""
CAPTION_TOP: Final = 490
CLOSE_ZOOM: Final = 30
"""The pixels a cell at which numbers are drawn. They stay readable when a chat halves the picture."""
_WHOLE_ZOOMS: Final = (3, 5, 6, 10, 15, CLOSE_ZOOM)
"""These divide both sides, so that all cells are of one size."""


class Caption(NamedTuple):
    headline: str
    detail: str


class Frame(NamedTuple):
    """A part of a map. `left` and `top` are in cells, and `zoom` is pixels a cell. It may run over the date line."""

    grid: Grid
    left: int
    top: int
    zoom: float
    size: tuple[int, int] = (WIDTH, HEIGHT)

    @classmethod
    def around(cls, grid: Grid, centre: Cell, zoom: float) -> Self:
        """Puts a cell in the middle of what the caption leaves free, at that zoom or a little less."""
        least = 0.0 if grid.is_fitted else WIDTH / grid.width
        zoom = max((each for each in _WHOLE_ZOOMS if each <= zoom), default=max(zoom, least))
        left, top = centre.x - round(WIDTH / 2 / zoom), centre.y - round(CAPTION_TOP / 2 / zoom)
        if not grid.is_fitted:
            top = max(min(top, grid.height - round(CAPTION_TOP / zoom)), 0)
        return cls(grid, left, top, zoom)

    @classmethod
    def holding(cls, grid: Grid, box: Rect) -> Self:
        """Shows a box with a margin, or else the whole planet."""
        zoom = min(0.85 * WIDTH / box.w, 0.85 * CAPTION_TOP / box.h, CLOSE_ZOOM / 2)
        if zoom <= WIDTH / grid.width and not grid.is_fitted:
            return cls(grid, 0, 0, WIDTH / grid.width)
        return cls.around(grid, Cell(box.x + box.w // 2, box.y + box.h // 2), zoom)

    @property
    def cells(self) -> Rect:
        return Rect(self.left, self.top, *(round(side / self.zoom) for side in self.size))

    @property
    def level(self) -> int:
        """The finest level of tiles that loses no pixel here."""
        return min(max(math.ceil(-math.log2(self.zoom)), 0), self.grid.top_level)

    def tiles(self, level: int) -> Iterator[tuple[TileKey, Cell]]:
        """Yields the tiles in view from west to east, each with its first cell as seen from the frame's."""
        (left, top, width, height), side = self.cells, CHUNK << level
        laps = [0] if self.grid.is_fitted else range(left - left % self.grid.width, left + width, self.grid.width)
        for lap in laps:
            east, south = min(left + width - lap, self.grid.width), min(top + height, self.grid.height)
            for x in range(max(left - lap, 0) // side, math.ceil(east / side)):
                for y in range(max(top, 0) // side, math.ceil(south / side)):
                    yield TileKey(level, x, y), Cell(lap + x * side - left, y * side - top)


class Scenery(NamedTuple):
    """A map, which tells nothing of any world on it."""

    land: LandMask
    districts: DistrictMap
    relief: Pack | None
    labels: Pack | None


class Progress(NamedTuple):
    """What has been done in a frame, as any watcher is told it. A picture is given no more, so it can show no mine."""

    tiles: Mapping[TileKey, bytes]
    """Progress tiles at the frame's level."""
    codes: Bytes | None = None
    """The frame's cells, at `CLOSE_ZOOM`."""
    teams: bytes = b""
    """By district, 1 more than the colour of the team that holds it, or else 0. It stops at the last one held."""
