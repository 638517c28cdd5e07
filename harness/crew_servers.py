"""Real servers on `crew_land`, with planets whose crews are earned and sent."""

from harness.atlases import write_land
from harness.crews import SIDE, WEST, crew_land, earn_crews
from harness.districts import square_districts, write_districts
from harness.server import wait_until


def write_crew_land(folder):
    land = crew_land()
    return write_districts(write_land(folder, land), square_districts(land, SIDE))


def planet_with_a_crew(server):
    planet = server.planet(seed=7, density=0.16)
    earn_crews(planet.move)
    return planet


def planet_at_work(server):
    """Its crew has work for half an hour."""
    planet = planet_with_a_crew(server)
    assert planet.move("dispatch", *WEST, goal="everything") == "dispatched"
    return planet


def crews_of(planet):
    """The report and the knots, as a watcher gets them. That does not keep the crews at work."""
    anonymous = planet.client.build_request("GET", f"/page/worlds/{planet.id}/crews")
    del anonymous.headers["Authorization"]
    return planet.client.send(anonymous).raise_for_status().json()


def hear_crews_dig(socket, planet):
    """Past a tick that may be on its way already."""
    wanted = planet.summary()["revealed"] + 3
    wait_until(lambda: socket.next_of("tick")["world"]["revealed"] >= wanted)
