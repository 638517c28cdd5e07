"""The server's time. It does not jump when the machine's clock is set, so nothing that it times does either."""

import secrets
import sys
import time
from pathlib import Path
from typing import Final, NamedTuple

_LARGEST_DRIFT_SECONDS: Final = 1.0
_BELIEVE_A_STEP_AFTER_SECONDS: Final = 900.0
"""Longer than any cooldown or receipt lasts."""
_BOOT_ID: Final = Path("/proc/sys/kernel/random/boot_id")


def _read_counter() -> float:
    """Seconds that only run forwards, through a laptop's sleep too where the system can tell."""
    if sys.platform == "win32":
        return time.monotonic()
    return time.clock_gettime(time.CLOCK_BOOTTIME if sys.platform == "linux" else time.CLOCK_MONOTONIC)


class Moment(NamedTuple):
    """A point in time that can be saved, and measured from in another process."""

    time: float
    counter: float
    counter_id: str
    """Readings with the same id are of the same counter. On Linux that lasts until the machine restarts."""

    def seconds_since(self, earlier: "Moment") -> float:
        """Exact on one counter. Between two it goes by their clocks, and can even be negative."""
        return self.counter - earlier.counter if self.counter_id == earlier.counter_id else self.time - earlier.time


class Clock:
    """Follows the machine's clock as it drifts, and takes up a step only once that has lasted."""

    def __init__(self) -> None:
        self._counter_id = _BOOT_ID.read_text().strip() if _BOOT_ID.exists() else secrets.token_hex(16)
        self._offset = time.time() - _read_counter()
        self._stepped_at: float | None = None

    def now(self) -> float:
        """Seconds since 1970."""
        counter = _read_counter()
        offset = time.time() - counter
        if abs(offset - self._offset) > _LARGEST_DRIFT_SECONDS:
            stepped_at = self._stepped_at = self._stepped_at or counter
            if counter < stepped_at + _BELIEVE_A_STEP_AFTER_SECONDS:
                return counter + self._offset
        self._offset, self._stepped_at = offset, None
        return counter + offset

    def moment(self) -> Moment:
        return Moment(self.now(), _read_counter(), self._counter_id)


_CLOCK: Final = Clock()
now: Final = _CLOCK.now
moment: Final = _CLOCK.moment
