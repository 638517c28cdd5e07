import errno
import gc
import shutil
import subprocess
import sys
from contextlib import closing

import httpx
import pytest
from hypothesis import settings

from harness.fast import OnlyFastTests
from harness.homeland import Ground, homeland_server
from harness.programs import nginx, running
from harness.saves import Saves
from harness.server import Server
from scripts.cluster.programs import Nats, Postgres
from terrasweep import LandMask
from terrasweep.storage.postgres import PostgresDatabase
from terrasweep.storage.sqlite import FILE_NAME, SqliteDatabase

LONGEST_FILES = {"test_random_gestures.py", "test_installing.py", "test_troubles.py", "test_other_systems.py"}

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--fast", action="store_true", help="Skip the slow tests, as harness/fast.py says.")


def pytest_configure(config):
    if config.getoption("fast"):
        config.pluginmanager.register(OnlyFastTests())
    else:
        Server.may_fork = sys.platform == "linux"


def pytest_collection_finish():
    """Or each full garbage collection would walk all the tests and all that they import."""
    gc.freeze()


def pytest_collection_modifyitems(items):
    """The longest files go first, so that no worker is left alone with one at the end."""
    items.sort(key=lambda item: item.path.name not in LONGEST_FILES)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    """Away from Linux, a test that turns out to need it is skipped."""
    signs = {"'/proc/": "/proc", f"[Errno {errno.EADDRNOTAVAIL}]": "loopback addresses besides 127.0.0.1"}
    try:
        return (yield)
    except (OSError, httpx.ConnectError) as error:
        for sign, lacked in signs.items():
            if sys.platform != "linux" and sign in str(error):
                pytest.skip(f"Only Linux has {lacked}.")
        raise


@pytest.fixture(scope="session")
def earth():
    return LandMask.earth()


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """One server on the real Earth, for tests that leave it running."""
    with Server(tmp_path_factory.mktemp("data")) as running:
        yield running


@pytest.fixture(scope="session")
def postgres():
    with running(Postgres()) as program:
        yield program


@pytest.fixture(scope="session")
def nats():
    """With small messages, so that any flood's news must be cut in pieces."""
    nginx()  # A cluster has that too.
    with running(Nats(most_message_bytes=16 << 10)) as program:
        yield program


@pytest.fixture(scope="session")
def homeland(tmp_path_factory):
    """For tests that leave it running, in its first season, and take their cells from `ground`."""
    with homeland_server(tmp_path_factory.mktemp("homeland")) as running:
        yield running


@pytest.fixture(scope="session")
def ground():
    return Ground()


@pytest.fixture(scope="session")
def _empty_sqlite(tmp_path_factory):
    SqliteDatabase(folder := tmp_path_factory.mktemp("empty")).close()
    return folder / FILE_NAME


@pytest.fixture(scope="session")
def _empty_postgres(postgres):
    PostgresDatabase(url := postgres.new_database()).close()
    return url.rpartition("/")[2]


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request, tmp_path):
    """A copy of an empty save, as the migrations take longer than most tests."""
    if request.param == "sqlite":
        shutil.copy(request.getfixturevalue("_empty_sqlite"), tmp_path)
        opened = SqliteDatabase(tmp_path)
    else:
        postgres, empty = map(request.getfixturevalue, ("postgres", "_empty_postgres"))
        opened = PostgresDatabase(postgres.new_database(f"TEMPLATE {empty}"))
    with closing(opened):
        yield opened


@pytest.fixture
def saves(database):
    return Saves(database)


@pytest.fixture
def disk(tmp_path):
    """A real file system of 40 MiB."""
    if not shutil.which("mount") or subprocess.call(["mount", "-t", "tmpfs", "-o", "size=40m", "none", tmp_path]):
        pytest.skip("Mounting a small disk needs root, on Linux.")
    yield tmp_path
    subprocess.check_call(["umount", "--lazy", tmp_path])
