"""Sums up what a player has, and where they were digging."""

from sqlalchemy import Connection, func, select

from terrasweep.game.player import PlayerState
from terrasweep.grid import Cell
from terrasweep.protocol.page import Career, Site
from terrasweep.protocol.players import Player
from terrasweep.storage.dues import waiting_states
from terrasweep.storage.schema import games, player_states, sightings, worlds


def career_of(connection: Connection, player: Player, mask_sha256: str) -> Career:
    """Its season is one on that mask, as a server opens no other as `earth`."""
    saved = select(*player_states.c["world_id", "xp", "landed"]).join_from(player_states, worlds)
    rows = connection.execute(saved.where(player_states.c.player_id == player.id, ~worlds.c.is_deleted))
    states = {world_id: PlayerState(xp=xp, landed=landed) for world_id, xp, landed in rows}
    states |= waiting_states(connection, player.id)
    played = [world_id for world_id, state in states.items() if state.landed or state.xp]
    finished = select(func.count()).where(games.c.player_id == player.id, games.c.bbbv.is_not(None))
    planets = connection.execute(
        select(*worlds.c["id", "season", "first_dig_x", "first_dig_y"])
        .where(worlds.c.owner_id == player.id, worlds.c.revealed > 0, ~worlds.c.is_deleted)
        .order_by(worlds.c.played_at.desc())
    ).all()
    season = connection.execute(
        select(*worlds.c["id", "season"], *sightings.c["x", "y"])
        .outerjoin_from(worlds, sightings, (sightings.c.world_id == worlds.c.id) & (sightings.c.player_id == player.id))
        .where(worlds.c.id.in_(played), worlds.c.season.is_not(None), worlds.c.mask_sha256 == mask_sha256)
        .order_by(worlds.c.season.desc())
    ).first()
    return Career(
        player,
        xp=int(sum(state.xp for state in states.values())),
        planets=len(planets),
        games=connection.execute(finished).scalar_one(),
        last_planet=_site(*planets[0]) if planets else None,
        last_season=_site(*season) if season else None,
    )


def _site(world_id: str, season: int | None, x: int | None, y: int | None) -> Site:
    return Site(world_id, season, None if x is None or y is None else Cell(x, y))
