"""Installs Terrasweep as users do, outside the checkout. pip needs its index for the build backend."""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from tests.support.server import SAHARA, Server

ROOT = Path(__file__).parents[1]


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout.strip()


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree as one commit, so that uncommitted work is tested too."""
    folder = tmp_path_factory.mktemp("repository")
    for name in run("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT).splitlines():
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    for step in (["init"], ["add", "."], ["commit", "-m", "Copy"]):
        run(*git, *step, cwd=folder)
    return folder


def wheel(repository, scratch):
    run(sys.executable, "-m", "build", "--outdir", scratch, repository)  # By way of the source distribution.
    return next(scratch.glob("*.whl"))


def git_url(repository, _scratch):
    return f"git+{repository.as_uri()}"


def borrow_dependencies(environment):
    """Saves a minute. A folder named in a .pth file has its own .pth files skipped, so the checkout stays out."""
    packages = run(environment / "bin" / "python", "-c", "import sysconfig; print(sysconfig.get_path('purelib'))")
    Path(packages, "borrowed.pth").write_text(sysconfig.get_path("purelib"))


@pytest.mark.timeout(600)
@pytest.mark.parametrize(("source", "fetches_dependencies"), [(wheel, True), (git_url, False)])
def test_an_installed_terrasweep_plays_earth(repository, tmp_path, source, fetches_dependencies):
    environment = tmp_path / "environment"
    venv.create(environment, with_pip=True)
    pip_options = ["--no-compile"] if fetches_dependencies else ["--no-deps"]
    run(environment / "bin" / "pip", "install", *pip_options, source(repository, tmp_path))
    if not fetches_dependencies:
        borrow_dependencies(environment)
    outside = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": "", "NUMBA_CACHE_DIR": str(tmp_path / "cache")}}
    where = run(environment / "bin" / "python", "-c", "import terrasweep; print(terrasweep.__file__)", **outside)
    assert Path(where).is_relative_to(environment)

    with Server(tmp_path / "data", command=[environment / "bin" / "terrasweep"], **outside) as server:
        assert "Compiling" in server.greeting
        planet = server.planet(seed=7, density=0.16)
        assert planet.move("reveal", *SAHARA) == "revealed"
        assert planet.settled().items() >= {"land_cells": 103_305_897, "revealed": 109}.items()
        assert planet.countries()["MLT"]["land_cells"] == 154
        assert '<canvas id="map"' in planet.client.get("/").text
        web = ROOT / "src" / "terrasweep" / "web"
        for file in web.rglob("*.*"):
            assert planet.client.get(f"/page/{file.relative_to(web)}").content == file.read_bytes()
        server.stop()
        server.start()
        assert "Compiling" not in server.greeting

    if fetches_dependencies:
        build = [environment / "bin" / "terrasweep", "build-land", "--land", "land.zip", "--out", "mask"]
        refused = subprocess.run(build, capture_output=True, text=True, **outside)
        assert (refused.returncode, refused.stderr.count("\n")) == (1, 1)
        assert "land extra" in refused.stderr
