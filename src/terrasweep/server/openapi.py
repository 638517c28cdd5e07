"""The public HTTP API as OpenAPI 3.1. Its schemas come from the same types that the routes read and write."""

import re
from functools import cache, partial
from importlib.metadata import version
from typing import Any, Final, NamedTuple, get_args

import msgspec
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from terrasweep.protocol.classic import LEAST_SIDE, MOST_SIDE, ClassicGame, GameMove, Mode, Record, Setup
from terrasweep.protocol.crews import Knot
from terrasweep.protocol.districts import DistrictRow
from terrasweep.protocol.friends import Invitation, Join, People
from terrasweep.protocol.places import LONGEST_QUERY, Place
from terrasweep.protocol.play import Answer, Move, Standing
from terrasweep.protocol.players import Claim, Failure, NewName, NewPlayer, Player, SignedIn, Transfer
from terrasweep.protocol.races import Daily, DistrictRace, NewRace, RaceResult
from terrasweep.protocol.territory import Membership, RankedTeam, Team
from terrasweep.protocol.tilejson import TileJson
from terrasweep.protocol.worlds import EARTH, Activity, CountryRow, Leader, NewWorld, Period, Rank, Season, Summary
from terrasweep.server.bodies import JsonResponse

_Json = dict[str, Any]


class _Operation(NamedTuple):
    name: str
    route: str
    summary: str
    answer: Any
    """A type that is sent as JSON, the media type of bytes, or None."""
    failures: tuple[int, ...] = ()
    body: Any = None
    status: int = 200
    query: tuple[str, ...] = ()
    needs_player: bool = False


_WORLD: Final = "/api/worlds/{world}"
_GAME: Final = "/api/games/{game}"
_TILES: Final = "/tiles/{world}"
_XYZ: Final = "/xyz/{world}"
_BYTES, _PNG = "application/octet-stream", "image/png"
_KIND_OF_BOARD: Final = ("width", "height", "mines", "no_guess", "mode")
_as_player: Final = partial(_Operation, needs_player=True)

