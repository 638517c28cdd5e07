"""Reads what has happened on a world since some commit, for a node that missed the news."""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import exists, select

from terrasweep import clock
from terrasweep.game.areas import AreaProgress
from terrasweep.game.crews.state import NO_CREW_CHANGES, CrewChanges
from terrasweep.game.districts import DistrictMarks
from terrasweep.protocol.live import Mark
from terrasweep.protocol.play import Standing
from terrasweep.storage import blobs
from terrasweep.storage.crews import crews_after
from terrasweep.storage.database import Database
from terrasweep.storage.district_pages import MARKS
from terrasweep.storage.journal import Step, chunks_after, journal_after
from terrasweep.storage.planets import PlanetStore
from terrasweep.storage.player_states import load_player_states
from terrasweep.storage.schema import floods, worlds
from terrasweep.storage.world_rows import naming_damage, progress_in, world_row
from terrasweep.world.plane import blocks_of
from terrasweep.world.state import Blocks, Progress


class Change(NamedTuple):
    """What one commit did to a world, or several in a row. It tells nothing of the mines."""

    serial: int
    version: int
    steps: list[Step]
    """The changed blocks, to apply in order."""
    progress: Progress
    """Its floods may be left out."""
    is_flooding: bool
    areas: AreaProgress
    districts: DistrictMarks
    standings: dict[str, Standing]
    marks: list[Mark]
    """Who moved where. Others are shown these only where the rules say so."""
    crews: CrewChanges = NO_CREW_CHANGES


def change_after(store: PlanetStore, world_id: str, serial: int, version: int, player_ids: Collection[str]) -> Change:
    """Reads what a copy at this serial and version lacks. Cells go by the version, and all else by the serial."""
    with naming_damage(world_id), store.database.reading() as connection:
        row = world_row(connection, world_id)
        is_flooding = connection.execute(select(exists().where(floods.c.world_id == world_id))).scalar_one()
        packer = store.packer_of(connection, row)
        steps = [
            Step(chunk.version, Blocks(blocks_of(chunk.key), *packer.unpack(chunk.key, chunk.blob)))
            for chunk in chunks_after(connection, world_id, version)
        ]
        steps += journal_after(connection, world_id, version)
        players = load_player_states(connection, world_id, player_ids)
        districts = MARKS.load(connection, world_id, serial)
        crews = crews_after(connection, row, serial)
        areas, now = blobs.unpack_areas(row.countries).progress, clock.now()
    standings = {player_id: state.standing(now) for player_id, state in players.items()}
    return Change(row.serial, row.version, steps, progress_in(row), is_flooding, areas, districts, standings, [], crews)


def latest_serials(database: Database, world_ids: Collection[str]) -> dict[str, int]:
    with database.reading() as connection:
        rows = connection.execute(
            select(worlds.c.id, worlds.c.serial).where(worlds.c.id.in_(world_ids), ~worlds.c.is_deleted)
        )
        return {row.id: row.serial for row in rows}
