"""JSON and queries. What comes in is limited in size, and must have exactly the fields and types asked for."""

import re
from typing import Final, TypeVar

import msgspec
from starlette.middleware import Middleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from terrasweep.errors import BadInputError, TooLargeError
from terrasweep.grid import Cell, Grid

T = TypeVar("T")

MOST_BODY_BYTES: Final = 64 << 10
GZIP: Final = [Middleware(GZipMiddleware, compresslevel=3)]
"""The middleware for a route with long answers."""
_LONGEST_CAUSE: Final = 200
_MOVE_ID_PATTERN: Final = re.compile(r"matching regex '.*'")  # No other field has a pattern.


class JsonResponse(Response):
    media_type = "application/json"

    def __init__(self, content: object, status_code: int = 200) -> None:
        headers = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}
        super().__init__(msgspec.json.encode(content), status_code, headers)


def decode(text: bytes | str, decoder: msgspec.json.Decoder[T]) -> T:
    try:
        return decoder.decode(text)
    except msgspec.ValidationError as error:
        cause = _MOVE_ID_PATTERN.sub("with no control characters", str(error)[:_LONGEST_CAUSE])
        raise BadInputError(f"The JSON is not as expected: {cause}.") from error
    except msgspec.DecodeError as error:
        raise BadInputError(f"That is not valid JSON: {str(error).removeprefix('JSON is malformed: ')}.") from error
    except UnicodeError as error:
        raise BadInputError("That is not valid JSON: it is not UTF-8.") from error
    except RecursionError as error:
        raise BadInputError("The JSON is nested too deeply.") from error


async def read_body(request: Request, most_bytes: int = MOST_BODY_BYTES) -> bytes:
    """Reads a body of at most `most_bytes`. An empty one stands for an empty object."""
    too_large = TooLargeError(f"A request's body may have at most {most_bytes >> 10} KiB.")
    if int(request.headers.get("content-length", 0)) > most_bytes:
        raise too_large
    body = bytearray()
    try:
        async for piece in request.stream():
            body += piece
            if len(body) > most_bytes:
                raise too_large
    except ClientDisconnect as error:
        raise BadInputError("The request ended before its body did.") from error
    return bytes(body) or b"{}"


def whole_parameter(request: Request, name: str) -> int:
    values = request.query_params.getlist(name)
    if len(values) != 1 or not re.fullmatch(r"-?[0-9]{1,9}", values[0]):
        raise BadInputError(f"The query must give {name} once, as a whole number of at most nine digits.")
    return int(values[0])


def district_in_path(request: Request) -> int:
    """Returns the district's id, or 0 if the path has no number that could be one."""
    text = request.path_params["district"]
    return int(text) if re.fullmatch("[0-9]{1,5}", text) else 0


def cell_in_query(request: Request, grid: Grid) -> Cell:
    return grid.cell(whole_parameter(request, "x"), whole_parameter(request, "y"))


def optional_parameter(request: Request, name: str, default: str | None) -> str | None:
    if len(request.query_params.getlist(name)) > 1:
        raise BadInputError(f"The query must give {name} at most once.")
    return request.query_params.get(name, default)
