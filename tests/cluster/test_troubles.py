"""Nodes, NATS and PostgreSQL go away while bots play."""

import pytest

from harness.programs import running
from harness.troubles import TROUBLES, trouble_under_load
from scripts.cluster.programs import Postgres


@pytest.fixture(scope="module")
def postgres():
    """Its own. Recovering from a crash, the shared one would replay and sync every other test's database."""
    with running(Postgres()) as program:
        yield program


@pytest.mark.parametrize("trouble", TROUBLES)
def test_play_goes_on_with_no_answered_move_lost_or_played_twice(trouble, postgres, nats, tmp_path):
    audit, _ = trouble_under_load(trouble, postgres, nats, tmp_path, bots=12, times=1)
    assert audit.is_clean, audit
    assert audit.answered > 120
