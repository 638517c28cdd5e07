"""The store of planets: it makes them, and is the runtime's way to their saves."""

import math
import secrets
from collections.abc import Collection, Mapping
from typing import Any, Final

from sqlalchemy import ColumnElement, Connection, Row, delete, func, insert, select

from terrasweep import clock
from terrasweep.errors import TooManyError, UnknownPlayerError
from terrasweep.game.areas import AreaCounts
from terrasweep.game.districts import Marks
from terrasweep.game.player import PlayerState
from terrasweep.grid import ChunkKey
from terrasweep.protocol.page import Listing
from terrasweep.protocol.play import Answer
from terrasweep.storage import seasons
from terrasweep.storage.bulk import BulkInsert
from terrasweep.storage.chunk_blobs import ChunkPacker
from terrasweep.storage.commits import Commit, hold_fence, write_commit
from terrasweep.storage.database import Database
from terrasweep.storage.district_pages import MARKS
from terrasweep.storage.loading import SavedPlanet, land_key_of, load_planet
from terrasweep.storage.masks import Masks
from terrasweep.storage.player_states import load_player_states
from terrasweep.storage.receipts import ReceiptIndex, ReceiptKey, find_receipts, index_receipts
from terrasweep.storage.schema import chunks, dues, floods, journal, players, worlds
from terrasweep.storage.world_rows import generator_of, naming_damage, progress_columns, world_row
from terrasweep.world.districts import DistrictMap
from terrasweep.world.generators import Generator, SeededGenerator, densities_for
from terrasweep.world.keyed import KEY_BYTES, KeyedGenerator
from terrasweep.world.land import LandMask
from terrasweep.world.mines import Minefield
from terrasweep.world.state import ChunkState, Progress, Tally

_SAVE_CHUNKS: Final = BulkInsert(chunks)
_RETRY_FULL_QUOTA_SECONDS: Final = 24 * 3600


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
        row = progress_columns(0, Progress(Tally()), AreaCounts.untouched(mines))
        return row | {"generator": generator.NAME, "densities": generator.densities, "created_at": clock.now()}

    def _insert(self, connection: Connection, row: dict[str, object]) -> None:
        self._masks.save_current(connection)
        connection.execute(insert(worlds), row | self._masks.current_columns)

    def owned_by(self, player_id: str) -> list[Listing]:
        """Lists a player's planets, with the one played last first."""
        query = select(*(worlds.c[name] for name in Listing.__struct_fields__)).where(_is_owned_by(player_id))
        with self.database.reading() as connection:
            return [Listing(*row) for row in connection.execute(query.order_by(worlds.c.played_at.desc()))]

    def unfinished(self) -> list[str]:
        """The worlds that need a writer though nobody plays them, as they have floods or dues."""
        with self.database.reading() as connection:
            return list(connection.scalars(select(floods.c.world_id).union(select(dues.c.world_id))))

    def load(self, world_id: str) -> SavedPlanet:
        """Reads a planet into memory, and writes nothing."""
        with naming_damage(world_id):
            return load_planet(self.database, self._masks, world_id)

    def packer_of(self, connection: Connection, row: Row[Any]) -> ChunkPacker:
        land = self._masks.load(connection, land_key_of(self._masks, row))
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
        write_commit(self.database, self._masks, world_id, fence, commit)

    def save_chunks(self, world_id: str, fence: int, states: Mapping[ChunkKey, tuple[int, ChunkState]]) -> None:
        """Saves chunks, each with its version. Replaying an older journal over them is harmless."""
        with self.database.reading() as connection:
            packer = self.packer_of(connection, world_row(connection, world_id))
        packed = packer.pack(list(states), [state for _, state in states.values()])
        rows = [
            (world_id, *key, version, blob) for (key, (version, _)), blob in zip(states.items(), packed, strict=True)
        ]
        with self.database.writing() as connection:
            hold_fence(connection, world_id, fence)
            _SAVE_CHUNKS.write(connection, rows)

    def trim_journal(self, world_id: str, fence: int, version: int) -> None:
        """Drops the entries up to `version`, once every chunk that they touch is saved."""
        with self.database.writing() as connection:
            hold_fence(connection, world_id, fence)
            connection.execute(delete(journal).where(journal.c.world_id == world_id, journal.c.version <= version))


def _is_owned_by(player_id: str) -> ColumnElement[bool]:
    return (worlds.c.owner_id == player_id) & ~worlds.c.is_deleted


def _check_quota(connection: Connection, owner_id: str, most_planets: float) -> None:
    if connection.execute(select(func.count()).where(_is_owned_by(owner_id))).scalar_one() >= most_planets:
        raise TooManyError(f"A player may have at most {most_planets:.0f} planets.", _RETRY_FULL_QUOTA_SECONDS)
