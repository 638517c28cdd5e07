"""Saves and lists where players have lately moved on the shared world, and the countries cleared there."""

from collections.abc import Collection, Sequence
from typing import Final

from sqlalchemy import Connection, Row, delete, select

from terrasweep import clock
from terrasweep.grid import Cell
from terrasweep.protocol.live import Mark
from terrasweep.protocol.worlds import Sighting
from terrasweep.storage.bulk import BulkInsert
from terrasweep.storage.schema import clearings, players, sightings
from terrasweep.storage.scores import Leaderboard, leaders

_MOST_PLACES: Final = 100
_MOST_PLACES_A_COMMIT: Final = 16
_ONE_CROWDED_COMMIT_IN: Final = 4
"""A crowd's commits save only some places, and still replace them all within seconds."""
_MOST_CLEARINGS: Final = 20
_SHOWN_SECONDS: Final = 3600
_TRIM_ONE_COMMIT_IN: Final = 32

_SEE: Final = BulkInsert(sightings)
_CLEAR: Final = BulkInsert(clearings)
_IS_SHOWN: Final = ~players.c.is_banned & ~players.c.is_deleted


def save_sightings(connection: Connection, world_id: str, serial: int, marks: Sequence[Mark]) -> None:
    """Saves each player's latest place, and only one, so that nobody crowds out the rest. `serial` is the commit's."""
    if len(marks) > 2 * _MOST_PLACES_A_COMMIT and serial % _ONE_CROWDED_COMMIT_IN:
        return
    now = clock.now()
    latest = {mark.player_id: (world_id, mark.player_id, mark.x, mark.y, now, serial) for mark in marks}
    _SEE.write(connection, list(latest.values())[-_MOST_PLACES_A_COMMIT:])
    if serial % _TRIM_ONE_COMMIT_IN == 0:
        here = sightings.c.world_id == world_id
        serials = select(sightings.c.serial).where(here).order_by(sightings.c.serial.desc())
        last_shown = serials.offset(_MOST_PLACES - 1).limit(1).correlate(None).scalar_subquery()
        connection.execute(delete(sightings).where(here, sightings.c.serial < last_shown))


def save_clearings(connection: Connection, world_id: str, countries: Collection[int]) -> None:
    """Saves that countries were cleared. Whoever leads one at this moment is its leader for good."""
    for country in countries:
        best = leaders(connection, Leaderboard(world_id, "season", country), 1)
        _CLEAR.write(connection, [(world_id, country, clock.now(), best[0].id if best else None)])


def latest_sightings(connection: Connection, world_id: str) -> list[Sighting]:
    query = (
        select(*sightings.c["x", "y", "played_at"], *players.c["id", "name"])
        .join_from(sightings, players)
        .where(sightings.c.world_id == world_id, sightings.c.played_at > clock.now() - _SHOWN_SECONDS, _IS_SHOWN)
    )
    rows = connection.execute(query.order_by(sightings.c.serial.desc()).limit(_MOST_PLACES))
    return [Sighting(Cell(x, y), name, played_at, player_id) for x, y, played_at, player_id, name in rows]


def latest_clearings(connection: Connection, world_id: str) -> list[Row[int, float, str | None, str | None]]:
    """Lists the countries that were cleared last: each one's number and time, and its leader's name and id."""
    query = (
        select(*clearings.c["country", "cleared_at"], *players.c["name", "id"])
        .outerjoin_from(clearings, players, (players.c.id == clearings.c.leader_id) & _IS_SHOWN)
        .where(clearings.c.world_id == world_id)
    )
    return list(connection.execute(query.order_by(clearings.c.cleared_at.desc()).limit(_MOST_CLEARINGS)))
