"""Order, repeats and charges hold for moves that another node plays."""

import pytest
from sqlalchemy import create_engine, text

from harness.cluster import homeland_cluster, through
from harness.live import live, send_flag_and_reveal
from harness.server import wait_until


@pytest.fixture(scope="module")
def cluster(postgres, nats, tmp_path_factory):
    limits = "--limit=moves_a_second=1", "--limit=moves_burst=8"
    with homeland_cluster(postgres, nats, tmp_path_factory.mktemp("cluster"), *limits) as running:
        yield running


@pytest.fixture
def forwarded(cluster):
    """A planet that the first node writes, by way of the second."""
    planet = cluster.nodes[0].planet(seed=7, density=0.5)
    planet.move("reveal", 5, 5)
    return through(cluster.nodes[1], planet)


def test_a_forwarded_move_behind_one_that_was_not_saved_is_refused_too(cluster, forwarded):
    engine = create_engine(
        cluster.database_url.replace("postgresql:", "postgresql+psycopg:"), isolation_level="AUTOCOMMIT"
    )
    with engine.connect() as database, live(forwarded.client, forwarded.id) as socket:
        database.execute(text("ALTER TABLE worlds ADD CONSTRAINT no_flags CHECK (flagged = 0) NOT VALID"))
        assert [each.get("status") for each in send_flag_and_reveal(socket, (99, 99))] == [503, 503]
        database.execute(text("ALTER TABLE worlds DROP CONSTRAINT no_flags"))
        assert [each["result"] for each in send_flag_and_reveal(socket, (99, 99))] == ["flagged", "nothing"]
    engine.dispose()


def test_a_forwarded_repeat_gets_its_answer_past_the_limit_and_a_new_move_does_not(forwarded):
    first = forwarded.send("flag", 99, 99, id="first").json()
    wait_until(lambda: forwarded.send("flag", 900, 500).status_code == 429)
    assert [forwarded.send("flag", 99, 99, id="first").json() for _ in range(5)] == [first] * 5
    assert 429 in {forwarded.send("flag", 900, 500, id=str(number)).status_code for number in range(5)}
    assert forwarded.summary()["flagged"] == 1


def test_a_deleted_planet_is_gone_from_both_nodes(cluster, forwarded):
    assert forwarded.move("flag", 99, 99) == "flagged"
    assert forwarded.client.delete(forwarded.path).status_code == 204
    for node in cluster.nodes:
        assert through(node, forwarded).client.get(forwarded.path).status_code == 404
        assert through(node, forwarded).send("flag", 98, 99).status_code == 404
