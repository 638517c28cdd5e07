"""Every failure is answered as `{"error": "a sentence"}`, with the status that fits it."""

import logging
import re
from typing import Any, Final

from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.responses import Response

from terrasweep import errors
from terrasweep.server.bodies import JsonResponse

_log = logging.getLogger("terrasweep")

_STATUSES: Final = {
    errors.BadInputError: 400,
    errors.UnknownPlayerError: 401,
    errors.NotYoursError: 403,
    errors.NotFoundError: 404,
    errors.RefusedError: 409,
    errors.TooLargeError: 413,
}
_UNAVAILABLE: Final = 503
_HEADERS: Final = {401: {"WWW-Authenticate": "Bearer"}, _UNAVAILABLE: {"Retry-After": "5"}}
_ROUTER_SENTENCES: Final = {
    404: "There is nothing at this address.",
    405: "This address does not take that method.",
}
_LONG_WORD: Final = re.compile(r"(\w{64})\w+")


def status_of(error: errors.TerrasweepError) -> int:
    """Whatever is not the client's doing is also logged, for the operator."""
    status = _STATUSES.get(type(error), _UNAVAILABLE)
    if status == _UNAVAILABLE:
        _log.warning("%s", error)
    return status


def sentence_of(error: errors.TerrasweepError) -> str:
    """One short line, whatever the error quotes of the client's input."""
    shortened = _LONG_WORD.sub(r"\1...", str(error))
    return "".join(character if character.isprintable() else ascii(character)[1:-1] for character in shortened)


async def refusal(_connection: HTTPConnection, error: errors.TerrasweepError) -> Response:
    response = JsonResponse({"error": sentence_of(error)}, status_of(error))
    response.headers.update(_HEADERS.get(response.status_code, {}))
    if isinstance(error, errors.RefusedError) and error.seconds:
        response.headers["Retry-After"] = str(error.seconds)
    return response


async def _router_refusal(_connection: HTTPConnection, error: HTTPException) -> Response:
    response = JsonResponse({"error": _ROUTER_SENTENCES.get(error.status_code, f"{error.detail}.")}, error.status_code)
    response.headers.update(error.headers or {})
    return response


async def _bug(_connection: HTTPConnection, _error: Exception) -> Response:
    return JsonResponse({"error": "The server met a fault of its own, and has logged it."}, 500)


HANDLERS: Final[dict[Any, Any]] = {
    errors.TerrasweepError: refusal,
    HTTPException: _router_refusal,
    Exception: _bug,
}
