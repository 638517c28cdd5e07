"""Reads a world's own row, and gives the columns that a commit changes in it."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Final

from sqlalchemy import Connection, Row, bindparam, select

from terrasweep import clock
from terrasweep.errors import DamagedError, StorageError
from terrasweep.game.areas import AreaCounts
from terrasweep.grid import Cell
from terrasweep.storage import blobs
from terrasweep.storage.database import could_be_saved
from terrasweep.storage.deletions import no_such_world
from terrasweep.storage.schema import worlds
from terrasweep.world.flood import SavedFlood
from terrasweep.world.generators import Generator, SeededGenerator
from terrasweep.world.keyed import KeyedGenerator
from terrasweep.world.land import LandMask
from terrasweep.world.state import Progress, Tally

IS_THIS: Final = (worlds.c.id == bindparam("world")) & ~worlds.c.is_deleted
_ROW: Final = select(worlds).where(IS_THIS)


@contextmanager
def naming_damage(world_id: str) -> Iterator[None]:
    """Turns a failure to decode a world's blobs into a `DamagedError` that names the world."""
    try:
        yield
    except (zlib.error, ValueError, IndexError, TypeError) as error:
        raise DamagedError(f"The save of planet {world_id} is damaged: {str(error).rstrip('.')}.") from error


def world_row(connection: Connection, world_id: str) -> Row[Any]:
    if could_be_saved(world_id) and (row := connection.execute(_ROW, {"world": world_id}).first()):
        return row
    raise no_such_world()


def progress_in(row: Row[Any], floods: tuple[SavedFlood, ...] = ()) -> Progress:
    first_dig = None if row.first_dig_x is None else Cell(row.first_dig_x, row.first_dig_y)
    return Progress(Tally(row.revealed, row.flagged, row.defused, row.exploded), first_dig, floods)


def progress_columns(version: int, progress: Progress, countries: AreaCounts) -> dict[str, object]:
    x, y = progress.first_dig or (None, None)
    columns = {"version": version, "mines": int(countries.mines.sum()), "first_dig_x": x, "first_dig_y": y}
    return {**columns, **vars(progress.tally), "countries": blobs.pack_areas(countries), "played_at": clock.now()}


def generator_of(land: LandMask, row: Row[Any]) -> Generator:
    if row.generator == SeededGenerator.NAME:
        return SeededGenerator(land, row.seed, row.densities)
    if row.generator == KeyedGenerator.NAME:
        return KeyedGenerator(land, row.key, row.densities)
    raise StorageError("This planet was made by a newer Terrasweep, whose mines this one cannot lay.")
