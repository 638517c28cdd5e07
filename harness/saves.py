"""Small masks and saved planets, for tests of storage and of the layers above it."""

import sqlite3
from contextlib import closing, contextmanager

import numpy as np
from sqlalchemy import text

from harness.atlases import files_of
from harness.districts import district_file_of, square_districts
from terrasweep.game.player import PlayerState
from terrasweep.grid import CHUNK, Grid, TileKey
from terrasweep.protocol.play import Move
from terrasweep.storage.commits import Commit
from terrasweep.storage.masks import Masks
from terrasweep.storage.planets import PlanetStore
from terrasweep.storage.player_states import save_player_states
from terrasweep.storage.players import create_player
from terrasweep.storage.receipts import ReceiptIndex
from terrasweep.storage.sqlite import FILE_NAME, SqliteDatabase
from terrasweep.tiles.pictures import paint
from terrasweep.world.maskfile import MaskFile
from terrasweep.world.plane import ChunkRow, Plane


def all_land(width):
    grid = Grid(width)
    bands = [np.full((CHUNK, width // 8), 0xFF, np.uint8)] * grid.chunks_down
    plane, land_cells = Plane.from_rows(grid, map(ChunkRow.of_band, bands))
    return MaskFile.encode(grid, plane.bands(), land_cells, [])


def masks_with_districts(land, side=6):
    return Masks(*files_of(land), district_file_of(square_districts(land, side)))


def write_mask(folder, width):
    mask = all_land(width)
    folder.mkdir()
    (folder / "land.json").write_bytes(mask.info_json())
    (folder / "land.bin.gz").write_bytes(mask.gzipped)
    return folder


def query(data_dir, sql, *parameters):
    """Goes straight to the file, so a server that has it open hears nothing."""
    with closing(sqlite3.connect(data_dir / FILE_NAME, isolation_level=None)) as connection:
        return connection.execute(sql, parameters).fetchall()


class Saves:
    """A database with one player, whose planets are 1024×512 and all land unless `masks` say otherwise."""

    def __init__(self, database, masks=None):
        self.database = database
        self.store = PlanetStore(self.database, masks or Masks(all_land(1024), None))
        self.player = create_player(self.database, "Ada")
        self.owner = self.player.id

    def close(self):
        self.database.close()

    def planet(self, density=0.16):
        return self.store.create(self.owner, 7, density)

    def veterans_planet(self, density=0.16):
        """One whose player has every skill, and more health and kits than a test can use up."""
        world_id = self.planet(density)
        with self.database.writing() as connection:
            save_player_states(connection, world_id, {self.owner: PlayerState(hp=1000, kits=1000, xp=1e9)})
        return world_id

    def state(self, world_id):
        """The player's as it is saved, or None."""
        return self.store.player_states(world_id, [self.owner]).get(self.owner)

    def receipted(self, world_id, move_ids):
        """Those of the player's moves whose answers are saved."""
        keys = [(self.owner, move_id) for move_id in move_ids]
        found = self.store.receipts(world_id, self.store.receipt_index(world_id).batches_with(keys), keys)
        return [move_id for _, move_id in found]

    def rows(self, table):
        with self.database.reading() as connection:
            return connection.scalar(text(f"SELECT count(*) FROM {table}"))

    def change(self, sql, **parameters):
        with self.database.writing() as connection:
            connection.execute(text(sql), parameters)

    @contextmanager
    def failing(self, event, table, when="true"):
        """Has the database itself refuse such a change of a row."""
        start = f"CREATE TRIGGER cut BEFORE {event} ON {table}"
        if is_sqlite := isinstance(self.database, SqliteDatabase):
            self.change(f"{start} WHEN {when} BEGIN SELECT RAISE(ABORT, 'cut'); END")
        else:
            body = f"BEGIN IF {when} THEN RAISE 'cut'; END IF; RETURN coalesce(NEW, OLD); END"
            self.change(f"CREATE FUNCTION cut() RETURNS trigger LANGUAGE plpgsql AS $${body}$$")
            self.change(f"{start} FOR EACH ROW EXECUTE FUNCTION cut()")
        yield
        self.change("DROP TRIGGER cut" if is_sqlite else "DROP FUNCTION cut CASCADE")


def scattered_moves(count, seed=0):
    """Enough digs to hit mines, and flags of which some are taken back."""
    random = np.random.default_rng(seed)
    for x, y, roll in random.integers((1024, 512, 4), size=(count, 3)).tolist():
        yield from [Move("flag", x, y)] * roll if roll in (1, 2) else [Move("reveal", x, y)]


def likeness(game, tile_versions):
    """All that a player can learn of a planet made by `Saves`."""
    board, cleared = game.board, game.areas.cleared
    tiles = [TileKey(level, x, y) for level in range(3) for x in range(4) for y in range(2)]
    tiles = filter(board.land.grid.has_tile, tiles)
    pictures = {tile: (tile_versions.of_tile(tile), hash(paint(board, cleared, tile).tobytes())) for tile in tiles}
    countries = [column.tolist() for column in game.areas.counts()]
    districts = game.districts.revealed.tolist(), game.districts.all_marks(), game.district_table.cleared()
    return pictures, vars(board.tally).copy(), board.mines.count(), board.mines.first_dig, countries, districts


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.suffix != ".lock"}


def commit_only(saves, world_id, **parts):
    """Commits these parts of a `Commit`, and no cell."""
    saved = saves.store.load(world_id)
    changes = saved.game.board.take_changes(), saved.game.board.progress(), saved.game.areas.counts()
    saves.store.commit(
        world_id, saved.fence, Commit(saved.serial + 1, saved.version, *changes, {}, None, {}, [], **parts)
    )


def commit_flag(saves, world_id, move_id):
    saved = saves.store.load(world_id)
    game = saved.game
    answer = game.play(saves.owner, Move("flag", saved.version, 0), 0)
    answers = ReceiptIndex().new_batch({(saves.owner, move_id): answer})
    changes = game.board.take_changes(), game.board.progress(), game.areas.counts()
    players = {saves.owner: PlayerState(kits=1)}
    commit = Commit(saved.serial + 1, saved.version + 1, *changes, players, answers, {}, [])
    saves.store.commit(world_id, saved.fence, commit)
    return commit
