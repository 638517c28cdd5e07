import asyncio
import gc
import signal

import pytest
import uvloop

from scripts.cluster.programs import Nats
from terrasweep.cluster.bus import Bus
from tests.support.programs import running
from tests.support.server import until


@pytest.mark.parametrize("new_loop", [uvloop.new_event_loop, asyncio.new_event_loop], ids=["uvloop", "asyncio"])
def test_a_reset_among_writes_raises_nothing_and_leaves_no_task_behind(new_loop, caplog):
    async def hear(_sender, _message):
        pass

    async def ask_nobody(bus, turns_between):
        while bus.is_connected:
            bus.publish("news", b"news")
            asked.append(asyncio.create_task(bus.ask("nobody", b"?")))
            for _ in range(turns_between):
                await asyncio.sleep(0)

    async def reset(bus, nats, turns_between):
        await until(lambda: bus.is_connected)
        nats.process.send_signal(signal.SIGSTOP)  # A socket that dies with unread bytes is reset.
        asking = asyncio.create_task(ask_nobody(bus, turns_between))
        for _ in range(20):
            await asyncio.sleep(0)
        nats.stop(signal.SIGKILL)
        await asking
        nats.start()

    async def suffer(nats):
        bus = Bus(nats.url, "installation", "node", responder=None)
        bus.listen("news", hear)
        connecting = asyncio.create_task(bus.run())
        for turns_between in (1, 2, 3):
            await reset(bus, nats, turns_between)
        assert set(await asyncio.gather(*asked)) == {None}
        connecting.cancel()
        await asyncio.wait([connecting])
        await asyncio.sleep(0)
        assert asyncio.all_tasks() == {asyncio.current_task()}

    asked = []
    with running(Nats()) as nats, asyncio.Runner(loop_factory=new_loop) as runner:
        runner.run(suffer(nats))
    gc.collect()
    assert [record for record in caplog.records if record.exc_info] == []
