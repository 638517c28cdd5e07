"""A real server, whose machine's clock is set while games are played."""

import sys
import time

import pytest

from harness.classic_games import FIRST, Instant, Ranked
from harness.saves import query
from harness.server import Server

DAY = 86_400
SERVE_WITH_A_WRONG_CLOCK = """
import pathlib, runpy, sys, time
true_time, wrong_by = time.time, pathlib.Path(sys.argv.pop(1))
time.time = lambda: true_time() + float(wrong_by.read_text())
runpy.run_module("terrasweep", run_name="__main__")
"""
needs_a_counter_that_outlives_a_process = pytest.mark.skipif(sys.platform != "linux", reason="only Linux names its own")


class Machine(Server):
    def __init__(self, folder):
        self._wrong_by = folder / "wrong by"
        super().__init__(folder / "data", command=(sys.executable, "-c", SERVE_WITH_A_WRONG_CLOCK, self._wrong_by))
        self.set_clock(0)

    def set_clock(self, wrong_by):
        draft = self._wrong_by.with_suffix(".new")
        draft.write_text(str(wrong_by))
        draft.replace(self._wrong_by)

    def restart(self, wrong_by):
        self.stop()
        self.set_clock(wrong_by)
        self.start()


@pytest.fixture(scope="module")
def machine(tmp_path_factory):
    with Machine(tmp_path_factory.mktemp("clock")) as machine:
        yield machine


def begun(machine):
    game = Ranked(machine, seed=bytes(32))
    game.move("reveal", *FIRST)
    return game


def move_to_another_machine(machine, game, clock_ahead_by, counter_id="another"):
    """As if the game had begun there."""
    change = "UPDATE games SET counter_id = ?, started_counter = ?, started_at = started_at + ? WHERE id = ?"
    query(machine.data_dir, change, counter_id, counter_id and 1e9, clock_ahead_by, game.id)


@pytest.mark.parametrize("step", [-60, DAY])
@pytest.mark.parametrize("how", ["set_clock", pytest.param("restart", marks=needs_a_counter_that_outlives_a_process)])
def test_a_step_changes_no_games_time(machine, how, step):
    machine.set_clock(0)
    before = time.monotonic()
    ranked, instant = begun(machine), Instant(machine, seed=bytes(32))
    instant.start()
    began = time.monotonic()
    getattr(machine, how)(step)
    least = max(time.monotonic() - began - 0.001, 0)
    assert least < ranked.shown()["elapsed"] <= time.monotonic() - before
    ranked_win, instant_win = ranked.win(), instant.log(instant.winning_log(round(1000 * least) + 1)).json()
    for won in (ranked_win, instant_win):
        assert won["scored"]
        assert least < won["seconds"] <= time.monotonic() - before


@pytest.mark.parametrize("counter_id", ["another", None], ids=["on another machine", "before counters were saved"])
@pytest.mark.parametrize(("clock_ahead_by", "is_scored"), [(-100, True), (60, False)])
def test_a_game_from_another_counter_is_scored_unless_time_ran_back(machine, counter_id, clock_ahead_by, is_scored):
    game = begun(machine)
    move_to_another_machine(machine, game, clock_ahead_by, counter_id)
    assert game.move("flag", *min(game.mines))["elapsed"] >= 0
    won = game.win()
    assert (won["status"], won["scored"], won["seconds"] >= 100) == ("won", is_scored, is_scored)
    assert won["seconds"] > 0
    assert bool(query(machine.data_dir, "SELECT * FROM records WHERE game_id = ?", game.id)) == is_scored


def test_a_time_that_is_positive_but_before_the_last_move_is_unscored_too(machine):
    game = begun(machine)
    move_to_another_machine(machine, game, -100)
    game.move("flag", *min(game.mines))
    move_to_another_machine(machine, game, 60, "a third")
    won = game.win()
    assert (won["scored"], won["seconds"] >= 100) == (False, True)


def test_an_instant_win_is_kept_unscored_where_time_ran_back(machine):
    game = Instant(machine, seed=bytes(32))
    game.start()
    move_to_another_machine(machine, game, 60)
    won = game.log(game.winning_log(5000)).json()
    assert (won["status"], won["scored"], won["seconds"]) == ("won", False, 5)


def test_a_cooldown_from_a_day_ahead_does_not_outlast_its_length(machine):
    machine.restart(DAY)
    planet = machine.planet(seed=7)
    assert planet.move("drop", 13240, 4669) == "revealed"
    machine.restart(0)
    assert planet.me()["ready_at"] == {}
    assert planet.move("drop", 13640, 4669) == "revealed"
