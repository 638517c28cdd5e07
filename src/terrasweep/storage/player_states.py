"""What each player has on each planet."""

from collections.abc import Mapping
from typing import Final

import msgspec
from sqlalchemy import Connection, select
from sqlalchemy.dialects.sqlite import insert

from terrasweep.game.player import PlayerState
from terrasweep.storage.schema import player_states

_FIELDS: Final = PlayerState.__struct_fields__
_INSERT: Final = insert(player_states)
_SAVE: Final = _INSERT.on_conflict_do_update(
    index_elements=["world_id", "player_id"], set_={name: _INSERT.excluded[name] for name in _FIELDS}
)


def load_player_states(connection: Connection, world_id: str) -> dict[str, PlayerState]:
    query = select(*player_states.c["player_id", *_FIELDS]).where(player_states.c.world_id == world_id)
    return {player_id: PlayerState(*fields) for player_id, *fields in connection.execute(query)}


def save_player_states(connection: Connection, world_id: str, states: Mapping[str, PlayerState]) -> None:
    rows = [
        {"world_id": world_id, "player_id": player_id, **msgspec.structs.asdict(state)}
        for player_id, state in states.items()
    ]
    if rows:
        connection.execute(_SAVE, rows)
