import asyncio
import threading
from contextlib import asynccontextmanager

import pytest

from terrasweep.errors import StorageError
from terrasweep.runtime import reads as reads_module
from terrasweep.runtime.reads import Reads


class Lender:
    def __init__(self):
        self.loans = 0
        self.is_lent = False
        self.failure = None

    @asynccontextmanager
    async def borrow(self):
        if self.failure:
            raise self.failure
        self.loans, self.is_lent = self.loans + 1, True
        yield "board"
        self.is_lent = False


@pytest.mark.parametrize(("trip_seconds", "loans"), [(60, 1), (0, 3)])
def test_looks_share_a_trip_while_it_is_short_and_fail_alone(monkeypatch, trip_seconds, loans):
    monkeypatch.setattr(reads_module, "_TRIP_SECONDS", trip_seconds)
    lender = Lender()

    async def story():
        return await asyncio.gather(*map(Reads(lender.borrow).submit, (len, int, str.upper)), return_exceptions=True)

    length, failure, shout = asyncio.run(story())
    assert (length, type(failure), shout, lender.loans) == (5, ValueError, "BOARD", loans)


def test_the_board_stays_lent_to_a_look_whose_caller_has_gone():
    lender, has_begun, may_end = Lender(), threading.Event(), threading.Event()

    async def story():
        reads = Reads(lender.borrow)
        abandoned = reads.submit(lambda _: (has_begun.set(), may_end.wait(30)))
        await asyncio.to_thread(has_begun.wait, 30)
        abandoned.cancel()
        await asyncio.sleep(0.01)
        assert lender.is_lent
        may_end.set()
        assert await reads.submit(len) == 5

    asyncio.run(story())


def test_a_board_that_cannot_be_had_fails_those_waiting_and_nobody_later():
    lender = Lender()

    async def story():
        reads = Reads(lender.borrow)
        lender.failure = StorageError("No disk.")
        assert (
            await asyncio.gather(reads.submit(len), reads.submit(len), return_exceptions=True) == [lender.failure] * 2
        )
        lender.failure = None
        assert await reads.submit(len) == 5

    asyncio.run(story())
