"""Saves players, and finds them by token. A token or a transfer code is shown once, and only its hash is kept."""

import hashlib
import re
import secrets
import unicodedata
from collections.abc import Collection
from typing import Final, NamedTuple

from sqlalchemy import ColumnElement, Connection, Table, bindparam, delete, func, insert, select, update

from terrasweep import clock
from terrasweep.errors import NotFoundError, NotYoursError, UnknownPlayerError
from terrasweep.protocol.players import Player, SignedIn, Transfer
from terrasweep.storage.database import Database
from terrasweep.storage.records import hide_records
from terrasweep.storage.schema import deletions, guests, invitations, player_states, players, tokens, transfers, worlds
from terrasweep.storage.scores import hide_scores
from terrasweep.storage.seasons import lock_seasons
from terrasweep.storage.territory import hide_holdings

REVISIONS: Final = "revisions"
"""The turn that a writer takes to give out revisions."""

_ACCOUNTS: Final = select(*players.c["id", "name", "is_banned", "revision"]).where(~players.c.is_deleted)
_BY_TOKEN: Final = _ACCOUNTS.join(tokens).where(tokens.c.sha256 == bindparam("digest"))

_CODE_LETTERS: Final = "ABCDEFGHJKLMNPQRSTUVWXYZ23456789"
_CODE_GROUPS, _CODE_GROUP_LETTERS = 3, 4
_CODE_SECONDS: Final = 600
_MOST_FOUND: Final = 50


class Account(NamedTuple):
    id: str
    name: str
    is_banned: bool
    revision: int
    """Rises over all players with each new name, ban or deletion, so that a server can follow them."""

    def admitted(self) -> Player:
        if self.is_banned:
            raise NotYoursError("This player has been banned from this server.")
        return Player(self.id, self.name)


class Profile(NamedTuple):
    """What tells a player from their namesakes."""

    id: str
    name: str
    is_banned: bool
    created_at: float
    xp: float
    """Their XP on all worlds together."""
    planets: int


def no_such_player(player_id: str) -> NotFoundError:
    return NotFoundError(f"No player has the id {player_id}.")


def random_letters(count: int) -> str:
    """Returns a part of a code, in letters that are hard to misread."""
    return "".join(secrets.choice(_CODE_LETTERS) for _ in range(count))


def as_code(typed: str) -> str:
    """Returns a code without what does not count in it: case, spaces and dashes."""
    return "".join(letter for letter in typed.upper() if letter.isalnum())


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def _sign_in(connection: Connection, player: Player) -> SignedIn:
    token = secrets.token_urlsafe(32)
    connection.execute(insert(tokens), {"sha256": _digest(token), "player_id": player.id})
    return SignedIn(player.id, player.name, token)


def create_player(database: Database, name: str) -> SignedIn:
    player = Player(secrets.token_hex(8), name)
    with database.writing() as connection:
        connection.execute(insert(players), {"id": player.id, "name": name, "created_at": clock.now()})
        return _sign_in(connection, player)


def find_player(database: Database, token: str) -> Player | None:
    with database.reading() as connection:
        row = connection.execute(_BY_TOKEN, {"digest": _digest(token)}).first()
    return Account(*row).admitted() if row else None


def is_known(database: Database, token: str) -> bool:
    with database.reading() as connection:
        return connection.execute(_BY_TOKEN, {"digest": _digest(token)}).first() is not None


def start_transfer(database: Database, player_id: str) -> Transfer:
    """Makes a code that signs the player in on another device. It replaces their last one."""
    groups = [random_letters(_CODE_GROUP_LETTERS) for _ in range(_CODE_GROUPS)]
    transfer = Transfer("-".join(groups), clock.now() + _CODE_SECONDS)
    row = {"player_id": player_id, "sha256": _digest("".join(groups)), "expires_at": transfer.expires_at}
    with database.writing("transfers") as connection:
        connection.execute(delete(transfers).where(transfers.c.player_id == player_id))
        connection.execute(insert(transfers), row)
    return transfer


