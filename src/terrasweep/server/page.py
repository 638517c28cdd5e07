"""Routes for the page and its files."""

import mimetypes
import os
from pathlib import Path
from typing import Final

from starlette.middleware import Middleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from terrasweep.balance import BALANCE
from terrasweep.server.bodies import JsonResponse

_WEB: Final = Path(__file__).parents[1] / "web"
_HEADERS: Final = {
    "Accept-Ranges": "none",
    # The files keep their names from one version to the next, so a browser must ask before it reuses one.
    "Cache-Control": "no-cache",
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}

# Some systems map .js to text/plain, which browsers refuse as a module.
mimetypes.add_type("text/javascript", ".js")


def _ignore_range(scope: Scope) -> None:
    """The files are small, and Starlette would refuse a bad range in plain text, past the error handlers."""
    scope["headers"] = [(name, value) for name, value in scope["headers"] if name != b"range"]


class _PageFiles(StaticFiles):
    def file_response(
        self,
        full_path: str | os.PathLike[str],
        stat_result: os.stat_result,
        scope: Scope,
        status_code: int = 200,
    ) -> Response:
        _ignore_range(scope)
        response = super().file_response(full_path, stat_result, scope, status_code)
        response.headers.update(_HEADERS)
        return response


def _page(path: str, file_name: str) -> Route:
    async def send(request: Request) -> Response:
        _ignore_range(request.scope)
        return FileResponse(_WEB / file_name, headers=_HEADERS)

    return Route(path, send)


async def _balance(_request: Request) -> Response:
    return JsonResponse(BALANCE)


ROUTES = [
    _page("/", "index.html"),
    _page("/classic", "classic.html"),
    Route("/page/balance", _balance),
    Mount("/page", _PageFiles(directory=_WEB), middleware=[Middleware(GZipMiddleware)]),
]
