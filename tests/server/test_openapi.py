import re
from pathlib import Path

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.specs.openapi.checks import positive_data_acceptance
from starlette.routing import Route

from harness.friends import invite, join
from harness.homeland import ROCKS, Digger, Ground, homeland_server
from harness.races import Racer
from harness.server import Planet
from terrasweep.server.app import create_app
from terrasweep.server.openapi import document
from terrasweep.settings import Limits

DESCRIBED = [(method.upper(), path) for path, methods in document()["paths"].items() for method in methods]
NOT_API = ("/", "/classic", "/daily", "/race", "/openapi.json", "/metrics")


def test_every_public_route_is_described_and_nothing_else():
    routes = [route for route in create_app(None, None, None, Limits()).routes if isinstance(route, Route)]
    public = [route for route in routes if route.path not in NOT_API and not route.path.startswith(("/page/", "/geo/"))]
    assert set(DESCRIBED) == {(method, route.path_format) for route in public for method in route.methods - {"HEAD"}}


def test_every_described_route_is_in_the_docs():
    page = (Path(__file__).parents[2] / "docs" / "api.md").read_text()
    assert [
        path
        for _, path in DESCRIBED
        if not re.search(f" {re.escape(re.sub('{world}|{game}|{team}', '{id}', path))}`", page)
    ] == []


def test_every_route_that_loads_a_world_says_that_it_can_be_limited():
    paths = document()["paths"]
    answers = [each["responses"] for path in paths if "{world}" in path for each in paths[path].values()]
    assert {"429" in responses for responses in answers} == {True}


@pytest.fixture(scope="module")
def api(tmp_path_factory):
    """With a leader and a cleared country, so that no list is empty."""
    with homeland_server(tmp_path_factory.mktemp("api"), has_districts=True) as server:
        digger = Digger(server)
        digger.move("reveal", *ROCKS[Ground().safe_rocks()[0]])
        worlds = ["earth", digger.client.post("/api/worlds", json={"seed": 7}).json()["id"], server.planet().id]
        yield schemathesis.openapi.from_url(f"{server.url}/openapi.json"), digger, worlds, server


def test_the_description_is_valid_openapi(api):
    api[0].validate()
    assert len(list(api[0].get_all_operations())) == len(DESCRIBED)


@pytest.mark.parametrize(("method", "path"), DESCRIBED)
def test_the_server_keeps_to_its_description(api, method, path):
    schema, digger, worlds, server = api
    operation, statuses = schema[path][method], set()
    real = {"world": worlds, "level": [1, 2], "z": [1, 7], "x": [0, 1], "y": [0], "district": [1, 2]}
    real["player"] = ["me", digger.player_id]
    real["game"] = [digger.client.post("/api/games", json={"width": 100, "height": 100, "mines": 9}).json()["id"]]
    team = server.planet().client.post("/api/teams", json={"name": "Foxes"}).json() if "{team}" in path else {}
    real["team"] = [team.get("id")]
    if path.endswith("/result"):
        real["game"] = [Racer(server, 1, digger.client).finish().game["id"]]
    real_path = st.fixed_dictionaries({name: st.sampled_from(real[name]) for name in re.findall(r"{(\w+)}", path)})
    cases = operation.as_strategy(GenerationMode.POSITIVE) | operation.as_strategy(GenerationMode.NEGATIVE)

    @settings(max_examples=30, suppress_health_check=list(HealthCheck), phases=[Phase.generate])
    @given(cases, st.data())
    def conforms(case, data):
        is_valid = case.meta.generation.mode == GenerationMode.POSITIVE
        # A made-up world or tile is a 404, which would leave all that lies behind it untried.
        if is_valid and case.path_parameters:
            case.path_parameters = data.draw(real_path)
        if is_valid and path.endswith("/districts/at"):
            case.query = {name: int(value) % 512 for name, value in case.query.items()}
        if is_valid and path == "/api/games" and isinstance(case.body, dict):
            case.body = case.body | {"mines": 1 + case.body["mines"] % 7}  # So few that they fit any board.
        if is_valid and path == "/api/teams/{team}/join":
            case.body = {"code": team["code"]}
        if is_valid and path == "/api/races" and isinstance(case.body, dict):
            case.body = {"district": 1 + case.body["district"] % 2}
        case.headers.pop("Content-Length", None)  # A made-up one is not even HTTP.
        token = digger.token
        if method == "DELETE":  # Of its own, as the other tests still need theirs.
            owner = server.planet()
            token = owner.client.headers["Authorization"].split()[1]
            if is_valid and case.path_parameters and 204 not in statuses:
                case.path_parameters = {**case.path_parameters, "world": owner.id}
        if is_valid and path.endswith(("{world}/join", "/people/{player}")) and not statuses & {200, 204}:
            planet = server.planet()
            code, case.path_parameters = invite(planet), {**case.path_parameters, "world": planet.id}
            join(Planet(digger.client, planet.id), code)
            token, case.body = digger.token, {"code": code} if method == "POST" else case.body
        # A schema cannot say that a cell must be on the grid, so a valid request may still get a 400.
        response = case.call_and_validate(
            headers={"Authorization": f"Bearer {token}"}, excluded_checks=[positive_data_acceptance]
        )
        statuses.add(response.status_code)

    conforms()
    assert min(statuses) < 300 or path == "/api/players/claim"
