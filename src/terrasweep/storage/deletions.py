"""Deletes planets and players.

One short transaction marks them, which takes them out of sight for good, and lists them in `deletions`. Their rows
then go a few at a time, so that moves go on meanwhile. Servers follow that list, and finish what was interrupted.
"""

import time
from collections.abc import Sequence
from typing import Final, NamedTuple

from sqlalchemy import ColumnElement, Connection, Table, delete, func, insert, select, tuple_, update

from terrasweep import clock
from terrasweep.errors import NotFoundError, NotYoursError
from terrasweep.protocol.worlds import EARTH
from terrasweep.storage import schema
from terrasweep.storage.database import Database, could_be_saved
from terrasweep.storage.players import REVISIONS, hide_players, latest_revision, no_such_player, part_from_friends
from terrasweep.storage.schema import clearings, deletions, floods, game_moves, games, players, worlds
from terrasweep.storage.seasons import lock_seasons
from terrasweep.storage.teams import forget_players

_ROWS_A_TRANSACTION: Final = 256
_MOST_AT_ONCE: Final = 100
_LISTED_SECONDS: Final = 3600
"""How long a server that has lost its database has to hear of a deletion."""
_LEAST_REST_SECONDS: Final = 0.005

_OF_A_PLANET: Final = (
    schema.chunks,
    schema.journal,
    schema.district_marks,
    schema.knots,
    schema.receipts,
    schema.player_states,
    schema.leases,
    schema.invitations,
    schema.guests,
)
_OF_A_PLAYER: Final = (
    schema.tokens,
    schema.transfers,
    schema.player_states,
    schema.scores,
    schema.sightings,
    schema.shares,
)
_LIST: Final = select(*deletions.c["revision", "world_id", "player_id"]).order_by(deletions.c.revision)


class Deletion(NamedTuple):
    """A planet or a player that is marked as deleted. A player's planets are listed before the player."""

    revision: int
    world_id: str | None
    player_id: str | None


def no_such_world() -> NotFoundError:
    return NotFoundError("There is no world with that id.")


def owner_of(connection: Connection, world_id: str, not_for_a_season: str) -> str:
    """Returns the id of a planet's owner. A season has none, and is refused with the given sentence."""
    query = select(worlds.c.owner_id).where(worlds.c.id == world_id, ~worlds.c.is_deleted)
    row = connection.execute(query).first() if could_be_saved(world_id) else None
    if world_id == EARTH or (row and row.owner_id is None):
        raise NotYoursError(not_for_a_season)
    if row is None:
        raise no_such_world()
    return str(row.owner_id)


def delete_planet(database: Database, world_id: str, asker_id: str | None = None) -> list[Deletion]:
    """Marks a planet as deleted, if `asker_id` owns it. With no `asker_id`, the operator asks."""
    with database.writing(REVISIONS) as connection:
        if asker_id not in (None, owner_of(connection, world_id, "The shared Earth cannot be deleted.")):
            raise NotYoursError("This planet belongs to another player, so you cannot delete it.")
        return mark_planets(connection, worlds.c.id == world_id)


def delete_player(database: Database, player_id: str) -> list[Deletion]:
    """Marks a player and their planets as deleted."""
    with database.writing(REVISIONS) as connection:
        if marked := mark_players(connection, players.c.id == player_id):
            return marked
    raise no_such_player(player_id)


def mark_planets(connection: Connection, which: ColumnElement[bool]) -> list[Deletion]:
    """Marks planets as deleted, and lists them. The transaction must have the turn `REVISIONS`."""
    ids = connection.scalars(select(worlds.c.id).where(which, ~worlds.c.is_deleted).with_for_update()).all()
    connection.execute(update(worlds).where(worlds.c.id.in_(ids)).values(is_deleted=True))
    connection.execute(delete(floods).where(floods.c.world_id.in_(ids)))
    return _list(connection, [(world_id, None) for world_id in ids])


