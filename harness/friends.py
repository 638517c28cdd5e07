"""Named players on one planet, who invite and join each other over HTTP."""

from harness.homeland import Digger


def _on(world_id, player):
    player.id, player.path = world_id, f"/api/worlds/{world_id}"
    return player


def host(server, name="Ada", **recipe):
    """A new player on their new planet."""
    player = Digger(server, name)
    return _on(player.client.post("/api/worlds", json={"seed": 7, **recipe}).raise_for_status().json()["id"], player)


def stranger(server, planet, name):
    """A new player on that planet, who has not joined it."""
    return _on(planet.id, Digger(server, name))


def invite(planet):
    response = planet.client.post(f"{planet.path}/invites")
    assert response.status_code == 201, response.text
    return response.json()["code"]


def join(planet, code):
    return planet.client.post(f"{planet.path}/join", json={"code": code})


def names_on(planet):
    return [person["name"] for person in planet.client.get(f"{planet.path}/people").raise_for_status().json()["people"]]
