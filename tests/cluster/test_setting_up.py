"""Starting nodes, `terrasweep migrate` and `make cluster`."""

import asyncio
import re
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import httpx
import numpy as np
import psycopg
import pytest

from harness.cluster import landed, through
from harness.commands import failure_of, output_of
from harness.homeland import WHOLE, Ground, homeland_server
from harness.programs import running
from harness.saves import Saves, query, write_mask
from harness.server import COMMAND, Server
from scripts.cluster.programs import Balancer, Nats, free_port
from terrasweep.cluster.bus import check_reachable
from terrasweep.errors import BadInputError
from terrasweep.storage import schema
from terrasweep.storage.postgres import PostgresDatabase
from terrasweep.storage.sqlite import FILE_NAME, SqliteDatabase


def sql(url, statement):
    with psycopg.connect(url) as connection:
        cursor = connection.execute(statement)
        return cursor.fetchall() if cursor.description else None


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.suffix != ".lock"}


def test_nodes_that_start_together_migrate_once(postgres):
    url = postgres.new_database()

    def start(_):
        with closing(PostgresDatabase(url)) as database:
            return database.installation_id

    with ThreadPoolExecutor(6) as threads:
        assert {(each,) for each in threads.map(start, range(6))} == set(sql(url, "SELECT id FROM installation"))
    assert sql(url, "SELECT * FROM alembic_version") == [(schema.VERSION,)]


def test_a_node_that_cannot_start_says_why_in_a_sentence_with_no_password(postgres, nats):
    newer, nowhere = postgres.new_database(), f"secret:secret@127.0.0.1:{free_port()}"
    PostgresDatabase(newer).close()
    sql(newer, "UPDATE alembic_version SET version_num = '99'")

    def start(case):
        database_url, nats_url, cause = case
        urls = ["--database-url", database_url, "--nats-url", nats_url]
        done = subprocess.run([*COMMAND, "serve", "--port", "0", *urls], capture_output=True, text=True, timeout=60)
        assert (done.returncode, done.stderr.count("\n")) == (1, 1), done.stderr
        assert cause in done.stderr
        assert "secret" not in done.stderr

    cases = [
        (newer, nats.url, "upgrade Terrasweep"),
        (newer, f"nats://{nowhere}", "Cannot reach NATS"),
        (newer, f"nats://secret:secret@127.0.0.1:{nats.port}", "Authorization"),
    ]
    with ThreadPoolExecutor(2) as threads:
        list(threads.map(start, cases))
    assert "both" in failure_of("serve", "--database-url", newer)
    for url, cause in {
        f"postgresql://{nowhere}/db": "Connection refused",
        f"mysql://{nowhere}/db": "must be of the form",
        f"postgresql://{nowhere}/db?secret": "must be of the form",
        f"postgresql://me:a@secret@127.0.0.1:{free_port()}/db?hostaddr=127.0.0.1": "percent-encoded",
        f"postgresql://127.0.0.1:secret/a@127.0.0.1:{free_port()}/db": "percent-encoded",
        postgres.url("absent"): "does not exist",
        postgres.new_database(): "no saved games",
        postgres.new_database("ENCODING LATIN1 TEMPLATE template0"): "UTF8",
    }.items():
        assert cause in (sentence := failure_of("players", "--database-url", url))
        assert "secret" not in sentence


def test_a_nats_password_may_hold_anything_once_it_is_percent_encoded():
    with running(Nats(password="a/b@c,d:e%41")) as nats:
        asyncio.run(check_reachable(f"{nats.url},{nats.url}"))
        with pytest.raises(BadInputError, match="percent-encoded"):
            asyncio.run(check_reachable(f"nats://127.0.0.1:{nats.port}/secret@127.0.0.1:{nats.port}"))


