"""The units in `deploy`, with their paths moved into a scratch folder."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from harness.commands import output_of
from harness.programs import systemd_analyze
from harness.saves import query
from terrasweep.kernels.jit import CACHE_FOLDER

DEPLOY = Path(__file__).parents[1] / "deploy"


@pytest.fixture
def units(tmp_path):
    places = {"/opt/terrasweep": sys.prefix, "/var/lib": tmp_path, "/var/cache/terrasweep": CACHE_FOLDER.parent}
    for unit in DEPLOY.glob("terrasweep*"):
        (tmp_path / unit.name).write_text(re.sub("|".join(places), lambda old: str(places[old[0]]), unit.read_text()))
    return sorted(tmp_path.iterdir())


def commands_and_environment(unit):
    """As systemd reads them, with no home folder."""

    def values(key):
        text = unit.read_text().replace("$$", "$").replace("%%", "%")
        return [shlex.split(line) for line in re.findall(rf"^{key}=(.*)", text, re.MULTILINE)]

    environment = dict(setting.split("=") for [setting] in values("Environment"))
    inherited = {name: os.environ[name] for name in ("PATH", "PYTHONPATH") if name in os.environ}
    return values("ExecStart"), inherited | environment | {"HOME": os.devnull, "TERRASWEEP_PORT": "0"}


def test_systemd_accepts_every_line_and_finds_the_server_well_confined(units, tmp_path):
    verified = subprocess.run([systemd_analyze(), "verify", *units], capture_output=True, text=True)
    assert (len(units), verified.returncode) == (3, 0), verified.stderr
    assert "terrasweep" not in verified.stderr  # An unknown setting is only a warning.
    rate = [systemd_analyze(), "security", "--offline=yes", "--threshold=20", tmp_path / "terrasweep.service"]
    rated = subprocess.run(rate, capture_output=True, text=True)
    assert rated.returncode == 0, rated.stdout + rated.stderr


@pytest.mark.usefixtures("units")
def test_the_units_commands_serve_back_up_and_stop_cleanly(tmp_path):
    (backups := tmp_path / "terrasweep-backups").mkdir()
    for name in ("nightly-old.sqlite3", "by-hand.sqlite3"):
        (backups / name).touch()
        os.utime(backups / name, (0, 0))
    [serve], environment = commands_and_environment(tmp_path / "terrasweep.service")
    with subprocess.Popen(serve, env=environment, cwd="/", stdout=subprocess.PIPE, text=True) as server:
        try:
            url = next(line for line in server.stdout if "http://" in line).split()[-1]
            httpx.post(f"{url}api/players", json={"name": "Ada"}, trust_env=False, timeout=60).raise_for_status()
            commands, environment = commands_and_environment(tmp_path / "terrasweep-backup.service")
            for command in commands:
                subprocess.run(command, env=environment, cwd="/", check=True)
        finally:
            server.terminate()
    assert server.returncode == 0
    by_hand, nightly = sorted(backups.iterdir())
    assert by_hand.name == "by-hand.sqlite3"
    output_of("restore", "--data-dir", tmp_path / "restored", nightly)
    assert query(tmp_path / "restored", "SELECT name FROM players") == [("Ada",)]
