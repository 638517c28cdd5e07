import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from sqlalchemy import text

from harness.cluster import frozen
from harness.server import until, wait_until
from scripts.cluster.programs import free_port
from terrasweep.cluster.links import Links
from terrasweep.cluster.messages import News
from terrasweep.cluster.node import Node
from terrasweep.cluster.room import NodeRoom
from terrasweep.errors import StorageError, UnavailableError
from terrasweep.protocol.play import Move
from terrasweep.runtime.viewer import Viewer
from terrasweep.storage.leases import Claim, Leases
from terrasweep.storage.postgres import PostgresDatabase

LAPSE = "UPDATE leases SET expires_at = expires_at - 60"


@pytest.fixture
def url(postgres):
    return postgres.new_database()


@pytest.fixture
def database(url):
    with closing(PostgresDatabase(url)) as opened:
        yield opened


def test_a_lease_keeps_others_out_until_it_lapses_or_is_released_and_each_claim_has_a_higher_fence(saves):
    world_id, ada, bob = saves.planet(), Leases(saves.database, "ada"), Leases(saves.database, "bob")
    assert (ada.claim(world_id), bob.claim(world_id)) == (Claim("ada", 1), Claim("ada", None))
    saves.change(LAPSE)
    assert (ada.renew([world_id]), bob.renew([world_id]), bob.claim(world_id).fence) == ({world_id}, set(), None)
    saves.change(LAPSE)
    assert (bob.claim(world_id), ada.renew([world_id])) == (Claim("bob", 2), set())
    ada.release([world_id])
    assert ada.claim(world_id).fence is None
    bob.release([world_id])
    assert ada.claim(world_id) == Claim("ada", 3)


def test_of_nodes_that_claim_together_one_wins_and_all_know_which(saves):
    world_id = saves.planet()
    for fence in range(1, 6):
        with ThreadPoolExecutor(8) as threads:
            claims = list(threads.map(lambda name: Leases(saves.database, name).claim(world_id), "abcdefgh"))
        assert [claim.fence for claim in claims if claim.fence] == [fence]
        assert len({claim.node for claim in claims}) == 1
        saves.change(LAPSE)


def test_a_node_that_was_paused_within_a_commit_is_cut_off(saves, url):
    world_id = saves.planet()

    def is_old():
        with saves.database.reading() as connection:
            ages = "SELECT now() - xact_start > '2 s' FROM pg_stat_activity WHERE application_name = 'sleeper'"
            return any(connection.scalars(text(ages)))

    def commit_slowly(sleeper):
        with sleeper.at_length("Cut off") as connection:
            connection.execute(text("UPDATE worlds SET revealed = 99"))
            wait_until(is_old)
            assert Leases(saves.database, "heir").claim(world_id) == Claim("heir", 2)

    with closing(PostgresDatabase(url, client_name="sleeper")) as sleeper:
        Leases(sleeper, "sleeper").claim(world_id)
        saves.change(LAPSE)
        with pytest.raises(StorageError, match="Cut off"):
            commit_slowly(sleeper)
    assert saves.store.load(world_id).game.board.tally.revealed == 0


def with_two_nodes(saves, nats, story):
    async def run():
        nodes = [Node(saves.store, saves.database, nats.url, name) for name in ("ada", "bob")]
        try:
            async with asyncio.timeout(60):
                await asyncio.gather(*(node.start() for node in nodes))
                for node in nodes:
                    node.links.spawn(node.keep_house())
                await story(*nodes)
        finally:
            await asyncio.gather(*(node.close() for node in nodes))

    asyncio.run(run())


def test_the_owners_beat_heals_a_lost_last_patch_and_a_read_does_not_wait_for_it(saves, nats, monkeypatch):
    world_id, publish = saves.planet(), NodeRoom._publish
    monkeypatch.setattr(NodeRoom, "_publish", lambda room, what: isinstance(what, News) or publish(room, what))

    async def story(ada, bob):
        async with ada.visit(world_id) as owner, bob.visit(world_id) as other:
            await owner.play(saves.player, Move("flag", 1, 1))
            await until(lambda: other.ledger.summary.flagged == 1)
            await owner.play(saves.player, Move("flag", 2, 2))
            async with bob.visit(world_id):
                assert other.ledger.summary.flagged == 2

    with_two_nodes(saves, nats, story)


def test_a_viewer_hears_of_a_commit_whose_owner_never_spoke_again(saves, nats, monkeypatch):
    world_id = saves.planet()
    monkeypatch.setattr(NodeRoom, "_publish", lambda *_: None)

    async def story(ada, bob):
        async with ada.visit(world_id) as owner, bob.visit(world_id) as other:
            other.join(Viewer())
            await owner.play(saves.player, Move("flag", 1, 1))
            await until(lambda: other.ledger.summary.flagged == 1)

    with_two_nodes(saves, nats, story)


