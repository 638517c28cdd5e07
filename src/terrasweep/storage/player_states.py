"""Saves and loads what each player has on each planet: hit points, XP, kits and cooldowns."""

from collections.abc import Collection, Mapping
from typing import Final

import msgspec
from sqlalchemy import Connection, bindparam, select

from terrasweep.game.player import PlayerState
from terrasweep.storage.bulk import BulkInsert
from terrasweep.storage.schema import player_states

_FIELDS: Final = PlayerState.__struct_fields__
_LOAD: Final = select(*player_states.c["player_id", *_FIELDS]).where(
    player_states.c.world_id == bindparam("world"), player_states.c.player_id.in_(bindparam("players"))
)
_SAVE: Final = BulkInsert(player_states)


def load_player_states(connection: Connection, world_id: str, player_ids: Collection[str]) -> dict[str, PlayerState]:
    rows = connection.execute(_LOAD, {"world": world_id, "players": list(player_ids)})
    return {player_id: PlayerState(*fields) for player_id, *fields in rows}


def save_player_states(connection: Connection, world_id: str, states: Mapping[str, PlayerState]) -> None:
    rows = []
    for player_id, state in states.items():
        fields = msgspec.structs.asdict(state)
        fields["ready_at"] = msgspec.json.encode(state.ready_at).decode()
        rows.append((world_id, player_id, *fields.values()))
    _SAVE.write(connection, rows)
