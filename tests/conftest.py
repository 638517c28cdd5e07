import pytest
from hypothesis import settings

from terrasweep import LandMask
from tests.support.server import Server

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def earth():
    return LandMask.earth()


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """One server on the real Earth, for tests that leave it running."""
    with Server(tmp_path_factory.mktemp("data")) as running:
        yield running
