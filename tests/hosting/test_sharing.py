"""What one address can take of the processor and the disk, and what a school behind one is given."""

import asyncio
import time

import pytest

from harness import greed
from harness.answers import assert_refused
from harness.live import live
from harness.server import SAHARA, Planet, Server
from harness.usage import cpu_seconds

PROXY = "--trusted-proxy", "127.0.0.1"


@pytest.fixture(scope="module")
def defaults(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("defaults"), *PROXY, limited=True) as server:
        yield server


def test_a_school_joins_and_plays_with_no_move_refused(defaults):
    waits, heard, _ = asyncio.run(greed.school(defaults, 200, 4, 6, lambda pupil: (2000 + pupil, 7000)))
    assert (heard["error"], heard["answer"]) == (0, len(waits))
    assert len(waits) >= 200


@pytest.mark.parametrize(
    "way", [greed.scripts, greed.large_classic_moves, greed.new_planets, greed.tiles, greed.cursors]
)
def test_an_address_that_never_rests_is_held_to_its_share_of_the_processor(defaults, way):
    """The share is counted in processor time, so it is the same on any machine. With no limit each takes a core."""

    async def story():
        async with greed.greedy_address(defaults, way, clients=24) as statuses:
            await asyncio.sleep(1.5)  # Its burst.
            before, start = cpu_seconds(defaults.process.pid), time.monotonic()
            await asyncio.sleep(3)
            assert max(statuses) < 500
            return (cpu_seconds(defaults.process.pid) - before) / (time.monotonic() - start)

    assert 0.05 < asyncio.run(story()) < 0.33


def test_cursors_are_dropped_before_they_can_cost_a_move(defaults):
    player = defaults.player()
    with live(
        player, "earth", {"Authorization": player.headers["Authorization"], "X-Forwarded-For": greed.HONEST}
    ) as socket:
        for _ in range(3):
            for _ in range(1000):
                socket.send("cursor", x=5, y=5)
            assert socket.move("flag", 0, 0)["type"] == "answer"


def test_requests_that_wait_for_their_address_start_in_the_order_that_they_came(defaults):
    async def story():
        async with greed.line_from(defaults, "192.0.2.9") as first, greed.line_from(defaults, "192.0.2.9") as second:
            await first.sign_up()
            second.headers = first.headers
            moves = f"/api/worlds/{(await first.post('/api/worlds'))['id']}/moves"
            await second.ask("GET", "/healthz")
            flag = {"op": "flag", "x": SAHARA[0], "y": SAHARA[1]}
            for _ in range(40):
                answers = await asyncio.gather(first.post(moves, flag), after(0.003, second.post(moves, flag)))
                assert [answer["result"] for answer in answers] == ["flagged", "unflagged"]

    async def after(seconds, work):
        await asyncio.sleep(seconds)
        return await work

    asyncio.run(story())


def test_requests_that_still_wait_when_the_server_stops_get_a_503(tmp_path):
    async def story(server):
        async def ask():
            async with greed.line_from(server, greed.GREEDY) as line:
                return (await line.ask("GET", "/api/worlds/earth/countries"))[0]

        asked = [asyncio.create_task(ask()) for _ in range(20)]
        await asyncio.wait(asked, return_when=asyncio.FIRST_COMPLETED)
        server.process.terminate()
        return set(await asyncio.gather(*asked))

    with Server(tmp_path, "--limit=work_ms_a_second=1", "--limit=work_ms_burst=1") as server:
        assert asyncio.run(story(server)) == {200, 503}


def test_an_address_that_has_stored_too_much_makes_nothing_new_and_can_still_play_the_earth(tmp_path):
    limits = "--limit=stored_mib_a_day=1", "--limit=stored_mib_burst=1"
    with Server(tmp_path, *PROXY, *limits) as server:
        planet, earth = server.planet(seed=7, density=0.05), Planet(server.player(), "earth")
        first = planet.send("reveal", *SAHARA, id="first").json()
        assert planet.settled()["revealed"] == 39_445_909
        for path, body in [("worlds", {}), ("games", {"width": 9, "height": 9, "mines": 10})]:
            assert_refused(refused := planet.client.post(f"/api/{path}", json=body), 429)
            assert "stored too much" in refused.json()["error"]
            assert planet.client.post(f"/api/{path}", json=body, headers={"X-Forwarded-For": greed.HONEST}).is_success
        assert_refused(planet.send("flag", 21900, 8000), 429)
        assert planet.send("reveal", *SAHARA, id="first").json() == first
        assert earth.move("reveal", *SAHARA) == "revealed"
        assert planet.client.delete(planet.path).status_code == 204
