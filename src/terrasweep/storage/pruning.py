"""Finds what has long been abandoned, and deletes it when told to. Safe beside a running server."""

import time
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, groupby
from typing import Any, Final, NamedTuple

from sqlalchemy import Column, ColumnElement, Connection, Table, delete, exists, func, select

from terrasweep.storage.database import Database
from terrasweep.storage.deletions import Deletion, finish, mark_planets, mark_players, rest_after
from terrasweep.storage.dues import CrowdPlayers
from terrasweep.storage.players import REVISIONS
from terrasweep.storage.schema import (
    chunks,
    district_marks,
    game_moves,
    games,
    guests,
    journal,
    knots,
    player_states,
    players,
    scores,
    worlds,
)
from terrasweep.storage.scores import today
from terrasweep.storage.seasons import lock_seasons

_LOOKED_AT_ONCE: Final = 200
_BYTES_AT_ONCE: Final = 200_000
_ROW_BYTES: Final = 100
"""About what a row takes beside its blobs, with its place in the indexes."""
_BLOBS_OF_A_PLANET: Final = (chunks.c.state, journal.c.blocks, district_marks.c.entries, knots.c.entries)


class Abandoned(NamedTuple):
    kind: str
    id: str
    last_used_at: float
    size: int
    """Roughly how many bytes it takes in the save."""


class _Kind(NamedTuple):
    name: str
    table: Table
    is_abandoned: ColumnElement[bool]
    last_used_at: ColumnElement[Any]
    size: ColumnElement[Any]
    remove: Callable[[Connection, ColumnElement[bool]], list[Deletion]]
    crowd: CrowdPlayers | None = None
    """Those who stay, though no row shows that they have played."""

    def among(self, connection: Connection, ids: Sequence[str]) -> ColumnElement[bool]:
        """Picks those with these ids that are abandoned."""
        spared = self.crowd.among(connection, ids) if self.crowd else ()
        return self.table.c.id.in_([each for each in ids if each not in spared]) & self.is_abandoned


def prune(database: Database, before: float, *, with_dug: bool, is_deleting: bool) -> Iterator[Abandoned]:
    """Yields what nobody has used since `before`. If `is_deleting`, each has gone by the time that it is yielded."""
    for kind in _kinds(before, with_dug):
        for found in _find(database, kind):
            yield from _remove(database, kind, found) if is_deleting else found


def _kinds(before: float, with_dug: bool) -> list[_Kind]:
    planet_is_abandoned = worlds.c.owner_id.is_not(None) & (worlds.c.played_at < before) & ~worlds.c.is_deleted
    if not with_dug:
        planet_is_abandoned &= worlds.c.revealed + worlds.c.flagged + worlds.c.defused + worlds.c.exploded == 0
    planet_size = sum(map(_size_of, _BLOBS_OF_A_PLANET), _row_size(worlds.c.countries))

    game_used_at = func.coalesce(games.c.started_at, games.c.created_at) + games.c.ms / 1000
    is_todays_try = func.coalesce(games.c.day, -1) >= today()  # Without it, its player would have a second.
    game_is_abandoned = games.c.bbbv.is_(None) & (game_used_at < before) & ~is_todays_try
    game_size = _row_size(games.c.cells) + _ROW_BYTES * games.c.clicks

    seasons = select(worlds.c.id).where(worlds.c.season >= 1).correlate(None)
    planet_stays = ~worlds.c.is_deleted & ~planet_is_abandoned
    has_something = (
        exists().where(worlds.c.owner_id == players.c.id, planet_stays)
        | exists().where(guests.c.player_id == players.c.id, guests.c.world_id == worlds.c.id, planet_stays)
        | exists().where(games.c.player_id == players.c.id, ~game_is_abandoned)
        | exists().where(scores.c.player_id == players.c.id)
        | exists().where(player_states.c.player_id == players.c.id, player_states.c.world_id.in_(seasons))
    )
    player_is_abandoned = (players.c.created_at < before) & ~players.c.is_banned & ~players.c.is_deleted
    player_is_abandoned &= ~has_something
    player_size = func.length(players.c.name) + 4 * _ROW_BYTES  # With a token.
    return [
        _Kind("planet", worlds, planet_is_abandoned, worlds.c.played_at, planet_size, mark_planets),
        _Kind("game", games, game_is_abandoned, game_used_at, game_size, _delete_games),
        _Kind("player", players, player_is_abandoned, players.c.created_at, player_size, mark_players, CrowdPlayers()),
    ]


def _row_size(blob: Column[Any]) -> ColumnElement[Any]:
    return func.coalesce(func.length(blob), 0) + _ROW_BYTES


def _size_of(blob: Column[Any]) -> ColumnElement[Any]:
    """The size of a world's rows in the table that has the `blob`."""
    total = func.coalesce(func.sum(_row_size(blob)), 0)
    return select(total).where(blob.table.c.world_id == worlds.c.id).scalar_subquery()


def _find(database: Database, kind: _Kind) -> Iterator[list[Abandoned]]:
    """Yields the abandoned things of one kind, a few at a time, so that no transaction is long."""
    ids, last = kind.table.c.id, ""
    while True:
        with database.reading() as connection:
            if not (
                page := connection.scalars(select(ids).where(ids > last).order_by(ids).limit(_LOOKED_AT_ONCE)).all()
            ):
                return
            query = select(ids, kind.last_used_at, kind.size).where(kind.among(connection, page)).order_by(ids)
            found, last = [Abandoned(kind.name, *row) for row in connection.execute(query)], page[-1]
        sizes_so_far = zip(found, accumulate(each.size for each in found), strict=True)
        for _, portion in groupby(sizes_so_far, lambda pair: pair[1] // _BYTES_AT_ONCE):
            yield [each for each, _ in portion]


def _remove(database: Database, kind: _Kind, found: list[Abandoned]) -> list[Abandoned]:
    """Deletes what was found, and returns what went. One that has been used since it was found stays."""
    ids, began = kind.table.c.id, time.monotonic()
    found_ids = [each.id for each in found]
    with database.writing(REVISIONS) as connection:
        if kind.crowd:
            lock_seasons(connection)  # Or a commit could add dues after they were read.
        marked = kind.remove(connection, kind.among(connection, found_ids))
    rest_after(began)
    finish(database, marked)
    with database.reading() as connection:
        kept = set(connection.scalars(select(ids).where(ids.in_(found_ids))))
    return [each for each in found if each.id not in kept]


def _delete_games(connection: Connection, which: ColumnElement[bool]) -> list[Deletion]:
    """Deletes classic games at once. They need no marking, as no server holds a game in memory."""
    ids = connection.scalars(select(games.c.id).where(which).with_for_update()).all()
    connection.execute(delete(game_moves).where(game_moves.c.game_id.in_(ids)))
    connection.execute(delete(games).where(games.c.id.in_(ids)))
    return []
