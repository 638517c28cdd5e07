"""How much a build takes on. OpenStreetMap's land polygons are several times below each of these."""

from functools import partial
from pathlib import Path
from typing import Final

from terrasweep.errors import SourceError

MOST_BYTES: Final = 8 * 2**30
"""The most bytes in one map, unzipped."""
MOST_FILES: Final = 100_000
"""The most files in a folder that is searched for maps."""
MOST_POINTS: Final = 400_000_000
MOST_CROSSINGS: Final = 500_000_000
"""The most times that edges may cross the grid's rows. Each crossing takes 8 bytes."""
LEAST_CELL_METRES: Final = 0.001
"""The smallest cell of a fitted grid. Degrees as floats still place it to a few millionths of its side."""
POINT_BYTES: Final = 16
"""The bytes of a vertex in the binary formats, whose size thus bounds their vertices before any is read."""


def count_in(path: Path, byte: bytes) -> int:
    """Counts a byte that each vertex of a text format has, so that they are known before any is parsed."""
    with path.open("rb") as file:
        return sum(block.count(byte) for block in iter(partial(file.read, 2**20), b""))


def check_bytes(count: int) -> None:
    if count > MOST_BYTES:
        raise SourceError(f"it holds {count:,} bytes, past the limit of {MOST_BYTES:,}, so simplify or split it")


def check_points(count: int) -> None:
    if count > MOST_POINTS:
        raise SourceError(f"it has about {count:,} vertices, past the limit of {MOST_POINTS:,}, so simplify it")
