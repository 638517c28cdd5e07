import asyncio
import zlib

import pytest
from msgspec import msgpack

from harness.answers import assert_refused
from harness.crew_servers import crews_of, hear_crews_dig, planet_at_work, planet_with_a_crew, write_crew_land
from harness.crews import WEST
from harness.homeland import Digger
from harness.live import live
from harness.saves import query
from harness.server import Server, wait_until
from terrasweep import codes
from terrasweep.client import Client

WHOLE = (0, 0, 512, 256)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("crews")
    with Server(folder / "data", "--land", write_crew_land(folder / "land")) as running:
        yield running


def test_dispatch_needs_a_crew_and_the_shared_earth_has_none(server):
    planet, digger = server.planet(seed=7), Digger(server)
    assert planet.me()["crews"] == digger.me()["crews"] == 0
    assert_refused(planet.send("dispatch", *WEST), 409, "no crew")
    assert_refused(digger.send("dispatch", *WEST), 409, "no crews")
    assert digger.get("knots", x=0, y=0) == []


def test_a_goal_must_be_known_and_knots_need_a_cell(server):
    planet = planet_with_a_crew(server)
    assert_refused(planet.send("dispatch", *WEST, goal="moon"), 400, "moon")
    assert_refused(planet.client.get(f"{planet.path}/knots"), 400, "x")


def test_a_crew_digs_for_no_xp_until_it_is_recalled(server):
    planet = planet_with_a_crew(server)
    before = planet.me()
    assert before["crews"] == 1
    with live(planet.client, planet.id) as socket:
        assert socket.move("dispatch", *WEST, goal="province")["result"] == "dispatched"
        hear_crews_dig(socket, planet)
        assert crews_of(planet)["crews"]["goal"]["extent"] == "province"
        assert socket.move("recall", 0, 0)["result"] == "recalled"
    assert crews_of(planet)["crews"].items() >= {"goal": None, "working": []}.items()
    assert planet.me() == before


def test_after_a_kill_crews_have_lost_nothing_and_play_their_banked_time_for_their_player_alone(server):
    planet = planet_at_work(server)
    landed = planet.summary()["revealed"]
    wait_until(lambda: planet.summary()["revealed"] > landed)
    seen = planet.cells(*WHOLE)
    server.kill()
    ((state,),) = query(server.data_dir, "SELECT crews FROM worlds WHERE id = ?", planet.id)
    state = msgpack.decode(zlib.decompress(state))
    state["worked_until"] -= 3600
    query(server.data_dir, "UPDATE worlds SET crews = ? WHERE id = ?", zlib.compress(msgpack.encode(state)), planet.id)
    server.start()
    assert crews_of(planet)["crews"]["banked_seconds"] >= 3600
    assert not server.player().get(planet.path).json()["flooding"]
    assert crews_of(planet)["crews"]["banked_seconds"] >= 3600
    assert (planet.cells(*WHOLE) == seen)[seen != codes.HIDDEN].all()

    async def knots():
        async with Client(server.url, planet.client.headers["Authorization"].split()[1]) as client:
            return await client.knots(*WEST, world=planet.id)

    for knot in wait_until(lambda: asyncio.run(knots())):
        assert planet.cells(*knot.cell, 1, 1).item() in (codes.HIDDEN, codes.FLAGGED)
    assert crews_of(planet)["crews"]["banked_seconds"] < 3600
