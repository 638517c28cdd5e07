"""Saves who may dig a planet beside its owner: its one invitation, and the guests who came by it.

Every write takes the turn that bans and deletions take, so nobody joins as they or the planet go.
"""

import secrets
from typing import Final

from sqlalchemy import ColumnElement, Connection, delete, func, insert, select, update

from terrasweep import clock
from terrasweep.errors import NotFoundError, NotYoursError, RefusedError, TooManyError, UnknownPlayerError
from terrasweep.protocol.friends import MOST_PEOPLE, Invitation, People, Person
from terrasweep.protocol.page import Joined
from terrasweep.storage.database import Database
from terrasweep.storage.deletions import owner_of
from terrasweep.storage.player_states import load_player_states
from terrasweep.storage.players import REVISIONS
from terrasweep.storage.schema import guests, invitations, players, worlds

INVITATION_SECONDS: Final = 7 * 24 * 3600
_CODE_BYTES: Final = 16
_RETRY_SECONDS: Final = 24 * 3600
_IS_ADMITTED: Final = ~players.c.is_banned & ~players.c.is_deleted


def invite(database: Database, world_id: str, asker_id: str) -> Invitation:
    """Returns the planet's invitation, good for a week from now. An open one keeps its code, so sent links work on."""
    with database.writing(REVISIONS) as connection:
        _check_admitted(connection, asker_id)
        _check_owner(connection, world_id, asker_id, "invite others to it")
        earlier = _open_invitation(connection, world_id)
        code, expires_at = earlier.code if earlier else secrets.token_hex(_CODE_BYTES), clock.now() + INVITATION_SECONDS
        _withdraw(connection, world_id)
        connection.execute(insert(invitations), {"world_id": world_id, "code": code, "expires_at": expires_at})
        _count_as_used(connection, world_id)
    return Invitation(code, expires_at)


def withdraw_invitation(database: Database, world_id: str, asker_id: str) -> None:
    with database.writing(REVISIONS) as connection:
        _check_owner(connection, world_id, asker_id, "withdraw its invitation")
        _withdraw(connection, world_id)


def join(database: Database, world_id: str, player_id: str, code: str, most_planets: float) -> None:
    """Makes the player a guest, unless they may dig there already."""
    with database.writing(REVISIONS) as connection:
        _check_admitted(connection, player_id)
        owner_id, invitation = _owner_of(connection, world_id), _open_invitation(connection, world_id)
        if not (invitation and secrets.compare_digest(invitation.code.encode(), code.strip().encode())):
            raise NotYoursError("That invitation is wrong, withdrawn or more than a week old. Ask for a new one.")
        present = {owner_id, *guests_of(connection, world_id)}
        if player_id in present:
            return
        if len(present) >= MOST_PEOPLE:
            raise RefusedError(f"This planet is full: it has {MOST_PEOPLE} people already.")
        joined = select(func.count()).select_from(guests.join(worlds)).where(_has_joined(player_id))
        if connection.execute(joined).scalar_one() >= most_planets:
            sentence = f"A player may be a guest on at most {most_planets:.0f} planets. Leave one first."
            raise TooManyError(sentence, _RETRY_SECONDS)
        connection.execute(insert(guests), {"world_id": world_id, "player_id": player_id, "joined_at": clock.now()})
        _count_as_used(connection, world_id)


def remove_guest(database: Database, world_id: str, guest_id: str, asker_id: str) -> None:
    """Lets a guest leave, or the owner remove one. That also withdraws the invitation, which would let them back in."""
    with database.writing(REVISIONS) as connection:
        if guest_id == _owner_of(connection, world_id) == asker_id:
            raise RefusedError("You cannot leave your own planet, only delete it.")
        if guest_id != asker_id:
            _check_owner(connection, world_id, asker_id, "remove its guests")
            _withdraw(connection, world_id)
        if guest_id not in guests_of(connection, world_id):
            raise NotFoundError("This planet has no such guest.")
        connection.execute(delete(guests).where(guests.c.world_id == world_id, guests.c.player_id == guest_id))


def guests_of(connection: Connection, world_id: str) -> list[str]:
    """Returns their ids, in the order in which they joined."""
    query = select(guests.c.player_id).where(guests.c.world_id == world_id).order_by(guests.c.joined_at)
    return list(connection.scalars(query))


def people_of(database: Database, world_id: str, asker_id: str) -> People:
    """Lists a planet's people for one of them. A banned owner is left out, as they are of every list."""
    with database.reading() as connection:
        ids = [owner_id := _owner_of(connection, world_id), *guests_of(connection, world_id)]
        if asker_id not in ids:
            raise NotYoursError("Only those who dig this planet can see who else does.")
        rows = connection.execute(select(*players.c["id", "name"]).where(players.c.id.in_(ids), _IS_ADMITTED))
        names, states = {row.id: row.name for row in rows}, load_player_states(connection, world_id, ids)
        invitation = _open_invitation(connection, world_id) if asker_id == owner_id else None
    ranks = {each: (state.level, int(state.xp)) for each, state in states.items()}
    people = [Person(each, names[each], each == owner_id, *ranks.get(each, (1, 0))) for each in ids if each in names]
    return People(people, MOST_PEOPLE, invitation)


def planets_joined_by(database: Database, player_id: str) -> list[Joined]:
    """Lists the planets where a player is a guest, with the one played last first."""
    query = (
        select(worlds.c.id, players.c.name, *worlds.c["revealed", "played_at"])
        .join_from(guests, worlds)
        .outerjoin(players, (players.c.id == worlds.c.owner_id) & _IS_ADMITTED)
        .where(_has_joined(player_id))
    )
    with database.reading() as connection:
        return [Joined(*row) for row in connection.execute(query.order_by(worlds.c.played_at.desc()))]


def _has_joined(player_id: str) -> ColumnElement[bool]:
    return (guests.c.player_id == player_id) & ~worlds.c.is_deleted


def _owner_of(connection: Connection, world_id: str) -> str:
    return owner_of(connection, world_id, "The shared world has no invitations or guests: everyone may dig there.")


def _check_owner(connection: Connection, world_id: str, asker_id: str, deed: str) -> None:
    if asker_id != _owner_of(connection, world_id):
        raise NotYoursError(f"This planet belongs to another player, so you cannot {deed}.")


def _check_admitted(connection: Connection, player_id: str) -> None:
    if connection.scalar(select(players.c.id).where(players.c.id == player_id, _IS_ADMITTED)) is None:
        raise UnknownPlayerError("This player has just been deleted or banned.")


def _open_invitation(connection: Connection, world_id: str) -> Invitation | None:
    is_open = invitations.c.world_id == world_id, invitations.c.expires_at > clock.now()
    row = connection.execute(select(*invitations.c["code", "expires_at"]).where(*is_open)).first()
    return Invitation(*row) if row else None


def _withdraw(connection: Connection, world_id: str) -> None:
    connection.execute(delete(invitations).where(invitations.c.world_id == world_id))


def _count_as_used(connection: Connection, world_id: str) -> None:
    """Keeps `prune` from taking a planet that friends are about to dig."""
    connection.execute(update(worlds).where(worlds.c.id == world_id).values(played_at=clock.now()))
