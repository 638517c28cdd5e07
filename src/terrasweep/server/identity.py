"""Who is asking: a bearer token, or the page's cookie."""

import asyncio
from contextlib import suppress
from typing import Final
from weakref import WeakValueDictionary

from starlette.requests import HTTPConnection
from starlette.responses import Response

from terrasweep.errors import NotYoursError, UnknownPlayerError
from terrasweep.protocol.players import Player
from terrasweep.server.services import services_of
from terrasweep.storage.players import find_player

_COOKIE_SECONDS: Final = 400 * 24 * 3600
"""A cookie lasts the longest that browsers allow. Each visit renews it."""
_ARRIVALS: Final[WeakValueDictionary[str | None, asyncio.Lock]] = WeakValueDictionary()


def _cookie_name(connection: HTTPConnection) -> str:
    # Cookies ignore ports. With one name, a second server on this host would overwrite the key to these planets.
    return f"terrasweep_{services_of(connection).database.installation_id}"


def cookie_token(connection: HTTPConnection) -> str | None:
    return connection.cookies.get(_cookie_name(connection))


def set_cookie(connection: HTTPConnection, response: Response, token: str) -> None:
    is_https = connection.scope["scheme"] in ("https", "wss")
    response.set_cookie(
        _cookie_name(connection), token, _COOKIE_SECONDS, httponly=True, samesite="lax", secure=is_https
    )


def clear_cookie(connection: HTTPConnection, response: Response) -> None:
    response.delete_cookie(_cookie_name(connection))


def refuse_other_sites(connection: HTTPConnection) -> None:
    """Browsers send and take cookies on behalf of other sites' pages too, but then say so in `Origin`."""
    origin = connection.headers.get("origin")
    if origin is not None and origin.partition("://")[2].lower() != connection.headers.get("host", "").lower():
        raise NotYoursError("A page of another site cannot act for a player here.")


async def identify(connection: HTTPConnection) -> Player | None:
    """Finds the player who is asking. A wrong bearer token is an error, and an unknown cookie is as good as none."""
    database = services_of(connection).database
    if (header := connection.headers.get("authorization")) is not None:
        scheme, _, token = header.partition(" ")
        if scheme.lower() == "bearer":
            if player := await asyncio.to_thread(find_player, database, token.strip()):
                return player
            raise UnknownPlayerError("No player has that token.")
    if cookie := cookie_token(connection):
        refuse_other_sites(connection)
        return await asyncio.to_thread(find_player, database, cookie)
    return None


async def viewer_of(connection: HTTPConnection) -> str | None:
    """Returns the asker's id. Reading a game needs no player, so a banned or unknown one reads as a stranger does."""
    with suppress(NotYoursError, UnknownPlayerError):
        if player := await identify(connection):
            return player.id
    return None


def in_order_of_arrival(connection: HTTPConnection) -> asyncio.Lock:
    """Returns a sender's lock, to hold until their move is queued, as the threads that look players up can race."""
    return _ARRIVALS.setdefault(connection.headers.get("authorization") or cookie_token(connection), asyncio.Lock())


def required(player: Player | None) -> Player:
    if player is None:
        raise UnknownPlayerError("This needs a player: POST /api/players, then send its token as a bearer token.")
    return player
