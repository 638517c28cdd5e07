"""Reads all that is saved, and names what is damaged. It holds one world at a time, and is safe beside a server."""

import hashlib
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Final, TypeAlias

import msgspec
import numpy as np
from sqlalchemy import Column, ColumnElement, Connection, Row, Table, bindparam, exc, exists, func, select

from terrasweep.classic.board import Board
from terrasweep.classic.layout import MOST_DRAWS, SEED_BYTES, draw_mines
from terrasweep.errors import DamagedError, StorageError
from terrasweep.grid import Cell, ChunkKey
from terrasweep.kernels.bits import Keys, Words
from terrasweep.protocol.classic import Action
from terrasweep.protocol.play import Answer
from terrasweep.storage import blobs, schema
from terrasweep.storage.chunk_blobs import ChunkPacker, OtherMinesError
from terrasweep.storage.crews import load_crews
from terrasweep.storage.database import Database
from terrasweep.storage.district_pages import MARKS
from terrasweep.storage.dues import load_dues
from terrasweep.storage.games import board_of, race_of
from terrasweep.storage.masks import LandKey, read_land
from terrasweep.storage.races import course_in
from terrasweep.storage.receipts import ReceiptKey
from terrasweep.storage.schema import (
    atlases,
    chunks,
    dailies,
    district_maps,
    district_marks,
    dues,
    floods,
    games,
    journal,
    knots,
    masks,
    players,
    receipts,
    worlds,
)
from terrasweep.storage.world_rows import generator_of, progress_in
from terrasweep.world.districtfile import DistrictFile
from terrasweep.world.districts import MOST_DISTRICTS
from terrasweep.world.land import LandMask
from terrasweep.world.mines import Minefield
from terrasweep.world.plane import Plane, locate_blocks
from terrasweep.world.state import Tally

Report: TypeAlias = Callable[[str], None]
"""Is given a sentence for each damaged thing."""

_DistrictCounts: TypeAlias = dict[str | None, int]
"""How many districts each sound map has, by its hash."""

_PAGE: Final = 200
_ANSWERS: Final = msgspec.json.Decoder(list[tuple[ReceiptKey, Answer]])
_ACTIONS: Final = msgspec.json.Decoder(list[Action])
_WITH_BLOBS: Final = (
    masks,
    atlases,
    district_maps,
    worlds,
    chunks,
    journal,
    district_marks,
    knots,
    floods,
    dues,
    receipts,
    games,
    dailies,
)
_FILES: Final = {masks: "mask", atlases: "atlas", district_maps: "district map"}
_ROWS_OF_WORLD: Final = {
    table: select(table).where(table.c.world_id == bindparam("world")).order_by(*table.primary_key)
    for table in (chunks, journal, floods, receipts)
}
_WORLD: Final = select(worlds, players.c.name).outerjoin_from(worlds, players).where(worlds.c.id == bindparam("id"))
_GAME: Final = select(games, players.c.name).outerjoin_from(games, players).where(games.c.id == bindparam("id"))


def find_damage(database: Database, report: Report) -> None:
    """Reports each damaged thing in a save. An outage is not damage, and raises `StorageError`."""
    with _Subject("The table worlds", report).part():
        keys, district_counts = _check_lands(database, report)
        for key in keys:
            _check_worlds_on(key, district_counts, database, report)
    with _Subject("The table games", report).part():
        for game_ids in _pages(database, games.c.id):
            with database.reading() as connection:
                for game_id in game_ids:
                    _check_game(connection, game_id, report)
    with _Subject("The table dailies", report).part(), database.reading() as connection:
        for row in connection.execute(select(dailies).execution_options(yield_per=_PAGE)):
            with _Subject(f"The daily place of day {row.day}", report).part("its board"):
                _check_race(course_in(row).opened(), Cell(row.first_x, row.first_y))
    for table in schema.metadata.sorted_tables:
        if table not in _WITH_BLOBS:
            with _Subject(f"The table {table.name}", report).part(), database.reading() as connection:
                for _ in connection.execute(select(table).execution_options(yield_per=_PAGE)):
                    pass  # Reading a row decodes its text and its JSON.


class _Subject:
    """A saved thing, which is named in each report of damage to a part of it."""

    def __init__(self, name: str, report: Report) -> None:
        self.name, self.is_sound, self._report = name, True, report

    @contextmanager
    def part(self, name: str = "", unless: type[Exception] | None = None) -> Iterator[None]:
        """Reports what its block raises. An error of the kind `unless` is left for a wider part to report, once."""
        try:
            yield
        except Exception as error:  # Damaged bytes can make a decoder raise anything.
            if _is_outage(error) or type(error) is unless:
                raise
            self.is_sound = False
            self._report(f"{self.name} is damaged{name and f' in {name}'}: {str(error).rstrip('.')}.")


