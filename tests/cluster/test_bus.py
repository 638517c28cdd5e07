import asyncio
import gc
import signal

import pytest
import uvloop

from harness.cluster import frozen
from harness.programs import running
from harness.server import until
from scripts.cluster.programs import Nats, free_port
from terrasweep.cluster.bus import Bus, check_reachable
from terrasweep.errors import UnavailableError


class RoutedNats(Nats):
    """One server of a NATS cluster."""

    def __init__(self, route_port, other_route_port):
        super().__init__(password="shared")
        self._routing = [
            *("--cluster_name", "both", "--cluster", f"nats://127.0.0.1:{route_port}"),
            *("--routes", f"nats://127.0.0.1:{other_route_port}"),
        ]

    def _prepare(self):
        return [*super()._prepare(), *self._routing]


@pytest.fixture
def pair():
    ports = free_port(), free_port()
    with running(RoutedNats(*ports)) as one, running(RoutedNats(*ports[::-1])) as other:
        yield one, other, f"{one.url},nats://127.0.0.1:{other.port}"


def test_a_node_can_start_while_either_of_two_servers_is_frozen_but_not_both(pair):
    async def start_many():
        await asyncio.gather(*(check_reachable(urls) for _ in range(16)))  # Each picks its first server by chance.

    one, other, urls = pair
    with frozen(one):
        asyncio.run(start_many())
    with frozen(other):
        asyncio.run(start_many())
        with frozen(one), pytest.raises(UnavailableError, match=r"^Cannot reach NATS: it did not answer\.$"):
            asyncio.run(check_reachable(urls))


def test_nodes_leave_a_server_that_freezes_and_hear_each_other_again(pair):
    async def hear(sender, message):
        heard.add((sender, message))

    async def all_say(buses, message):
        while not heard >= {(name, message) for name in buses}:
            for bus in buses.values():
                bus.publish("news", message)
            await asyncio.sleep(0.1)

    async def suffer(one, other, urls):
        buses = {name: Bus(urls, "installation", name, responder=None) for name in "abcdefgh"}
        other.stop()  # So that all begin on the first.
        for bus in buses.values():
            bus.listen("news", hear)
        connecting = [asyncio.create_task(bus.run()) for bus in buses.values()]
        await all_say(buses, b"before")
        other.start()
        with frozen(one):
            await all_say(buses, b"after")
        for task in connecting:
            task.cancel()
        await asyncio.wait(connecting)

    heard = set()
    asyncio.run(asyncio.wait_for(suffer(*pair), 60))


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
