import asyncio

from terrasweep.grid import ChunkKey
from terrasweep.protocol.codec import Patch
from terrasweep.runtime.audience import Audience
from terrasweep.runtime.viewer import OUTBOX_BYTES, Viewer


def test_a_viewer_who_falls_behind_is_dropped_and_one_who_reads_is_not():
    audience, reader, sleeper, chunk = Audience(), Viewer(), Viewer(), ChunkKey(0, 0)
    for viewer in (reader, sleeper):
        audience.join(viewer)
        audience.nearby.watch(viewer, frozenset([chunk]))

    async def story():
        for version in range(1, 9):
            patch = Patch(chunk, version - 1, version, b"", bytes(OUTBOX_BYTES // 4))
            audience.nearby.send_patches([patch])
            assert reader.take_mail(0) == [patch.encode()]
            assert sleeper.dropped.is_set() == (version >= 4)

    asyncio.run(story())
    assert not reader.dropped.is_set()
