"""Every failure is answered as `{"error": "a sentence"}`, with the status that fits it."""

import logging
import re
from typing import Any, Final

from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.responses import Response

from terrasweep import errors
from terrasweep.runtime import metrics
from terrasweep.runtime.rates import Rate
from terrasweep.server.bodies import JsonResponse
from terrasweep.server.limits import address_of

_log = logging.getLogger("terrasweep")

_STATUSES: Final = {
    errors.BadInputError: 400,
    errors.UnknownPlayerError: 401,
    errors.NotYoursError: 403,
    errors.NotFoundError: 404,
    errors.RefusedError: 409,
    errors.TooLargeError: 413,
    errors.TooManyError: 429,
}
_UNAVAILABLE: Final = 503
_UNAVAILABLE_SECONDS: Final = 2
_ROUTER_SENTENCES: Final = {404: "There is nothing at this address.", 405: "This address does not take that method."}
_LONG_WORD: Final = re.compile(r"(\w{64})\w+")
_LONGEST_LINE: Final = 399
_WARNINGS: Final = Rate("", a_second=1, burst=20)
"""Limits the log's warnings, as a full disk refuses every move and the log may be on that disk."""


def note_refusal(connection: HTTPConnection, error: errors.TerrasweepError) -> int:
    """Counts and logs a refusal, as a warning if it is not the client's doing. Returns its status."""
    status = _STATUSES.get(type(error), _UNAVAILABLE)
    metrics.REFUSALS.labels(status).inc()
    route = getattr(connection.scope.get("route"), "path", None)
    fields = {"status": status, "route": route, "address": address_of(connection)}
    if status == _UNAVAILABLE:
        if not _WARNINGS.try_to_spend(str(error)):
            _log.warning("%s", error, extra={"fields": fields})
    else:
        # A sentence can quote the client's input, and that could be a token.
        _log.info("A request was refused.", extra={"fields": fields})
    return status


def seconds_to_wait(error: errors.TerrasweepError) -> int | None:
    if isinstance(error, errors.NotNowError):
        return error.seconds
    return None if type(error) in _STATUSES else _UNAVAILABLE_SECONDS


def sentence_of(error: errors.TerrasweepError) -> str:
    """Gives an error as one short line, whatever the error quotes of the client's input."""
    shortened = _LONG_WORD.sub(r"\1...", str(error))
    line = "".join(character if character.isprintable() else ascii(character)[1:-1] for character in shortened)
    return line if len(line) <= _LONGEST_LINE else f"{line[: _LONGEST_LINE - 3]}..."


async def refusal(connection: HTTPConnection, error: errors.TerrasweepError) -> Response:
    response = JsonResponse({"error": sentence_of(error)}, note_refusal(connection, error))
    if isinstance(error, errors.UnknownPlayerError):
        response.headers["WWW-Authenticate"] = "Bearer"
    if seconds := seconds_to_wait(error):
        response.headers["Retry-After"] = str(seconds)
    return response


async def _router_refusal(_connection: HTTPConnection, error: HTTPException) -> Response:
    response = JsonResponse({"error": _ROUTER_SENTENCES.get(error.status_code, f"{error.detail}.")}, error.status_code)
    response.headers.update(error.headers or {})
    return response


async def _bug(_connection: HTTPConnection, _error: Exception) -> Response:
    return JsonResponse({"error": "The server met a fault of its own, and has logged it."}, 500)


HANDLERS: Final[dict[Any, Any]] = {errors.TerrasweepError: refusal, HTTPException: _router_refusal, Exception: _bug}
