"""The limiter by itself, on a clock that the test moves."""

import re
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path
from types import SimpleNamespace

import pytest

from terrasweep.errors import TooManyError
from terrasweep.runtime import rates
from terrasweep.server.limits import Limiter, address_of
from terrasweep.settings import Limits

RATES = {
    "moves": (100, 1 / 20),
    "players": (300, 30),
    "saves": (500, 2),
    "tiles": (1000, 1 / 250),
    "cells": (1000, 1 / 200),
}
"""Each one's burst, and the seconds in which one more comes back."""


@pytest.fixture
def clock(monkeypatch):
    def monotonic():
        clock.now += 1e-7  # On a clock that stood still, rounding would decide the last of a burst.
        return clock.now

    clock = SimpleNamespace(now=1000.0, monotonic=monotonic)
    monkeypatch.setattr(rates, "time", clock)
    return clock


def spend_all(rate, key="ada"):
    """How many were allowed, and the refusal."""
    for allowed in range(10_000):
        try:
            rate.spend(key)
        except TooManyError as refusal:
            return allowed, refusal
    raise AssertionError("nothing was refused")


@pytest.mark.parametrize("name", RATES)
def test_a_rate_allows_its_burst_then_refills_and_never_saves_up_more(clock, name):
    rate, (burst, seconds_each) = getattr(Limiter(Limits()), name), RATES[name]
    assert spend_all(rate)[0] == spend_all(rate, "bob")[0] == burst
    clock.now += 10.5 * seconds_each
    assert spend_all(rate)[0] == 10
    clock.now += 10**4
    assert spend_all(rate)[0] == burst


@pytest.mark.parametrize("name", RATES)
def test_waiting_as_long_as_a_refusal_says_is_enough(clock, name):
    rate = getattr(Limiter(Limits()), name)
    clock.now += 0.001 + spend_all(rate)[1].seconds
    assert spend_all(rate)[0] >= 1


def test_an_hour_of_ten_moves_a_second_with_bursts_and_a_moving_cursor_is_never_refused(clock):
    limiter = Limiter(Limits())
    messages = limiter.socket_messages()
    for tenth in range(36_000):
        clock.now += 0.1
        for _ in range(50 if tenth % 100 == 0 else 1):
            limiter.moves.spend("ada")
            messages.spend("")
        for _cursor_and_watch in range(2):
            messages.spend("")
    assert spend_all(limiter.moves)[0] > 50


def test_a_read_that_costs_more_than_the_burst_is_allowed_and_then_owed(clock):
    cells = Limiter(Limits(cells_a_second=1, cells_burst=4)).cells
    cells.spend("here", 16)
    allowed, refusal = spend_all(cells, "here")
    assert (allowed, refusal.seconds) == (0, 13)


def test_a_rate_remembers_only_the_latest_keys(clock):
    rate = Limiter(Limits()).players
    for number in range(60_000):
        rate.spend(str(number))
    assert len(rate) == 50_000
    assert [spend_all(rate, key)[0] for key in ("59999", "0")] == [299, 300]


def test_closed_and_refused_sockets_leave_nothing_behind():
    limiter = Limiter(Limits(sockets_an_address=1))
    with ExitStack() as sockets:
        for number in range(100):
            sockets.enter_context(limiter.socket(str(number)))
            with pytest.raises(TooManyError):
                sockets.enter_context(limiter.socket(str(number)))
    assert not limiter._sockets


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        ("2001:db8:0:1::1", "2001:DB8:0:1:ffff:ffff:ffff:ffff", True),
        ("2001:db8:0:1::1", "2001:db8:0:0::1", False),
        ("::ffff:192.0.2.1", "192.0.2.1", True),
        ("::ffff:192.0.2.1", "::ffff:192.0.2.2", False),
        ("192.0.2.1", "192.0.2.2", False),
        ("not an address", "x" * 5000, True),
    ],
    ids=lambda value: str(value)[:40],
)
def test_an_address_counts_whole_or_by_its_ipv6_network(one, other, is_same):
    assert (address_of({"client": (one, 1)}) == address_of({"client": (other, 2)})) == is_same


def test_lifting_the_limits_leaves_only_the_sizes():
    kept = {name for name, value in asdict(Limits().lifted()).items() if value != float("inf")}
    assert {name for name in kept if not name.endswith("_burst")} == {"message_bytes", "watched_chunks", "planets_mib"}


def test_the_docs_give_every_limit_with_its_default():
    page = (Path(__file__).parents[2] / "docs" / "hosting.md").read_text()
    documented = {}
    for names, numbers in re.findall(r"(?m)^\| (`.*?) \| ([\d, ]+) \|", page):
        values = [int(number.replace(",", "")) for number in numbers.split(", ")]
        documented |= zip(re.findall(r"\w+", names), values, strict=True)
    assert documented == asdict(Limits())
