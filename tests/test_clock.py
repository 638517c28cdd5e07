from types import SimpleNamespace

import pytest

from terrasweep import clock
from terrasweep.clock import Clock, Moment

START, DAY = 1_800_000_000, 86_400


class Machine:
    """Its clock is `wrong_by` seconds from the true time."""

    def __init__(self, monkeypatch):
        self.counter = self.wrong_by = 0
        monkeypatch.setattr(clock, "_read_counter", lambda: self.counter)
        monkeypatch.setattr(clock, "time", SimpleNamespace(time=lambda: START + self.counter + self.wrong_by))
        self.clock = Clock()

    def error_after(self, seconds, wrong_by):
        self.counter, self.wrong_by = self.counter + seconds, wrong_by
        return self.clock.now() - START - self.counter


@pytest.fixture
def machine(monkeypatch):
    return Machine(monkeypatch)


def test_drift_is_followed(machine):
    assert [machine.error_after(60, drift) for drift in (0.5, 1, 1.5, 1)] == [0.5, 1, 1.5, 1]


@pytest.mark.parametrize("step", [-60, DAY])
def test_a_step_is_believed_only_once_it_has_lasted(machine, step):
    assert [machine.error_after(seconds, step) for seconds in (0, 899, 1, 1)] == [0, 0, step, step]


@pytest.mark.parametrize("between", [0, -60], ids=["put right", "set to another wrong time"])
def test_each_step_must_last_by_itself(machine, between):
    assert [machine.error_after(500, step) for step in (DAY, between, DAY, DAY)] == [0, 0, 0, 0]


def test_a_moment_measures_past_a_step_that_is_believed(machine):
    start = machine.clock.moment()
    assert [machine.error_after(1000, -DAY) for _ in range(2)] == [0, -DAY]
    assert machine.clock.moment().seconds_since(start) == 2000


def test_moments_of_two_counters_go_by_their_times():
    assert Moment(START + 5, 1, "after a reboot").seconds_since(Moment(START, 9000, "before")) == 5
