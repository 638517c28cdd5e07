"""Installs Terrasweep as users do, outside the checkout. pip needs its index for the build backend."""

import os
import shutil
import subprocess
import sys
import tomllib
import venv
import zipfile
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from harness.server import SAHARA, Server
from harness.usage import resident_bytes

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


@pytest.mark.parametrize(
    ("system", "machine", "python", "numba", "cryptography", "has_fiona"),
    [
        ("linux", "x86_64", "3.13", "0.68.1", "51.0.1", True),
        ("linux", "x86_64", "3.14", "0.68.1", "51.0.1", False),
        ("linux", "aarch64", "3.11", "0.68.1", "51.0.1", False),
        ("darwin", "arm64", "3.13", "0.68.1", "51.0.1", True),
        ("darwin", "arm64", "3.14", "0.68.1", "51.0.1", False),
        ("darwin", "x86_64", "3.13", "0.62.1", "48.0.1", True),
        ("darwin", "x86_64", "3.14", "0.63.0b1", "48.0.1", False),
        ("win32", "AMD64", "3.13", "0.68.1", "51.0.1", True),
    ],
)
def test_each_system_is_asked_for_the_newest_that_has_a_wheel(system, machine, python, numba, cryptography, has_fiona):
    def newest(name, *releases):
        specifiers = [each.specifier for each in asked if each.name == name]
        return next(release for release in releases if all(each.contains(release, True) for each in specifiers))

    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    there = {"sys_platform": system, "platform_machine": machine, "python_version": python}
    listed = map(Requirement, project["dependencies"] + project["optional-dependencies"]["land"])
    asked = [each for each in listed if not each.marker or each.marker.evaluate(there)]
    assert newest("numba", "0.68.1", "0.63.0", "0.63.0b1", "0.62.1") == numba
    assert newest("cryptography", "51.0.1", "49.0.0", "48.0.1") == cryptography
    assert (newest("numpy", "2.4.0", "2.3.5") == "2.3.5") == (numba < "0.64")
    assert any(each.name == "fiona" for each in asked) == has_fiona


def test_the_wheel_is_under_20_mb(wheel):
    assert wheel.stat().st_size < 20_000_000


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
    venv.create(environment)
    run(sys.executable, "-m", "pip", "--python", environment, "install", "--no-compile", wheel)
    outside = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": "", "NUMBA_CACHE_DIR": str(tmp_path / "cache")}}
    where = run(environment / "bin" / "python", "-c", "import terrasweep; print(terrasweep.__file__)", **outside)
    assert Path(where).is_relative_to(environment)

    command = [environment / "bin" / "terrasweep"]
    with Server(tmp_path / "data", command=command, awaits_health=False, **outside) as server:
        assert "Compiling" in server.greeting
        planet = server.planet(seed=7, density=0.16)
        assert planet.summary()["land_cells"] == 103_305_897
        assert not any((tmp_path / "cache").rglob("*play_by_logic*")), "the first picture waited for the last kernel"
        planet.client.timeout = 200
        assert planet.tile("mid/51/18.png").status_code == 200
        assert planet.move("reveal", *SAHARA) == "revealed"
        first_start_bytes = sys.platform == "linux" and resident_bytes(server.process.pid)
        assert planet.settled().items() >= {"land_cells": 103_305_897, "revealed": 109}.items()
        assert planet.countries()["MLT"]["land_cells"] == 154
        home = planet.client.get(f"{planet.path}/places", params={"q": "Berlin"}).json()[0]
        assert planet.move("land", *home["cell"]) == "revealed"
        assert all(planet.client.get(f"/page/worlds/{planet.id}/geography").json().values())
        assert '<canvas id="map"' in planet.client.get("/").text
        web, installed = ROOT / "src" / "terrasweep" / "web", Path(where).with_name("web")
        for file in set(web.rglob("*.*")) - set(web.rglob("*.d.ts")):
            assert (installed / file.relative_to(web)).read_bytes() == file.read_bytes()
            sent = planet.client.get(f"/page/{file.relative_to(web)}").raise_for_status().content
            assert file.suffix == ".js" or sent == file.read_bytes()  # Scripts go without their comments.
        server.stop()
        server.start()
        assert "Compiling" not in server.greeting
        assert server.planet(seed=7).move("reveal", *SAHARA) == "revealed"
        if first_start_bytes:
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
