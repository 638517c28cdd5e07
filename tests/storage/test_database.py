import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from unittest import mock

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import insert

from harness.saves import commit_flag, query
from terrasweep import clock
from terrasweep.classic.game import Game
from terrasweep.errors import NotFoundError, NotWriterError, StorageError, TooManyError, UnknownPlayerError
from terrasweep.grid import ChunkKey
from terrasweep.protocol.classic import GameMove, Setup
from terrasweep.storage import receipts, schema
from terrasweep.storage.games import GameStore
from terrasweep.storage.players import change_account, claim_transfer, start_transfer
from terrasweep.storage.receipts import ReceiptIndex
from terrasweep.storage.sqlite import SqliteDatabase


def test_the_migrations_give_the_schema(saves):
    with saves.database.reading() as connection:
        context = MigrationContext.configure(connection)
        assert compare_metadata(context, schema.metadata) == []
        assert context.get_current_revision() == schema.VERSION


def test_a_migration_that_fails_leaves_nothing_behind(tmp_path):
    query(tmp_path, "CREATE TABLE receipts (shop)")
    with pytest.raises(StorageError, match="already exists"):
        SqliteDatabase(tmp_path)
    assert query(tmp_path, "SELECT name FROM sqlite_master") == [("receipts",)]


def test_an_installation_keeps_an_id_of_its_own(tmp_path):
    ids = []
    for name in ("50% off?", "50% off?", "other"):
        with closing(SqliteDatabase(tmp_path / name)) as database:
            ids.append(database.installation_id)
    assert ids[0] == ids[1] != ids[2]


def test_a_commit_waits_for_the_disk(saves):
    with saves.database.writing() as connection:
        question = "PRAGMA synchronous" if connection.dialect.name == "sqlite" else "SHOW synchronous_commit"
        assert connection.exec_driver_sql(question).scalar() in (2, "on")


def test_a_reader_sees_one_picture(saves):
    with saves.database.reading() as reader:
        before = reader.execute(schema.installation.select()).all()
        with saves.database.writing() as writer:
            writer.execute(insert(schema.installation), {"id": "second"})
        assert reader.execute(schema.installation.select()).all() == before


def test_a_commit_is_all_or_nothing(saves):
    world_id = saves.planet()
    with saves.failing("INSERT", "receipts"), pytest.raises(StorageError, match="cannot save"):
        commit_flag(saves, world_id, "a")
    saved = saves.store.load(world_id)
    assert (saved.version, saved.game.board.tally.flagged, saves.rows("journal")) == (0, 0, 0)
    assert saves.state(world_id) is None


def test_receipts_are_kept_for_their_time_and_then_dropped(saves):
    world_id, now = saves.planet(), time.time()
    for move_id, age in [("old", receipts.KEPT_SECONDS + 1), ("recent", receipts.KEPT_SECONDS - 60), ("new", 0)]:
        with mock.patch("terrasweep.clock.now", return_value=now - age):
            commit_flag(saves, world_id, move_id)
    assert saves.receipted(world_id, ["old", "recent", "new", "unsent"]) == ["recent", "new"]


def test_the_index_of_receipts_forgets_only_what_is_past_its_time():
    index, batches = ReceiptIndex(), {}
    for minute in range(25):
        with (
            mock.patch("terrasweep.clock.now", return_value=61 * minute),
            mock.patch("time.monotonic", return_value=1e9 + 61 * minute),
        ):
            key = f"player {minute % 3}", f"move {minute}"
            batches[key] = index.new_batch({key: None}).number
    assert [index.batches_with([key]) for key in batches] == [set()] * 15 + [{n} for n in list(batches.values())[15:]]


def test_planets_share_one_copy_of_their_mask(saves):
    first, second = (saves.store.load(saves.planet()) for _ in range(2))
    assert first.game.board.land is second.game.board.land
    assert saves.rows("masks") == 1


def test_a_planet_with_unknown_mines_is_refused(saves):
    world_id = saves.planet()
    saves.change("UPDATE worlds SET generator = 'hash64/1'")
    with pytest.raises(StorageError, match="newer Terrasweep"):
        saves.store.load(world_id)


def test_every_write_checks_the_fence_and_a_commit_is_saved_once(saves):
    world_id = saves.planet()
    first = commit_flag(saves, world_id, "a")
    with pytest.raises(NotWriterError):
        saves.store.commit(world_id, 0, first)
    saves.change("UPDATE worlds SET fence = 1")
    chunk = ChunkKey(0, 0)
    for write, what in {
        saves.store.commit: first._replace(serial=2, version=2, receipts=None),
        saves.store.save_chunks: {chunk: (1, saves.store.load(world_id).game.board.chunk_state(chunk))},
        saves.store.trim_journal: 2,
    }.items():
        before = saves.rows("journal"), saves.rows("chunks")
        with pytest.raises(NotWriterError):
            write(world_id, 0, what)
        assert (saves.rows("journal"), saves.rows("chunks")) == before
        write(world_id, 1, what)
        assert (saves.rows("journal"), saves.rows("chunks")) != before


def test_an_id_with_a_nul_is_not_found(saves):
    for load in (saves.store.load, GameStore(saves.database).load):
        with pytest.raises(NotFoundError):
            load("a\0b")


def all_at_once(work, refusal=()):
    """What came of eight tries, but those that met `refusal`."""
    with ThreadPoolExecutor(8) as threads:
        tries = [threads.submit(work, number) for number in range(8)]
    return [each.result() for each in tries if not isinstance(each.exception(), refusal)]


def test_writers_at_once_start_one_season(saves):
    assert set(all_at_once(lambda _: saves.store.current_season())) == {"earth-1"}


def test_writers_at_once_keep_to_the_quota_of_planets(saves):
    assert len(all_at_once(lambda seed: saves.store.create(saves.owner, seed, 0.1, 3), TooManyError)) == 3


def test_writers_at_once_use_a_transfer_code_once(saves):
    code = start_transfer(saves.database, saves.owner).code
    assert len(all_at_once(lambda _: claim_transfer(saves.database, code), UnknownPlayerError)) == 1


def test_writers_at_once_give_each_change_of_an_account_its_own_revision(saves):
    accounts = all_at_once(lambda number: change_account(saves.database, saves.owner, name=str(number)))
    assert sorted(account.revision for account in accounts) == list(range(1, 9))


def test_writers_at_once_lose_no_classic_move_and_play_none_twice(saves):
    store, game = GameStore(saves.database), Game.new(saves.owner, "ranked", Setup(9, 9, 10))
    store.add(game)
    moves = [GameMove("flag", x, 0, str(x)) for x in range(4)]
    all_at_once(lambda number: store.play(game.id, saves.owner, moves[number // 2], clock.moment(), None))
    assert store.load(game.id).board.codes[0].tolist() == [10] * 4 + [9] * 5
