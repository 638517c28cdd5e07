"""Saves the effects of one tick, all or none, and only for the world's writer."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Final, NamedTuple, NoReturn

from sqlalchemy import Connection, bindparam, delete, insert, select, update

from terrasweep.errors import NotWriterError
from terrasweep.game.areas import AreaCounts
from terrasweep.game.crews.state import NO_CREW_CHANGES, CrewChanges
from terrasweep.game.districts import DistrictMarks
from terrasweep.game.player import PlayerState
from terrasweep.game.roster import Earnings
from terrasweep.game.shares import TerritoryChanges
from terrasweep.protocol.live import Mark
from terrasweep.storage import blobs
from terrasweep.storage.activity import save_clearings, save_sightings
from terrasweep.storage.bulk import BulkInsert
from terrasweep.storage.crews import crew_columns
from terrasweep.storage.database import Database
from terrasweep.storage.district_pages import KNOTS, MARKS
from terrasweep.storage.dues import DuesEntry, save_dues
from terrasweep.storage.masks import Masks
from terrasweep.storage.player_states import save_player_states
from terrasweep.storage.prepared import Prepared
from terrasweep.storage.receipts import Batch, save_receipts
from terrasweep.storage.schema import floods, journal, worlds
from terrasweep.storage.scores import add_scores
from terrasweep.storage.territory import save_territory
from terrasweep.storage.world_rows import IS_THIS, naming_damage, progress_columns, world_row
from terrasweep.world.state import Blocks, Progress

_IS_STILL_OURS: Final = IS_THIS & (worlds.c.fence == bindparam("our_fence"))
_ADVANCE: Final = Prepared(update(worlds).where(_IS_STILL_OURS, worlds.c.serial == bindparam("last_serial")))
_HOLD_FENCE: Final = select(worlds.c.id).where(_IS_STILL_OURS).with_for_update(read=True)
_APPEND: Final = Prepared(insert(journal))
_CLEAR_FLOODS: Final = delete(floods).where(floods.c.world_id == bindparam("world"))
_SAVE_FLOODS: Final = BulkInsert(floods)


class Commit(NamedTuple):
    serial: int
    version: int
    blocks: Blocks
    progress: Progress
    areas: AreaCounts
    players: Mapping[str, PlayerState]
    receipts: Batch | None
    earnings: Earnings
    cleared: list[int]
    marks: Sequence[Mark] = ()
    """The moves on the shared world that others may see."""
    districts: DistrictMarks = MappingProxyType({})
    has_new_maps: bool = False
    crews: CrewChanges = NO_CREW_CHANGES
    territory: TerritoryChanges = TerritoryChanges({}, {})
    dues: DuesEntry | None = None
    had_floods: bool = True
    """Whether the commit before it may have saved any. Most moves are spared a statement."""


def write_commit(database: Database, masks: Masks, world_id: str, fence: int, commit: Commit) -> None:
    this_world = {"world": world_id}
    flood_rows = [
        (world_id, position, player_id, opened, blobs.pack_queue(waiting), is_blind, is_unpaid)
        for position, (player_id, opened, waiting, is_blind, is_unpaid) in enumerate(commit.progress.floods)
    ]
    columns = progress_columns(commit.version, commit.progress, commit.areas) | {"serial": commit.serial}
    columns |= crew_columns(commit.crews)
    expected = this_world | {"our_fence": fence, "last_serial": commit.serial - 1}
    with database.writing("new worlds" if commit.has_new_maps else None) as connection:
        if commit.has_new_maps:
            masks.save_current(connection)
            columns |= masks.current_columns
        if not _ADVANCE.run(connection, expected | columns).rowcount:
            _refuse(connection, world_id)
        if len(commit.blocks.keys):
            entry = {"world_id": world_id, "version": commit.version, "blocks": blobs.pack_blocks(commit.blocks)}
            _APPEND.run(connection, entry)
        if commit.had_floods:
            connection.execute(_CLEAR_FLOODS, this_world)
        _SAVE_FLOODS.write(connection, flood_rows)
        if commit.districts or commit.crews.knots:
            with naming_damage(world_id):
                MARKS.save(connection, world_id, commit.serial, commit.districts)
                KNOTS.save(connection, world_id, commit.serial, commit.crews.knots)
        save_territory(connection, world_id, commit.serial, commit.territory)
        if commit.earnings or commit.cleared or commit.marks:
            add_scores(connection, world_id, commit.earnings)
            save_clearings(connection, world_id, commit.cleared)
            save_sightings(connection, world_id, commit.serial, commit.marks)
        save_player_states(connection, world_id, commit.players)
        if commit.dues:
            save_dues(connection, world_id, commit.serial, commit.dues)
        if commit.receipts:
            save_receipts(connection, world_id, commit.receipts)


def hold_fence(connection: Connection, world_id: str, fence: int) -> None:
    if connection.execute(_HOLD_FENCE, {"world": world_id, "our_fence": fence}).first() is None:
        _refuse(connection, world_id)


def _refuse(connection: Connection, world_id: str) -> NoReturn:
    """Raises the reason why a write found its world changed: it was deleted, or it has another writer."""
    world_row(connection, world_id)
    raise NotWriterError
