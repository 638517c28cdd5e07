import json
import os
import subprocess
from contextlib import closing

import pytest

from harness.commands import failure_of
from harness.refusals import allowed_before_429
from harness.saves import write_mask
from harness.server import COMMAND, Server
from terrasweep.storage.players import create_player
from terrasweep.storage.sqlite import SqliteDatabase


@pytest.fixture(scope="module")
def by_environment(tmp_path_factory):
    folder = tmp_path_factory.mktemp("settings")
    environment = os.environ | {
        "TERRASWEEP_LAND": str(write_mask(folder / "land", 512)),
        "TERRASWEEP_LIMIT": "planets_a_player=1 players_an_hour=1",
        "TERRASWEEP_LOG_LEVEL": "info",
        "TERRASWEEP_PORT": "1",
        "FORWARDED_ALLOW_IPS": "*",  # uvicorn's own setting, which must not name a proxy for us.
    }
    with Server(folder / "data", limited=True, env=environment) as server:
        yield server, server.planet()


def test_settings_come_from_the_environment_unless_a_flag_gives_them(by_environment):
    server, planet = by_environment
    assert (server.port != 1, planet.summary()["width"]) == (True, 512)
    assert planet.client.post("/api/worlds").status_code == 429
    assert 429 in [json.loads(line).get("status") for line in server.errors().splitlines()]


def test_with_no_proxy_named_forwarded_headers_count_for_nothing_and_an_address_makes_300_players(by_environment):
    client = by_environment[0].client()

    def sign_up(number):
        forged = {"X-Forwarded-For": f"192.0.2.{number % 250}", "X-Forwarded-Proto": "https"}
        response = client.post("/api/players", headers=forged)
        assert "secure" not in response.headers.get("set-cookie", "").lower().split("; ")
        return response

    assert 1 + allowed_before_429(sign_up, 400) == 300


def test_the_operators_commands_take_the_data_folder_from_the_environment(by_environment):
    server, planet = by_environment
    player, environment = planet.client.get("/api/players/me").json(), {"TERRASWEEP_DATA_DIR": str(server.data_dir)}
    assert player["id"] in subprocess.check_output(
        [*COMMAND, "players", player["name"]], env=os.environ | environment, text=True
    )


@pytest.mark.parametrize(
    ("flag", "value", "cause"),
    [
        ("--limit", "moves=3", "no limit called 'moves'"),
        *(("--limit", f"moves_burst{rest}", "whole number") for rest in ["", "=", "=0", "=-1", "=1.5", "=inf", "=٣"]),
        ("--limit", "moves_burst=" + "9" * 10, "whole number"),
        *(("--trusted-proxy", proxy, "IP address") for proxy in ["*", "localhost", "", "192.0.2.1/8", "::1/129"]),
    ],
)
def test_a_bad_setting_gets_a_sentence_and_starts_nothing(tmp_path, flag, value, cause):
    # With no mask there, a setting that was wrongly accepted fails too, and does not serve for ever.
    assert cause in failure_of("serve", "--data-dir", tmp_path / "data", "--land", tmp_path, flag, value)
    assert list(tmp_path.iterdir()) == []


def test_a_name_that_the_terminal_cannot_show_is_no_traceback(tmp_path):
    with closing(SqliteDatabase(tmp_path)) as database:
        player = create_player(database, "Zoë")
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    done = subprocess.run([*COMMAND, "players", "--data-dir", tmp_path], capture_output=True, env=environment)
    first, *_, last = done.stdout.decode().split()
    assert (first, last, done.stderr) == (player.id, "Zo?", b"")
