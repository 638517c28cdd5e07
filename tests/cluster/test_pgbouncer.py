"""Behind a PgBouncer with its default settings."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import pytest
from sqlalchemy import text

from harness.cluster import frozen, homeland_cluster, landed, through
from harness.commands import output_of
from harness.homeland import Ground
from harness.programs import running
from harness.saves import Saves
from harness.server import wait_until
from scripts.cluster.programs import PgBouncer
from terrasweep.errors import StorageError
from terrasweep.storage.leases import Claim, Leases
from terrasweep.storage.postgres import PostgresDatabase

SETTINGS = """
    SELECT current_setting('transaction_isolation'), current_setting('lock_timeout'),
        current_setting('statement_timeout'), current_setting('idle_in_transaction_session_timeout')
"""


@pytest.fixture(params=["session", "transaction"])
def pooler(request, postgres):
    with running(PgBouncer(postgres, request.param)) as program:
        yield program


def test_two_nodes_play_every_move_and_the_commands_work_beside_them(pooler, nats, tmp_path):
    def play(digger, mines):
        planet = cluster.nodes[0].planet(seed=7)
        on_earth, on_planet = ([through(node, world) for node in cluster.nodes] for world in (digger, planet))
        for turn, mine in enumerate(mines):
            assert on_earth[turn % 2].move("flag", *mine) == on_planet[turn % 2].move("flag", turn, 5) == "flagged"
            assert on_planet[1 - turn % 2].summary()["flagged"] == turn + 1

    ground = Ground()
    with homeland_cluster(pooler, nats, tmp_path) as cluster:
        diggers = [landed(cluster.nodes[n % 2], ground, f"Digger {n}") for n in range(8)]
        with ThreadPoolExecutor(8) as threads:
            list(threads.map(play, diggers, [[ground.take("mine") for _ in range(12)] for _ in diggers]))
        assert "Digger 7" in output_of("players", "--database-url", cluster.database_url)
        owner = cluster.nodes[0]
        owner.kill()
        survivor = through(cluster.nodes[1], diggers[0])
        assert survivor.move("flag", *ground.take("mine")) == "flagged"
        assert survivor.summary()["flagged"] == 8 * 12 + 1


def test_each_transaction_has_its_timeouts_and_leaves_nothing_in_its_session(pooler):
    with closing(PostgresDatabase(pooler.new_database())) as database:
        for _ in range(8):  # The driver would prepare a statement at its sixth use.
            with database.writing() as connection:
                assert connection.execute(text(SETTINGS)).one() == ("read committed", "6s", "7s", "5s")
            with database.reading() as connection:
                assert connection.execute(text(SETTINGS)).one() == ("repeatable read", "6s", "5min", "5min")
        with database.writing() as connection:
            connection.exec_driver_sql("COMMIT")
            assert connection.execute(text(SETTINGS)).one() == ("read committed", "0", "0", "0")
            assert connection.scalar(text("SELECT count(*) FROM pg_prepared_statements")) == 0


def test_two_nodes_that_were_busy_leave_room_in_a_pool_of_sessions(postgres):
    with running(PgBouncer(postgres, "session")) as pooler, ExitStack() as nodes:
        url = pooler.new_database()
        for _ in range(2):
            database = nodes.enter_context(closing(PostgresDatabase(url)))
            for transaction in (database.reading, database.writing):
                with ExitStack() as at_once:
                    for _ in range(5):
                        at_once.enter_context(transaction())
        with closing(Saves(PostgresDatabase(url))) as command:
            assert command.rows("players") == 1


def test_a_paused_node_is_found_through_the_pool_and_cut_off(pooler):
    def is_old():
        with saves.database.reading() as connection:
            ages = "SELECT now() - xact_start > '2 s' FROM pg_stat_activity WHERE application_name = 'sleeper'"
            return any(connection.scalars(text(ages)))

    def commit_slowly():
        with sleeper.at_length("Cut off") as connection:
            connection.execute(text("UPDATE worlds SET revealed = 99"))
            wait_until(is_old)
            assert Leases(saves.database, "heir").claim(world_id) == Claim("heir", 2)

    url = pooler.new_database()
    with (
        closing(Saves(PostgresDatabase(url))) as saves,
        closing(PostgresDatabase(url, client_name="sleeper")) as sleeper,
    ):
        Leases(sleeper, "sleeper").claim(world_id := saves.planet())
        saves.change("UPDATE leases SET expires_at = 0")
        with pytest.raises(StorageError, match="Cut off"):
            commit_slowly()


def test_only_one_thread_waits_for_a_frozen_database_behind_a_pool(postgres, caplog, monkeypatch):
    def read(_=None):
        with pytest.raises(StorageError, match="away"), database.reading():
            pass

    with (
        running(PgBouncer(postgres, "transaction")) as pooler,
        closing(PostgresDatabase(pooler.new_database())) as database,
        frozen(postgres),
    ):
        monkeypatch.setattr("terrasweep.storage.postgres._SILENCE_SECONDS", 2)
        read()
        with ThreadPoolExecutor(4) as threads:
            list(threads.map(read, range(12)))
    assert caplog.text.count("no answer in 2 s") == 2
