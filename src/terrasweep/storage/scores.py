"""Keeps the shared world's leaderboards, so that neither the leaders nor a player's rank cost more as players come.

A player has a running total for each country, and one for all of them. An index keeps each leaderboard in order.
`score_bands` counts a leaderboard's players in narrow bands of XP, so a rank is the sum of the bands above, plus those
who are ahead within one band.
"""

from collections import Counter
from collections.abc import Collection
from typing import Any, Final, NamedTuple

from sqlalchemy import ColumnElement, Connection, Select, func, literal_column, select, update

from terrasweep import clock
from terrasweep.game.roster import Earnings
from terrasweep.protocol.worlds import Leader, Period, Rank
from terrasweep.storage.bulk import BulkStatement
from terrasweep.storage.schema import players, score_bands, scores

ALL_COUNTRIES: Final = -1

_BAND_BITS: Final = 7
"""A band is named by its lowest XP, which has at most so many significant bits: 64 bands to each doubling."""
_BAND_MASK: Final = " ".join(f"WHEN xp < {1 << _BAND_BITS + bits} THEN {-1 << bits}" for bits in range(32))
_GAIN: Final = scores.c["world_id", "player_id", "country", "xp", "day"]
_ADD_TO_BAND: Final = """
    ON CONFLICT (world_id, country, period, band) DO UPDATE SET
    players = excluded.players + CASE WHEN score_bands.day = excluded.day THEN score_bands.players ELSE 0 END,
    day = excluded.day
"""
# Each gain takes its player out of the band that they were in, and puts them into the one that they reach.
_MOVE_BETWEEN_BANDS: Final = BulkStatement(
    _GAIN,
    f"""
    INSERT INTO score_bands (world_id, country, period, band, day, players)
    SELECT world_id, country, period, xp & CASE {_BAND_MASK} END, day, sum(change) FROM (
        SELECT given.world_id, given.country, period, change, CASE period WHEN 'today' THEN given.day ELSE 0 END AS day,
            CAST(floor(
                CASE WHEN period = 'season' THEN coalesce(was.xp, 0) WHEN was.day = given.day THEN was.day_xp ELSE 0 END
                + CASE change WHEN 1 THEN given.xp ELSE 0 END
            ) AS BIGINT) AS xp
        FROM given
        JOIN players ON players.id = given.player_id AND NOT is_banned AND NOT is_deleted
        LEFT JOIN scores AS was
            ON was.player_id = given.player_id AND was.world_id = given.world_id AND was.country = given.country
        CROSS JOIN (SELECT 'season' AS period UNION ALL SELECT 'today') AS periods
        CROSS JOIN (SELECT -1 AS change UNION ALL SELECT 1) AS changes
        LIMIT {1 << 30} -- Has each XP worked out once, and not for every band that it is compared with.
    ) AS steps
    WHERE xp >= 1 GROUP BY 1, 2, 3, 4, 5 HAVING sum(change) <> 0
    {_ADD_TO_BAND}
    """,
)
_ADD: Final = BulkStatement(
    _GAIN,
    """
    INSERT INTO scores (world_id, player_id, country, xp, day, day_xp, seniority, is_hidden)
    SELECT world_id, player_id, country, xp, day, xp, -created_at, is_banned
    FROM given JOIN players ON players.id = given.player_id WHERE NOT is_deleted
    ON CONFLICT (player_id, country, world_id) DO UPDATE SET
    xp = scores.xp + excluded.xp,
    day_xp = excluded.xp + CASE WHEN scores.day = excluded.day THEN scores.day_xp ELSE 0 END,
    day = excluded.day
    """,
)
_COUNT_IN: Final = BulkStatement(
    score_bands.c, f"INSERT INTO score_bands SELECT * FROM given WHERE true {_ADD_TO_BAND}"
)


class Leaderboard(NamedTuple):
    world_id: str
    period: Period = "season"
    country: int = ALL_COUNTRIES

    @property
    def xp(self) -> ColumnElement[float]:
        return scores.c.day_xp if self.period == "today" else scores.c.xp

    @property
    def row_values(self) -> dict[str, object]:
        """What its rows have in common. Some have less than the 1 XP that it takes to be shown."""
        day = {"day": today()} if self.period == "today" else {}
        return {"world_id": self.world_id, "country": self.country, "is_hidden": False, **day}

    def select(self, *columns: ColumnElement[Any]) -> Select[*tuple[Any, ...]]:
        is_shown = func.abs(self.xp) >= literal_column("1")  # To the letter as its index has it.
        return select(*columns).select_from(scores).filter_by(**self.row_values).where(is_shown)


def today() -> int:
    """Days since 1970, by UTC."""
    return int(clock.now() // (24 * 3600))


def band_of(xp: float) -> range:
    width = 1 << max(int(xp).bit_length() - _BAND_BITS, 0)
    return range(int(xp) & -width, (int(xp) & -width) + width)


def add_scores(connection: Connection, world_id: str, earnings: Earnings) -> None:
    gains, day = dict(earnings), today()
    for (player_id, _), xp in earnings.items():
        gains[player_id, ALL_COUNTRIES] = gains.get((player_id, ALL_COUNTRIES), 0) + xp
    rows = [(world_id, *whose, xp, day) for whose, xp in gains.items()]
    _MOVE_BETWEEN_BANDS.write(connection, rows)
    _ADD.write(connection, rows)


def hide_scores(connection: Connection, player_ids: Collection[str], is_hidden: bool) -> None:
    """Takes players off every leaderboard, or puts them back. The seasons must be locked."""
    theirs, day = (scores.c.player_id.in_(player_ids), scores.c.is_hidden != is_hidden), today()
    changes = Counter[tuple[object, ...]]()
    for row in connection.execute(select(scores).where(*theirs)):
        for period, band_day, xp in (("season", 0, row.xp), ("today", day, row.day_xp if row.day == day else 0)):
            if xp >= 1:
                changes[row.world_id, row.country, period, band_of(xp).start, band_day] += -1 if is_hidden else 1
    _COUNT_IN.write(connection, [(*band, change) for band, change in changes.items()])
    connection.execute(update(scores).where(*theirs).values(is_hidden=is_hidden))


def leaders(connection: Connection, board: Leaderboard, most: int) -> list[Leader]:
    """Lists a leaderboard's best players. Of equal scores, the older player's comes first."""
    name = select(players.c.name).where(players.c.id == scores.c.player_id).scalar_subquery()
    query = board.select(scores.c.player_id, name, board.xp)
    best = connection.execute(query.order_by(board.xp.desc(), scores.c.seniority.desc()).limit(most))
    return [Leader(player_id, name, int(xp)) for player_id, name, xp in best]


def rank_of(connection: Connection, board: Leaderboard, player_id: str) -> Rank:
    """Finds a player's place on a leaderboard. Players with the same whole XP share a rank."""
    xp = int(connection.scalar(select(board.xp).filter_by(player_id=player_id, **board.row_values)) or 0)
    band, count = band_of(xp), func.sum(score_bands.c.players)
    counts = select(count, count.filter(score_bands.c.band >= band.stop)).select_from(score_bands)
    day = today() if board.period == "today" else 0
    everyone, above = connection.execute(counts.filter_by(**board._asdict(), day=day)).one()
    in_band = board.select(func.count()).where(board.xp >= xp + 1, board.xp < band.stop)
    return Rank(1 + (above or 0) + connection.execute(in_band).scalar_one() if xp else None, xp, everyone or 0)
