"""How much one player or one address may ask for."""

import ipaddress
from collections import Counter, deque
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, Final
from weakref import WeakValueDictionary

from terrasweep.errors import TooManyError
from terrasweep.runtime.budget import Budget, Shares
from terrasweep.runtime.rates import Rate
from terrasweep.settings import Limits

SLOW_READ: Final = 5
"""What loading a world, ranking players or searching a country costs, as chunks of cells."""
HANDSHAKE: Final = 5
"""What opening a socket costs, as messages."""

_WELCOME_MS: Final = 150
_MOST_NEWCOMERS: Final = 1000
_BUDGETS_KEPT: Final = 64
_IPV6_HOST_BITS: Final = 64
_SOCKET_RETRY_SECONDS: Final = 10


def address_of(scope: Mapping[str, Any]) -> str:
    """The address that a request counts against. uvicorn has already applied a trusted proxy's `X-Forwarded-For`."""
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


class Limiter:
    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.moves = Rate("Too many moves", limits.moves_a_second, limits.moves_burst)
        self.players = Rate(
            "Too many new players and sign-ins from this address", limits.players_an_hour / 3600, limits.players_burst
        )
        self.saves = Rate(
            "Too many new planets, names and codes from this address", limits.saves_a_minute / 60, limits.saves_burst
        )
        self.tiles = Rate("Too many new tiles for this address", limits.tiles_a_second, limits.tiles_burst)
        self.cells = Rate("Too many reads from this address", limits.cells_a_second, limits.cells_burst)
        self.traffic = Rate(
            "Too many moves and messages from this address", limits.traffic_a_second, limits.traffic_burst
        )
        self.games = Rate("Too many new games from this address", limits.games_a_minute / 60, limits.games_burst)
        self.solving = Rate(
            "Too many hard boards from this address", limits.solving_ms_a_second, limits.solving_ms_burst
        )
        self.work = Rate("This address is keeping the server busy", limits.work_ms_a_second, limits.work_ms_burst)
        self.flooding = Rate("Too many floods", limits.flooding_ms_a_second, limits.flooding_ms_burst)
        self.storing = Rate(
            "This address has stored too much here", limits.stored_mib_a_day / (24 * 3600), limits.stored_mib_burst
        )
        self._budgets: WeakValueDictionary[str, Budget] = WeakValueDictionary()
        self._latest_budgets: deque[Budget] = deque(maxlen=_BUDGETS_KEPT)
        """Keeps them between one request and the next, as making one costs a tenth of a cached tile."""
        self._newcomers: deque[tuple[str, str]] = deque(maxlen=_MOST_NEWCOMERS)
        self._sockets: Counter[str] = Counter()

    @property
    def shared_rates(self) -> dict[str, Rate]:
        """The rates that count over all nodes of a cluster. The others only guard the node that is asked."""
        names = "moves", "players", "saves", "games", "solving", "work", "flooding", "storing"
        return {name: getattr(self, name) for name in names}

    def budget(self, address: str) -> Budget:
        if (budget := self._budgets.get(address)) is None:
            budget = self._budgets[address] = Budget(Shares(self.work, self.flooding, self.storing), address)
            self._latest_budgets.append(budget)
        return budget

    def welcome(self, player_id: str, address: str) -> None:
        """Lets an address off a new player's page, and later their first planet, so that a class can come at once."""
        self._newcomers.append((player_id, address))
        self.work.charge(address, -_WELCOME_MS)

    def welcome_planet(self, player_id: str, address: str) -> None:
        """Lets an address off a first planet, if the player signed up there: else it could spend others' welcomes."""
        if (player_id, address) in self._newcomers:
            self._newcomers.remove((player_id, address))
            self.work.charge(address, -_WELCOME_MS)

    def spend_move(self, player_id: str, address: str) -> TooManyError | None:
        """Charges a move, or returns its refusal. That is not raised, as a repeated move is answered all the same."""
        return self.moves.try_to_spend(player_id) or self.traffic.try_to_spend(address)

    def socket_messages(self) -> Rate:
        return Rate("Too many socket messages", self.limits.messages_a_second, self.limits.messages_burst)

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
