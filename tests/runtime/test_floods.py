import asyncio
import threading

import pytest

from terrasweep.runtime import floods
from terrasweep.runtime.audience import Audience
from terrasweep.runtime.ledger import Ledger


def test_worlds_that_wait_share_a_round_off_the_event_loop(saves, monkeypatch):
    slices, threads, spread = [], set(), floods.spread_a_slice

    def noting(game, seconds, slice_seconds, largest):
        slices.append(slice_seconds)
        threads.add(threading.current_thread())
        return spread(game, seconds, slice_seconds, largest)

    async def story():
        turns = floods.FloodTurns()
        ledgers = [Ledger(saves.store, saves.store.load(saves.planet()), Audience()) for _ in range(10)]
        await asyncio.gather(*(turns.run(ledger, 0.1) for ledger in ledgers))

    monkeypatch.setattr(floods, "spread_a_slice", noting)
    asyncio.run(story())
    # The first began before the others came.
    assert slices[1:] == pytest.approx([0.004] * 3 + [0.025 / worlds for worlds in range(6, 0, -1)])
    assert threading.current_thread() not in threads
