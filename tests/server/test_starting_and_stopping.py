import os
import re
import resource
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest
from websockets.exceptions import ConnectionClosed

from harness.answers import assert_sentence
from harness.live import live
from harness.saves import query, write_mask
from harness.server import COMMAND, Server, children_of, wait_until
from terrasweep.storage.sqlite import FILE_NAME, SqliteDatabase


def failure_of(data_dir, *arguments, port=0, **options):
    command = [*COMMAND, "serve", "--port", str(port), "--data-dir", data_dir, *arguments]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60, **options)
    assert done.returncode == 1
    assert "http://" not in done.stdout
    assert_sentence(done.stderr.removesuffix("\n"))
    return done.stderr


def is_running(pid):
    with suppress(OSError):
        return "State:\tZ" not in Path(f"/proc/{pid}/status").read_text()
    return False


def test_a_taken_port_is_named(server, tmp_path):
    assert f"Port {server.port} is already in use" in failure_of(tmp_path, port=server.port)


def test_a_second_server_leaves_a_folder_to_the_first(server):
    assert f"Another Terrasweep is using {server.data_dir}" in failure_of(server.data_dir)
    assert server.client().post("/api/players").status_code == 201


def test_a_data_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "file").touch()  # Permissions would not stop root.
    assert f"Cannot write to the data folder {tmp_path}" in failure_of(tmp_path / "file" / "data")


def test_a_data_folder_with_no_room_is_named(tmp_path):
    failure = failure_of(tmp_path, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0)))
    assert str(tmp_path) in failure


def test_a_file_that_is_not_a_database_is_left_alone(tmp_path):
    (tmp_path / FILE_NAME).write_text("A shopping list. " * 100)
    assert "not a database" in failure_of(tmp_path)
    assert (tmp_path / FILE_NAME).read_text() == "A shopping list. " * 100


def test_a_newer_schema_is_left_alone(tmp_path):
    SqliteDatabase(tmp_path).close()
    query(tmp_path, "UPDATE alembic_version SET version_num = '99'")
    assert "schema version 99" in failure_of(tmp_path)
    assert query(tmp_path, "SELECT * FROM alembic_version") == [("99",)]


def test_a_missing_or_truncated_mask_is_named(tmp_path):
    assert "land.json" in failure_of(tmp_path / "data", "--land", tmp_path / "missing")
    bits = write_mask(tmp_path / "land", 512) / "land.bin.gz"
    bits.write_bytes(bits.read_bytes()[:-12])
    assert "truncated" in failure_of(tmp_path / "data", "--land", bits.parent)


def test_a_damaged_atlas_is_named(tmp_path):
    (write_mask(tmp_path / "land", 512) / "atlas.bin.gz").write_bytes(b"Not an atlas.")
    assert "atlas.bin.gz is truncated or damaged" in failure_of(tmp_path / "data", "--land", tmp_path / "land")


@pytest.mark.parametrize("name", ["land.bin.gz", "atlas.bin.gz"])
def test_damaged_land_is_named_before_the_first_compile(tmp_path, name):
    (write_mask(tmp_path / "land", 512) / name).write_bytes(b"Not gzip.")
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    assert name in failure_of(tmp_path / "data", "--land", tmp_path / "land", env=environment)
    assert not any(tmp_path.rglob("*.nbc"))


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT], ids=lambda stop: stop.name)
def test_a_signal_stops_cleanly_with_a_socket_open_and_a_flood_running(tmp_path, stop):
    with Server(tmp_path / "data", "--land", write_mask(tmp_path / "land", 2048), command=COMMAND) as server:
        planet = server.planet(density=0)
        with live(planet.client, planet.id) as owner:
            owner.move("reveal", 0, 0)
            owner.next_of("tick")
            server.process.send_signal(stop)
            with pytest.raises(ConnectionClosed) as closed:
                owner.next_of("the end")
        assert closed.value.rcvd.code == 1012
        assert server.process.wait(30) == 0
        assert server.errors() == ""
        assert not (server.data_dir / f"{FILE_NAME}-wal").exists()
        assert query(server.data_dir, "SELECT count(*) FROM floods") == [(1,)]


def test_more_signals_do_not_break_into_a_stop(tmp_path):
    with Server(tmp_path, command=COMMAND) as server:
        server.planet()
        while server.process.poll() is None:
            server.process.terminate()
            time.sleep(0.0002)
        assert server.errors() == ""
    assert not any(tmp_path.glob("*-wal"))


@pytest.mark.skipif(sys.platform != "linux", reason="It finds the compiler's process in /proc.")
@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT], ids=lambda stop: stop.name)
def test_a_signal_stops_the_first_compile_too(tmp_path, stop):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    command = [*COMMAND, "serve", "--port", "0", "--data-dir", tmp_path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, env=environment) as process:
        try:
            wait_until(lambda: any(tmp_path.rglob("*.nbc")))
            compilers = children_of(process.pid)
            process.send_signal(stop)
            said, errors = process.communicate(timeout=30)
        finally:
            process.kill()
    assert (process.returncode, errors) == (0, b"")
    assert b"Compiling" in said
    assert len(compilers) == 2
    wait_until(lambda: not any(map(is_running, compilers)), seconds=5)


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems keep a user's data elsewhere.")
def test_games_are_saved_in_the_users_data_folder_by_default(tmp_path):
    environment = os.environ | {"XDG_DATA_HOME": str(tmp_path)}
    command = [*COMMAND, "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as process:
        try:
            assert str(tmp_path / "terrasweep") in next(line for line in process.stdout if "saved in" in line)
        finally:
            process.kill()
    assert (tmp_path / "terrasweep" / FILE_NAME).exists()


def test_help_imports_no_numba():
    command = [sys.executable, "-X", "importtime", "-m", "terrasweep", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = set(re.findall(r"\| +(\w+)", done.stderr))
    assert "serve" in done.stdout
    assert "typer" in imported
    assert not imported & {"numba", "numpy", "sqlalchemy"}
