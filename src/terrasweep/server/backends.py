"""Where a server keeps its worlds: alone in a data folder, or with other nodes."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import closing, contextmanager
from typing import NamedTuple

from terrasweep.errors import needing_extra
from terrasweep.runtime.rooms import Rooms
from terrasweep.server.limits import Limiter
from terrasweep.settings import ClusterUrls, Settings
from terrasweep.storage.database import Database
from terrasweep.storage.planets import PlanetStore
from terrasweep.storage.sqlite import SqliteDatabase


class Backend(NamedTuple):
    database: Database
    whereabouts: str
    start_rooms: Callable[[PlanetStore, Limiter], Awaitable[Rooms]]


@contextmanager
def open_backend(settings: Settings) -> Iterator[Backend]:
    async def start_rooms(store: PlanetStore, limiter: Limiter) -> Rooms:
        return Rooms(store, limiter.budget, limiter.limits.planets_mib)

    if settings.cluster:
        backend = _join_cluster(settings.cluster)
    else:
        backend = Backend(SqliteDatabase(settings.data_folder), str(settings.data_folder), start_rooms)
    with closing(backend.database):
        yield backend


def _join_cluster(urls: ClusterUrls) -> Backend:
    with needing_extra("A cluster", "cluster"):
        from terrasweep.cluster.bus import check_reachable
        from terrasweep.cluster.links import new_node_name
        from terrasweep.cluster.node import Node
        from terrasweep.cluster.spending import share_spending
        from terrasweep.storage.postgres import PostgresDatabase

    asyncio.run(check_reachable(urls.nats))
    name = new_node_name()
    database = PostgresDatabase(urls.database, client_name=name)

    async def start_rooms(store: PlanetStore, limiter: Limiter) -> Rooms:
        node = Node(store, database, urls.nats, name, limiter.budget, limiter.limits.planets_mib)
        node.links.spawn(share_spending(node.links.bus, limiter.shared_rates))
        await node.start()
        return node

    return Backend(database, "PostgreSQL", start_rooms)
