"""Players. A token is shown once, and only its hash is kept."""

import hashlib
import secrets
import time
from typing import Final

import msgspec
from sqlalchemy import bindparam, insert, select

from terrasweep.storage.database import Database
from terrasweep.storage.schema import players

_BY_TOKEN: Final = select(players.c.id, players.c.name).where(players.c.token_sha256 == bindparam("digest"))


class Player(msgspec.Struct, frozen=True):
    id: str
    name: str


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def create_player(database: Database, name: str) -> tuple[Player, str]:
    """Returns the player and their token."""
    player, token = Player(secrets.token_hex(8), name), secrets.token_urlsafe(32)
    with database.writing() as connection:
        row = {"id": player.id, "name": name, "token_sha256": _digest(token), "created_at": time.time()}
        connection.execute(insert(players), row)
    return player, token


def find_player(database: Database, token: str) -> Player | None:
    with database.reading() as connection:
        row = connection.execute(_BY_TOKEN, {"digest": _digest(token)}).first()
    return Player(*row) if row else None
