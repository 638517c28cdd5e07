"""Routes for the page and its files."""

import gzip
import posixpath
import re
from functools import cache, lru_cache
from pathlib import Path
from typing import Final

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from terrasweep.balance import BALANCE
from terrasweep.server.bodies import JsonResponse
from terrasweep.server.etags import etag_of, is_held, revalidating
from terrasweep.server.game_previews import find_classic
from terrasweep.server.previews import Finder, picture_route, tags_for
from terrasweep.server.race_previews import find_daily, find_race
from terrasweep.server.services import services_of
from terrasweep.server.world_previews import find_world

_WEB: Final = Path(__file__).parents[1] / "web"
_SHEETS: Final = {
    f"{folder.name}.css": sorted(folder.rglob("*.css"), key=lambda path: (path.parent.parts, path.name))
    for folder in _WEB.iterdir()
}
"""`kit.css` is all the CSS under `kit`, and so on. A folder's own files come before those of the folders in it."""
_MEDIA_TYPES: Final = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".txt": "text/plain",
    ".webmanifest": "application/manifest+json",
    ".woff2": "font/woff2",
}
"""Our own, as any program can change the system's, and browsers refuse a script or a style of the wrong type."""
_FILES: Final = {path.relative_to(_WEB).as_posix(): path for path in _WEB.rglob("*") if path.suffix in _MEDIA_TYPES}
_POLICIES: Final = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
}
"""A script runs under its page's, so modules need not repeat them. A worker, named `*-worker.js`, has its own."""
_HOME_SCREEN: Final = (
    b'<link rel="manifest" href="/page/app/manifest.webmanifest">'
    b'<link rel="apple-touch-icon" href="/page/app/icon-filled.png">'
)
_PREVIEWS: Final[dict[str, Finder]] = {
    "world": find_world,
    "classic": find_classic,
    "daily": find_daily,
    "race": find_race,
}
_DESCRIPTION: Final = re.compile(rb'<meta name="description"[^>]*>')
_TAKES_GZIP: Final = re.compile(r"gzip(?! *; *q=0[.0]* *(,|$))", re.IGNORECASE)
_IMPORT: Final = re.compile(r'^(?:import|export) (?:[\w\s{},*$]+ from )?"(\.[^"]+)";', re.MULTILINE)
_COMMENT: Final = re.compile(rb"^ *(?://.*|/\*(?s:(?!\*/).)*\*/\r?$)", re.MULTILINE)
"""One that has its lines to itself. It would also find such a line in a template string, which a test rules out."""


@lru_cache(maxsize=1024)
def _prepared(content: bytes, suffix: str) -> tuple[bytes, str, bytes]:
    """What is sent, its tag, and the same gzipped.

    Kept by content, so an edited file shows at once, and all nodes give a file the same tag.
    """
    if suffix == ".js":
        # Comments and their types are a quarter of what would travel. Each line keeps its number, for stack traces.
        content = _COMMENT.sub(lambda comment: b"\n" * comment[0].count(b"\n"), content)
    return content, etag_of(content), gzip.compress(content, mtime=0)


def _response(content: bytes, file: Path, request: Request) -> Response:
    # A page differs with each link, and would push the files out.
    content, tag, gzipped = (_prepared.__wrapped__ if file.suffix == ".html" else _prepared)(content, file.suffix)
    # The files keep their names from one version to the next. The tag is weak, as it stands for both encodings.
    headers = revalidating(f"W/{tag}") | {"Vary": "Accept-Encoding"}
    if file.suffix != ".js" or file.stem.endswith("-worker"):
        headers |= _POLICIES
    if is_held(request, tag):
        return Response(status_code=304, headers=headers)
    if len(gzipped) < len(content) and _TAKES_GZIP.search(request.headers.get("accept-encoding", "")):
        content, headers["Content-Encoding"] = gzipped, "gzip"
    return Response(content, headers=headers, media_type=_MEDIA_TYPES[file.suffix])


async def _file(request: Request) -> Response:
    name = request.path_params["name"]
    if not (paths := [_FILES[name]] if name in _FILES else _SHEETS.get(name)):
        raise HTTPException(404)
    return _response(b"".join(path.read_bytes() for path in paths), paths[0], request)


@cache
def _preloads(entry: str) -> bytes:
    """Links to all that a module imports, near and far, so that a browser need not find them a layer at a time.

    They are worked out once. An import that is added later still loads, only not early.
    """
    names = [entry]
    for name in names:
        for target in _IMPORT.findall(_FILES[name].read_text("utf-8")):
            if (found := posixpath.normpath(f"{name}/../{target}")) in _FILES and found not in names:
                names.append(found)
    return "".join(f'<link rel="modulepreload" href="/page/{name}">' for name in names[1:]).encode()


def _marked(request: Request, content: bytes) -> bytes:
    """Puts the mark that `kit/words.js` looks for in place of a page's description, if the served map is not Earth."""
    return _DESCRIPTION.sub(b'<meta name="own-map">', content) if services_of(request).planets.land.is_own else content


def _page(path: str, file_name: str, entry: str, kind: str = "world") -> Route:
    """`kind` says which previews its links have."""

    async def send(request: Request) -> Response:
        tags = await tags_for(request, kind, _PREVIEWS[kind])
        head = tags.encode() + _HOME_SCREEN + _preloads(entry)
        content = _FILES[file_name].read_bytes().replace(b"</head>", head + b"</head>", 1)
        return _response(_marked(request, content), Path(file_name), request)

    return Route(path, send)


async def _balance(_request: Request) -> Response:
    return JsonResponse(BALANCE)


ROUTES = [
    _page("/", "index.html", "planet/main.js"),
    _page("/classic", "classic.html", "classic/main.js", "classic"),
    _page("/daily", "classic.html", "classic/main.js", "daily"),
    _page("/race", "classic.html", "classic/main.js", "race"),
    *(picture_route(kind, find) for kind, find in _PREVIEWS.items()),
    Route("/page/balance", _balance),
    Route("/page/{name:path}", _file),
]
