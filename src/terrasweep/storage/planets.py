"""Saved planets. A commit appends changed blocks to a journal, and checkpoints fold the journal into chunks."""

import secrets
import time
import zlib
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Final, NamedTuple

import msgspec
from sqlalchemy import Connection, bindparam, delete, insert, select, update

from terrasweep.errors import NotFoundError, StorageError
from terrasweep.game.moves import Answer
from terrasweep.grid import Cell, ChunkKey
from terrasweep.storage import blobs
from terrasweep.storage.database import Database
from terrasweep.storage.masks import Masks
from terrasweep.storage.receipts import ReceiptKey, find_receipts, save_receipts
from terrasweep.storage.schema import chunks, floods, journal, worlds
from terrasweep.tiles.versions import TileVersions
from terrasweep.world.board import Board
from terrasweep.world.flood import SavedFlood
from terrasweep.world.generators import SeededGenerator
from terrasweep.world.mines import Minefield
from terrasweep.world.plane import chunks_of
from terrasweep.world.state import Blocks, ChunkState, Progress, Tally

_UPDATE_WORLD: Final = update(worlds).where(worlds.c.id == bindparam("world"))
_APPEND: Final = insert(journal)
_CLEAR_FLOODS: Final = delete(floods).where(floods.c.world_id == bindparam("world"))
_SAVE_FLOODS: Final = insert(floods)


class Planet(NamedTuple):
    """What never changes about a planet."""

    id: str
    owner_id: str
    mask_sha256: str
    seed: int
    density: float


class Listing(msgspec.Struct, frozen=True):
    id: str
    seed: int
    density: float
    revealed: int
    played_at: float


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


class SavedPlanet(NamedTuple):
    planet: Planet
    board: Board
    version: int
    tile_versions: TileVersions
    backlog: Backlog


class Commit(NamedTuple):
    version: int
    blocks: Blocks
    progress: Progress
    receipts: Mapping[ReceiptKey, Answer]


