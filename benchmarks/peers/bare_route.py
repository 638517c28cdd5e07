"""The least that Starlette can do to send a tile: one route, and bytes that are already in memory."""

import os
from pathlib import Path

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

BODY = Path(os.environ["TILE_FILE"]).read_bytes()


async def tile(_request: Request) -> Response:
    return Response(BODY, media_type="image/png")


app = Starlette(routes=[Route("/tile.png", tile)])