def player_of_code(connection: Connection, typed: str) -> Player:
    digest = _digest(as_code(typed))
    claimant = _ACCOUNTS.join(transfers).where(transfers.c.sha256 == digest, transfers.c.expires_at > clock.now())
    if (row := connection.execute(claimant).first()) is None:
        raise UnknownPlayerError("That code is wrong, used or more than ten minutes old.")
    return Account(*row).admitted()


def claim_transfer(database: Database, typed: str) -> SignedIn:
    with database.writing("transfers") as connection:
        player = player_of_code(connection, typed)
        connection.execute(delete(transfers).where(transfers.c.player_id == player.id))
        return _sign_in(connection, player)


def change_account(database: Database, player_id: str, **changes: object) -> Account:
    """Changes a player's name, its lock or their ban, for the operator."""
    with database.writing(REVISIONS) as connection:
        return _change(connection, player_id, changes)


def rename_self(database: Database, player_id: str, name: str) -> None:
    with database.writing(REVISIONS) as connection:
        if connection.scalar(select(players.c.is_name_locked).where(players.c.id == player_id)):
            raise NotYoursError("This server's operator chose your name, so only they can change it.")
        _change(connection, player_id, {"name": name})


def _change(connection: Connection, player_id: str, changes: dict[str, object]) -> Account:
    if "is_banned" in changes:
        lock_seasons(connection)
    change = update(players).where(players.c.id == player_id)
    connection.execute(change.values(revision=latest_revision(connection) + 1, **changes))
    if (row := connection.execute(_ACCOUNTS.where(players.c.id == player_id)).first()) is None:
        raise no_such_player(player_id)
    if "is_banned" in changes:
        hide_players(connection, [player_id], row.is_banned)
    if changes.get("is_banned"):
        part_from_friends(connection, [player_id])
    return Account(*row)


def part_from_friends(connection: Connection, player_ids: Collection[str]) -> None:
    """Frees the places that players hold on others' planets, and withdraws the invitations to their own."""
    connection.execute(delete(guests).where(guests.c.player_id.in_(player_ids)))
    theirs = select(worlds.c.id).where(worlds.c.owner_id.in_(player_ids))
    connection.execute(delete(invitations).where(invitations.c.world_id.in_(theirs)))


def hide_players(connection: Connection, player_ids: Collection[str], is_hidden: bool) -> None:
    """Takes players off every leaderboard, or puts them back. The seasons must be locked, and then the players."""
    hide_holdings(connection, player_ids, is_hidden)
    hide_scores(connection, player_ids, is_hidden)
    hide_records(connection, player_ids, is_hidden)


def latest_revision(connection: Connection) -> int:
    return max(connection.scalar(select(func.max(table.c.revision))) or 0 for table in (players, deletions))


def accounts_changed_after(connection: Connection, revision: int, most: int) -> list[Account]:
    query = _ACCOUNTS.where(players.c.revision > revision).order_by(players.c.revision).limit(most)
    return [Account(*row) for row in connection.execute(query)]


def matches_search(table: Table, name_or_id: str) -> ColumnElement[bool]:
    """Whether a row has that id, or that text in its name in either case. SQL's own `lower` may know only ASCII."""
    cases = ({letter, letter.lower(), letter.upper()} for letter in unicodedata.normalize("NFC", name_or_id))
    pattern = "".join(f"({'|'.join(map(re.escape, each))})" for each in cases)
    return table.c.name.regexp_match(pattern) | (table.c.id == name_or_id)


def search_players(database: Database, name_or_id: str) -> list[Profile]:
    """Finds players by a part of their name or by their id, the newest first."""
    matches = matches_search(players, name_or_id)
    query = select(*players.c["id", "name", "is_banned", "created_at"]).where(matches, ~players.c.is_deleted)
    found = query.order_by(players.c.created_at.desc()).limit(_MOST_FOUND).subquery()
    xp = select(func.coalesce(func.sum(player_states.c.xp), 0)).where(player_states.c.player_id == found.c.id)
    planets = select(func.count()).where(worlds.c.owner_id == found.c.id, ~worlds.c.is_deleted)
    profiles = select(found, xp.scalar_subquery(), planets.scalar_subquery()).order_by(found.c.created_at.desc())
    with database.reading() as connection:
        return [Profile(*row) for row in connection.execute(profiles)]
