"""Collects cyclic garbage on the server's own schedule, as every collection stops the event loop.

Python's schedule goes by how many more objects were made than freed. A steady crowd frees as many as it makes, so the
young ones pile up, and a collection comes seldom and walks them all.
"""

import asyncio
import gc
import sys
from typing import Final

_YOUNG_SECONDS: Final = 0.25
_YOUNG_TURNS_A_LOOK: Final = 20
_GROWTH_FOR_A_FULL_COLLECTION: Final = 2
_THRESHOLDS: Final = (4000, 1, 2**31 - 1)
"""Python still collects the young in a burst, and never starts a full collection."""


def _can_size_the_heap() -> bool:
    """Whether Python counts its blocks. Under PYTHONMALLOC=malloc it does not, and keeps its own schedule."""
    return sys.getallocatedblocks() > 0


def take_over() -> None:
    """Takes the schedule over from Python. Call it when all that stays for good is loaded."""
    gc.freeze()  # Or each full collection would walk all that numba has loaded.
    if _can_size_the_heap():
        gc.set_threshold(*_THRESHOLDS)


async def keep_collecting() -> None:
    """Collects young objects often. A full collection walks every socket's, so it waits until the heap has doubled."""
    if not _can_size_the_heap():
        return
    least_blocks = sys.getallocatedblocks()
    while True:
        for _ in range(_YOUNG_TURNS_A_LOOK):
            await asyncio.sleep(_YOUNG_SECONDS)
            gc.collect(1)
        blocks = sys.getallocatedblocks()
        if blocks >= _GROWTH_FOR_A_FULL_COLLECTION * least_blocks:
            gc.collect()
            least_blocks = sys.getallocatedblocks()
        else:
            least_blocks = min(least_blocks, blocks)
