"""The seasons of the shared world. Each is a world with a number, and a key that never leaves the database."""

import time

from sqlalchemy import Connection, func, select, update

from terrasweep.protocol.worlds import EARTH, Season
from terrasweep.storage.schema import worlds


def season_id(number: int) -> str:
    return f"{EARTH}-{number}"


def open_season(connection: Connection, mask_sha256: str) -> str | None:
    is_open = worlds.c.season.is_not(None), worlds.c.ended_at.is_(None)
    world_id: str | None = connection.scalar(select(worlds.c.id).where(worlds.c.mask_sha256 == mask_sha256, *is_open))
    return world_id


def next_number(connection: Connection) -> int:
    return 1 + (connection.scalar(select(func.max(worlds.c.season))) or 0)


def end_season(connection: Connection, world_id: str) -> None:
    connection.execute(update(worlds).where(worlds.c.id == world_id).values(ended_at=time.time()))


def all_seasons(connection: Connection) -> list[Season]:
    query = select(*worlds.c["id", "season", "created_at", "ended_at", "revealed"]).where(worlds.c.season.is_not(None))
    return [Season(*row) for row in connection.execute(query.order_by(worlds.c.season.desc()))]
