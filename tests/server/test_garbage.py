import asyncio
import gc
import os
import subprocess
import sys
import weakref

import pytest

from harness.live import live
from harness.server import SAHARA, Server, wait_until
from terrasweep.server import garbage

NEVER_COLLECTING = """
import gc, prometheus_client
from terrasweep.cli import main

gc.disable()
gc.collect = lambda *_: 0
KINDS = {"SocketProtocol", "ServerProtocol", "WebSocket", "SocketWriter", "_Connection", "Viewer"}
census = lambda: sum(type(each).__name__ in KINDS for each in gc.get_objects())
prometheus_client.Gauge("terrasweep_socket_parts", "").set_function(census)
main()
"""

COUNTING_COLLECTIONS = """
import gc, prometheus_client
from terrasweep.cli import main

asked = prometheus_client.Gauge("terrasweep_collections_asked", "")
gc.collect = lambda *_: asked.inc()
prometheus_client.Gauge("terrasweep_full_threshold", "").set_function(lambda: gc.get_threshold()[2])
main()
"""

WITH_NO_COUNT_OF_BLOCKS = """
import asyncio, gc
from terrasweep.server import garbage

pythons_own = gc.get_threshold()
garbage.take_over()
asyncio.run(asyncio.wait_for(garbage.keep_collecting(), 10))
assert gc.get_threshold() == pythons_own
"""


class Cycle:
    def __init__(self):
        self.itself = self


@pytest.fixture
def turns(monkeypatch):
    """The server's schedule, without its waits. `turns(n)` lets about n of its turns pass."""
    monkeypatch.setattr(garbage, "_YOUNG_SECONDS", 0)
    monkeypatch.setattr(garbage, "_YOUNG_TURNS_A_LOOK", 5)
    thresholds = gc.get_threshold()
    garbage.take_over()
    with asyncio.Runner() as runner:

        async def pass_turns(count):
            for _ in range(count):
                await asyncio.sleep(0)

        chore = runner.get_loop().create_task(garbage.keep_collecting())
        runner.run(pass_turns(1))
        yield lambda count: runner.run(pass_turns(count))
        chore.cancel()
    gc.set_threshold(*thresholds)
    gc.unfreeze()


def test_young_garbage_goes_though_nothing_more_is_made(turns):
    cycle = weakref.ref(Cycle())
    turns(2)
    assert cycle() is None


def test_a_steady_heap_is_never_walked_whole(turns):
    before = gc.get_stats()[2]["collections"]
    for _ in range(50):
        kept_a_while = [[] for _ in range(10_000)]
        turns(2)
    assert kept_a_while
    assert gc.get_stats()[2]["collections"] == before


def test_old_garbage_goes_when_the_heap_has_doubled(turns):
    held = Cycle()
    cycle = weakref.ref(held)
    turns(2)
    del held
    turns(20)
    assert cycle() is not None

    growth = [object() for _ in range(sys.getallocatedblocks() * 11 // 10)]
    turns(20)
    assert cycle() is None

    before = gc.get_stats()[2]["collections"]
    turns(20)
    assert growth
    assert gc.get_stats()[2]["collections"] == before


def test_doubling_counts_from_the_smallest_heap(turns):
    def full_collections_for(blocks):
        before = gc.get_stats()[2]["collections"]
        growth = [object() for _ in range(blocks)]
        turns(20)
        del growth
        turns(20)
        return gc.get_stats()[2]["collections"] - before

    blocks = sys.getallocatedblocks() * 11 // 10
    assert [full_collections_for(blocks), full_collections_for(blocks)] == [1, 1]


def test_python_keeps_its_schedule_where_the_heap_cannot_be_sized():
    environment = os.environ | {"PYTHONMALLOC": "malloc"}
    subprocess.run([sys.executable, "-c", WITH_NO_COUNT_OF_BLOCKS], env=environment, check=True)


def test_a_server_keeps_the_schedule(tmp_path):
    with Server(tmp_path, command=(sys.executable, "-c", COUNTING_COLLECTIONS)) as server:
        assert server.metric("full_threshold") > 10**9
        before = server.metric("collections_asked")
        wait_until(lambda: server.metric("collections_asked") >= before + 3, seconds=20)


def test_a_closed_socket_needs_no_collection(tmp_path):
    with Server(tmp_path, command=(sys.executable, "-c", NEVER_COLLECTING)) as server:
        with (
            live(server.player(), "earth") as polite,
            live(server.player(), "earth") as abrupt,
            live(server.player(), "earth") as oversized,
        ):
            for socket in (polite, abrupt, oversized):
                socket.watch([[SAHARA[0] // 256, SAHARA[1] // 256]])
                socket.move("reveal", *SAHARA)
            assert server.metric("socket_parts") >= 3 * 6
            abrupt.socket.close_socket()
            oversized.socket.send("x" * 70_000)
        wait_until(lambda: server.metric("socket_parts") == 0, seconds=20)
