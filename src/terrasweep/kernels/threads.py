"""Runs kernels side by side, which they can as they hold no GIL.

Only a `World` and the build do so. A server keeps each job to one thread, so that a move always finds a core.
"""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Final, TypeVar

import numba

T = TypeVar("T")
R = TypeVar("R")

THREADS: Final[int] = min(numba.config.NUMBA_NUM_THREADS, 4)
"""The cores that this process may use, unless `NUMBA_NUM_THREADS` says fewer. More than four would wait for Python."""


def map_on_threads(work: Callable[[T], R], items: Iterable[T], threads: int) -> Iterator[R]:
    """Like `map`. Its threads end with it, so a process can still fork."""
    if threads == 1:
        yield from map(work, items)
        return
    with ThreadPoolExecutor(threads) as pool:
        yield from pool.map(work, items)


def side_by_side(first: Callable[[], T], second: Callable[[], R]) -> tuple[T, R]:
    """Calls both, the first in another thread if there is a core for it. That one should seldom need the GIL."""
    if THREADS == 1:
        return first(), second()
    with ThreadPoolExecutor(1) as pool:
        under_way = pool.submit(first)
        try:
            seconds_result = second()
        finally:
            firsts_result = under_way.result()  # If both fail, its error is the one raised, as on one core.
    return firsts_result, seconds_result
