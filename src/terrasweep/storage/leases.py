"""Records which node may write which world, by PostgreSQL's clock.

A lease only says whom to send moves to. What keeps a world whole is its fence: each claim raises it, and each write
checks it.
"""

from collections.abc import Collection
from typing import Final, NamedTuple

from sqlalchemy import Connection, text

from terrasweep.storage.database import Database, check_version, saved_version
from terrasweep.storage.world_rows import world_row

LEASE_SECONDS: Final = 4

_NOW: Final = "CAST(extract(epoch FROM clock_timestamp()) AS FLOAT8)"
_FIND: Final = text(f"SELECT node, expires_at > {_NOW} AS is_live FROM leases WHERE world_id = :world")
_CUT_OFF: Final = text(f"""
    SELECT pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE application_name = :node AND usename = current_user
        AND xact_start < clock_timestamp() - interval '{LEASE_SECONDS / 2} seconds'
""")
_TAKE: Final = text(f"""
    INSERT INTO leases (world_id, node, expires_at) VALUES (:world, :node, {_NOW} + {LEASE_SECONDS})
    ON CONFLICT (world_id) DO UPDATE SET node = excluded.node, expires_at = excluded.expires_at
    WHERE leases.expires_at <= {_NOW} OR leases.node = excluded.node
""")
_RAISE_FENCE: Final = text("UPDATE worlds SET fence = fence + 1 WHERE id = :world RETURNING fence")
_RENEW: Final = text(f"""
    UPDATE leases SET expires_at = {_NOW} + {LEASE_SECONDS}
    WHERE node = :node AND world_id = ANY(:worlds) RETURNING world_id
""")
_RELEASE: Final = text("DELETE FROM leases WHERE node = :node AND world_id = ANY(:worlds)")
_ABANDONED_FLOODS: Final = text(f"""
    SELECT world_id FROM (SELECT world_id FROM floods UNION SELECT world_id FROM dues) AS unfinished
    LEFT JOIN leases USING (world_id) WHERE coalesce(expires_at, 0) <= {_NOW}
""")


class Claim(NamedTuple):
    node: str
    fence: int | None
    """The number that this node's writes must carry, or None if the world is another node's."""


class Leases:
    def __init__(self, database: Database, node: str) -> None:
        """`node` is also the client name of that node's connections."""
        self._database = database
        self._node = node

    def claim(self, world_id: str) -> Claim:
        """Takes the world, unless another node's lease on it is live."""
        ours = {"world": world_id, "node": self._node}
        with self._database.writing() as connection:
            _check_schema(connection)
            world_row(connection, world_id)  # It may have been deleted.
            while True:
                if (lease := connection.execute(_FIND, ours).first()) and lease.node != self._node:
                    if lease.is_live:
                        return Claim(lease.node, None)
                    # A node that was paused half way through a commit still has the world's row locked.
                    connection.execute(_CUT_OFF, {"node": lease.node})
                if connection.execute(_TAKE, ours).rowcount:
                    return Claim(self._node, connection.execute(_RAISE_FENCE, ours).scalar_one())

    def renew(self, world_ids: Collection[str]) -> set[str]:
        """Extends this node's leases on the worlds, and returns those that it still holds."""
        with self._database.writing() as connection:
            _check_schema(connection)
            return set(connection.scalars(_RENEW, {"node": self._node, "worlds": list(world_ids)}))

    def release(self, world_ids: Collection[str]) -> None:
        with self._database.writing() as connection:
            connection.execute(_RELEASE, {"node": self._node, "worlds": list(world_ids)})

    def abandoned_floods(self) -> list[str]:
        """The worlds that have a flood or dues, and no node to see to them."""
        with self._database.reading() as connection:
            return list(connection.scalars(_ABANDONED_FLOODS))


def _check_schema(connection: Connection) -> None:
    """Refuses a database that a later Terrasweep has migrated since this node started."""
    check_version(saved_version(connection), "The database")
