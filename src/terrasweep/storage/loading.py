"""Reads a planet from its save into memory."""

from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, select

from terrasweep.game.areas import Areas
from terrasweep.game.districts import Districts
from terrasweep.game.game import Game
from terrasweep.game.rules import PRIVATE, SHARED, Rules
from terrasweep.storage import blobs
from terrasweep.storage.chunk_blobs import ChunkPacker
from terrasweep.storage.crews import load_crews
from terrasweep.storage.database import Database
from terrasweep.storage.district_pages import MARKS
from terrasweep.storage.dues import Due, load_dues, states_in
from terrasweep.storage.journal import Backlog, chunks_after, journal_after
from terrasweep.storage.masks import LandKey, Masks
from terrasweep.storage.player_states import load_player_states
from terrasweep.storage.schema import floods
from terrasweep.storage.world_rows import generator_of, progress_in, world_row
from terrasweep.tiles.versions import TileVersions
from terrasweep.world.board import Board
from terrasweep.world.flood import SavedFlood
from terrasweep.world.mines import Minefield
from terrasweep.world.plane import chunks_of


class Planet(NamedTuple):
    """What never changes about a planet. It has an owner and a seed, or else a season."""

    id: str
    owner_id: str | None
    land_key: LandKey
    seed: int | None
    density: float | None
    """The share of cells that are mines, or None where that follows the terrain."""
    season: int | None
    rules: Rules


class SavedPlanet(NamedTuple):
    planet: Planet
    game: Game
    fence: int | None
    """What a writer must show with each commit. It rises whenever the world changes hands."""
    serial: int
    """Counts the world's commits. Its version counts only those that changed what everyone sees."""
    version: int
    tile_versions: TileVersions
    backlog: Backlog
    dues: dict[str, Due]
    has_new_maps: bool
    """Whether it has taken up the served atlas or districts, which its next commit must save."""


def load_planet(database: Database, masks: Masks, world_id: str) -> SavedPlanet:
    with database.reading() as connection:
        row = world_row(connection, world_id)
        saved_key, key = LandKey(row.mask_sha256, row.atlas_sha256), land_key_of(masks, row)
        land = masks.load(connection, key)
        district_map = masks.load_districts(connection, key, row.districts_sha256)
        district_marks = MARKS.load(connection, world_id)
        saved_chunks = chunks_after(connection, world_id, -1)
        steps = journal_after(connection, world_id, 0)
        progress = progress_in(row, _load_floods(connection, world_id))
        crews = load_crews(connection, row, land.grid, len(district_map))
        # Floods and crews go on while their players are away.
        needed = {row.owner_id or "", *(flood.player_id or "" for flood in progress.floods)}
        states_of_players = load_player_states(connection, world_id, needed)
        dues = load_dues(connection, world_id) if row.season else {}
    states_of_players |= states_in(dues, needed)
    generator = generator_of(land, row)
    packer = ChunkPacker(land, generator)
    states = ((chunk.key, packer.unpack(chunk.key, chunk.blob)) for chunk in saved_chunks)
    counts = blobs.unpack_areas(row.countries) if key == saved_key else None
    mines = Minefield(land, generator, progress.first_dig, counts.mines if counts else None)
    board = Board.restore(land, mines, progress, states, (step.blocks for step in steps))
    areas = Areas(board, counts) if counts else Areas.recount(board)
    districts = Districts(board, district_map, district_marks)
    tile_versions, backlog = TileVersions(land.grid), Backlog(set())
    for chunk in saved_chunks:
        tile_versions.advance([chunk.key], chunk.version)
    for version, blocks in steps:
        changed = chunks_of(blocks.keys)
        backlog.add(blocks, changed)
        tile_versions.advance(changed, version)
    # A recount can clear a place that has an undug chunk, and tiles at version 0 are shared between planets.
    for number in areas.cleared.nonzero()[0].tolist():
        tile_versions.advance(land.atlas.countries[number].chunks, 1)
    tile_versions.advance(districts.chunks_of_cleared(), 1)
    planet = Planet(row.id, row.owner_id, key, row.seed, row.density, row.season, SHARED if row.season else PRIVATE)
    game = Game(planet.rules, board, areas, districts, states_of_players, crews)
    has_new_maps = (key, district_map.sha256) != (saved_key, row.districts_sha256)
    return SavedPlanet(planet, game, row.fence, row.serial, row.version, tile_versions, backlog, dues, has_new_maps)


def land_key_of(masks: Masks, row: Row[Any]) -> LandKey:
    """With no atlas a planet has one density, so it can take up its mask's atlas and keep its mines."""
    key = LandKey(row.mask_sha256, row.atlas_sha256)
    return masks.current_key if key == (masks.current_key.mask_sha256, None) else key


def _load_floods(connection: Connection, world_id: str) -> tuple[SavedFlood, ...]:
    rows = connection.execute(select(floods).where(floods.c.world_id == world_id).order_by(floods.c.position))
    return tuple(
        SavedFlood(row.player_id, row.opened, blobs.unpack_queue(row.waiting), row.is_blind, row.is_unpaid)
        for row in rows
    )
