"""The equirectangular grid, where it lies on Earth, and its coordinates: cells, blocks, chunks and tiles."""

import math
from dataclasses import dataclass
from numbers import Integral
from typing import Any, Final, NamedTuple

import msgspec

from terrasweep.errors import BadInputError

BLOCK: Final = 8
CHUNK: Final = 256
BLOCKS_ACROSS_CHUNK: Final = CHUNK // BLOCK
BLOCKS_IN_CHUNK: Final = BLOCKS_ACROSS_CHUNK**2
WIDTH_STEP: Final = 2 * CHUNK
MAX_WIDTH: Final = 262_144
MAX_CELLS: Final = MAX_WIDTH * MAX_WIDTH // 2

# A block's key is `row << KEY_SHIFT | column`, which fits 32 bits on the widest grid.
KEY_SHIFT: Final = 16
KEY_COLUMN: Final = (1 << KEY_SHIFT) - 1


def whole_number(name: str, value: object) -> int:
    """Returns `value` as an int, and refuses floats, booleans and text."""
    if type(value) is int:
        return value
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise BadInputError(f"The {name} must be a whole number, not {value!r}.")
    return int(value)


class ChunkKey(NamedTuple):
    x: int
    y: int

    @property
    def first_cell(self) -> "Cell":
        return Cell(self.x * CHUNK, self.y * CHUNK)


