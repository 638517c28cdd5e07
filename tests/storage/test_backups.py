import sqlite3
import stat
from contextlib import closing

import pytest

from harness.commands import failure_of, output_of
from harness.saves import contents, query
from terrasweep.storage.players import create_player
from terrasweep.storage.sqlite import FILE_NAME, SqliteDatabase


@pytest.fixture
def database(tmp_path):
    with closing(SqliteDatabase(tmp_path)) as opened:
        yield opened


@pytest.fixture
def backup(saves, tmp_path, tmp_path_factory):
    """It has Ada, and the open save has Bob too."""
    file = tmp_path_factory.mktemp("backups") / "50% #1?.sqlite3"
    saves.store.current_season()
    output_of("backup", "--data-dir", tmp_path, file)
    create_player(saves.database, "Bob")
    return file


def names_in(folder):
    return [name for (name,) in query(folder, "SELECT name FROM players ORDER BY 1")]


def change(file, sql):
    with closing(sqlite3.connect(file, isolation_level=None)) as connection:
        connection.execute(sql)


def test_a_backup_is_one_file_and_like_the_save_is_for_its_owner_alone(saves, backup, tmp_path):
    assert list(backup.parent.iterdir()) == [backup]
    assert {stat.S_IMODE(file.stat().st_mode) for file in (backup, *tmp_path.glob(f"{FILE_NAME}*"))} == {0o600}


def test_a_backup_replaces_no_file_and_needs_a_save_and_a_folder(saves, backup, tmp_path):
    before = contents(backup.parent)
    assert "already there" in failure_of("backup", "--data-dir", tmp_path, backup)
    assert "no save" in failure_of("backup", "--data-dir", backup.parent, backup.parent / "new")
    assert "Cannot copy" in failure_of("backup", "--data-dir", tmp_path, backup.parent / "missing" / "new")
    assert contents(backup.parent) == before


def test_a_restore_moves_the_save_that_it_replaces_aside(saves, backup, tmp_path):
    saves.close()
    output = output_of("restore", "--data-dir", tmp_path, backup)
    (aside,) = tmp_path.glob("replaced-*")
    assert str(aside) in output
    assert (names_in(tmp_path), names_in(aside)) == (["Ada"], ["Ada", "Bob"])


def test_a_killed_servers_log_goes_aside_with_its_save_and_is_not_played_over_the_backup(
    saves, backup, tmp_path, tmp_path_factory
):
    killed = tmp_path_factory.mktemp("killed")
    for name in (FILE_NAME, f"{FILE_NAME}-wal"):
        (killed / name).write_bytes((tmp_path / name).read_bytes())
    output_of("restore", "--data-dir", killed, backup)
    assert (names_in(killed), names_in(*killed.glob("replaced-*"))) == (["Ada"], ["Ada", "Bob"])


def test_a_restore_leaves_a_running_server_alone(server, backup):
    planet = server.planet()
    assert "Another Terrasweep is using" in failure_of("restore", "--data-dir", server.data_dir, backup)
    assert planet.move("flag", 0, 0) == "nothing"
    assert query(server.data_dir, "SELECT id FROM worlds WHERE id = ?", planet.id) == [(planet.id,)]


SPOILERS = {
    "cut in half": lambda file: file.write_bytes(file.read_bytes()[: file.stat().st_size // 2]),
    "short of its last bytes": lambda file: file.write_bytes(file.read_bytes()[:-100]),
    "with a page of noise": lambda file: file.write_bytes(file.read_bytes()[:-4096] + b"\xa5" * 4096),
    "with a flipped byte in its schema": lambda file: file.write_bytes(
        file.read_bytes().replace(b"PRIMARY KEY", b"PRIMARY \xcbEY")
    ),
    "empty": lambda file: file.write_bytes(b""),
    "missing": lambda file: file.unlink(),
    "text": lambda file: file.write_text("A shopping list. " * 100),
    "another program's": lambda file: change(file, "DROP TABLE installation"),
    "of a newer schema": lambda file: change(file, "UPDATE alembic_version SET version_num = '99'"),
}


@pytest.mark.parametrize("fault", SPOILERS)
def test_a_bad_backup_is_refused_and_nothing_is_lost(saves, backup, tmp_path, fault):
    saves.close()
    SPOILERS[fault](backup)
    before = contents(tmp_path)
    assert str(backup) in failure_of("restore", "--data-dir", tmp_path, backup)
    assert contents(tmp_path) == before
