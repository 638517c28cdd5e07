"""What a link unfolds into in a chat: Open Graph tags in its page, and the route of the picture that they name."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from html import escape
from typing import Final, NamedTuple, TypeAlias
from urllib.parse import urlencode

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from terrasweep.errors import TerrasweepError, UnavailableError
from terrasweep.kernels.bits import Bytes
from terrasweep.previews.framing import HEIGHT, WIDTH, Caption, Frame, Progress, Scenery
from terrasweep.runtime import budget
from terrasweep.runtime.threads import DRAWING
from terrasweep.server.limits import address_of
from terrasweep.server.origin import origin_of
from terrasweep.server.services import services_of

PICTURE_COST: Final = 50
"""What a picture costs, as new tiles."""
_LONGEST_LOOKUP_SECONDS: Final = 4
_AT_ONCE: Final = asyncio.Semaphore(8)
"""The pictures that may be under way, over all addresses."""
_HEADERS: Final = {"Cache-Control": "no-cache", "X-Content-Type-Options": "nosniff"}


class Preview(NamedTuple):
    """Players' names go only in the title and the description, where a chat shows them as text, in any script."""

    title: str
    description: str
    query: Mapping[str, object]
    """What its picture's address must hold to find this preview again."""
    draw: Callable[[], Awaitable[bytes]]
    needs_fragment: bool = False
    """Some sites link to `og:url` in place of what was pasted, so a link that needs its fragment names none."""


Finder: TypeAlias = Callable[[Request, Mapping[str, str]], Awaitable[Preview]]
"""Finds the preview for a link's query, as a stranger, whoever asks. For an empty query it needs no database."""


def joined(*parts: str, by: str = " · ") -> str:
    return by.join(filter(None, parts))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


async def draw_map(caption: Caption, scenery: Scenery, frame: Frame, progress: Progress, district: int) -> bytes:
    def draw() -> bytes:
        from terrasweep.previews import cards

        return cards.draw_map(caption, scenery, frame, progress, district)

    return await DRAWING.run(draw)


async def draw_board(caption: Caption, codes: Bytes) -> bytes:
    def draw() -> bytes:
        from terrasweep.previews import cards

        return cards.draw_board(caption, codes)

    return await DRAWING.run(draw)


def picture_route(kind: str, find: Finder) -> Route:
    async def send(request: Request) -> Response:
        services_of(request).limiter.tiles.spend(address_of(request), PICTURE_COST)
        preview = await find(request, request.query_params)
        async with budget.CURRENT.get().slow_work():
            if _AT_ONCE.locked():
                raise UnavailableError("Too many pictures are being drawn: try again in 2 s.")
            async with _AT_ONCE:
                return Response(await preview.draw(), headers=_HEADERS, media_type="image/jpeg")

    return Route(_picture_path(kind), send)


async def tags_for(request: Request, kind: str, find: Finder) -> str:
    """A page must open whatever its link says, so one that cannot be looked up at once gets the plain preview."""
    try:
        async with asyncio.timeout(_LONGEST_LOOKUP_SECONDS):
            preview = await find(request, request.query_params)
    except (TerrasweepError, TimeoutError):
        preview = (await find(request, {}))._replace(needs_fragment=True)
    tags = {"type": "website", "site_name": "Terrasweep", "title": preview.title, "description": preview.description}
    with suppress(TerrasweepError):
        origin, own_query = origin_of(request), urlencode(request.query_params.multi_items(), safe="/")
        if not preview.needs_fragment:
            tags["url"] = f"{origin}{request.scope['path']}?{own_query}".removesuffix("?")
        tags["image"] = f"{origin}{_picture_path(kind)}?{urlencode(preview.query, safe='/')}".removesuffix("?")
        tags |= {"image:width": str(WIDTH), "image:height": str(HEIGHT), "image:alt": preview.title}
    lines = (f'<meta property="og:{name}" content="{escape(text)}">' for name, text in tags.items())
    return "".join(lines) + '<meta name="twitter:card" content="summary_large_image">'


def _picture_path(kind: str) -> str:
    return f"/page/previews/{kind}.jpg"