def test_a_move_with_no_id_is_played_once_though_its_answer_was_lost(saves, nats, monkeypatch):
    world_id, answers = saves.planet(), []

    async def story(ada, bob):
        ask = bob.links.bus.ask

        async def lose_the_first_answer(*question):
            answers.append(await ask(*question))
            return answers[-1] if len(answers) > 1 else None

        monkeypatch.setattr(bob.links.bus, "ask", lose_the_first_answer)
        async with ada.visit(world_id) as owner, bob.visit(world_id) as other:
            await owner.play(saves.player, Move("flag", 1, 1))
            assert (await other.play(saves.player, Move("flag", 2, 2))).result == "flagged"
            assert (len(answers), other.ledger.summary.flagged) == (2, 2)

    with_two_nodes(saves, nats, story)


def test_an_owner_that_does_not_know_that_it_was_overtaken_passes_the_move_on(saves, nats):
    world_id = saves.planet()

    async def story(ada, bob):
        async with ada.visit(world_id) as first, bob.visit(world_id) as second:
            await first.play(saves.player, Move("flag", 1, 1))
            saves.change("DELETE FROM leases")
            await second.ownership.find_owner()
            assert (await first.play(saves.player, Move("flag", 1, 1))).result == "unflagged"
            assert (first.ownership.is_ours, second.ownership.is_ours, second.summary.flagged) == (False, True, 0)

    with_two_nodes(saves, nats, story)


def test_a_commit_that_the_database_refuses_is_a_refusal_on_the_other_node_too(saves, nats):
    world_id = saves.planet()

    async def story(ada, bob):
        async with ada.visit(world_id) as owner, bob.visit(world_id) as other:
            await owner.play(saves.player, Move("flag", 1, 1))
            with saves.failing("INSERT", "journal"), pytest.raises(UnavailableError, match="database refused"):
                await other.play(saves.player, Move("flag", 2, 2))
            assert (await other.play(saves.player, Move("flag", 2, 2))).result == "flagged"

    with_two_nodes(saves, nats, story)


def test_a_frozen_database_refuses_moves_on_both_nodes_and_each_is_played_once_afterwards(
    saves, postgres, nats, monkeypatch
):
    world_id = saves.planet()

    async def story(ada, bob):
        async with ada.visit(world_id) as owner, bob.visit(world_id) as other:
            await owner.play(saves.player, Move("flag", 1, 1))
            moves = {owner: Move("flag", 2, 2, "here"), other: Move("flag", 3, 3, "there")}
            with frozen(postgres), monkeypatch.context() as patch:
                patch.setattr("terrasweep.storage.postgres._SILENCE_SECONDS", 0.2)
                plays = [room.play(saves.player, move) for room, move in moves.items()]
                for outcome in await asyncio.gather(*plays, return_exceptions=True):
                    assert isinstance(outcome, StorageError | UnavailableError)
                await until(lambda: ada.links.database_trouble and bob.links.database_trouble)
            await until(lambda: not (ada.links.database_trouble or bob.links.database_trouble))
            for room, move in moves.items():
                assert (await room.play(saves.player, move)).result == "flagged"
            assert other.ledger.summary.flagged == 3

    with_two_nodes(saves, nats, story)


def test_only_one_thread_waits_for_a_database_that_is_known_to_be_frozen(postgres, url, caplog):
    def read(_=None):
        with pytest.raises(StorageError, match="away"), database.reading():
            pass

    with closing(PostgresDatabase(f"{url}?connect_timeout=2")) as database, frozen(postgres):
        read()
        with ThreadPoolExecutor(4) as threads:
            list(threads.map(read, range(12)))
    assert caplog.text.count("timeout expired") == 2


def test_a_nodes_chores_stop_at_any_step_of_connecting_to_a_nats_that_is_away(database):
    async def stop_after(steps):
        links = Links(database, f"nats://127.0.0.1:{free_port()}", "ada", print)
        chore = links.spawn(links.bus.run())
        for _ in range(steps):
            await asyncio.sleep(0)
        await asyncio.wait_for(asyncio.shield(links.cancel_tasks()), 30)
        assert chore.done()

    for steps in range(16):
        asyncio.run(stop_after(steps))


def test_a_node_that_stops_gives_its_worlds_up_and_another_finishes_their_floods_unasked(saves, nats):
    world_id = saves.planet(density=0)

    async def story(ada, _bob):
        async with ada.visit(world_id) as room:
            await room.play(saves.player, Move("reveal", 1, 1))
        await ada.close()
        with saves.database.reading() as connection:
            assert "ada" not in connection.scalars(text("SELECT node FROM leases")).all()
        assert saves.store.unfinished() == [world_id]
        await until(lambda: not saves.store.unfinished())

    with_two_nodes(saves, nats, story)
    assert saves.store.load(world_id).game.board.tally.revealed == 1024 * 512


def test_a_running_node_stops_playing_when_the_schema_becomes_newer(saves, nats):
    async def story(ada, _bob):
        saves.change("UPDATE alembic_version SET version_num = '99'")
        await until(lambda: ada.links.database_trouble)
        async with ada.visit(saves.planet()) as room:
            with pytest.raises(UnavailableError, match="upgrade Terrasweep"):
                await room.play(saves.player, Move("flag", 1, 1))

    with_two_nodes(saves, nats, story)
