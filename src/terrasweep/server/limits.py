"""How much one player or one address may ask for."""

import ipaddress
import math
import time
from collections import Counter, OrderedDict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, Final, NamedTuple

from terrasweep.errors import TooManyError
from terrasweep.settings import Limits

SLOW_READ: Final = 5
"""What loading a world, ranking players or searching a country costs, as chunks of cells."""
HANDSHAKE: Final = 5
"""What opening a socket costs, as messages."""

_MOST_KEYS: Final = 50_000
"""For each rate. The key that has been quiet the longest is forgotten, which only forgives it."""
_IPV6_HOST_BITS: Final = 64
_SOCKET_RETRY_SECONDS: Final = 10


def address_of(scope: Mapping[str, Any]) -> str:
    """uvicorn has already put a named proxy's `X-Forwarded-For` in the client's place."""
    return _counted_as((scope.get("client") or ("",))[0][:64])


@lru_cache(maxsize=1024)
def _counted_as(host: str) -> str:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return "unknown"
    if isinstance(address, ipaddress.IPv6Address):
        # One household has a whole /64.
        return str(address.ipv4_mapped or ipaddress.IPv6Address(int(address) >> _IPV6_HOST_BITS << _IPV6_HOST_BITS))
    return str(address)


class Rate:
    """A token bucket for each key, kept as the time at which it will be full again."""

    def __init__(self, what: str, a_second: float, burst: float) -> None:
        self._what = what
        self._seconds_each = 1 / a_second
        self._burst = burst
        self._full_at: OrderedDict[str, float] = OrderedDict()
        self._untold: dict[str, float] | None = None
        """Charges that other nodes have yet to hear of, if there are other nodes."""

    def __len__(self) -> int:
        return len(self._full_at)

    def spend(self, key: str, cost: int = 1) -> None:
        if self._seconds_each:
            self.check(key, cost)
            self.charge(key, cost)

    def check(self, key: str, cost: int) -> None:
        now = time.monotonic()
        if (wait := self._full_at.get(key, now) - now - max(self._burst - cost, 0) * self._seconds_each) > 0:
            raise TooManyError(f"Too many {self._what}: try again in {math.ceil(wait)} s.", math.ceil(wait))

    def charge(self, key: str, cost: float) -> None:
        self._book(key, cost)
        if self._untold is not None and self._seconds_each:
            self._untold[key] = self._untold.get(key, 0) + cost

    def take_charges(self) -> dict[str, float]:
        untold, self._untold = self._untold, {}
        return untold or {}

    def add_charges(self, charges: Mapping[str, float], /) -> None:
        for key, cost in charges.items():
            self._book(key, cost)

    def _book(self, key: str, cost: float) -> None:
        now = time.monotonic()
        self._full_at[key] = max(self._full_at.get(key, now), now) + cost * self._seconds_each
        self._full_at.move_to_end(key)
        if len(self._full_at) > _MOST_KEYS:
            self._full_at.popitem(last=False)


class Tab(NamedTuple):
    """For work whose cost is known only afterwards."""

    rate: Rate
    key: str

    def check(self) -> None:
        self.rate.check(self.key, 1)

    def use(self, cost: float, /) -> None:
        self.rate.charge(self.key, cost)


class Limiter:
    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.moves = Rate("moves", limits.moves_a_second, limits.moves_burst)
        self.players = Rate(
            "new players and sign-ins from this address", limits.players_an_hour / 3600, limits.players_burst
        )
        self.saves = Rate(
            "new planets, names and codes from this address", limits.saves_a_minute / 60, limits.saves_burst
        )
        self.tiles = Rate("new tiles for this address", limits.tiles_a_second, limits.tiles_burst)
        self.cells = Rate("reads from this address", limits.cells_a_second, limits.cells_burst)
        self.traffic = Rate("moves and messages from this address", limits.traffic_a_second, limits.traffic_burst)
        self.games = Rate("new games from this address", limits.games_a_minute / 60, limits.games_burst)
        self.solving = Rate("hard boards from this address", limits.solving_ms_a_second, limits.solving_ms_burst)
        self._sockets: Counter[str] = Counter()

    @property
    def shared_rates(self) -> dict[str, Rate]:
        """Those that count over all nodes of a cluster. The others only guard the node that is asked."""
        return {name: getattr(self, name) for name in ("moves", "players", "saves", "games", "solving")}

    def socket_messages(self) -> Rate:
        """For one socket."""
        return Rate("socket messages", self.limits.messages_a_second, self.limits.messages_burst)

    @contextmanager
    def socket(self, address: str) -> Iterator[None]:
        if self._sockets[address] >= self.limits.sockets_an_address:
            most = f"{self.limits.sockets_an_address:.0f}"
            raise TooManyError(f"This address already has {most} sockets open.", _SOCKET_RETRY_SECONDS)
        self.traffic.spend(address, HANDSHAKE)
        self._sockets[address] += 1
        try:
            yield
        finally:
            self._sockets[address] -= 1
            if not self._sockets[address]:
                del self._sockets[address]

    def check_watched(self, chunks: int) -> None:
        if chunks > self.limits.watched_chunks:
            raise TooManyError(f"A socket may watch at most {self.limits.watched_chunks} chunks.", 1)
