"""The server's time, which ignores a brief wrong setting of the machine's clock, and a counter that ignores any."""

import secrets
import sys
import time
from pathlib import Path
from typing import Final, NamedTuple

_LARGEST_DRIFT_SECONDS: Final = 1.0
_BELIEVE_A_STEP_AFTER_SECONDS: Final = 900.0
"""How long a jump of the machine's clock must last to be followed: longer than any cooldown or receipt."""
_BOOT_ID: Final = Path("/proc/sys/kernel/random/boot_id")


def _read_counter() -> float:
    """Returns seconds that only run forwards, through a laptop's sleep too where the system can tell."""
    if sys.platform == "win32":
        return time.monotonic()
    return time.clock_gettime(time.CLOCK_BOOTTIME if sys.platform == "linux" else time.CLOCK_MONOTONIC)


class Moment(NamedTuple):
    """A point in time that can be saved, and measured from in another process."""

    time: float
    counter: float
    counter_id: str
    """Names the counter that was read. On Linux a counter lasts until the machine restarts."""

    def seconds_since(self, earlier: "Moment") -> float:
        """Returns the time between two moments. Across counters it goes by their clocks, and can be negative."""
        return self.counter - earlier.counter if self.counter_id == earlier.counter_id else self.time - earlier.time


class _Step(NamedTuple):
    offset: float
    """How far the machine's clock is ahead of the counter since it jumped."""
    seen_at: float


class Clock:
    """Tells the time. It follows the machine's clock as it drifts, and a jump only once that has lasted."""

    def __init__(self) -> None:
        self._counter_id = _BOOT_ID.read_text().strip() if _BOOT_ID.exists() else secrets.token_hex(16)
        self._offset = time.time() - _read_counter()
        self._step: _Step | None = None

    def now(self) -> float:
        """Returns the seconds since 1970."""
        return self._time_at(_read_counter())

    def moment(self) -> Moment:
        counter = _read_counter()
        return Moment(self._time_at(counter), counter, self._counter_id)

    def _time_at(self, counter: float) -> float:
        offset, step = time.time() - counter, self._step
        if abs(offset - self._offset) > _LARGEST_DRIFT_SECONDS:
            if step is None or abs(offset - step.offset) > _LARGEST_DRIFT_SECONDS:
                step = self._step = _Step(offset, counter)
            if counter < step.seen_at + _BELIEVE_A_STEP_AFTER_SECONDS:
                return counter + self._offset
        self._offset, self._step = offset, None
        return counter + offset


_CLOCK: Final = Clock()
now: Final = _CLOCK.now
moment: Final = _CLOCK.moment