def _is_outage(error: Exception) -> bool:
    """Whether the database failed, and not what it holds. A driver's error is left for its transaction to judge."""
    is_from_transaction = isinstance(error, StorageError) and isinstance(error.__cause__, exc.SQLAlchemyError)
    return isinstance(error, exc.DBAPIError) or (is_from_transaction and not isinstance(error, DamagedError))


def _require(condition: object, otherwise: str) -> None:
    if not condition:
        raise DamagedError(otherwise)


def _pages(database: Database, column: Column[str], *conditions: ColumnElement[bool]) -> Iterator[list[str]]:
    """Yields a column's values in pages, each in its own transaction, so that a server's log does not pile up."""
    query, page = select(column).where(column > bindparam("last"), *conditions).order_by(column).limit(_PAGE), [""]
    ends = set()
    while page[-1] not in ends:  # A damaged index could lead round in a circle.
        ends.add(page[-1])
        with database.reading() as connection:
            page = list(connection.scalars(query, {"last": page[-1]}))
        if not page:
            return
        yield page


def _check_lands(database: Database, report: Report) -> tuple[list[LandKey], _DistrictCounts]:
    """Checks each saved mask, atlas and district map. The keys that it returns are those that worlds use."""
    district_counts: _DistrictCounts = {None: 0}
    with database.reading() as connection:
        rows = connection.execute(select(*worlds.c[*LandKey._fields]).distinct())
        keys = [LandKey(*row) for row in rows]
        files = [(table, sha256) for table in _FILES for sha256 in connection.scalars(select(table.c.sha256))]
    for table, sha256 in files:
        subject = _Subject(f"The {_FILES[table]} {sha256}", report)
        with subject.part(), database.reading() as connection:
            if table is masks:
                read_land(connection, LandKey(sha256, None))
            else:
                gzipped = connection.execute(select(table.c.gzipped).where(table.c.sha256 == sha256)).scalar_one()
                _require(hashlib.sha256(gzipped).hexdigest() == sha256, "its SHA-256 differs")
                if table is district_maps:
                    district_counts[sha256] = DistrictFile(gzipped, "It").count()
    return keys, district_counts


def _check_worlds_on(key: LandKey, district_counts: _DistrictCounts, database: Database, report: Report) -> None:
    is_on_it = (worlds.c.mask_sha256 == key.mask_sha256) & (worlds.c.atlas_sha256 == key.atlas_sha256)
    with database.reading() as connection:
        count, first = connection.execute(select(func.count(), func.min(worlds.c.id)).where(is_on_it)).one()
    others = f", like {count - 1:,} more on its land," if count > 1 else ""
    subject = _Subject(f"World {first}{others}", report)
    with subject.part("its mask or atlas"), database.reading() as connection:
        land = read_land(connection, key)
    if not subject.is_sound:
        return
    for world_ids in _pages(database, worlds.c.id, is_on_it):
        for world_id in world_ids:
            world = _Subject(f"World {world_id}", report)
            with world.part(), database.reading() as connection:
                row = connection.execute(_WORLD, {"id": world_id}).first()
                # A server may have deleted it, or given it an atlas, since it was listed.
                if row and not row.is_deleted and row.atlas_sha256 == key.atlas_sha256:
                    world.name += f" (season {row.season})" if row.season else _whose(row.owner_id, row.name)
                    _check_world(connection, world, row, land)
                    last_district = district_counts.get(row.districts_sha256, MOST_DISTRICTS)
                    _check_districts(connection, world, row, land, last_district)


def _whose(player_id: str, name: str | None) -> str:
    return f" of player {player_id}" + (f" ({name})" if name else "")