class PlanetStore:
    def __init__(self, database: Database, masks: Masks) -> None:
        self._database = database
        self._masks = masks

    def create(self, owner_id: str, seed: int, density: float) -> str:
        mines = Minefield(self._masks.current, SeededGenerator(seed, density)).count()
        planet = Planet(secrets.token_hex(16), owner_id, self._masks.current_sha256, seed, density)
        row = planet._asdict() | _progress_columns(0, Progress(mines, Tally()))
        with self._database.writing() as connection:
            self._masks.save_current(connection)
            connection.execute(insert(worlds), row | {"generator": SeededGenerator.NAME, "created_at": time.time()})
        return planet.id

    def owned_by(self, player_id: str) -> list[Listing]:
        """The one played last comes first."""
        query = select(*(worlds.c[name] for name in Listing.__struct_fields__)).where(worlds.c.owner_id == player_id)
        with self._database.reading() as connection:
            return [Listing(*row) for row in connection.execute(query.order_by(worlds.c.played_at.desc()))]

    def flooding(self) -> list[str]:
        with self._database.reading() as connection:
            return list(connection.scalars(select(floods.c.world_id).distinct()))

    def load(self, world_id: str) -> SavedPlanet:
        try:
            return self._load(world_id)
        except (zlib.error, ValueError, IndexError) as error:
            raise StorageError(f"The save of planet {world_id} is damaged: {str(error).rstrip('.')}.") from error

    def _load(self, world_id: str) -> SavedPlanet:
        with self._database.reading() as connection:
            row = connection.execute(select(worlds).where(worlds.c.id == world_id)).first()
            if row is None:
                raise NotFoundError("There is no world with that id.")
            if row.generator != SeededGenerator.NAME:
                raise StorageError("This planet was made by a newer Terrasweep, whose mines this one cannot lay.")
            land = self._masks.load(connection, row.mask_sha256)
            chunk_rows = connection.execute(select(chunks).where(chunks.c.world_id == world_id)).all()
            in_order = select(journal).where(journal.c.world_id == world_id).order_by(journal.c.version)
            entries = {entry.version: blobs.unpack_blocks(entry.blocks) for entry in connection.execute(in_order)}
            progress = Progress(
                row.mines,
                Tally(row.revealed, row.flagged, row.defused, row.exploded),
                None if row.first_dig_x is None else Cell(row.first_dig_x, row.first_dig_y),
                _load_floods(connection, world_id),
            )
        states = ((ChunkKey(chunk.x, chunk.y), blobs.unpack_chunk(chunk.state)) for chunk in chunk_rows)
        board = Board.restore(land, SeededGenerator(row.seed, row.density), progress, states, entries.values())
        tile_versions, backlog = TileVersions(land.grid), Backlog(set())
        for chunk in chunk_rows:
            tile_versions.advance(ChunkKey(chunk.x, chunk.y), chunk.version)
        for version, blocks in entries.items():
            changed = chunks_of(blocks.keys)
            backlog.add(blocks, changed)
            for key in changed:
                tile_versions.advance(key, version)
        planet = Planet(row.id, row.owner_id, row.mask_sha256, row.seed, row.density)
        return SavedPlanet(planet, board, row.version, tile_versions, backlog)

    def receipts(self, world_id: str, keys: Collection[ReceiptKey]) -> dict[ReceiptKey, Answer]:
        with self._database.reading() as connection:
            return find_receipts(connection, world_id, keys)

    def commit(self, world_id: str, commit: Commit) -> None:
        """Saves the effects of one tick, all or none."""
        this_world = {"world": world_id}
        flood_rows = [
            {
                "world_id": world_id,
                "position": position,
                **flood._asdict(),
                "waiting": blobs.pack_queue(flood.waiting),
            }
            for position, flood in enumerate(commit.progress.floods)
        ]
        with self._database.writing() as connection:
            connection.execute(_UPDATE_WORLD, this_world | _progress_columns(commit.version, commit.progress))
            if len(commit.blocks.keys):
                entry = {
                    "world_id": world_id,
                    "version": commit.version,
                    "blocks": blobs.pack_blocks(commit.blocks),
                }
                connection.execute(_APPEND, entry)
            connection.execute(_CLEAR_FLOODS, this_world)
            if flood_rows:
                connection.execute(_SAVE_FLOODS, flood_rows)
            save_receipts(connection, world_id, commit.receipts)

    def save_chunks(self, world_id: str, states: Mapping[ChunkKey, tuple[int, ChunkState]]) -> None:
        """Saves chunks, each with its version. Replaying an older journal over them is harmless."""
        rows = [
            {
                "world_id": world_id,
                "x": key.x,
                "y": key.y,
                "version": version,
                "state": blobs.pack_chunk(state),
            }
            for key, (version, state) in states.items()
        ]
        same_chunk = (chunks.c[name] == bindparam(name) for name in ("world_id", "x", "y"))
        with self._database.writing() as connection:
            connection.execute(delete(chunks).where(*same_chunk), rows)
            connection.execute(insert(chunks), rows)

    def trim_journal(self, world_id: str, version: int) -> None:
        """Drops the entries up to `version`, once every chunk that they touch is saved."""
        with self._database.writing() as connection:
            connection.execute(delete(journal).where(journal.c.world_id == world_id, journal.c.version <= version))


def _progress_columns(version: int, progress: Progress) -> dict[str, object]:
    x, y = progress.first_dig or (None, None)
    columns = {"version": version, "mines": progress.mines, "first_dig_x": x, "first_dig_y": y}
    return {**columns, **vars(progress.tally), "played_at": time.time()}


def _load_floods(connection: Connection, world_id: str) -> tuple[SavedFlood, ...]:
    rows = connection.execute(select(floods).where(floods.c.world_id == world_id).order_by(floods.c.position))
    return tuple(SavedFlood(row.player_id, row.opened, blobs.unpack_queue(row.waiting)) for row in rows)
