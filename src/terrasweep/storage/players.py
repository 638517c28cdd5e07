"""Players. A token or a transfer code is shown once, and only its hash is kept."""

import hashlib
import secrets
import time
from typing import Final, NamedTuple

from sqlalchemy import Connection, bindparam, delete, func, insert, select, update

from terrasweep.errors import NotFoundError, NotYoursError, UnknownPlayerError
from terrasweep.protocol.players import Player, SignedIn, Transfer
from terrasweep.storage.database import Database
from terrasweep.storage.schema import players, tokens, transfers

_ACCOUNTS: Final = select(*players.c["id", "name", "is_banned", "revision"])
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
    """Rises over all players with each change of a name or a ban, so that a server can follow them."""

    def admitted(self) -> Player:
        if self.is_banned:
            raise NotYoursError("This player has been banned from this server.")
        return Player(self.id, self.name)


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def _sign_in(connection: Connection, player: Player) -> SignedIn:
    token = secrets.token_urlsafe(32)
    connection.execute(insert(tokens), {"sha256": _digest(token), "player_id": player.id})
    return SignedIn(player.id, player.name, token)


def create_player(database: Database, name: str) -> SignedIn:
    player = Player(secrets.token_hex(8), name)
    with database.writing() as connection:
        connection.execute(insert(players), {"id": player.id, "name": name, "created_at": time.time()})
        return _sign_in(connection, player)


def find_player(database: Database, token: str) -> Player | None:
    with database.reading() as connection:
        row = connection.execute(_BY_TOKEN, {"digest": _digest(token)}).first()
    return Account(*row).admitted() if row else None


def start_transfer(database: Database, player_id: str) -> Transfer:
    """The new code replaces the player's last one."""
    groups = ["".join(secrets.choice(_CODE_LETTERS) for _ in range(_CODE_GROUP_LETTERS)) for _ in range(_CODE_GROUPS)]
    transfer = Transfer("-".join(groups), time.time() + _CODE_SECONDS)
    row = {"player_id": player_id, "sha256": _digest("".join(groups)), "expires_at": transfer.expires_at}
    with database.writing("transfers") as connection:
        connection.execute(delete(transfers).where(transfers.c.player_id == player_id))
        connection.execute(insert(transfers), row)
    return transfer


def claim_transfer(database: Database, typed: str) -> SignedIn:
    digest = _digest("".join(letter for letter in typed.upper() if letter.isalnum()))
    claimant = _ACCOUNTS.join(transfers).where(transfers.c.sha256 == digest, transfers.c.expires_at > time.time())
    with database.writing("transfers") as connection:
        if (row := connection.execute(claimant).first()) is None:
            raise UnknownPlayerError("That code is wrong, used or more than ten minutes old.")
        connection.execute(delete(transfers).where(transfers.c.sha256 == digest))
        account = Account(*row)
        return _sign_in(connection, account.admitted())


def change_account(database: Database, player_id: str, **changes: object) -> Account:
    change = update(players).where(players.c.id == player_id)
    with database.writing("revisions") as connection:
        connection.execute(change.values(revision=latest_revision(connection) + 1, **changes))
        row = connection.execute(_ACCOUNTS.where(players.c.id == player_id)).first()
    if row is None:
        raise NotFoundError(f"No player has the id {player_id}.")
    return Account(*row)


def latest_revision(connection: Connection) -> int:
    return connection.scalar(select(func.max(players.c.revision))) or 0


def accounts_changed_after(connection: Connection, revision: int) -> list[Account]:
    return [Account(*row) for row in connection.execute(_ACCOUNTS.where(players.c.revision > revision))]


def search_accounts(database: Database, part_of_name: str) -> list[Account]:
    """The newest first."""
    query = _ACCOUNTS.where(players.c.name.icontains(part_of_name, autoescape=True))
    with database.reading() as connection:
        return [
            Account(*row) for row in connection.execute(query.order_by(players.c.created_at.desc()).limit(_MOST_FOUND))
        ]
