from contextlib import closing

import pytest

from harness.saves import Saves
from terrasweep.storage.postgres import PostgresDatabase
from terrasweep.storage.sqlite import SqliteDatabase


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request, tmp_path):
    if request.param == "sqlite":
        opened = SqliteDatabase(tmp_path)
    else:
        opened = PostgresDatabase(request.getfixturevalue("postgres").new_database())
    with closing(opened):
        yield opened


@pytest.fixture
def saves(database):
    return Saves(database)
