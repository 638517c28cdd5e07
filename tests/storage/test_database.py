import time
from contextlib import closing
from unittest import mock

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import insert

from terrasweep.errors import StorageError
from terrasweep.game.player import PlayerState
from terrasweep.protocol.play import Move
from terrasweep.storage import receipts, schema
from terrasweep.storage.database import Database
from terrasweep.storage.planets import Commit
from terrasweep.storage.receipts import ReceiptIndex
from tests.storage.saves import query


def commit_flag(saves, world_id, move_id, player_id=None):
    saved = saves.store.load(world_id)
    game = saved.game
    answer = game.play(saves.owner, Move("flag", saved.version, 0), 0)
    answers = ReceiptIndex().new_batch({(saves.owner, move_id): answer})
    changes = game.board.take_changes(), game.board.progress(), game.countries.counts()
    saves.store.commit(
        world_id, Commit(saved.version + 1, *changes, {player_id or saves.owner: PlayerState(kits=1)}, answers, {}, [])
    )


def test_the_migrations_give_the_schema(saves):
    with saves.database.reading() as connection:
        context = MigrationContext.configure(connection)
        assert compare_metadata(context, schema.metadata) == []
        assert context.get_current_revision() == schema.VERSION


def test_a_migration_that_fails_leaves_nothing_behind(tmp_path):
    query(tmp_path, "CREATE TABLE receipts (shop)")
    with pytest.raises(StorageError, match="already exists"):
        Database(tmp_path)
    assert query(tmp_path, "SELECT name FROM sqlite_master") == [("receipts",)]


def test_an_installation_keeps_an_id_of_its_own(tmp_path):
    ids = []
    for name in ("50% off?", "50% off?", "other"):
        with closing(Database(tmp_path / name)) as database:
            ids.append(database.installation_id)
    assert ids[0] == ids[1] != ids[2]


def test_a_commit_waits_for_the_disk(saves):
    with saves.database.writing() as connection:
        assert connection.exec_driver_sql("PRAGMA synchronous").scalar() == 2


def test_a_reader_sees_one_picture(saves):
    with saves.database.reading() as reader:
        before = reader.execute(schema.installation.select()).all()
        with saves.database.writing() as writer:
            writer.execute(insert(schema.installation), {"id": "second"})
        assert reader.execute(schema.installation.select()).all() == before


def test_a_commit_is_all_or_nothing(saves):
    world_id = saves.planet()
    with pytest.raises(StorageError, match="nothing was changed"):
        commit_flag(saves, world_id, "a", player_id="nobody")
    saved = saves.store.load(world_id)
    assert (saved.version, saved.game.board.tally.flagged, saves.rows("journal")) == (0, 0, 0)
    assert saves.state(world_id) is None


def test_receipts_are_kept_for_their_time_and_then_dropped(saves):
    world_id, now = saves.planet(), time.time()
    for move_id, age in [("old", receipts.KEPT_SECONDS + 1), ("recent", receipts.KEPT_SECONDS - 60), ("new", 0)]:
        with mock.patch("time.time", return_value=now - age):
            commit_flag(saves, world_id, move_id)
    assert saves.receipted(world_id, ["old", "recent", "new", "unsent"]) == ["recent", "new"]


def test_the_index_of_receipts_forgets_only_what_is_past_its_time():
    index, batches = ReceiptIndex(), {}
    for minute in range(25):
        with (
            mock.patch("time.time", return_value=61 * minute),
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
    query(saves.folder, "UPDATE worlds SET generator = 'hash64/1'")
    with pytest.raises(StorageError, match="newer Terrasweep"):
        saves.store.load(world_id)
