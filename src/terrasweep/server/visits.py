"""Opens the world that a request names."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from starlette.requests import HTTPConnection

from terrasweep.errors import TerrasweepError
from terrasweep.runtime import budget
from terrasweep.runtime.room import Room
from terrasweep.server.identity import identify
from terrasweep.server.services import open_world


@asynccontextmanager
async def visit(request: HTTPConnection) -> AsyncIterator[Room]:
    """Opens the world that the path names, to read it. A read with one of its people's tokens keeps the crews at work.

    The page's cookie does not, or the banked wave would begin before there was a map to see it on.
    """
    async with open_world(request) as room:
        if room.ledger.has_busy_crews and room.shift.ends_soon and "authorization" in request.headers:
            with suppress(TerrasweepError):  # A read needs no player.
                if (player := await identify(request)) and await room.look_up(player.id):
                    room.attend(budget.CURRENT.get())
        yield room
