from contextlib import closing

import pytest

from tests.storage.saves import Saves


@pytest.fixture
def saves(tmp_path):
    with closing(Saves(tmp_path)) as opened:
        yield opened
