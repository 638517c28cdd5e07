import asyncio

from terrasweep.grid import ChunkKey
from terrasweep.runtime.audience import OUTBOX_BYTES, Audience, Viewer
from terrasweep.runtime.messages import Tick


def test_a_viewer_who_falls_behind_is_dropped_and_one_who_reads_is_not():
    audience, reader, sleeper = Audience(), Viewer(), Viewer()
    chunk, patch = ChunkKey(0, 0), bytes(OUTBOX_BYTES // 4)
    reader.chunks = sleeper.chunks = frozenset([chunk])
    audience.viewers |= {reader, sleeper}
    tick = Tick(None, [chunk], [])

    async def story():
        for ticks in range(1, 9):
            audience.announce(tick, {chunk: patch})
            assert [await reader.next_message(), await reader.next_message()] == [patch, tick.encode()]
            assert sleeper.dropped.is_set() == (ticks >= 4)

    asyncio.run(story())
    assert not reader.dropped.is_set()
