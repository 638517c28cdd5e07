"""Lets any site's page read the routes for map clients, and no others.

Starlette's middleware would cover all routes, miss a 500, and add nothing when a request has no Origin.
"""

from typing import Final

from starlette.middleware.errors import ServerErrorMiddleware
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from terrasweep.server.failures import HANDLERS

_OPEN_PREFIX: Final = "/xyz/"
# Sent whether or not there is an Origin, so that one cached copy serves all.
_ON_EVERY_ANSWER: Final = (
    (b"access-control-allow-origin", b"*"),
    (b"access-control-expose-headers", b"ETag, Retry-After"),
)
_PREFLIGHT: Final = {
    "Access-Control-Allow-Methods": "GET, HEAD",
    "Access-Control-Allow-Headers": "*",
    "Access-Control-Max-Age": "86400",
}


class OpenToMapClients:
    """Adds the CORS headers. It wraps the router and not a route, so that a page can read refusals too."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        # Starlette answers a fault outside all middleware, where it would miss the headers.
        self._answering_faults = ServerErrorMiddleware(app, HANDLERS[Exception])

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or not scope["path"].startswith(_OPEN_PREFIX):
            return await self._app(scope, receive, send)

        async def send_openly(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_ON_EVERY_ANSWER]
            await send(message)

        app = Response(status_code=204, headers=_PREFLIGHT) if scope["method"] == "OPTIONS" else self._answering_faults
        return await app(scope, receive, send_openly)
