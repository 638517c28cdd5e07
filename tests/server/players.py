"""Served players who did not start from nothing."""

import json
import secrets

import msgspec

from harness.saves import query
from harness.server import Planet
from terrasweep.game.player import PlayerState


def planet_of(server, player, **options):
    """A new planet whose player has these fields of a `PlayerState`."""
    made, world_id = server.planet(**options), secrets.token_hex(16)
    # The server has the planet open under its first id, and reads the save only under a new one.
    query(server.data_dir, "UPDATE worlds SET id = ? WHERE id = ?", world_id, made.id)
    state = msgspec.structs.asdict(PlayerState(**player))
    state["ready_at"] = json.dumps(state["ready_at"])
    columns, blanks = ", ".join(state), ", ".join("?" * len(state))
    owner = f"SELECT id, owner_id, {blanks} FROM worlds WHERE id = ?"
    query(
        server.data_dir,
        f"INSERT INTO player_states (world_id, player_id, {columns}) {owner}",
        *state.values(),
        world_id,
    )
    return Planet(made.client, world_id)
