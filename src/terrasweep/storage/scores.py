"""XP on the shared world, by player, country and day, and the countries that have been cleared there."""

import time
from collections.abc import Collection
from typing import Final

from sqlalchemy import Connection, func, select

from terrasweep.game.roster import Earnings
from terrasweep.protocol.worlds import Leader, Period
from terrasweep.storage.bulk import BulkInsert
from terrasweep.storage.schema import clearings, players, scores

_ADD: Final = BulkInsert(
    scores,
    """
    xp = scores.xp + excluded.xp,
    day_xp = excluded.xp + CASE WHEN scores.day = excluded.day THEN scores.day_xp ELSE 0 END,
    day = excluded.day
    """,
)
_CLEAR: Final = BulkInsert(clearings)


def _today() -> int:
    """Days since 1970, by UTC."""
    return int(time.time() // (24 * 3600))


def add_scores(connection: Connection, world_id: str, earnings: Earnings, cleared: Collection[int]) -> None:
    today = _today()
    _ADD.write(connection, [(world_id, *whose, xp, today, xp) for whose, xp in earnings.items()])
    _CLEAR.write(connection, [(world_id, country, time.time()) for country in cleared])


def leaders(connection: Connection, world_id: str, period: Period, country: int | None, most: int) -> list[Leader]:
    total = func.sum(scores.c.day_xp if period == "today" else scores.c.xp)
    query = (
        select(players.c.id, players.c.name, total)
        .join_from(scores, players)
        .where(scores.c.world_id == world_id, ~players.c.is_banned)
        .group_by(players.c.id)
        .having(total >= 1)
        .order_by(total.desc(), players.c.created_at)
        .limit(most)
    )
    if period == "today":
        query = query.where(scores.c.day == _today())
    if country is not None:
        query = query.where(scores.c.country == country)
    return [Leader(player_id, name, int(xp)) for player_id, name, xp in connection.execute(query)]


def latest_clearings(connection: Connection, world_id: str, most: int) -> list[tuple[int, float, str | None]]:
    """Each one's country, time, and the name of its leader."""
    query = select(clearings.c.country, clearings.c.cleared_at).where(clearings.c.world_id == world_id)
    rows = connection.execute(query.order_by(clearings.c.cleared_at.desc()).limit(most)).all()
    return [
        (country, cleared_at, next((best.name for best in leaders(connection, world_id, "season", country, 1)), None))
        for country, cleared_at in rows
    ]
