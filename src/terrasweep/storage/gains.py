"""Holds XP that is saved and not yet on the leaderboards, and counts it into them.

Keeping those in order costs more than all the rest of a move. So a crowd's gains add up here, and each player's are
counted once in a while.
"""

from collections import defaultdict
from collections.abc import Collection
from typing import Final

from sqlalchemy import ColumnElement, Connection, delete, select, tuple_

from terrasweep import clock
from terrasweep.game.roster import Earnings
from terrasweep.storage.bulk import BulkAdd
from terrasweep.storage.database import Database
from terrasweep.storage.schema import gains
from terrasweep.storage.scores import add_scores
from terrasweep.storage.seasons import lock_seasons

WAIT_SECONDS: Final = 10
_MOST_COUNTED_AT_ONCE: Final = 8
_ROWS_A_TRANSACTION: Final = 100

_ADD: Final = BulkAdd(gains.c.xp)


def save_gains(connection: Connection, world_id: str, earnings: Earnings, cleared: Collection[int]) -> None:
    """Saves a commit's XP. A small commit's is counted at once, and so is a cleared country's, to decide its leader."""
    if len(earnings) <= _MOST_COUNTED_AT_ONCE:
        add_scores(connection, world_id, earnings)
    else:
        now = clock.now()
        _ADD.write(connection, [(*whose, world_id, xp, now) for whose, xp in earnings.items()])
    if cleared:
        _count(connection, (gains.c.world_id == world_id) & gains.c.country.in_(cleared))


def count_some(database: Database) -> bool:
    """Counts some of the gains that have waited long enough. Returns whether more may be due."""
    now = clock.now()
    # Those from the future were saved before the clock was set back.
    is_due = (gains.c.since <= now - WAIT_SECONDS) | (gains.c.since > now + WAIT_SECONDS)
    due = select(*gains.primary_key).where(is_due).order_by(gains.c.since, *gains.primary_key).correlate(None)
    with database.reading() as connection:
        if connection.execute(due.limit(1)).first() is None:
            return False
    with database.writing() as connection:
        lock_seasons(connection)
        return _count(connection, tuple_(*gains.primary_key).in_(due.limit(_ROWS_A_TRANSACTION))) == _ROWS_A_TRANSACTION


def _count(connection: Connection, which: ColumnElement[bool]) -> int:
    """Moves gains onto the leaderboards, and returns how many there were. Their seasons must be locked."""
    rows = connection.execute(select(gains).where(which)).all()
    connection.execute(delete(gains).where(which))
    by_world: dict[str, dict[tuple[str, int], float]] = defaultdict(dict)
    for row in rows:
        by_world[row.world_id][row.player_id, row.country] = row.xp
    for world_id, earnings in by_world.items():
        add_scores(connection, world_id, earnings)
    return len(rows)
