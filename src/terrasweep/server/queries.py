"""Runs a route's database queries off the event loop, and charges them to the asker."""

import asyncio
from collections.abc import Callable, Hashable
from functools import partial
from typing import Final, TypeVar

from sqlalchemy import Connection
from starlette.requests import Request

from terrasweep.runtime.room import Room
from terrasweep.runtime.threads import RANKING
from terrasweep.server.services import charge_read, services_of
from terrasweep.storage.database import Database

T = TypeVar("T")

_CROWD: Final = 20
"""With fewer people there, each is told how things stand at that moment."""


def _run(database: Database, query: Callable[[Connection], T]) -> T:
    with database.reading() as connection:
        return query(connection)


async def read_quickly(request: Request, query: Callable[[Connection], T]) -> T:
    """Runs a query that looks up a few rows."""
    charge_read(request, 1)
    return await asyncio.to_thread(_run, services_of(request).database, query)


async def read_slowly(request: Request, query: Callable[[Connection], T], key: Hashable = None) -> T:
    """Runs a slow query. All who give the same `key` within a moment share it, and only the first is charged."""
    services = services_of(request)
    read = partial(_run, services.database, query)
    if key not in services.recent_reads:
        charge_read(request)
    return await (services.recent_reads.get(key, read) if key else RANKING.run(read))


def is_crowded(room: Room) -> bool:
    return max(room.audience.online, len(room.audience.viewers)) >= _CROWD
