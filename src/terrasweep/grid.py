"""The equirectangular grid and its named coordinates: cells, 8×8 blocks, 256×256 chunks and tiles."""

from dataclasses import dataclass
from numbers import Integral
from typing import Any, Final, NamedTuple

from terrasweep.errors import BadInputError

BLOCK: Final = 8
CHUNK: Final = 256
BLOCKS_ACROSS_CHUNK: Final = CHUNK // BLOCK
BLOCKS_IN_CHUNK: Final = BLOCKS_ACROSS_CHUNK**2
WIDTH_STEP: Final = 2 * CHUNK
MAX_WIDTH: Final = 262_144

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


@dataclass(frozen=True)
class Grid:
    width: int

    def __post_init__(self) -> None:
        if not 0 < self.width <= MAX_WIDTH or self.width % WIDTH_STEP:
            raise BadInputError(
                f"The width must be a multiple of {WIDTH_STEP} from {WIDTH_STEP} to {MAX_WIDTH:,}, not {self.width}."
            )

    @property
    def height(self) -> int:
        return self.width // 2

    @property
    def chunks_across(self) -> int:
        return self.width // CHUNK

    @property
    def chunks_down(self) -> int:
        return self.height // CHUNK

    @property
    def top_level(self) -> int:
        """The level at which one tile holds the planet."""
        return (self.chunks_across - 1).bit_length()

    def cell(self, x: int, y: int) -> Cell:
        """Returns the cell, or refuses one that is off the grid."""
        cell = Cell(whole_number("x", x), whole_number("y", y))
        if not (0 <= cell.x < self.width and 0 <= cell.y < self.height):
            raise BadInputError(f"The cell ({x}, {y}) is off the {self.width}×{self.height} grid.")
        return cell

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
