import asyncio

from harness.server import until
from terrasweep.grid import ChunkKey
from terrasweep.protocol.codec import Patch
from terrasweep.runtime import slow_mail
from terrasweep.runtime.audience import Audience
from terrasweep.runtime.slow_mail import MOST_VIEWERS_SENT_AT_ONCE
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


def large_crowd():
    """Two of its viewers watch one chunk."""
    audience, writes = Audience(), {Viewer(): [] for _ in range(MOST_VIEWERS_SENT_AT_ONCE + 1)}
    mover, onlooker = list(writes)[:2]
    for viewer, written in writes.items():
        audience.join(viewer)
        viewer.on_mail = lambda viewer=viewer, written=written: written.append(viewer.take_mail(0))
    for viewer in (mover, onlooker):
        audience.nearby.watch(viewer, frozenset([ChunkKey(0, 0)]))
    return audience, writes, mover, onlooker


def test_in_a_large_crowd_news_goes_with_an_answer_or_in_its_turn_and_keeps_its_order():
    audience, writes, mover, onlooker = large_crowd()
    patches = [Patch(ChunkKey(0, 0), version, version + 1, b"", b"") for version in range(2)]
    news = [patch.encode() for patch in patches]

    async def story():
        audience.nearby.send_patches(patches)
        mover.post("an answer")
        assert (writes[mover], writes[onlooker]) == ([[*news, "an answer"]], [])
        await until(lambda: writes[onlooker])
        assert (writes[mover], writes[onlooker]) == ([[*news, "an answer"]], [news])

    asyncio.run(story())


def test_news_for_one_who_has_just_moved_waits_for_their_next_move_and_goes_if_they_make_none(monkeypatch):
    audience, writes, mover, onlooker = large_crowd()

    async def story():
        monkeypatch.setattr(slow_mail, "_NEXT_MOVE_SECONDS", 3600)
        mover.begin_move()
        mover.end_move(None)
        audience.nearby.send_patches([Patch(ChunkKey(0, 0), 0, 1, b"", b"")])
        await until(lambda: writes[onlooker])
        assert not writes[mover]
        mover.expect_no_move()
        await until(lambda: writes[mover] == writes[onlooker])

    asyncio.run(story())
