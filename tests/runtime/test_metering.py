"""Work is charged to whoever asked for it, wherever it runs."""

import asyncio
import time

import pytest

from harness.server import until
from terrasweep.runtime.metering import Bill, metered
from terrasweep.runtime.threads import MAKING
from terrasweep.server.limits import Limiter
from terrasweep.settings import Limits


def burn(seconds):
    end = time.thread_time() + seconds
    while time.thread_time() < end:
        pass


def test_the_loop_and_threads_are_charged_and_waiting_and_the_work_of_others_are_not():
    charges = []

    async def work():
        burn(0.02)
        asyncio.get_running_loop().call_soon(burn, 0.2)
        await asyncio.sleep(0.1)
        await MAKING.run(burn, 0.03)
        raise KeyError

    async def story():
        with pytest.raises(KeyError):
            await metered(work(), charges.append)
        await MAKING.run(burn, 0.2)

    asyncio.run(story())
    assert 0.05 <= sum(charges) < 0.15


def test_metered_work_can_be_cancelled():
    async def story():
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(metered(asyncio.Event().wait(), [].append), 0.01)

    asyncio.run(story())


def test_shared_work_is_paid_by_each_for_their_part_and_evenly_for_the_rest():
    limiter, bill = Limiter(Limits(work_ms_a_second=0.001, work_ms_burst=1000)), Bill()
    ada, bob = limiter.budget("ada"), limiter.budget("bob")

    async def work():
        burn(0.3)
        bill.add_part(ada, 0.2)
        bill.add_part(bob, 0)

    asyncio.run(bill.run(work(), [ada, bob]))
    assert [limiter.work.share_left(name) for name in ("ada", "bob")] == pytest.approx([0.75, 0.95], abs=0.02)


def test_work_waits_in_order_while_its_address_is_in_debt_and_other_addresses_go_on():
    limiter, started = Limiter(Limits(work_ms_a_second=1, work_ms_burst=10)), []
    greedy = limiter.budget("greedy")

    async def story():
        for number in range(5):
            greedy.admit(lambda number=number: started.append(number), deposit=0.1)
        limiter.budget("honest").admit(lambda: started.append("honest"))
        await asyncio.sleep(0.3)
        assert started == [0, "honest"]
        greedy.charge(-0.1)
        await until(lambda: 1 in started)
        await asyncio.sleep(0.3)
        assert started == [0, "honest", 1]

    asyncio.run(story())