def _check_world(connection: Connection, world: _Subject, row: Row[Any], land: LandMask) -> None:
    def rows_of(table: Table) -> Iterator[Row[Any]]:
        with connection.execute(_ROWS_OF_WORLD[table], {"world": row.id}, execution_options={"yield_per": 16}) as rows:
            yield from rows

    opened, marked, progress = Plane(land.grid), Plane(land.grid), progress_in(row)
    with world.part("its cells"):
        packer = ChunkPacker(land, generator_of(land, row))
        for chunk in rows_of(chunks):
            with world.part(f"chunk ({chunk.x}, {chunk.y})", unless=OtherMinesError):
                key = ChunkKey(chunk.x, chunk.y)
                state = packer.unpack(key, chunk.state)
                _require(not ((state.opened | state.marked) & ~land.plane.chunk(key)).any(), "it has cells on water")
                opened.set_chunk(key, state.opened)
                marked.set_chunk(key, state.marked)
    for entry in rows_of(journal):
        with world.part(f"journal entry {entry.version}"):
            blocks = blobs.unpack_blocks(entry.blocks)
            _require(
                not ((blocks.opened | blocks.marked) & ~_land_in(land, blocks.keys)).any(), "it has cells on water"
            )
            opened.set_blocks(blocks.keys, blocks.opened)
            marked.set_blocks(blocks.keys, blocks.marked)
    if world.is_sound:
        with world.part("its cells"):
            _require(not progress.first_dig or _is_on(land, progress.first_dig), "its first dig is off the map")
            mines = Minefield(land, generator_of(land, row), progress.first_dig)
            _compare(progress.tally, _count_cells(opened, marked, mines))
            # Nothing else shows a damaged key. A planet's seed is left to its cells, as planets can be many.
            _require(not row.season or mines.count() == row.mines, "its key lays other mines than it had")
    with world.part("its counts by country"):
        counts = blobs.unpack_areas(row.countries)
        _require(len(counts.mines) == len(land.atlas.countries) + 1, "they are not of its atlas")
        _require((counts.mines.sum(), counts.revealed.sum()) == (row.mines, row.revealed), "they do not add up")
    for flood in rows_of(floods):
        with world.part(f"flood {flood.position}"):
            keys = blobs.unpack_queue(flood.waiting)[:, 0]
            _require(not (keys >> 32).any(), "it is off the map")
            _land_in(land, keys.astype(np.uint32))
    with world.part("its dues"):
        load_dues(connection, row.id)
    for batch in rows_of(receipts):
        with world.part(f"receipts {batch.batch}"):
            _ANSWERS.decode(batch.answers.decode())


def _check_districts(connection: Connection, world: _Subject, row: Row[Any], land: LandMask, last: int) -> None:
    with world.part("its districts"):
        has_map = exists().where(district_maps.c.sha256 == row.districts_sha256)
        _require(row.districts_sha256 is None or connection.scalar(select(has_map)), "their map is missing")
        _require(all(0 < number <= last for number in MARKS.load(connection, row.id)), "a mark is unknown")
    with world.part("its crews"):
        load_crews(connection, row, land.grid, last)


def _is_on(land: LandMask, cell: Cell) -> bool:
    return 0 <= cell.x < land.width and 0 <= cell.y < land.height


def _land_in(land: LandMask, keys: Keys) -> Words:
    rows, columns, _ = locate_blocks(keys)
    _require(((rows < land.grid.chunks_down) & (columns < land.grid.chunks_across)).all(), "it is off the map")
    return land.plane.blocks(keys)


def _count_cells(opened: Plane, marked: Plane, mines: Minefield) -> Tally:
    totals = np.zeros(4, np.uint64)
    for chunk in {*opened.chunks(), *marked.chunks()}:
        is_open, is_marked, is_mine = opened.chunk(chunk), marked.chunk(chunk), mines.chunk(chunk)
        open_mines = is_open & is_mine
        kinds = is_open & ~is_mine, is_marked & ~is_open, open_mines & is_marked, open_mines & ~is_marked
        totals += np.bitwise_count(kinds).sum(axis=1)
    return Tally(*totals.tolist())


def _compare(saved: Tally, counted: Tally) -> None:
    pairs = ((kind, count, getattr(saved, kind)) for kind, count in vars(counted).items())
    wrong = [f"{count:,} are {kind} where its tally says {claim:,}" for kind, count, claim in pairs if count != claim]
    _require(not wrong, ", and ".join(wrong))


def _check_race(board: Board, opening: Cell) -> None:
    """Holds a race's mines to its cells. They follow from its seed only by way of the solver, which may change."""
    _require(board.fits_its_mines() and board.codes.item(opening.y, opening.x) == 0, "its cells belie its mines")


def _check_game(connection: Connection, game_id: str, report: Report) -> None:
    if (row := connection.execute(_GAME, {"id": game_id}).first()) is None:
        return
    game = _Subject(f"Game {game_id}{_whose(row.player_id, row.name)}", report)
    with game.part("its cells, layout or seed"):
        _require(len(row.seed) == SEED_BYTES, "the seed has the wrong length")
        board = board_of(row)
        if race_of(row):
            _check_race(board, Cell(row.first_x, row.first_y))
        elif board.mines is not None:
            first, draws = Cell(row.first_x, row.first_y), range(MOST_DRAWS if row.no_guess else 1)
            drawn = (draw_mines(board.setup, row.seed, first, draw) for draw in draws)
            _require(any(np.array_equal(mines, board.mines) for mines in drawn), "the seed lays other mines")
    if row.bbbv is not None:
        with game.part("its log"):
            _require(len(_ACTIONS.decode(zlib.decompress(row.log))) == row.clicks, "it has the wrong length")
