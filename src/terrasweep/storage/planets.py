"""Makes, loads and saves planets. A commit adds changed blocks to a journal, which checkpoints fold into chunks."""

import math
import secrets
import zlib
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any, Final, NamedTuple, NoReturn

from sqlalchemy import ColumnElement, Connection, Row, bindparam, delete, func, insert, select, update

from terrasweep import clock
from terrasweep.errors import DamagedError, NotWriterError, StorageError, TooManyError, UnknownPlayerError
from terrasweep.game.areas import AreaCounts, Areas
from terrasweep.game.crews.state import NO_CREW_CHANGES, CrewChanges
from terrasweep.game.districts import DistrictMarks, Districts, Marks
from terrasweep.game.game import Game
from terrasweep.game.player import PlayerState
from terrasweep.game.roster import Earnings
from terrasweep.game.rules import PRIVATE, SHARED, Rules
from terrasweep.game.shares import TerritoryChanges
from terrasweep.grid import Cell, ChunkKey
from terrasweep.protocol.live import Mark
from terrasweep.protocol.page import Listing
from terrasweep.protocol.play import Answer
from terrasweep.storage import blobs, seasons
from terrasweep.storage.activity import save_clearings, save_sightings
from terrasweep.storage.bulk import BulkInsert
from terrasweep.storage.chunk_blobs import ChunkPacker
from terrasweep.storage.crews import crew_columns, load_crews
from terrasweep.storage.database import Database, could_be_saved
from terrasweep.storage.deletions import no_such_world
from terrasweep.storage.district_pages import KNOTS, MARKS
from terrasweep.storage.gains import save_gains
from terrasweep.storage.masks import LandKey, Masks
from terrasweep.storage.player_states import load_player_states, save_player_states
from terrasweep.storage.prepared import Prepared
from terrasweep.storage.receipts import Batch, ReceiptIndex, ReceiptKey, find_receipts, index_receipts, save_receipts
from terrasweep.storage.schema import chunks, floods, journal, players, worlds
from terrasweep.storage.territory import save_territory
from terrasweep.tiles.versions import TileVersions
from terrasweep.world.board import Board
from terrasweep.world.districts import DistrictMap
from terrasweep.world.flood import SavedFlood
from terrasweep.world.generators import Generator, SeededGenerator, densities_for
from terrasweep.world.keyed import KEY_BYTES, KeyedGenerator
from terrasweep.world.land import LandMask
from terrasweep.world.mines import Minefield
from terrasweep.world.plane import chunks_of
from terrasweep.world.state import Blocks, ChunkState, Progress, Tally

_IS_THIS: Final = (worlds.c.id == bindparam("world")) & ~worlds.c.is_deleted
_IS_STILL_OURS: Final = _IS_THIS & (worlds.c.fence == bindparam("our_fence"))
_ROW: Final = select(worlds).where(_IS_THIS)
_ADVANCE: Final = Prepared(update(worlds).where(_IS_STILL_OURS, worlds.c.serial == bindparam("last_serial")))
_HOLD_FENCE: Final = select(worlds.c.id).where(_IS_STILL_OURS).with_for_update(read=True)
_APPEND: Final = Prepared(insert(journal))
_CLEAR_FLOODS: Final = delete(floods).where(floods.c.world_id == bindparam("world"))
_SAVE_FLOODS: Final = BulkInsert(floods)
_SAVE_CHUNKS: Final = BulkInsert(chunks)
_RETRY_FULL_QUOTA_SECONDS: Final = 24 * 3600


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


@dataclass
class Backlog:
    """What is in the journal and in no checkpoint."""

    chunks: set[ChunkKey]
    commits: int = 0
    size: int = 0

    def add(self, blocks: Blocks, changed: Collection[ChunkKey]) -> None:
        self.chunks.update(changed)
        self.commits += 1
        self.size += len(blocks.keys) * blobs.BYTES_A_BLOCK

    def absorb(self, other: "Backlog") -> None:
        self.chunks |= other.chunks
        self.commits += other.commits
        self.size += other.size


