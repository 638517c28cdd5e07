"""Saves and lists each player's best time on each kind of classic board, and on each ladder of races."""

from collections import Counter
from collections.abc import Collection, Iterable
from typing import Final

from sqlalchemy import ColumnElement, Connection, delete, insert, select, update

from terrasweep.classic.game import Game
from terrasweep.protocol.classic import Mode, Record, Setup
from terrasweep.storage.bulk import BulkStatement
from terrasweep.storage.database import Database
from terrasweep.storage.schema import daily_times, games, players, records

SLOWEST_SECOND: Final = 1800
"""A day counts its times by the whole second, and all slower ones with this one, so that it has few rows."""

_MOST_SHOWN: Final = 10
_COUNT_TIMES: Final = BulkStatement(
    daily_times.c,
    """
    INSERT INTO daily_times SELECT * FROM given WHERE true
    ON CONFLICT (day, second) DO UPDATE SET players = daily_times.players + excluded.players
    """,
)


def _kind(mode: Mode, setup: Setup) -> dict[str, object]:
    return {"mode": mode} | {name: getattr(setup, name) for name in ("width", "height", "mines", "no_guess")}


def _ladder_kind(ladder: str) -> dict[str, object]:
    return {"mode": ladder, "width": 0, "height": 0, "mines": 0, "no_guess": True}


def _matching(columns: dict[str, object]) -> list[ColumnElement[bool]]:
    return [records.c[name] == value for name, value in columns.items()]


def save_record(connection: Connection, game: Game) -> None:
    """Saves a won game's time as its player's record, unless they have one as good."""
    kind = _ladder_kind(game.race.ladder) if game.race else _kind(game.mode, game.board.setup)
    key, ms = kind | {"player_id": game.player_id}, game.counted_ms
    # The lock is for a ban, or another game of theirs, on another node.
    player = select(players.c.is_banned | players.c.is_deleted).where(players.c.id == game.player_id)
    is_hidden = connection.scalar(player.with_for_update(key_share=True))
    best = connection.scalar(select(records.c.ms).where(*_matching(key)))
    if best is None or ms < best:
        connection.execute(delete(records).where(*_matching(key)))
        started_at = game.started.time if game.started else None
        row = {"ms": ms, "game_id": game.id, "started_at": started_at, "is_hidden": is_hidden}
        connection.execute(insert(records), key | row)
        if game.race and game.race.day is not None and not is_hidden:
            _count_times(connection, [(game.race.day, ms)], 1)


def _count_times(connection: Connection, days_and_ms: Iterable[tuple[int, int]], change: int) -> None:
    counts = Counter((day, min(ms // 1000, SLOWEST_SECOND)) for day, ms in days_and_ms)
    _COUNT_TIMES.write(connection, [(*key, change * count) for key, count in sorted(counts.items())])


def hide_records(connection: Connection, player_ids: Collection[str], is_hidden: bool) -> None:
    theirs = records.c.player_id.in_(player_ids), records.c.is_hidden != is_hidden
    dailies = select(games.c.day, records.c.ms).join_from(records, games).where(*theirs, games.c.day.is_not(None))
    _count_times(connection, [(day, ms) for day, ms in connection.execute(dailies)], -1 if is_hidden else 1)
    connection.execute(update(records).where(*theirs).values(is_hidden=is_hidden))


def best_records(database: Database, mode: Mode, setup: Setup) -> list[Record]:
    with database.reading() as connection:
        return _best(connection, _kind(mode, setup))


def best_on_ladder(connection: Connection, ladder: str) -> list[Record]:
    return _best(connection, _ladder_kind(ladder))


def _best(connection: Connection, kind: dict[str, object]) -> list[Record]:
    """Lists the fastest players on a kind of board. Of equal times, the earlier comes first."""
    query = (
        select(players.c.name, records.c.ms, games.c.id, players.c.id, games.c.bbbv, games.c.clicks)
        .join_from(records, games)
        .join(players, players.c.id == records.c.player_id)
        .where(*_matching(kind | {"is_hidden": False}))
        .order_by(records.c.ms, records.c.started_at)
        .limit(_MOST_SHOWN)
    )
    return [Record(name, ms / 1000, *rest) for name, ms, *rest in connection.execute(query)]
