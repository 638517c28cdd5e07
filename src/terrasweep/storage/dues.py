"""Saves a crowd's *dues*: what its players' own rows still lack. `runtime/dues.py` says when each is settled.

A commit saves all of its dues as one entry. A row for each player would dirty two pages of the file for every move.
"""

import zlib
from collections.abc import Iterable, Mapping
from typing import Final

import msgspec
from isal import isal_zlib
from sqlalchemy import Connection, bindparam, delete, insert, select

from terrasweep.game.player import PlayerState
from terrasweep.storage.prepared import Prepared
from terrasweep.storage.schema import dues
from terrasweep.storage.world_rows import naming_damage


class Due(msgspec.Struct, array_like=True, gc=False):
    """What one player has done since the commit `serial`, which was made at the time `since`."""

    serial: int
    since: float
    state: PlayerState | None = None
    xp: dict[int, float] = {}
    """By country."""
    shares: dict[int, tuple[int, int]] = {}
    """By district: the cells that they opened there, and the commit of the first."""

    def add(self, later: "Due") -> None:
        self.state = later.state or self.state
        for country, xp in later.xp.items():
            self.xp[country] = self.xp.get(country, 0) + xp
        for district, (cells, serial) in later.shares.items():
            cells_before, first_serial = self.shares.get(district, (0, serial))
            self.shares[district] = cells_before + cells, first_serial


class DuesEntry(msgspec.Struct, array_like=True):
    """What one commit does to a world's dues."""

    settled: list[str]
    """The players whose rows it brings up to date."""
    added: dict[str, Due]
    oldest: int
    """The first commit whose entry is still needed."""

    def apply_to(self, owed: dict[str, Due]) -> None:
        """`owed` goes by player, and keeps the oldest due first."""
        for player_id in self.settled:
            owed.pop(player_id, None)
        for player_id, due in self.added.items():
            if (earlier := owed.setdefault(player_id, due)) is not due:
                earlier.add(due)


_ENTRY: Final = msgspec.msgpack.Decoder(DuesEntry)
_IS_OF_WORLD: Final = dues.c.world_id == bindparam("world")
_LOAD: Final = select(dues.c.entry).where(_IS_OF_WORLD).order_by(dues.c.serial)
_NEWEST_FIRST: Final = select(dues.c.entry).where(_IS_OF_WORLD).order_by(dues.c.serial.desc())
_WORLDS: Final = select(dues.c.world_id).distinct()
_APPEND: Final = Prepared(insert(dues))
_TRIM: Final = delete(dues).where(_IS_OF_WORLD, dues.c.serial < bindparam("oldest"))


def save_dues(connection: Connection, world_id: str, serial: int, entry: DuesEntry) -> None:
    packed = isal_zlib.compress(msgspec.msgpack.encode(entry), 1)  # Its checksum shows damage.
    _APPEND.run(connection, {"world_id": world_id, "serial": serial, "entry": packed})
    if entry.settled:
        connection.execute(_TRIM, {"world": world_id, "oldest": entry.oldest})


def _unpack(entry: bytes) -> DuesEntry:
    return _ENTRY.decode(zlib.decompress(entry))


def load_dues(connection: Connection, world_id: str) -> dict[str, Due]:
    owed: dict[str, Due] = {}
    for entry in connection.scalars(_LOAD, {"world": world_id}):
        _unpack(entry).apply_to(owed)
    return owed


def states_in(owed: Mapping[str, Due], player_ids: Iterable[str]) -> dict[str, PlayerState]:
    """Returns those of the players' states that are newer than their rows."""
    return {player_id: due.state for player_id in player_ids if (due := owed.get(player_id)) and due.state}


def waiting_states(connection: Connection, player_id: str) -> dict[str, PlayerState]:
    """Returns a player's states that are newer than their rows, by world. It decodes only entries that name them."""
    states = {}
    for world_id in connection.scalars(_WORLDS).all():
        with naming_damage(world_id):
            for packed in connection.scalars(_NEWEST_FIRST, {"world": world_id}).all():
                if player_id.encode() in (plain := zlib.decompress(packed)):
                    entry = _ENTRY.decode(plain)
                    if state := states_in(entry.added, [player_id]).get(player_id):
                        states[world_id] = state
                    if state or player_id in entry.settled:
                        break
    return states


class CrowdPlayers:
    """The players whom dues have named. They have played a season, though they may have no row there yet."""

    def __init__(self) -> None:
        self._ids: set[str] = set()
        self._read_to: dict[str, int] = {}

    def among(self, connection: Connection, player_ids: Iterable[str]) -> set[str]:
        """Reads only the entries that are new since the last call, as commits may be waiting for it."""
        for world_id in connection.scalars(_WORLDS).all():
            query = _LOAD.add_columns(dues.c.serial).where(dues.c.serial > self._read_to.get(world_id, 0))
            with naming_damage(world_id):
                for entry, serial in connection.execute(query, {"world": world_id}):
                    self._ids.update(_unpack(entry).added)
                    self._read_to[world_id] = serial
        return self._ids.intersection(player_ids)