class Step(NamedTuple):
    """Blocks as they were at a version of their world."""

    version: int
    blocks: Blocks


class SavedChunk(NamedTuple):
    key: ChunkKey
    version: int
    blob: bytes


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
    has_new_maps: bool
    """Whether it has taken up the served atlas or districts, which its next commit must save."""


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
    territory: TerritoryChanges | None = None
    had_floods: bool = True
    """Whether the commit before it may have saved any. Most moves are spared a statement."""


class PlanetStore:
    def __init__(self, database: Database, masks: Masks) -> None:
        self.database = database
        self._masks = masks

    @property
    def land(self) -> LandMask:
        """The mask that is served."""
        return self._masks.current

    @property
    def district_map(self) -> DistrictMap:
        """The districts of the mask that is served."""
        return self._masks.current_districts

    @property
    def mask_sha256(self) -> str:
        """The hash of the mask that is served."""
        return self._masks.current_key.mask_sha256

    def create(self, owner_id: str, seed: int, density: float | None, most_planets: float = math.inf) -> str:
        self.database.check_room()
        with self.database.reading() as connection:
            _check_quota(connection, owner_id, most_planets)  # Before the work of counting mines.
        land, world_id = self._masks.current, secrets.token_hex(16)
        row = self._new_row(SeededGenerator(land, seed, densities_for(land, density)))
        with self.database.writing("new worlds") as connection:
            owner = select(players.c.id).where(players.c.id == owner_id, ~players.c.is_deleted)
            if connection.scalar(owner.with_for_update(read=True)) is None:
                raise UnknownPlayerError("This player has been deleted.")
            _check_quota(connection, owner_id, most_planets)
            self._insert(connection, row | {"id": world_id, "owner_id": owner_id, "seed": seed, "density": density})
        return world_id

    def current_season(self) -> str:
        """The id of the served mask's season, which starts now if none is under way."""
        with self.database.reading() as connection:
            if world_id := seasons.open_season(connection, self.mask_sha256):
                return world_id
        self.database.check_room()
        land, key = self._masks.current, secrets.token_bytes(KEY_BYTES)
        row = self._new_row(KeyedGenerator(land, key, densities_for(land, None)))
        with self.database.writing("new worlds") as connection:
            if world_id := seasons.open_season(connection, self.mask_sha256):
                return world_id
            number = seasons.next_number(connection)
            self._insert(connection, row | {"id": seasons.season_id(number), "season": number, "key": key})
        return seasons.season_id(number)

    def _new_row(self, generator: Generator) -> dict[str, object]:
        mines = Minefield(self._masks.current, generator).by_country()
        row = _progress_columns(0, Progress(Tally()), AreaCounts.untouched(mines))
        return row | {"generator": generator.NAME, "densities": generator.densities, "created_at": clock.now()}

    def _insert(self, connection: Connection, row: dict[str, object]) -> None:
        self._masks.save_current(connection)
        connection.execute(insert(worlds), row | self._masks.current_columns)

    def owned_by(self, player_id: str) -> list[Listing]:
        """Lists a player's planets, with the one played last first."""
        query = select(*(worlds.c[name] for name in Listing.__struct_fields__)).where(_is_owned_by(player_id))
        with self.database.reading() as connection:
            return [Listing(*row) for row in connection.execute(query.order_by(worlds.c.played_at.desc()))]

    def flooding(self) -> list[str]:
        with self.database.reading() as connection:
            return list(connection.scalars(select(floods.c.world_id).distinct()))

    def load(self, world_id: str) -> SavedPlanet:
        """Reads a planet into memory, and writes nothing."""
        with naming_damage(world_id):
            return self._load(world_id)

    def _load(self, world_id: str) -> SavedPlanet:
        with self.database.reading() as connection:
            row = world_row(connection, world_id)
            saved_key, key = LandKey(row.mask_sha256, row.atlas_sha256), self._land_key(row)
            land = self._masks.load(connection, key)
            district_map = self._masks.load_districts(connection, key, row.districts_sha256)
            district_marks = MARKS.load(connection, world_id)
            saved_chunks = chunks_after(connection, world_id, -1)
            steps = journal_after(connection, world_id, 0)
            progress = progress_in(row, _load_floods(connection, world_id))
            crews = load_crews(connection, row, land.grid, len(district_map))
            # Floods and crews go on while their players are away.
            needed = {row.owner_id or "", *(flood.player_id or "" for flood in progress.floods)}
            states_of_players = load_player_states(connection, world_id, needed)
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
        return SavedPlanet(planet, game, row.fence, row.serial, row.version, tile_versions, backlog, has_new_maps)

    def _land_key(self, row: Row[Any]) -> LandKey:
        """With no atlas a planet has one density, so it can take up its mask's atlas and keep its mines."""
        key = LandKey(row.mask_sha256, row.atlas_sha256)
        return self._masks.current_key if key == (self.mask_sha256, None) else key

    def packer_of(self, connection: Connection, row: Row[Any]) -> ChunkPacker:
        land = self._masks.load(connection, self._land_key(row))
        return ChunkPacker(land, generator_of(land, row))

    def clearing_order(self, world_id: str) -> list[int]:
        """Returns the numbers of a world's cleared districts, in the order in which they were cleared."""
        with naming_damage(world_id), self.database.reading() as connection:
            return [number for number, marks in MARKS.load(connection, world_id).items() if marks & Marks.CLEARED.value]

    def receipt_index(self, world_id: str) -> ReceiptIndex:
        with self.database.reading() as connection:
            return index_receipts(connection, world_id)

    def receipts(
        self, world_id: str, batches: Collection[int], keys: Collection[ReceiptKey]
    ) -> dict[ReceiptKey, Answer]:
        with self.database.reading() as connection:
            return find_receipts(connection, world_id, batches, keys)

    def player_states(self, world_id: str, player_ids: Collection[str]) -> dict[str, PlayerState]:
        with naming_damage(world_id), self.database.reading() as connection:
            return load_player_states(connection, world_id, player_ids)

    def commit(self, world_id: str, fence: int, commit: Commit) -> None:
        """Saves the effects of one tick, all or none."""
        this_world = {"world": world_id}
        flood_rows = [
            (world_id, position, player_id, opened, blobs.pack_queue(waiting), is_blind, is_unpaid)
            for position, (player_id, opened, waiting, is_blind, is_unpaid) in enumerate(commit.progress.floods)
        ]
        columns = _progress_columns(commit.version, commit.progress, commit.areas) | {"serial": commit.serial}
        columns |= crew_columns(commit.crews)
        expected = this_world | {"our_fence": fence, "last_serial": commit.serial - 1}
        with self.database.writing("new worlds" if commit.has_new_maps else None) as connection:
            if commit.has_new_maps:
                self._masks.save_current(connection)
                columns |= self._masks.current_columns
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
            if commit.territory:
                save_territory(connection, world_id, commit.serial, commit.territory)
            if commit.earnings or commit.cleared or commit.marks:
                save_gains(connection, world_id, commit.earnings, commit.cleared)
                save_clearings(connection, world_id, commit.cleared)
                save_sightings(connection, world_id, commit.serial, commit.marks)
            save_player_states(connection, world_id, commit.players)
            if commit.receipts:
                save_receipts(connection, world_id, commit.receipts)

    def save_chunks(self, world_id: str, fence: int, states: Mapping[ChunkKey, tuple[int, ChunkState]]) -> None:
        """Saves chunks, each with its version. Replaying an older journal over them is harmless."""
        with self.database.reading() as connection:
            packer = self.packer_of(connection, world_row(connection, world_id))
        packed = packer.pack(list(states), [state for _, state in states.values()])
        rows = [
            (world_id, *key, version, blob) for (key, (version, _)), blob in zip(states.items(), packed, strict=True)
        ]
        with self.database.writing() as connection:
            _hold_fence(connection, world_id, fence)
            _SAVE_CHUNKS.write(connection, rows)

    def trim_journal(self, world_id: str, fence: int, version: int) -> None:
        """Drops the entries up to `version`, once every chunk that they touch is saved."""
        with self.database.writing() as connection:
            _hold_fence(connection, world_id, fence)
            connection.execute(delete(journal).where(journal.c.world_id == world_id, journal.c.version <= version))


