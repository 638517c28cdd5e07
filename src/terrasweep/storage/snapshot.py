"""Reads a planet as it is at one moment, beside a server or without one."""

from contextlib import closing
from pathlib import Path

from terrasweep.protocol.worlds import EARTH
from terrasweep.storage.backups import private_copy
from terrasweep.storage.database import Database
from terrasweep.storage.masks import Masks
from terrasweep.storage.planets import PlanetStore
from terrasweep.storage.seasons import season_under_way
from terrasweep.storage.sqlite import SqliteDatabase, saved_file
from terrasweep.world.board import Board


def read_board(folder: Path, world_id: str, masks: Masks) -> Board:
    """Reads a planet from a private copy of a folder's save, as opening an older save upgrades it."""
    with private_copy(saved_file(folder)) as scratch, closing(SqliteDatabase(scratch)) as copy:
        return board_in(copy, world_id, masks)


def board_in(database: Database, world_id: str, masks: Masks) -> Board:
    with database.reading() as connection:
        saved_id = season_under_way(connection, masks.current_key.mask_sha256) if world_id == EARTH else world_id
    return PlanetStore(database, masks).load(saved_id).game.board
