"""Ways to leave a save without room."""

import itertools
import resource
from contextlib import contextmanager

import pytest
from sqlalchemy import text

MIB = 1 << 20
needs_prlimit = pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="Only Linux limits another process.")


@contextmanager
def leaving_free(folder, size):
    """Fills the disk and gives `size` back, as a server beside it takes and frees room at any moment."""
    with (filler := folder / "filler").open("wb", buffering=0) as file:
        with pytest.raises(OSError, match="No space"):
            file.writelines(itertools.repeat(bytes(4096)))
        file.truncate(file.tell() - size)
    yield
    filler.unlink()


@contextmanager
def full_disk(server):
    """No page of the database fits under this limit, and the server's few lines of log do."""
    before = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (4095, before[1]))
    try:
        yield
    finally:
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, before)


def store(database, name, size):
    """Takes up `size` bytes of a database."""
    with database.writing() as connection:
        connection.execute(text(f"INSERT INTO atlases VALUES ('{name}', zeroblob({size}))"))