@contextmanager
def naming_damage(world_id: str) -> Iterator[None]:
    """Turns a failure to decode a world's blobs into a `DamagedError` that names the world."""
    try:
        yield
    except (zlib.error, ValueError, IndexError, TypeError) as error:
        raise DamagedError(f"The save of planet {world_id} is damaged: {str(error).rstrip('.')}.") from error


def world_row(connection: Connection, world_id: str) -> Row[Any]:
    if could_be_saved(world_id) and (row := connection.execute(_ROW, {"world": world_id}).first()):
        return row
    raise no_such_world()


def chunks_after(connection: Connection, world_id: str, version: int) -> list[SavedChunk]:
    rows = connection.execute(select(chunks).where(chunks.c.world_id == world_id, chunks.c.version > version))
    return [SavedChunk(ChunkKey(row.x, row.y), row.version, row.state) for row in rows]


def journal_after(connection: Connection, world_id: str, version: int) -> list[Step]:
    entries = select(journal).where(journal.c.world_id == world_id, journal.c.version > version)
    in_order = connection.execute(entries.order_by(journal.c.version))
    return [Step(entry.version, blobs.unpack_blocks(entry.blocks)) for entry in in_order]


def progress_in(row: Row[Any], floods: tuple[SavedFlood, ...] = ()) -> Progress:
    first_dig = None if row.first_dig_x is None else Cell(row.first_dig_x, row.first_dig_y)
    return Progress(Tally(row.revealed, row.flagged, row.defused, row.exploded), first_dig, floods)