def test_migrate_brings_a_killed_servers_games_whole_and_leaves_its_folder_untouched(postgres, nats, tmp_path):
    url, ground = postgres.new_database(), Ground()
    with homeland_server(tmp_path) as alone:
        migrate = "migrate", "--data-dir", alone.data_dir, "--database-url", url
        digger, planet = landed(alone, ground, "Zoë 🌍"), alone.planet(seed=7, density=0.05)
        planet.move("reveal", 250, 250)
        first_answer = digger.send("flag", *(mine := ground.take("mine")), id="once").json()
        game = digger.client.post("/api/games", json={"width": 9, "height": 9, "mines": 10}).json()["id"]
        cookies = alone.client().post("/api/players").cookies
        worlds = [(way, way.settled(), way.cells(*WHOLE), way.me()) for way in (digger, planet)]
        answers = {
            path: digger.client.get(path).json() for path in (f"/api/games/{game}", f"{digger.path}/leaderboard")
        }
        assert "Another Terrasweep" in failure_of(*migrate)
        alone.kill()
        before = files_in(alone.data_dir)
        assert f"{FILE_NAME}-wal" in before
        assert "players: 3, worlds: 2, classic games: 1" in output_of(*migrate)
        assert "already has" in failure_of(*migrate)
        assert files_in(alone.data_dir) == before
        # On another mask, so the planets' own must come from the database.
        land = write_mask(tmp_path / "other", 512)
        with Server(tmp_path / "unused", "--database-url", url, "--nats-url", nats.url, "--land", land) as node:
            for way, summary, cells, me in worlds:
                there = through(node, way)
                there.path = there.path.replace("earth", "earth-1")
                assert there.summary() | {"id": way.id} == summary
                assert (np.array_equal(there.cells(*WHOLE), cells), there.me()) == (True, me)
            assert httpx.get(f"{node.url}/api/players/me", cookies=cookies, trust_env=False).status_code == 200
        with Server(tmp_path / "unused", "--database-url", url, "--nats-url", nats.url, *alone.arguments) as node:
            assert through(node, digger).send("flag", *mine, id="once").json() == first_answer
            assert {path: node.client().get(path).json() for path in answers} == answers


def test_migrate_copies_nothing_unless_every_row_reads_back_the_same(postgres, tmp_path):
    url = postgres.new_database()
    migrate = "migrate", "--data-dir", tmp_path, "--database-url", url
    assert "no save" in failure_of(*migrate)
    with closing(Saves(SqliteDatabase(tmp_path))) as saves:
        saves.planet()
    PostgresDatabase(url).close()
    sql(url, "ALTER TABLE worlds ALTER created_at TYPE real")
    assert "worlds did not read back" in failure_of(*migrate)
    assert sql(url, "SELECT count(*) FROM players") == [(0,)]
    query(tmp_path, "DROP TABLE installation")
    assert str(tmp_path) in failure_of(*migrate)


@pytest.mark.usefixtures("postgres", "nats")
def test_make_cluster_serves_through_nginx_and_ctrl_c_leaves_nothing_behind(tmp_path):
    command = [sys.executable, "-m", "scripts.cluster", "--port", "0", "--land", write_mask(tmp_path / "land", 512)]
    with subprocess.Popen(command, cwd=Path(__file__).parents[2], stdout=subprocess.PIPE, text=True) as cluster:
        try:
            said = ""
            while "Ctrl-C" not in said:
                line = cluster.stdout.readline()
                assert line, said
                said += line
            ports = [int(port) for port in re.findall(r"127\.0\.0\.1:(\d+)", said)]
            with httpx.Client(base_url=f"http://127.0.0.1:{ports[0]}", trust_env=False, timeout=30) as client:
                client.post("/api/players")
                path = f"/api/worlds/{client.post('/api/worlds').json()['id']}/moves"
                results = [client.post(path, json={"op": "flag", "x": 1, "y": 1}).json()["result"] for _ in range(4)]
                assert results == ["flagged", "unflagged"] * 2
        finally:
            cluster.send_signal(signal.SIGINT)
    assert (cluster.returncode, len(ports)) == (0, 5)
    assert not any(Path(folder).exists() for folder in re.findall(r"Log: (.*)/log", said))
    for port in ports:
        with socket.socket() as probe:
            assert probe.connect_ex(("127.0.0.1", port)) != 0


def test_nginx_uses_a_node_as_soon_as_it_is_back(server):
    port = free_port()
    with running(Balancer([port, free_port()])) as balancer:
        assert httpx.get(f"{balancer.url}/healthz", trust_env=False).status_code == 502
        with running(Balancer([server.port], port)):
            assert httpx.get(f"{balancer.url}/healthz", trust_env=False).status_code == 200
