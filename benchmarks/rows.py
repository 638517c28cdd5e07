"""What a benchmark reports, and the few things that all of them need."""

import statistics
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")

ROOT = Path(__file__).parents[1]
MIB = 2**20


@dataclass(frozen=True)
class Row:
    work: str
    unit: str
    ours: float | None
    """None when a program that measures it is missing."""
    peer: str | None = None
    theirs: float | None = None
    """None when the peer is missing."""
    least_ratio: float | None = None
    most: float | None = None
    least: float | None = None
    """With `most`, a target for our own figure, in its unit."""

    @property
    def ratio(self) -> float | None:
        """How many times better than the peer: more for a rate, less for anything else."""
        if self.ours is None or self.theirs is None:
            return None
        return self.ours / self.theirs if "/" in self.unit else self.theirs / self.ours

    @property
    def verdict(self) -> str:
        if self.ours is None or (self.peer and self.theirs is None):
            return "missing"
        if self.least_ratio is not None and self.ratio is not None:
            return "met" if self.ratio >= self.least_ratio else "NOT MET"
        if self.least is None and self.most is None:
            return ""
        is_met = (self.least is None or self.least <= self.ours) and (self.most is None or self.ours <= self.most)
        return "met" if is_met else "NOT MET"


def agree(what: str, ours: object, theirs: object) -> None:
    """A ratio means nothing unless both sides did the same work."""
    if ours != theirs:
        raise SystemExit(f"The two sides disagree on {what}: {ours!r:.200} against {theirs!r:.200}.")


def timed(work: Callable[[], T], runs: int = 1) -> tuple[T, float]:
    """The last result, and the median seconds."""
    seconds = []
    for _ in range(runs):
        start = time.perf_counter()
        result = work()
        seconds.append(time.perf_counter() - start)
    return result, statistics.median(seconds)


def percentile(values: Sequence[float], rank: int) -> float:
    return statistics.quantiles(values, n=100, method="inclusive")[rank - 1]