_OPERATIONS: Final = (
    _Operation("health", "GET /healthz", "Whether the server can play", dict[str, str]),
    _Operation("create_player", "POST /api/players", "Make a player", SignedIn, (403, 429), NewPlayer, 201),
    _as_player("get_player", "GET /api/players/me", "Who is asking", Player, (413,)),
    _as_player("rename", "PATCH /api/players/me", "Change your name", Player, (429,), NewName),
    _as_player("delete_player", "DELETE /api/players/me", "Delete yourself", None, (413,), status=204),
    _as_player(
        "transfer", "POST /api/players/me/transfer", "Get a code for another device", Transfer, (429,), status=201
    ),
    _Operation("claim", "POST /api/players/claim", "Sign in with a code", SignedIn, (401, 403, 429), Claim, 201),
    _as_player("create_world", "POST /api/worlds", "Make a planet", Summary, (429,), NewWorld, 201),
    _Operation("get_world", f"GET {_WORLD}", "A world's size and counts", Summary),
    _as_player("delete_world", f"DELETE {_WORLD}", "Delete your planet", None, status=204),
    _as_player("move", f"POST {_WORLD}/moves", "Play a move", Answer, (409,), Move),
    _Operation("cells", f"GET {_WORLD}/cells", "The codes of a window", _BYTES, query=("x", "y", "w", "h")),
    _as_player("me", f"GET {_WORLD}/me", "The player on a world", Standing),
    _as_player("invite", f"POST {_WORLD}/invites", "Get your planet's invitation", Invitation, status=201),
    _as_player("withdraw_invitation", f"DELETE {_WORLD}/invites", "Withdraw the invitation", None, status=204),
    _as_player("join", f"POST {_WORLD}/join", "Join a planet by its invitation", Summary, (409,), Join),
    _as_player("people", f"GET {_WORLD}/people", "Who digs a planet", People),
    _as_player(
        "remove_guest", f"DELETE {_WORLD}/people/{{player}}", "Remove a guest, or leave", None, (409,), status=204
    ),
    _Operation("countries", f"GET {_WORLD}/countries", "Each country's progress", list[CountryRow]),
    _Operation("district_at", f"GET {_WORLD}/districts/at", "A land cell's district", DistrictRow, query=("x", "y")),
    _Operation("district", f"GET {_WORLD}/districts/{{district}}", "A district's progress", DistrictRow),
    _Operation("knots", f"GET {_WORLD}/knots", "Where crews are stuck", list[Knot], query=("x", "y")),
    _Operation("places", f"GET {_WORLD}/places", "Find a town, province or country", list[Place], query=("q",)),
    _Operation("leaders", f"GET {_WORLD}/leaderboard", "The best players", list[Leader], query=("period", "country")),
    _as_player("rank", f"GET {_WORLD}/rank", "Your rank", Rank, query=("period", "country")),
    _Operation("activity", f"GET {_WORLD}/activity", "Where people are playing", Activity),
    _Operation("seasons", "GET /api/seasons", "The seasons of the shared world", list[Season], (429,)),
    _as_player("found_team", "POST /api/teams", "Found a team", Membership, (429,), NewName, 201),
    _Operation("get_team", "GET /api/teams/{team}", "A team", Team, (429,)),
    _as_player("join_team", "POST /api/teams/{team}/join", "Join a team", Membership, (429,), Claim),
    _as_player("own_team", "GET /api/players/me/team", "Your team", Membership | None, (429,)),
    _as_player("leave_team", "DELETE /api/players/me/team", "Leave your team", None, (429,), status=204),
    _Operation("teams", f"GET {_WORLD}/teams", "The best teams", list[RankedTeam]),
    _Operation("overview_tile", f"GET {_TILES}/overview/{{level}}/{{x}}/{{y}}.png", "A far picture", _PNG),
    _Operation("mid_tile", f"GET {_TILES}/mid/{{x}}/{{y}}.png", "A picture of a chunk", _PNG),
    _Operation("close_tile", f"GET {_TILES}/close/{{x}}/{{y}}.bin", "The codes of a chunk", _BYTES),
    _Operation("xyz_tile", f"GET {_XYZ}/{{z}}/{{x}}/{{y}}.png", "A Web Mercator picture", _PNG),
    _Operation("tilejson", f"GET {_XYZ}/tilejson.json", "What a map client needs to know", TileJson, (400,)),
    _as_player("create_game", "POST /api/games", "Make a ranked game", ClassicGame, (429,), Setup, 201),
    _Operation("get_game", f"GET {_GAME}", "A classic game", ClassicGame, (403, 429)),
    _as_player("game_move", f"POST {_GAME}/moves", "Play a move", ClassicGame, (409, 429), GameMove),
    _Operation("records", "GET /api/leaderboard", "The best classic times", list[Record], (429,), query=_KIND_OF_BOARD),
    _Operation("daily", "GET /api/daily", "Today's date and your streak", Daily, (404, 429)),
    _as_player("begin_daily", "POST /api/daily", "Your game of today's place", ClassicGame, (404, 409, 413, 429)),
    _as_player("begin_race", "POST /api/races", "Race a district", ClassicGame, (404, 409, 429), NewRace, 201),
    _Operation("district_race", "GET /api/races/{district}", "A district's best times", DistrictRace, (429,)),
    _Operation("race_result", f"GET {_GAME}/result", "How a race or a daily went", RaceResult, (409, 429)),
)

