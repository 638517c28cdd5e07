"""Saves teams and their members. A team outlasts seasons, and goes once it has neither a member nor a district."""

import secrets
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any, Final

from sqlalchemy import Connection, Row, delete, exists, func, insert, select, update

from terrasweep import clock
from terrasweep.errors import NotFoundError, NotYoursError, UnknownPlayerError
from terrasweep.protocol.territory import COLOURS, Membership, Team
from terrasweep.storage.database import Database, could_be_saved
from terrasweep.storage.players import REVISIONS, as_code, matches_search, random_letters
from terrasweep.storage.schema import holdings, members, players, teams
from terrasweep.storage.seasons import lock_seasons
from terrasweep.storage.territory import districts_left

_GROUP_LETTERS: Final = 5
"""A code has three groups of so many. The first is the team's id, so that a player has only one thing to type."""
_MOST_FOUND: Final = 50

_TEAMS: Final = select(teams).where(teams.c.code.is_not(None))
"""A disbanded team keeps a row with no name and no code, whose `moderated_at` tells servers of its end."""


@contextmanager
def _changing(database: Database) -> Iterator[Connection]:
    """Opens a transaction during which no player is deleted and no district is taken."""
    with database.writing(REVISIONS) as connection:
        lock_seasons(connection)
        yield connection


def found_team(database: Database, player_id: str, name: str) -> Membership:
    """Makes a team, in the colour after the last one's. Its founder leaves any other."""
    with _changing(database) as connection:
        team_id = random_letters(_GROUP_LETTERS)
        while connection.scalar(select(exists().where(teams.c.id == team_id))):
            team_id = random_letters(_GROUP_LETTERS)
        code = "-".join([team_id, random_letters(_GROUP_LETTERS), random_letters(_GROUP_LETTERS)])
        last = connection.scalar(select(teams.c.colour).order_by(teams.c.created_at.desc()).limit(1))
        team = {"id": team_id, "name": name, "code": code, "colour": 0 if last is None else (last + 1) % COLOURS}
        connection.execute(insert(teams), team | {"members": 0, "created_at": clock.now()})
        return _enrol(connection, player_id, team_id)


def join_team(database: Database, player_id: str, team_id: str, typed: str) -> Membership:
    """Moves a player to a team, if they have its code."""
    with database.reading() as connection:  # A wrong code must not hold up the season's commits.
        if not secrets.compare_digest(as_code(typed).encode(), as_code(_row_of(connection, team_id).code).encode()):
            raise NotYoursError("That is not this team's code.")
    with _changing(database) as connection:
        return _enrol(connection, player_id, _row_of(connection, team_id).id)


def leave_team(database: Database, player_id: str) -> None:
    with _changing(database) as connection:
        _drop_if_empty(connection, _strike_off(connection, [player_id]))


def forget_players(connection: Connection, player_ids: Collection[str]) -> None:
    """Takes deleted players out of their teams, and frees their districts. The seasons must be locked."""
    theirs = holdings.c.player_id.in_(player_ids)
    held_for = connection.scalars(select(holdings.c.team_id).where(theirs).distinct()).all()
    connection.execute(delete(holdings).where(theirs))
    _drop_if_empty(connection, [*held_for, *_strike_off(connection, player_ids)])


def team_called(connection: Connection, team_id: str) -> Team:
    return _team_in(_row_of(connection, team_id))


def membership_of(connection: Connection, player_id: str) -> Membership | None:
    row = connection.execute(_TEAMS.join(members).where(members.c.player_id == player_id)).first()
    return _membership(connection, player_id, row) if row else None


def search_teams(database: Database, name_or_id: str) -> list[Team]:
    """Finds teams by a part of their name or by their id, the newest first."""
    matches = matches_search(teams, name_or_id)
    with database.reading() as connection:
        rows = connection.execute(_TEAMS.where(matches).order_by(teams.c.created_at.desc()).limit(_MOST_FOUND))
        return [_team_in(row) for row in rows]


def rename_team(database: Database, team_id: str, name: str) -> None:
    with _changing(database) as connection:
        _moderate(connection, team_id, name=name)


def disband_team(database: Database, team_id: str) -> Team:
    """Ends a team, and returns it as it was. Its districts stay with their holders, and count for no team."""
    with _changing(database) as connection:
        team = _moderate(connection, team_id, name="", code=None, members=0)
        connection.execute(delete(members).where(members.c.team_id == team_id))
        connection.execute(update(holdings).where(holdings.c.team_id == team_id).values(team_id=None))
        return team


def last_moderated(connection: Connection) -> float | None:
    """When the operator last changed a team. Servers watch this, to tell their viewers."""
    time: float | None = connection.scalar(select(func.max(teams.c.moderated_at)))
    return time


def _row_of(connection: Connection, team_id: str) -> Row[Any]:
    if could_be_saved(team_id) and (row := connection.execute(_TEAMS.where(teams.c.id == team_id)).first()):
        return row
    raise NotFoundError("There is no such team. It may have been disbanded.")


def _team_in(row: Row[Any]) -> Team:
    return Team(row.id, row.name, row.colour, row.members)


def _membership(connection: Connection, player_id: str, row: Row[Any]) -> Membership:
    return Membership(row.id, row.name, row.colour, row.members, row.code, districts_left(connection, player_id))


def _enrol(connection: Connection, player_id: str, team_id: str) -> Membership:
    if not connection.scalar(select(exists().where(players.c.id == player_id, ~players.c.is_deleted))):
        raise UnknownPlayerError("This player has been deleted.")
    left = _strike_off(connection, [player_id])
    connection.execute(insert(members), {"player_id": player_id, "team_id": team_id})
    _count_members(connection, team_id, 1)
    _drop_if_empty(connection, left)
    return _membership(connection, player_id, _row_of(connection, team_id))


def _strike_off(connection: Connection, player_ids: Collection[str]) -> list[str]:
    """Takes players out of their teams, and returns those teams."""
    theirs = members.c.player_id.in_(player_ids)
    team_ids = list(connection.scalars(select(members.c.team_id).where(theirs)))
    connection.execute(delete(members).where(theirs))
    for team_id in team_ids:
        _count_members(connection, team_id, -1)
    return team_ids


def _count_members(connection: Connection, team_id: str, change: int) -> None:
    connection.execute(update(teams).where(teams.c.id == team_id).values(members=teams.c.members + change))


def _drop_if_empty(connection: Connection, team_ids: Collection[str]) -> None:
    holds_any = exists().where(holdings.c.team_id == teams.c.id)
    connection.execute(delete(teams).where(teams.c.id.in_(team_ids), teams.c.members == 0, ~holds_any))


def _moderate(connection: Connection, team_id: str, **changes: object) -> Team:
    team = team_called(connection, team_id)
    connection.execute(update(teams).where(teams.c.id == team_id).values(moderated_at=clock.now(), **changes))
    return team
