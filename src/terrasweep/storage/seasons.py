"""Finds, ends and lists the shared world's seasons. Each is a world whose key never leaves the database."""

from typing import Final

from sqlalchemy import Connection, func, select, update

from terrasweep import clock
from terrasweep.errors import NotFoundError
from terrasweep.protocol.worlds import EARTH, Season
from terrasweep.storage.schema import worlds

_IS_SEASON: Final = worlds.c.season >= 1
"""Unlike IS NOT NULL, a range has SQLite use the index, and not read every planet."""


def season_id(number: int) -> str:
    return f"{EARTH}-{number}"


def open_season(connection: Connection, mask_sha256: str) -> str | None:
    is_open = _IS_SEASON, worlds.c.ended_at.is_(None)
    world_id: str | None = connection.scalar(select(worlds.c.id).where(worlds.c.mask_sha256 == mask_sha256, *is_open))
    return world_id


def season_under_way(connection: Connection, mask_sha256: str) -> str:
    """Finds the open season for a command, which may have been given another mask than the server has."""
    if (world_id := open_season(connection, mask_sha256)) is None:
        raise NotFoundError("No season is under way on this mask. If the server has --land, give the same here.")
    return world_id


def next_number(connection: Connection) -> int:
    return 1 + (connection.scalar(select(func.max(worlds.c.season))) or 0)


def lock_seasons(connection: Connection) -> None:
    """Waits for the seasons' commits, and holds off the next. SQLite has only one writer in any case."""
    connection.execute(select(worlds.c.id).where(_IS_SEASON).order_by(worlds.c.season).with_for_update(key_share=True))


def end_season(connection: Connection, world_id: str) -> None:
    connection.execute(update(worlds).where(worlds.c.id == world_id).values(ended_at=clock.now()))


def all_seasons(connection: Connection) -> list[Season]:
    query = select(*worlds.c["id", "season", "created_at", "ended_at", "revealed"]).where(_IS_SEASON)
    return [Season(*row) for row in connection.execute(query.order_by(worlds.c.season.desc()))]
