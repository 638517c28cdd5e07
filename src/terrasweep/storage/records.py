"""Each player's best time on each kind of classic board."""

from typing import Final

from sqlalchemy import ColumnElement, Connection, delete, insert, select

from terrasweep.classic.game import Game
from terrasweep.protocol.classic import Mode, Record, Setup
from terrasweep.storage.database import Database
from terrasweep.storage.schema import games, players, records

_MOST_SHOWN: Final = 10


def _kind(mode: Mode, setup: Setup) -> dict[str, object]:
    return {
        "mode": mode,
        "width": setup.width,
        "height": setup.height,
        "mines": setup.mines,
        "no_guess": setup.no_guess,
    }


def _matching(columns: dict[str, object]) -> list[ColumnElement[bool]]:
    return [records.c[name] == value for name, value in columns.items()]


def save_record(connection: Connection, game: Game) -> None:
    """Unless its player has a time as good."""
    key = _kind(game.mode, game.board.setup) | {"player_id": game.player_id}
    # Two nodes can each end a game of theirs at once.
    connection.execute(select(players.c.id).where(players.c.id == game.player_id).with_for_update(key_share=True))
    best = connection.scalar(select(records.c.ms).where(*_matching(key)))
    if best is None or game.ms < best:
        connection.execute(delete(records).where(*_matching(key)))
        connection.execute(insert(records), key | {"ms": game.ms, "game_id": game.id})


def best_records(database: Database, mode: Mode, setup: Setup) -> list[Record]:
    """Of equal times, the earlier comes first."""
    query = (
        select(players.c.name, records.c.ms, games.c.id, players.c.id, games.c.bbbv, games.c.clicks)
        .join_from(records, games)
        .join(players, players.c.id == records.c.player_id)
        .where(*_matching(_kind(mode, setup)), ~players.c.is_banned)
        .order_by(records.c.ms, games.c.started_at)
        .limit(_MOST_SHOWN)
    )
    with database.reading() as connection:
        return [Record(name, ms / 1000, *rest) for name, ms, *rest in connection.execute(query)]
