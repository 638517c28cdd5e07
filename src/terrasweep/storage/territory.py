"""Saves who has opened how much of each district of a season, and who holds it once it is cleared.

A season has at most one holding for each district, so no read here can cost more than the map allows.
"""

from collections.abc import Collection
from typing import Final

import numpy as np
from sqlalchemy import BigInteger, Connection, String, bindparam, cast, delete, func, insert, select, update

from terrasweep.game.shares import TerritoryChanges
from terrasweep.protocol.territory import Holding, RankedTeam
from terrasweep.storage.bulk import BulkStatement
from terrasweep.storage.schema import holdings, members, players, shares, teams
from terrasweep.storage.scores import today

DISTRICTS_A_DAY: Final = 20
"""Only a player's first so many count for their team, or one bot would outweigh any number of people."""

_ADD: Final = BulkStatement(
    shares.c,
    """
    INSERT INTO shares (world_id, district, player_id, cells, first_serial)
    SELECT given.* FROM given JOIN players ON players.id = given.player_id WHERE NOT is_deleted
    ON CONFLICT (world_id, district, player_id) DO UPDATE SET cells = shares.cells + excluded.cells
    """,
)
_OF_DISTRICT: Final = shares.c.world_id == bindparam("world"), shares.c.district == bindparam("number")
_LARGEST: Final = (
    select(shares.c.player_id, members.c.team_id)
    .join_from(shares, players)
    .outerjoin(members)
    .where(*_OF_DISTRICT, ~players.c.is_banned, ~players.c.is_deleted)
    .order_by(shares.c.cells.desc(), shares.c.first_serial, shares.c.player_id)
    .limit(1)
)
_FORGET: Final = delete(shares).where(*_OF_DISTRICT)
_OF_THE_DAY: Final = holdings.c.player_id == bindparam("player"), holdings.c.day == bindparam("today")
_TAKEN_TODAY: Final = select(func.count()).select_from(
    select(holdings.c.day).where(*_OF_THE_DAY).limit(DISTRICTS_A_DAY).subquery()
)
_HOLD: Final = insert(holdings)
_IS_SHOWN: Final = holdings.c.world_id == bindparam("world"), ~holdings.c.is_hidden


def save_territory(connection: Connection, world_id: str, serial: int, changes: TerritoryChanges) -> None:
    """Saves a commit's shares. Each district that it cleared goes to the largest, or of equal ones to the earliest."""
    rows = [(world_id, *whose, cells, changes.began.get(whose, serial)) for whose, cells in changes.shares.items()]
    _ADD.write(connection, rows)
    for number, people in changes.cleared.items():
        district = {"world": world_id, "number": number}
        if largest := connection.execute(_LARGEST, district).first():
            team_id = largest.team_id if districts_left(connection, largest.player_id) else None
            holder = {"player_id": largest.player_id, "team_id": team_id, "day": today()}
            connection.execute(_HOLD, {"world_id": world_id, "district": number, "people": people, **holder})
        connection.execute(_FORGET, district)


def districts_left(connection: Connection, player_id: str) -> int:
    """How many more of a player's districts can count for a team today."""
    return DISTRICTS_A_DAY - connection.execute(_TAKEN_TODAY, {"player": player_id, "today": today()}).scalar_one()


def hide_holdings(connection: Connection, player_ids: Collection[str], is_hidden: bool) -> None:
    """Takes players' districts off the map and from their teams, or puts them back. The seasons must be locked."""
    connection.execute(update(holdings).where(holdings.c.player_id.in_(player_ids)).values(is_hidden=is_hidden))


def holdings_among(connection: Connection, world_id: str, numbers: Collection[int]) -> list[Holding]:
    query = select(holdings.c.district, *players.c["id", "name"], *teams.c["name", "colour"])
    query = query.join_from(holdings, players).outerjoin(teams).where(*_IS_SHOWN, holdings.c.district.in_(numbers))
    return [Holding(*row) for row in connection.execute(query.order_by(holdings.c.district), {"world": world_id})]


def colours_of(connection: Connection, world_id: str) -> bytes:
    """Returns a byte for each district, up to the last that a team holds: 1 more than that team's colour, or else 0."""
    # One row for each colour, as a driver waits for Python's lock again after every row.
    query = select(teams.c.colour, func.aggregate_strings(cast(holdings.c.district, String), ","))
    query = query.join_from(holdings, teams).where(*_IS_SHOWN).group_by(teams.c.colour)
    colours = np.zeros(1 << 16, np.uint8)
    for colour, numbers in connection.execute(query, {"world": world_id}):
        colours[np.fromstring(numbers, np.intp, sep=",")] = colour + 1
    return colours.tobytes().rstrip(b"\0")


def best_teams(connection: Connection, world_id: str, most: int) -> list[RankedTeam]:
    """Ranks the teams that hold anything in a season: by people, then by districts, and then the older first."""
    people = cast(func.sum(holdings.c.people), BigInteger)
    sums = select(holdings.c.team_id, people.label("people"), func.count().label("districts"))
    held = sums.where(*_IS_SHOWN).group_by(holdings.c.team_id).subquery()
    query = select(*teams.c["id", "name", "colour", "members"], held.c.people, held.c.districts)
    query = query.join_from(held, teams, teams.c.id == held.c.team_id)
    best = query.order_by(held.c.people.desc(), held.c.districts.desc(), teams.c.created_at).limit(most)
    return [RankedTeam(**row) for row in connection.execute(best, {"world": world_id}).mappings()]
