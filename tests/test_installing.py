"""Installs Terrasweep as users do, outside the checkout. pip needs its index for the build backend."""

import os
import shutil
import subprocess
import sys
import venv
import zipfile
from pathlib import Path

import pytest

from benchmarks.rows import resident_bytes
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


@pytest.fixture(scope="module")
def wheel(repository, tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--outdir", folder, repository)  # By way of the source distribution.
    return next(folder.glob("*.whl"))


def test_a_git_url_installs_the_wheels_files(repository, wheel, tmp_path):
    run(
        sys.executable,
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--no-compile",
        "--target",
        tmp_path,
        f"git+{repository.as_uri()}",
    )
    with zipfile.ZipFile(wheel) as archive:
        expected = {name: archive.read(name) for name in archive.namelist() if name.startswith("terrasweep/")}
    assert {
        str(file.relative_to(tmp_path)): file.read_bytes() for file in tmp_path.glob("terrasweep/**/*.*")
    } == expected


@pytest.mark.timeout(600)
def test_an_installed_terrasweep_plays_earth(wheel, tmp_path):
    environment = tmp_path / "environment"
    venv.create(environment, with_pip=True)
    run(environment / "bin" / "pip", "install", "--no-compile", wheel)
    outside = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": "", "NUMBA_CACHE_DIR": str(tmp_path / "cache")}}
    where = run(environment / "bin" / "python", "-c", "import terrasweep; print(terrasweep.__file__)", **outside)
    assert Path(where).is_relative_to(environment)

    with Server(tmp_path / "data", command=[environment / "bin" / "terrasweep"], **outside) as server:
        assert "Compiling" in server.greeting
        first_start_bytes = resident_bytes(server.process.pid)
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
        assert first_start_bytes < 1.2 * resident_bytes(server.process.pid), "the compiler stayed in the server"

    for extra, command in {
        "land": ["build-land", "--land", "land.zip", "--out", "mask"],
        "cluster": ["serve", "--port", "0", "--database-url", "unread", "--nats-url", "unread"],
    }.items():
        refused = subprocess.run(
            [environment / "bin" / "terrasweep", *command], capture_output=True, text=True, **outside
        )
        assert (refused.returncode, refused.stderr.count("\n")) == (1, 1)
        assert f"{extra} extra" in refused.stderr
