"""Saves and lists each player's best time on each kind of classic board."""

from collections.abc import Collection
from typing import Final

from sqlalchemy import ColumnElement, Connection, delete, insert, select, update

from terrasweep.classic.game import Game
from terrasweep.protocol.classic import Mode, Record, Setup
from terrasweep.storage.database import Database
from terrasweep.storage.schema import games, players, records

_MOST_SHOWN: Final = 10


def _kind(mode: Mode, setup: Setup) -> dict[str, object]:
    return {"mode": mode} | {name: getattr(setup, name) for name in ("width", "height", "mines", "no_guess")}


def _matching(columns: dict[str, object]) -> list[ColumnElement[bool]]:
    return [records.c[name] == value for name, value in columns.items()]


def save_record(connection: Connection, game: Game) -> None:
    """Saves a won game's time as its player's record, unless they have one as good."""
    key = _kind(game.mode, game.board.setup) | {"player_id": game.player_id}
    # The lock is for a ban, or another game of theirs, on another node.
    player = select(players.c.is_banned | players.c.is_deleted).where(players.c.id == game.player_id)
    is_hidden = connection.scalar(player.with_for_update(key_share=True))
    best = connection.scalar(select(records.c.ms).where(*_matching(key)))
    if best is None or game.ms < best:
        connection.execute(delete(records).where(*_matching(key)))
        started_at = game.started.time if game.started else None
        row = {"ms": game.ms, "game_id": game.id, "started_at": started_at, "is_hidden": is_hidden}
        connection.execute(insert(records), key | row)


def hide_records(connection: Connection, player_ids: Collection[str], is_hidden: bool) -> None:
    connection.execute(update(records).where(records.c.player_id.in_(player_ids)).values(is_hidden=is_hidden))


def best_records(database: Database, mode: Mode, setup: Setup) -> list[Record]:
    """Lists the fastest players on a kind of board. Of equal times, the earlier comes first."""
    query = (
        select(players.c.name, records.c.ms, games.c.id, players.c.id, games.c.bbbv, games.c.clicks)
        .join_from(records, games)
        .join(players, players.c.id == records.c.player_id)
        .where(*_matching(_kind(mode, setup) | {"is_hidden": False}))
        .order_by(records.c.ms, records.c.started_at)
        .limit(_MOST_SHOWN)
    )
    with database.reading() as connection:
        return [Record(name, ms / 1000, *rest) for name, ms, *rest in connection.execute(query)]
