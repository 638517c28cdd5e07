"""Routes for the page and its files."""

import gzip
import hashlib
import re
from functools import lru_cache
from pathlib import Path
from typing import Final

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from terrasweep.balance import BALANCE
from terrasweep.server.bodies import JsonResponse

_WEB: Final = Path(__file__).parents[1] / "web"
_FILES: Final = {path.relative_to(_WEB).as_posix(): path for path in _WEB.rglob("*") if path.is_file()}
_MEDIA_TYPES: Final = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
    ".txt": "text/plain",
    ".woff2": "font/woff2",
}
"""Our own, as any program can change the system's, and browsers refuse a script or a style of the wrong type."""
_HEADERS: Final = {
    # The files keep their names from one version to the next, so a browser must ask before it reuses one.
    "Cache-Control": "no-cache",
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "Vary": "Accept-Encoding",
    "X-Content-Type-Options": "nosniff",
}
_TAKES_GZIP: Final = re.compile(r"gzip(?! *; *q=0[.0]* *(,|$))", re.IGNORECASE)


@lru_cache(maxsize=1024)
def _tagged_and_gzipped(content: bytes) -> tuple[str, bytes]:
    """Kept by content, so an edited file shows at once, and all nodes give a file the same tag."""
    return f'"{hashlib.sha256(content).hexdigest()[:16]}"', gzip.compress(content, mtime=0)


def _file_response(path: Path, asked: Headers) -> Response:
    content = path.read_bytes()
    tag, gzipped = _tagged_and_gzipped(content)
    headers = _HEADERS | {"ETag": f"W/{tag}"}  # Weak, as it stands for both encodings.
    if tag in (held := asked.get("if-none-match", "")) or held == "*":
        return Response(status_code=304, headers=headers)
    if len(gzipped) < len(content) and _TAKES_GZIP.search(asked.get("accept-encoding", "")):
        content, headers["Content-Encoding"] = gzipped, "gzip"
    return Response(content, headers=headers, media_type=_MEDIA_TYPES.get(path.suffix, "application/octet-stream"))


async def _file(request: Request) -> Response:
    if (path := _FILES.get(request.path_params["name"])) is None:
        raise HTTPException(404)
    return _file_response(path, request.headers)


def _page(path: str, file_name: str) -> Route:
    async def send(request: Request) -> Response:
        return _file_response(_WEB / file_name, request.headers)

    return Route(path, send)


async def _balance(_request: Request) -> Response:
    return JsonResponse(BALANCE)


ROUTES = [
    _page("/", "index.html"),
    _page("/classic", "classic.html"),
    Route("/page/balance", _balance),
    Route("/page/{name:path}", _file),
]
