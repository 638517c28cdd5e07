import os
import re
import socket
from typing import NamedTuple

import numpy as np
import pytest
import typer

from harness.masks import cells_of
from terrasweep import LandMask, cli
from terrasweep.landbuild import outputs, progress, rasterize


class Ending(NamedTuple):
    status: int
    output: str
    errors: str


@pytest.fixture
def out(tmp_path):
    return tmp_path / "masks" / "out"


@pytest.fixture(scope="session")
def command():
    """Made once, as typer takes longer over it than a small build takes."""
    return typer.main.get_command(cli.app)


@pytest.fixture
def picture_width():
    """The real picture is most of a small build's time."""
    return 16


@pytest.fixture
def run(command, out, capfd, monkeypatch, picture_width):
    """Runs `build-land` into `out`, without Earth's geography unless asked, as that takes a second or more.

    GDAL prints past Python, so this listens at the file descriptors.
    """
    monkeypatch.setattr(cli, "app", command)
    monkeypatch.setattr(progress, "monotonic", lambda: 0)
    monkeypatch.setattr(os, "fsync", lambda _: None)  # Hundreds of builds would each wait for the disk.
    monkeypatch.setattr(outputs, "_PICTURE_WIDTH", picture_width)

    def run(*arguments, earth=False):
        capfd.readouterr()
        with pytest.raises(SystemExit) as stop:
            cli.main(["build-land", "--out", str(out), *["--no-earth"] * (not earth), *map(str, arguments)])
        return Ending(stop.value.code, *capfd.readouterr())

    return run


@pytest.fixture
def gives(run, out):
    """Expects a file to give the mask of some clean polygons, and no notice but the one named."""

    def gives(expected, file, *options, lakes=(), notice=None, slack=0):
        ending = run("--land", file, "--width", 512, *options)
        assert ending.status == 0, ending.errors
        assert notice in ending.errors if notice else ending.errors == ""
        if not isinstance(expected, np.ndarray):
            expected = cells_of(rasterize(expected, lakes, 512))
        assert np.count_nonzero(cells_of(LandMask.load(out)) != expected) <= slack
        return ending

    return gives


@pytest.fixture
def refused(run, out):
    """Expects a build to fail with one sentence that has all the `words`, and to leave the folder as it was."""

    def contents():
        return {path.name: path.is_file() and path.read_bytes() for path in out.glob("*")}

    def refused(words, *arguments):
        before = contents()
        status, output, errors = run(*arguments)
        assert (status, output) == (1, ""), errors
        assert re.fullmatch(r"[A-Z][^\n]+\.\n", errors)
        for word in words if isinstance(words, list) else [words]:
            assert str(word) in errors
        assert contents() == before

    return refused


@pytest.fixture
def address():
    """One of this test's own, which nothing may call."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield f"http://127.0.0.1:{listener.getsockname()[1]}/crs"
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