_FAILURES: Final = {
    400: "Bad input",
    401: "No player, or an unknown token or code",
    403: "Not yours, a wrong invitation, banned, a name that the operator chose, or sent by another site's page",
    404: "No such world, guest, country, district, team, tile or game",
    409: "The rules refuse it",
    413: "The body is too large",
    429: "A limit is used up: see Retry-After",
    503: "The server cannot read or save: see Retry-After",
}
_INDEX: Final = {"type": "integer", "minimum": 0}
_SIDE: Final = {"type": "integer", "minimum": 1, "maximum": 1024}
_BOARD_SIDE: Final = {"type": "integer", "minimum": LEAST_SIDE, "maximum": MOST_SIDE}
_REQUIRED_PARAMETERS: Final[dict[str, _Json]] = {
    "world": {"type": "string", "examples": [EARTH]},
    "player": {"type": "string", "examples": ["me"]},
    "level": {"type": "integer", "minimum": 1},
    "district": {"type": "integer", "minimum": 1},
    "team": {"type": "string"},
    "z": _INDEX,
    "x": _INDEX,
    "y": _INDEX,
    "w": _SIDE,
    "h": _SIDE,
    "q": {"type": "string", "maxLength": LONGEST_QUERY, "examples": ["Paris, Texas"]},
    "game": {"type": "string"},
    "width": _BOARD_SIDE,
    "height": _BOARD_SIDE,
    "mines": {"type": "integer", "minimum": 1},
}
_OPTIONAL_PARAMETERS: Final[dict[str, _Json]] = {
    "period": {"type": "string", "enum": list(get_args(Period)), "default": "season"},
    "country": {"type": "string", "examples": ["MLT"]},
    "no_guess": {"type": "boolean", "default": False},
    "mode": {"type": "string", "enum": list(get_args(Mode)), "default": "ranked"},
}


def _describe(operation: _Operation, schemas: dict[Any, _Json]) -> _Json:
    def content(kind: Any) -> _Json:
        if kind is None:
            return {}
        return {kind: {}} if isinstance(kind, str) else {"application/json": {"schema": schemas[kind]}}

    places = dict.fromkeys(re.findall(r"{(\w+)}", operation.route), "path") | dict.fromkeys(operation.query, "query")
    implied = {400: operation.body or operation.query, 404: "path" in places.values(), 413: operation.body, 503: True}
    implied[429] = "world" in places  # Loading a world is charged as a read.
    implied |= dict.fromkeys((401, 403), operation.needs_player)
    failures = sorted({*operation.failures, *(status for status, applies in implied.items() if applies)})
    responses = {str(operation.status): {"description": "Done", "content": content(operation.answer)}}
    if operation.name.endswith("_tile"):
        responses["304"] = {"description": "The tile has the ETag that was sent in If-None-Match"}
    responses |= {str(status): {"description": _FAILURES[status], "content": content(Failure)} for status in failures}
    parameters = [
        {"name": name, "in": place, "required": name in _REQUIRED_PARAMETERS}
        | {"schema": (_REQUIRED_PARAMETERS | _OPTIONAL_PARAMETERS)[name]}
        for name, place in places.items()
    ]
    described = {"operationId": operation.name, "summary": operation.summary, "parameters": parameters}
    body = {"requestBody": {"content": content(operation.body)}} if operation.body else {}
    return described | body | {"responses": responses, "security": [{"token": []}] if operation.needs_player else []}


@cache
def document() -> _Json:
    kinds = [Failure, *(kind for each in _OPERATIONS for kind in (each.body, each.answer) if kind)]
    kinds = [kind for kind in dict.fromkeys(kinds) if not isinstance(kind, str)]
    schemas, components = msgspec.json.schema_components(kinds, ref_template="#/components/schemas/{name}")
    paths: dict[str, _Json] = {}
    for operation in _OPERATIONS:
        method, path = operation.route.split()
        paths.setdefault(path, {})[method.lower()] = _describe(operation, dict(zip(kinds, schemas, strict=True)))
    return {
        "openapi": "3.1.0",
        "info": {"title": "Terrasweep", "version": version("terrasweep")},
        "paths": paths,
        "components": {"schemas": components, "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
    }


async def _document(_request: Request) -> Response:
    return JsonResponse(document())


ROUTES = [Route("/openapi.json", _document)]
