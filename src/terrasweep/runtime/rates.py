"""Token buckets, one for each player or address."""

import math
import time
from collections import OrderedDict
from collections.abc import Mapping
from typing import Final, NamedTuple

from terrasweep.errors import TooManyError

_MOST_KEYS: Final = 50_000
"""How many keys a rate keeps. The one that has been quiet the longest is forgotten, which only forgives it."""


class Rate:
    """A token bucket for each key, kept as the time at which it will be full again."""

    def __init__(self, complaint: str, a_second: float, burst: float) -> None:
        self._complaint = complaint
        self._seconds_each = 1 / a_second
        self._burst = burst
        self._full_at: OrderedDict[str, float] = OrderedDict()
        self._untold: dict[str, float] | None = None
        """Charges that other nodes have yet to hear of, if there are other nodes."""

    def __len__(self) -> int:
        return len(self._full_at)

    @property
    def is_endless(self) -> bool:
        return not self._seconds_each

    def share_left(self, key: str) -> float:
        """How much of its burst a key has left: 1 when the bucket is full, and under 0 when it is overdrawn."""
        owed = self._full_at[key] - time.monotonic() if key in self._full_at else 0
        return 1 - owed / (self._burst * self._seconds_each) if owed > 0 else 1

    def spend(self, key: str, cost: int = 1) -> None:
        if refusal := self.try_to_spend(key, cost):
            raise refusal

    def try_to_spend(self, key: str, cost: int = 1) -> TooManyError | None:
        if not self._seconds_each:
            return None
        if not (refusal := self.refusal(key, cost)):
            self.charge(key, cost)
        return refusal

    def refusal(self, key: str, cost: int) -> TooManyError | None:
        """Returns the refusal that spending that much would meet, if any."""
        now = time.monotonic()
        wait = math.ceil(self._full_at.get(key, now) - now - max(self._burst - cost, 0) * self._seconds_each)
        return TooManyError(f"{self._complaint}: try again in {wait} s.", wait) if wait > 0 else None

    def charge(self, key: str, cost: float) -> None:
        if self._seconds_each:
            self._book(key, cost)
            if self._untold is not None:
                self._untold[key] = self._untold.get(key, 0) + cost

    def take_charges(self) -> dict[str, float]:
        untold, self._untold = self._untold, {}
        return untold or {}

    def add_charges(self, charges: Mapping[str, float]) -> None:
        for key, cost in charges.items():
            self._book(key, cost)

    def _book(self, key: str, cost: float) -> None:
        now = time.monotonic()
        self._full_at[key] = max(self._full_at.get(key, now), now) + cost * self._seconds_each
        self._full_at.move_to_end(key)
        if len(self._full_at) > _MOST_KEYS:
            self._full_at.popitem(last=False)


class Allowance(NamedTuple):
    """One key's part of a rate, for work whose cost is known only afterwards."""

    rate: Rate
    key: str

    def check(self) -> None:
        if refusal := self.rate.refusal(self.key, 1):
            raise refusal

    def use(self, cost: float) -> None:
        self.rate.charge(self.key, cost)
