"""The working time that crews have earned. What they stored up while nobody watched is let out as one wave."""

from typing import Final

from terrasweep.balance import BALANCE

AWAY_SECONDS: Final = 10
"""A longer gap between two turns is time away."""
WAVE_SECONDS: Final = 20


class Bank:
    def __init__(self, worked_until: float | None) -> None:
        self.worked_until = worked_until
        """None while crews have nothing to do, as that time is not stored up."""
        self._asked_at = worked_until or 0.0
        self._wave_began_at = self._wave_store = 0.0

    def start(self, now: float) -> None:
        if self.worked_until is None:
            self.worked_until = self._asked_at = now

    def stop(self) -> None:
        self.worked_until, self._wave_store = None, 0.0

    def stored(self, now: float) -> float:
        """The seconds that are earned and not played."""
        return 0.0 if self.worked_until is None else min(max(now - self.worked_until, 0.0), BALANCE.crews.bank_seconds)

    def seconds_to_play(self, now: float) -> float:
        stored = self.stored(now)
        if stored in (0, BALANCE.crews.bank_seconds):  # The bank is full, or the clock was set back.
            self.worked_until = now - stored
        if not 0 <= now - self._asked_at <= AWAY_SECONDS:
            self._wave_began_at, self._wave_store = now, max(stored - AWAY_SECONDS, 0.0)
        self._asked_at = now
        # Ground grows with the square of the time, so the wave's front moves at an even pace.
        held_back = self._wave_store * max(1 - ((now - self._wave_began_at) / WAVE_SECONDS) ** 2, 0.0)
        return max(stored - held_back, 0.0)

    def spend(self, seconds: float) -> None:
        if self.worked_until is not None:
            self.worked_until += seconds