def mark_players(connection: Connection, which: ColumnElement[bool]) -> list[Deletion]:
    """Marks players and their planets as deleted, and lists them. The transaction must have the turn `REVISIONS`."""
    lock_seasons(connection)
    query = select(players.c.id).where(which, ~players.c.is_deleted).with_for_update(key_share=True)
    ids = connection.scalars(query).all()
    connection.execute(update(players).where(players.c.id.in_(ids)).values(is_deleted=True, name=""))
    forget_players(connection, ids)
    planets = mark_planets(connection, worlds.c.owner_id.in_(ids))
    hide_players(connection, ids, True)
    part_from_friends(connection, ids)
    connection.execute(update(floods).where(floods.c.player_id.in_(ids)).values(player_id=None))
    connection.execute(update(clearings).where(clearings.c.leader_id.in_(ids)).values(leader_id=None))
    return planets + _list(connection, [(None, player_id) for player_id in ids])


def _list(connection: Connection, subjects: Sequence[tuple[str | None, str | None]]) -> list[Deletion]:
    listed = [Deletion(revision, *ids) for revision, ids in enumerate(subjects, latest_revision(connection) + 1)]
    if listed:
        connection.execute(insert(deletions).values(deleted_at=clock.now()), [each._asdict() for each in listed])
    return listed


def deletions_after(connection: Connection, revision: int, most: int) -> list[Deletion]:
    return [Deletion(*row) for row in connection.execute(_LIST.where(deletions.c.revision > revision).limit(most))]


def finish(database: Database, marked: Sequence[Deletion]) -> None:
    """Removes every row of what was marked."""
    for start in range(0, len(marked), _MOST_AT_ONCE):
        is_done = False
        while not is_done:
            began = time.monotonic()
            with database.writing("deleting") as connection:
                is_done = _remove_some(connection, marked[start : start + _MOST_AT_ONCE])
            rest_after(began)


def rest_after(began: float) -> None:
    """Leaves the database to others for as long as a transaction had it."""
    time.sleep(max(time.monotonic() - began, _LEAST_REST_SECONDS))


def tidy_some(database: Database) -> bool:
    """Takes a step with what was left unfinished, or forgets old deletions. Returns whether there was any to take."""
    # The latest stays listed, as it may hold the highest revision.
    oldest = select(deletions).where(deletions.c.revision < select(func.max(deletions.c.revision)).scalar_subquery())
    with database.reading() as connection:
        unfinished = connection.execute(_LIST.where(deletions.c.is_finished == False).limit(_MOST_AT_ONCE))  # noqa: E712
        marked = [Deletion(*row) for row in unfinished]
        first = oldest.order_by(deletions.c.revision).limit(_ROWS_A_TRANSACTION).subquery()
        is_old = first.c.is_finished, first.c.deleted_at < clock.now() - _LISTED_SECONDS
        old = connection.scalars(select(first.c.revision).where(*is_old)).all()
    if marked or old:
        with database.writing("deleting") as connection:
            _remove_some(connection, marked)
            connection.execute(delete(deletions).where(deletions.c.revision.in_(old)))
    return bool(marked or old)


def _remove_some(connection: Connection, marked: Sequence[Deletion]) -> bool:
    """Removes one transaction's worth of their rows, and returns whether none is left."""
    world_ids = [each.world_id for each in marked if each.world_id]
    player_ids = [each.player_id for each in marked if each.player_id]
    world_ids += connection.scalars(select(worlds.c.id).where(worlds.c.owner_id.in_(player_ids)))
    doomed: list[tuple[Table, ColumnElement[bool]]] = []
    if world_ids:
        doomed += [(table, table.c.world_id.in_(world_ids)) for table in _OF_A_PLANET]
        doomed += [(worlds, worlds.c.id.in_(world_ids))]
    if player_ids:
        # A commit on a friend's planet can have saved their flood again just as they were marked.
        connection.execute(update(floods).where(floods.c.player_id.in_(player_ids)).values(player_id=None))
        doomed += [(table, table.c.player_id.in_(player_ids)) for table in (*_OF_A_PLAYER, schema.records)]
        doomed += [(game_moves, game_moves.c.game_id.in_(select(games.c.id).where(games.c.player_id.in_(player_ids))))]
        doomed += [(games, games.c.player_id.in_(player_ids)), (players, players.c.id.in_(player_ids))]
    allowance = _ROWS_A_TRANSACTION
    for table, condition in doomed:
        some = select(*table.primary_key).where(condition).limit(allowance).correlate(None)
        allowance -= connection.execute(delete(table).where(tuple_(*table.primary_key).in_(some))).rowcount
        if not allowance:
            return False
    is_theirs = deletions.c.revision.in_([each.revision for each in marked])
    connection.execute(update(deletions).where(is_theirs).values(is_finished=True))
    return True
