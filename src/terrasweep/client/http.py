"""Calls the HTTP API, with a method for each route."""

import copy
from http.cookiejar import DefaultCookiePolicy
from typing import Any, Self, TypeVar
from urllib.parse import quote

import httpx
import msgspec
import numpy as np

from terrasweep.client.failures import ApiError, refusal
from terrasweep.client.live import Live
from terrasweep.grid import ChunkKey
from terrasweep.protocol.codec import Codes
from terrasweep.protocol.crews import Extent, Knot
from terrasweep.protocol.districts import DistrictRow
from terrasweep.protocol.friends import Invitation, Join, People, Person
from terrasweep.protocol.play import Answer, Move, Op, Standing
from terrasweep.protocol.players import NewPlayer, SignedIn
from terrasweep.protocol.worlds import EARTH, CountryRow, Leader, NewWorld, Period, Summary

T = TypeVar("T")

_TIMEOUT_SECONDS = 30


def _path(world: str) -> str:
    return f"/api/worlds/{quote(world, safe='')}"


class Client:
    """Talks to a server, as the player with `token` or as nobody. Use it in `async with`."""

    def __init__(self, url: str, token: str | None = None) -> None:
        self.url = url.rstrip("/")
        self.token = token
        self._http = httpx.AsyncClient(base_url=self.url, timeout=_TIMEOUT_SECONDS)
        # A token names the player. The page's cookie would make nobody into the last player who signed up.
        self._http.cookies.jar.set_policy(DefaultCookiePolicy(allowed_domains=[]))

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._http.aclose()

    async def new_player(self, name: str | None = None) -> Self:
        """Returns a client for a new player, which shares this one's connections. Keep its `token` to come back."""
        player = copy.copy(self)
        player.token = (await self._json(SignedIn, "POST", "/api/players", NewPlayer(name))).token
        return player

    async def new_world(self, seed: int | None = None, density: float | None = None) -> Summary:
        return await self._json(Summary, "POST", "/api/worlds", NewWorld(seed, density))

    async def world(self, world: str = EARTH) -> Summary:
        return await self._json(Summary, "GET", _path(world))

    async def move(
        self, op: Op, x: int, y: int, *, world: str = EARTH, move_id: str | None = None, goal: Extent | None = None
    ) -> Answer:
        return await self._json(Answer, "POST", f"{_path(world)}/moves", Move(op, int(x), int(y), move_id, goal=goal))

    async def cells(self, x: int, y: int, w: int, h: int, *, world: str = EARTH) -> Codes:
        """Returns the codes of a window's cells, in shape (h, w)."""
        body = await self._request("GET", f"{_path(world)}/cells", x=x, y=y, w=w, h=h)
        return np.frombuffer(body, np.uint8).reshape(h, w)

    async def me(self, world: str = EARTH) -> Standing:
        return await self._json(Standing, "GET", f"{_path(world)}/me")

    async def countries(self, world: str = EARTH) -> list[CountryRow]:
        return await self._json(list[CountryRow], "GET", f"{_path(world)}/countries")

    async def district_at(self, x: int, y: int, *, world: str = EARTH) -> DistrictRow:
        return await self._json(DistrictRow, "GET", f"{_path(world)}/districts/at", x=x, y=y)

    async def district(self, district: int, *, world: str = EARTH) -> DistrictRow:
        return await self._json(DistrictRow, "GET", f"{_path(world)}/districts/{district:d}")

    async def knots(self, x: int, y: int, *, world: str) -> list[Knot]:
        return await self._json(list[Knot], "GET", f"{_path(world)}/knots", x=x, y=y)

    async def invite(self, world: str) -> Invitation:
        return await self._json(Invitation, "POST", f"{_path(world)}/invites")

    async def withdraw_invitation(self, world: str) -> None:
        await self._request("DELETE", f"{_path(world)}/invites")

    async def join(self, world: str, code: str) -> Summary:
        return await self._json(Summary, "POST", f"{_path(world)}/join", Join(code))

    async def people(self, world: str) -> list[Person]:
        return (await self._json(People, "GET", f"{_path(world)}/people")).people

    async def remove_guest(self, world: str, player_id: str) -> None:
        await self._request("DELETE", f"{_path(world)}/people/{quote(player_id, safe='')}")

    async def leave(self, world: str) -> None:
        await self.remove_guest(world, "me")

    async def leaders(
        self, world: str = EARTH, *, period: Period = "season", country: str | None = None
    ) -> list[Leader]:
        query = {"period": period} | ({"country": country} if country else {})
        return await self._json(list[Leader], "GET", f"{_path(world)}/leaderboard", **query)

    def live(self, world: str = EARTH) -> Live:
        """Returns the world's live socket. Use it in `async with`."""

        async def fetch_chunk(chunk: ChunkKey) -> bytes:
            return await self._request("GET", f"/tiles/{quote(world, safe='')}/close/{chunk.x}/{chunk.y}.bin")

        return Live(f"ws{self.url.removeprefix('http')}{_path(world)}/live", self._headers(), fetch_chunk)

    def _headers(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.token}"} if self.token else {}

    async def _json(self, kind: type[T], method: str, path: str, body: object = None, **query: Any) -> T:
        return msgspec.json.decode(await self._request(method, path, body, **query), type=kind)

    async def _request(self, method: str, path: str, body: object = None, **query: Any) -> bytes:
        content = None if body is None else msgspec.json.encode(body)
        try:
            response = await self._http.request(method, path, params=query, content=content, headers=self._headers())
        except httpx.TransportError as error:
            raise ApiError(f"Cannot reach {self.url}: {str(error) or type(error).__name__}.") from error
        if not response.is_success:
            raise refusal(response.status_code, response.headers, response.content)
        return response.content