def _hold_fence(connection: Connection, world_id: str, fence: int) -> None:
    if connection.execute(_HOLD_FENCE, {"world": world_id, "our_fence": fence}).first() is None:
        _refuse(connection, world_id)


def _refuse(connection: Connection, world_id: str) -> NoReturn:
    """Raises the reason why a write found its world changed: it was deleted, or it has another writer."""
    world_row(connection, world_id)
    raise NotWriterError


def _is_owned_by(player_id: str) -> ColumnElement[bool]:
    return (worlds.c.owner_id == player_id) & ~worlds.c.is_deleted


def _check_quota(connection: Connection, owner_id: str, most_planets: float) -> None:
    if connection.execute(select(func.count()).where(_is_owned_by(owner_id))).scalar_one() >= most_planets:
        raise TooManyError(f"A player may have at most {most_planets:.0f} planets.", _RETRY_FULL_QUOTA_SECONDS)


def generator_of(land: LandMask, row: Row[Any]) -> Generator:
    if row.generator == SeededGenerator.NAME:
        return SeededGenerator(land, row.seed, row.densities)
    if row.generator == KeyedGenerator.NAME:
        return KeyedGenerator(land, row.key, row.densities)
    raise StorageError("This planet was made by a newer Terrasweep, whose mines this one cannot lay.")


def _progress_columns(version: int, progress: Progress, countries: AreaCounts) -> dict[str, object]:
    x, y = progress.first_dig or (None, None)
    columns = {"version": version, "mines": int(countries.mines.sum()), "first_dig_x": x, "first_dig_y": y}
    return {**columns, **vars(progress.tally), "countries": blobs.pack_areas(countries), "played_at": clock.now()}


def _load_floods(connection: Connection, world_id: str) -> tuple[SavedFlood, ...]:
    rows = connection.execute(select(floods).where(floods.c.world_id == world_id).order_by(floods.c.position))
    return tuple(
        SavedFlood(row.player_id, row.opened, blobs.unpack_queue(row.waiting), row.is_blind, row.is_unpaid)
        for row in rows
    )
