"""Skips hours of play, by writing to a server's save. The server must not have the planet open."""

import zlib

import msgspec

from harness.saves import query
from terrasweep.balance import BALANCE
from terrasweep.game.player import xp_for_level

VETERAN = [rank for rank in BALANCE.crews.ranks if rank.cells_a_second <= 50][-1]
"""Crews that leave many knots, and take some seconds over a small country."""


def start_at_level(server, world_id, level):
    """For the owner of a planet that is yet to be played."""
    row = """INSERT INTO player_states (world_id, player_id, hp, xp, kits, shielded, down_until, ready_at)
        SELECT id, owner_id, 3, ?, 3, false, 0, '{}' FROM worlds WHERE id = ?"""
    query(server.data_dir, row, xp_for_level(level + 0.4), world_id)


def stay_away(server, world_id, seconds):
    """Banks that much more work for crews that are busy."""
    ((saved,),) = query(server.data_dir, "SELECT crews FROM worlds WHERE id = ?", world_id)
    state = msgspec.msgpack.decode(zlib.decompress(saved))
    state["worked_until"] -= seconds
    saved = zlib.compress(msgspec.msgpack.encode(state))
    query(server.data_dir, "UPDATE worlds SET crews = ? WHERE id = ?", saved, world_id)
