"""The working time that crews have earned. What they stored up while nobody watched is let out as one wave."""

from collections.abc import Callable
from typing import Final

from terrasweep.balance import BALANCE

AWAY_SECONDS: Final = 10
"""A longer gap between two turns is time away."""
LEAD_IN_SECONDS: Final = 3
"""The wave waits so long, for the page to fly there."""
WAVE_SECONDS: Final = 20


class Bank:
    def __init__(self, worked_until: float | None) -> None:
        self.worked_until = worked_until
        """None while crews have nothing to do, as that time is not stored up."""
        self._asked_at = worked_until or 0.0
        self._wave_begins_at = self._wave_store = self._wave_work = 0.0
        """The store is the seconds that a wave holds back, and its work is those of them that the goal can use."""

    def start(self, now: float) -> None:
        if self.worked_until is None:
            self.worked_until = self._asked_at = now

    def stop(self) -> None:
        self.worked_until, self._wave_store, self._wave_work = None, 0.0, 0.0

    def stored(self, now: float) -> float:
        """The seconds that are earned and not played."""
        return 0.0 if self.worked_until is None else min(max(now - self.worked_until, 0.0), BALANCE.crews.bank_seconds)

    def seconds_to_play(self, now: float, seconds_needed: Callable[[], float]) -> float:
        """`seconds_needed` tells about how long the goal would take. It is asked only as a wave begins."""
        stored = self.stored(now)
        if stored in (0, BALANCE.crews.bank_seconds):  # The bank is full, or the clock was set back.
            self.worked_until = now - stored
        if not 0 <= now - self._asked_at <= AWAY_SECONDS:
            self._wave_begins_at, self._wave_store = now + LEAD_IN_SECONDS, max(stored - AWAY_SECONDS, 0.0)
            self._wave_work = min(self._wave_store, seconds_needed())
        self._asked_at = now
        # Ground grows with the square of the time, so the wave's front moves at an even pace.
        share = (max(now - self._wave_begins_at, 0.0) / WAVE_SECONDS) ** 2
        held_back = self._wave_store - share * self._wave_work if share < 1 else 0.0
        return max(stored - held_back, 0.0)

    def spend(self, seconds: float) -> None:
        if self.worked_until is not None:
            self.worked_until += seconds