def chunk_at(x: int, y: int) -> ChunkKey:
    # Each move asks several times, and this skips the named tuple's constructor, which is written in Python.
    return tuple.__new__(ChunkKey, (x // CHUNK, y // CHUNK))


class Cell(NamedTuple):
    x: int
    y: int

    @classmethod
    def first_of_block(cls, block_key: int) -> "Cell":
        return cls((block_key & KEY_COLUMN) * BLOCK, (block_key >> KEY_SHIFT) * BLOCK)

    @classmethod
    def last_among(cls, block_key: int, cells: int) -> "Cell":
        """The cell of the highest bit in a block's word."""
        (x, y), (row, column) = cls.first_of_block(block_key), divmod(cells.bit_length() - 1, BLOCK)
        return cls(x + column, y + row)

    @property
    def chunk(self) -> ChunkKey:
        return chunk_at(self.x, self.y)

    @property
    def block_key(self) -> int:
        return (self.y // BLOCK) << KEY_SHIFT | self.x // BLOCK

    @property
    def block_in_chunk(self) -> int:
        return self.y % CHUNK // BLOCK * BLOCKS_ACROSS_CHUNK + self.x % CHUNK // BLOCK

    @property
    def bit(self) -> int:
        """The cell's bit in its block's word."""
        return 1 << (self.y % BLOCK * BLOCK + self.x % BLOCK)


class Rect(NamedTuple):
    x: int
    y: int
    w: int
    h: int


class TileKey(NamedTuple):
    """A square of `2**level` chunks a side. At level 0 a tile is a chunk."""

    level: int
    x: int
    y: int


class Placement(msgspec.Struct, frozen=True):
    """Where a grid's edges lie on Earth, in degrees. `east` is past 180 for a grid that crosses the date line."""

    west: float
    south: float
    east: float
    north: float

    def __post_init__(self) -> None:
        if not (-180 <= self.west < 180 and 0 < self.east - self.west <= 360 and -90 <= self.south < self.north <= 90):
            raise BadInputError("A placement must be a box on Earth, whose west is from -180 to 180.")

    @property
    def turns(self) -> tuple[int, ...]:
        """What to add to longitudes between ±180 to bring them under the grid, for each side of the date line."""
        return (0, 360) if self.east > 180 else (0,)


PLANET: Final = Placement(-180.0, -90.0, 180.0, 90.0)


@dataclass(frozen=True)
class Grid:
    """The planet's grid, given only a width, or one that is fitted to some land.

    Columns wrap on both. A fitted grid has water along its sides, so nothing ever meets there.
    """

    width: int
    height: int = 0
    placement: Placement = PLANET

    def __post_init__(self) -> None:
        if not 0 < self.width <= MAX_WIDTH or self.width % WIDTH_STEP:
            raise BadInputError(
                f"The width must be a multiple of {WIDTH_STEP} from {WIDTH_STEP} to {MAX_WIDTH:,}, not {self.width}."
            )
        if not self.is_fitted:
            if self.height not in (0, self.width // 2):
                raise BadInputError("The width must be twice the height.")
            object.__setattr__(self, "height", self.width // 2)
        elif not 0 < self.height <= min(MAX_WIDTH, MAX_CELLS // self.width) or self.height % CHUNK:
            raise BadInputError(f"A grid {self.width:,} cells wide cannot be {self.height:,} high.")

    @property
    def is_fitted(self) -> bool:
        return self.placement != PLANET

    @property
    def cell_degrees(self) -> tuple[float, float]:
        """A cell's width in longitude, and its height in latitude."""
        box = self.placement
        return (box.east - box.west) / self.width, (box.north - box.south) / self.height

    def to_cells(self, longitude: Any, latitude: Any) -> tuple[Any, Any]:
        """Returns the x and y of a place, or of arrays of places, unrounded. Past the date line, add a turn first."""
        box = self.placement
        return (
            (longitude - box.west) * self.width / (box.east - box.west),
            (box.north - latitude) * self.height / (box.north - box.south),
        )

    def to_degrees(self, x: Any, y: Any) -> tuple[Any, Any]:
        """Returns the longitude, from -180 to under 180, and the latitude. A cell's centre is at its x and y + 0.5."""
        box = self.placement
        longitude = box.west + x * (box.east - box.west) / self.width
        return longitude - (longitude + 180) // 360 * 360, box.north - y * (box.north - box.south) / self.height

    def cell_at(self, longitude: float, latitude: float) -> Cell | None:
        """Returns the cell that holds a place, or None if that is off the grid."""
        x, y = self.to_cells(longitude - (longitude - self.placement.west) // 360 * 360, latitude)
        return Cell(math.floor(x), math.floor(y)) if 0 <= x < self.width and 0 <= y < self.height else None

    @property
    def chunks_across(self) -> int:
        return self.width // CHUNK

    @property
    def chunks_down(self) -> int:
        return self.height // CHUNK

    @property
    def top_level(self) -> int:
        """The level at which one tile holds the grid."""
        return (max(self.chunks_across, self.chunks_down) - 1).bit_length()

    def cell(self, x: int, y: int) -> Cell:
        """Returns the cell, or refuses one that is off the grid."""
        x, y = whole_number("x", x), whole_number("y", y)
        if not (0 <= x < self.width and 0 <= y < self.height):
            raise BadInputError(f"The cell ({x}, {y}) is off the {self.width}×{self.height} grid.")
        return Cell(x, y)

    def check_window(self, y: int, w: int, h: int) -> None:
        """Refuses a window that is empty or passes a pole. Any `x` is fine, as it wraps."""
        if w < 1 or h < 1:
            raise BadInputError(f"A window must be at least one cell wide and high, not {w}×{h}.")
        if y < 0 or y + h > self.height:
            raise BadInputError(f"Rows {y} to {y + h - 1} are off the grid, which has {self.height} rows.")

    def square_around(self, centre: Cell, radius: int) -> list[Cell]:
        """Returns the square of cells around one, row by row, wrapped at the date line and cut at the poles."""
        rows = range(max(centre.y - radius, 0), min(centre.y + radius + 1, self.height))
        columns = [x % self.width for x in range(centre.x - radius, centre.x + radius + 1)]
        return [Cell(x, y) for y in rows for x in columns]

    def distance_squared(self, cell: Cell, x: Any, y: Any) -> Any:
        """Returns the squared distance from a cell to a place, or to arrays of places, by the shorter way round."""
        return ((x - cell.x + self.width // 2) % self.width - self.width // 2) ** 2 + (y - cell.y) ** 2

    def gap_squared(self, cell: Cell, chunk: ChunkKey) -> int:
        """Returns the squared distance from a cell to a chunk's nearest cell."""
        left, top = chunk.first_cell
        columns = (cell.x,) if cell.chunk.x == chunk.x else (left, left + CHUNK - 1)
        return min(int(self.distance_squared(cell, x, min(max(cell.y, top), top + CHUNK - 1))) for x in columns)

    def has_tile(self, tile: TileKey) -> bool:
        return (
            0 <= tile.level <= self.top_level
            and 0 <= tile.x << tile.level < self.chunks_across
            and 0 <= tile.y << tile.level < self.chunks_down
        )
