import pytest

from tests.support.homeland import Ground, homeland_server


@pytest.fixture(scope="session")
def homeland(tmp_path_factory):
    """For tests that leave it running, in its first season, and take their cells from `ground`."""
    with homeland_server(tmp_path_factory.mktemp("homeland")) as running:
        yield running


@pytest.fixture(scope="session")
def ground():
    return Ground()
